/** The sprint as a game for self-play. One step is a tenth of a second, the shortest time for which keys can be held. */

import { InputError } from "../../env/core/errors.ts";
import { clamp, sum } from "../../env/core/math.ts";
import { DT, TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import { simulateSprint, twoPlayers } from "../../env/sprint/environment.ts";
import { rulesOf, SPRINT_IDS } from "../../env/sprint/ids.ts";
import { LEG_NAMES } from "../../env/sprint/legs.ts";
import { modelOf } from "../../env/sprint/model.ts";
import type { SprintOptions } from "../../env/sprint/options.ts";
import { STARTS } from "../../env/sprint/setup.ts";
import type { DuelForms, DuelSimulator, Task } from "../agent.ts";
import { sparringPartner } from "./sparring.ts";

/** Over a whole race, in m/s. */
const USUAL_SPEED = 12.5;
const EITHER_START = twoPlayers(STARTS);
/** The sparring partner has many ways to ride, so it is met this many times as often as all the other rivals together. */
const SPARRING_WEIGHT = 4;

function withSparring(rivals: SprintOptions["rivals"]): SprintOptions["rivals"] {
  const weight = (SPARRING_WEIGHT * sum(rivals.map((lineup) => lineup.weight))) / STARTS.length;
  return [...rivals, ...STARTS.map((start) => ({ rival: sparringPartner, start, legs: 1, weight }))];
}

function simulate(options: SprintOptions, againstRival: readonly boolean[]): DuelSimulator {
  const rivals = withSparring(options.rivals);
  const pairingsOf = (slot: number) => (againstRival[slot] ? rivals : EITHER_START);
  const everyTenth = { ...options, ticksPerDecision: TICKS_PER_DECISION };
  const simulator = simulateSprint("fair", everyTenth, againstRival.length, pairingsOf);
  const riderOf = (row: number) =>
    row % 2 === 0 ? simulator.races[row >> 1].you : simulator.races[row >> 1].hidden.rival;
  const legs = options.riders ? LEG_NAMES : [];
  return {
    ...simulator,
    privilegedWidth: 5 + legs.length,
    // The other rider as it is now, and not as it is seen.
    writePrivileged(row, out, at) {
      const [you, other] = [riderOf(row), riderOf(row ^ 1)];
      out[at] = (4 * (you.wPrimeLeft - other.wPrimeLeft)) / you.constants.wPrime;
      out[at + 1] = clamp((you.speed - other.speed) / 1.5, -5, 5);
      out[at + 2] = (you.height - other.height) / 1.5;
      out[at + 3] = other.power / other.peakPower;
      out[at + 4] = simulator.earned[row];
      for (let i = 0; i < legs.length; i++)
        out[at + 5 + i] = 5 * (other.constants[legs[i]] / you.constants[legs[i]] - 1);
    },
    refusalsOf: (row) => riderOf(row).refusedMoves,
  };
}

export function sprintDuel(environment: Task["environment"]): DuelForms {
  if (rulesOf(environment.id) !== "fair") {
    throw new InputError(
      `self-play needs ${SPRINT_IDS.fair} or ${SPRINT_IDS.open}, since under the original rules it learns to block`,
    );
  }
  const options = environment.options as SprintOptions;
  return {
    simulate: (againstRival) => simulate(options, againstRival),
    actionRepeat: options.ticksPerDecision / TICKS_PER_DECISION,
    usualSteps: modelOf(options.constants, "fair").raceLength / (USUAL_SPEED * TICKS_PER_DECISION * DT),
  };
}
