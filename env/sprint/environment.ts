import { z } from "zod";
import { checkAction, createEpisodeSeeder, type Env } from "../core/env.ts";
import { InputError } from "../core/errors.ts";
import { GRAVITY } from "../core/gravity.ts";
import { sum } from "../core/math.ts";
import { createStream } from "../core/random.ts";
import type { EnvDefinition } from "../core/registry.ts";
import { box, discrete } from "../core/spaces.ts";
import { constantsSchema, DT, TICKS_PER_DECISION } from "./constants.ts";
import { KEYS } from "./input.ts";
import { createRace, marginOf, type Race, type RaceOptions, raceFields, stepRace, summary } from "./race.ts";
import type { SprintObservation } from "./view.ts";

const ID = "Sprint-v1";

/** How a stored spec names a policy in a file. The runner puts the function in its place. */
const policyReference = z.strictObject({ file: z.string(), sha256: z.string(), policy: z.string() });

const lineupSchema = z.strictObject({
  rival: z.union([raceFields.rival.unwrap(), policyReference]).default("standard"),
  start: raceFields.start,
  legs: raceFields.legs,
  weight: z.number().positive().default(1),
});

export const sprintOptionsSchema = z.strictObject({
  rivals: z.array(lineupSchema).min(1).prefault([{}]).describe("The seed of each race draws one of these, by weight"),
  jitter: raceFields.jitter,
  delay: raceFields.delay,
  ticksPerDecision: z.int().min(1).max(240).default(TICKS_PER_DECISION),
  shaping: z.boolean().default(false).describe("Pays the likely margin as it changes; for a discount of 1, or near it"),
  constants: constantsSchema.optional(),
});

export type SprintOptions = z.output<typeof sprintOptionsSchema>;
export type Lineup = z.output<typeof lineupSchema>;

export function raceOptionsOf(
  { jitter, delay, constants }: SprintOptions,
  { rival, start, legs }: Lineup,
): RaceOptions {
  if (typeof rival === "object") throw new InputError(`only a spec can name ${rival.file}; pass the policy itself`);
  return { rival, start, legs, jitter, delay, constants };
}

export function drawLineup({ rivals }: SprintOptions, raceSeed: number): Lineup {
  if (rivals.length === 1) return rivals[0];
  let draw = createStream(raceSeed, "lineup")() * sum(rivals.map(({ weight }) => weight));
  for (const lineup of rivals) {
    draw -= lineup.weight;
    if (draw < 0) return lineup;
  }
  return rivals[rivals.length - 1];
}

const ANY = [-Infinity, Infinity] as const;
const POSITIVE = [0, Infinity] as const;
const SHARE = [0, 1] as const;

const observationSpace = box(
  {
    speed: POSITIVE,
    wPrime: SHARE,
    gap: ANY,
    distanceLeft: ANY,
    closingSpeed: ANY,
    lane: POSITIVE,
    rivalLane: POSITIVE,
    across: ANY,
    lapPlace: SHARE,
    turn: SHARE,
    time: POSITIVE,
  },
  {
    speed: [13, 3],
    wPrime: [0.7, 0.25],
    gap: [0, 1.5],
    distanceLeft: [200, 100],
    closingSpeed: [0, 0.5],
    lane: [1, 1.5],
    rivalLane: [1, 1.5],
    across: [0, 0.7],
    lapPlace: [0.5, 0.3],
    turn: [0.5, 0.5],
    time: [20, 20],
  },
);

/** Entry by entry, since a learner asks for millions of these. */
function vectorOf(named: SprintObservation): Float64Array {
  const vector = new Float64Array(observationSpace.names.length);
  vector[0] = named.speed;
  vector[1] = named.wPrime;
  vector[2] = named.gap;
  vector[3] = named.distanceLeft;
  vector[4] = named.closingSpeed;
  vector[5] = named.lane;
  vector[6] = named.rivalLane;
  vector[7] = named.across;
  vector[8] = named.lapPlace;
  vector[9] = named.turn;
  vector[10] = named.time;
  return vector;
}

const SPRINT_SPEED = 17;
const COASTING_SECONDS = 4;
const METRES_PER_JOULE = 0.0012;

/**
 * The potential for shaping: the lead, and what a difference of speed, height and W′ will add to it. It counts as zero
 * at the start, so the return stays the margin.
 */
function likelyMargin({ you, hidden: { rival } }: Race): number {
  const secondsLeft = Math.max(you.distanceLeft, 0) / SPRINT_SPEED;
  const speedLead = you.speed - rival.speed + (GRAVITY * (you.height - rival.height)) / SPRINT_SPEED;
  const share = Math.min(secondsLeft / (2 * COASTING_SECONDS), 1);
  const reserve = COASTING_SECONDS * speedLead + METRES_PER_JOULE * (you.wPrimeLeft - rival.wPrimeLeft);
  return (you.position - rival.position + share * reserve) / SPRINT_SPEED;
}

function createEnv(options: SprintOptions): Env {
  const actionSpace = discrete(KEYS.length);
  const nextSeed = createEpisodeSeeder();
  let race: Race | undefined;
  let paid = 0;
  return {
    observationSpace,
    actionSpace,

    reset(args) {
      const raceSeed = nextSeed(args);
      race = createRace({ ...raceOptionsOf(options, drawLineup(options, raceSeed)), seed: raceSeed });
      paid = 0;
      return { observation: vectorOf(race.observation), info: { raceSeed } };
    },

    step(action) {
      if (!race || race.done) throw new InputError(`${ID}: no race is under way; call reset() first`);
      checkAction(ID, actionSpace, action);
      for (let tick = 0; tick < options.ticksPerDecision; tick++) stepRace(race, DT, KEYS[action as number]);
      const earned = race.done ? marginOf(race) : options.shaping ? likelyMargin(race) : 0;
      const reward = earned - paid;
      paid = earned;
      const info = race.done ? { score: earned, summary: summary(race) } : {};
      return { observation: vectorOf(race.observation), reward, terminated: race.done, truncated: false, info };
    },
  };
}

export const SPRINT_V1: EnvDefinition<typeof sprintOptionsSchema> = {
  id: ID,
  options: sprintOptionsSchema,
  create: createEnv,
};
