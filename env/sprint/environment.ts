/** Races side by side, for one player against a rival or for two players. It is the whole of every sprint environment. */

import { exp, GRAVITY } from "../core/math.ts";
import { defineSimulator } from "../core/registry.ts";
import { checkNumber, createBatchArrays, raceSeedOf, type Simulator } from "../core/simulator.ts";
import { type Discrete, discrete } from "../core/spaces.ts";
import { cloneRace } from "./clone.ts";
import type { Rules } from "./constants.ts";
import { SPRINT_IDS, sprintIdOf } from "./ids.ts";
import { KEYS, type Keys } from "./input.ts";
import { observationSpaceOf } from "./observation.ts";
import {
  drawLineup,
  fairOptionsSchema,
  type Lineup,
  openOptionsSchema,
  raceOptionsOf,
  type SprintOptions,
  sprintOptionsSchema,
} from "./options.ts";
import { holdKeys, Race, summary } from "./race.ts";
import type { Sprinter } from "./rider.ts";
import { type RaceSetup, type Start, setUpRace } from "./setup.ts";
import type { Side } from "./side.ts";

const SPRINT_SPEED = 17;
const COASTING_SECONDS = 4;
const METRES_PER_JOULE = 0.0012;

/** In seconds: the lead, and what a difference of speed, height and W′ will add to it. */
function likelyMargin(you: Sprinter, rival: Sprinter): number {
  // The fair rules count the leader's distance for both riders, so that one gains exactly what the other loses.
  const distanceLeft = you.model.isFair ? Math.min(you.distanceLeft, rival.distanceLeft) : you.distanceLeft;
  const secondsLeft = Math.max(distanceLeft, 0) / SPRINT_SPEED;
  const speedLead = you.speed - rival.speed + (GRAVITY * (you.height - rival.height)) / SPRINT_SPEED;
  const share = Math.min(secondsLeft / (2 * COASTING_SECONDS), 1);
  const reserve = COASTING_SECONDS * speedLead + METRES_PER_JOULE * (you.wPrimeLeft - rival.wPrimeLeft);
  return (you.position - rival.position + share * reserve) / SPRINT_SPEED;
}

/** Of a race that is done. */
const marginOver = (other: Sprinter, rider: Sprinter): number =>
  (other.ledger?.time as number) - (rider.ledger?.time as number);

/** Mirrored about zero, so that rounding is the same for the winner and the loser. */
const tanh = (x: number): number => (x < 0 ? -tanh(-x) : 1 - 2 / (exp(2 * x) + 1));

/** A line-up whose rival, if it is null, is the second player. */
export type Pairing = Omit<Lineup, "rival"> & { rival: Lineup["rival"] | null };

/** The pairings of two players, of whom the first has one of these starts. */
export const twoPlayers = (starts: readonly Start[]): Pairing[] =>
  starts.map((start) => ({ rival: null, start, legs: 1, weight: 1 }));

export interface SprintSimulator extends Simulator {
  readonly actionSpace: Discrete;
  readonly races: Race[];
  /** What each row has earned so far. A step's reward is its change, so the return is its last value. */
  readonly earned: Float64Array;
}

/**
 * An entry of `active` above 1 holds the slot's keys for that many steps.
 *
 * @param pairingsOf Makes it a game for two, and gives what each slot's races are drawn from. Where that is a rival, the
 * second player's row means nothing.
 */
export function simulateSprint(
  rules: Rules,
  options: SprintOptions,
  size: number,
  pairingsOf?: (slot: number) => Pairing[],
): SprintSimulator {
  const { ticksPerDecision, shaping, marginScale } = options;
  const id = sprintIdOf({ rules, ...options });
  const players = pairingsOf ? 2 : 1;
  const [observationSpace, actionSpace] = [observationSpaceOf({ rules, ...options }), discrete(KEYS.length)];
  const arrays = createBatchArrays({ observationSpace, actionSpace }, size, players);
  const { observations, rewards, terminated, scores } = arrays;
  const width = observationSpace.names.length;
  const races: Race[] = [];
  const earned = new Float64Array(players * size);
  /** Each pairing is checked once. */
  const setups = new Map<Pairing, RaceSetup>();

  function setUp({ rival, ...lineup }: Pairing): RaceSetup {
    const setup = setUpRace(raceOptionsOf(rules, options, { ...lineup, rival: rival ?? "do-nothing" }));
    return rival === null ? { ...setup, rival } : setup;
  }

  /**
   * A rider has earned the margin at the end, and before that the likely margin, or nothing without `shaping`.
   * `marginScale` bounds this total, which is a potential, and not each reward. Clipped rewards would no longer add up
   * to the result, and would change which policy is best.
   */
  function record(row: number, side: Side, other: Sprinter, isDone: boolean): void {
    const margin = isDone ? marginOver(other, side.you) : shaping ? likelyMargin(side.you, other) : 0;
    const total = marginScale === undefined ? margin : tanh(margin / marginScale);
    rewards[row] = total - earned[row];
    earned[row] = total;
    terminated[row] = isDone ? 1 : 0;
    if (isDone) scores[row] = margin;
    side.writeObservation(observations, row * width);
  }

  function keysAt(actions: ArrayLike<number>, row: number): Keys {
    checkNumber(id, actionSpace, actions[row]);
    return KEYS[actions[row]];
  }

  return {
    ...arrays,
    actionSpace,
    races,
    earned,
    summaryOf: (slot) => races[slot] && summary(races[slot]),

    copy() {
      // A policy that is code may remember things, which only a replay gives its copy too.
      if (races.some(({ setup, rivalView }) => rivalView && typeof setup.rival === "function")) return undefined;
      const copy = simulateSprint(rules, options, size, pairingsOf);
      copy.races.push(...races.map((race) => cloneRace(race)));
      copy.earned.set(earned);
      return copy;
    },

    infoOf(row) {
      const race = races[Math.floor(row / players)];
      if (!race.done) return race.tick === 0 ? { raceSeed: race.hidden.seed } : {};
      const [score, { you, rival }] = [scores[row], summary(race)];
      const ledgers = row % players === 0 ? { you, rival } : { you: { ...rival }, rival: { ...you } };
      return { score, summary: { margin: score, won: score > 0, ...ledgers } };
    },

    reset(slot, args) {
      const seed = raceSeedOf(args);
      const pairing = drawLineup({ rivals: pairingsOf?.(slot) ?? options.rivals }, seed);
      const setup = setups.get(pairing) ?? setUp(pairing);
      setups.set(pairing, setup);
      const row = slot * players;
      races[slot] = new Race({ ...setup, seed }, races[slot]);
      earned.fill(0, row, row + players);
      races[slot].yourSide.writeObservation(observations, row * width);
      if (pairing.rival === null) races[slot].rivalSide.writeObservation(observations, (row + 1) * width);
    },

    step(actions, active) {
      for (let slot = 0; slot < size; slot++) {
        if (!active[slot]) continue;
        const race = races[slot];
        const { yourSide, rivalSide } = race;
        const row = slot * players;
        const hasSecondPlayer = race.rivalPolicy === null && race.hidden.mind === null;
        if (hasSecondPlayer) rivalSide.lastInput = keysAt(actions, row + 1);
        holdKeys(race, keysAt(actions, row), active[slot] * ticksPerDecision);
        record(row, yourSide, rivalSide.you, race.done);
        if (hasSecondPlayer) record(row + 1, rivalSide, yourSide.you, race.done);
      }
    },
  };
}

export const SPRINT_V1 = defineSimulator(SPRINT_IDS.original, sprintOptionsSchema, (options, size) =>
  simulateSprint("original", options, size),
);

export const SPRINT_V2 = defineSimulator(SPRINT_IDS.fair, fairOptionsSchema, (options, size) =>
  simulateSprint("fair", options, size),
);

export const OPEN_SPRINT_V1 = defineSimulator(SPRINT_IDS.open, openOptionsSchema, (options, size) =>
  simulateSprint("fair", options, size),
);
