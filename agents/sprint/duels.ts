/** The sprint as a game for self-play. */
import { InputError } from "../../env/core/errors.ts";
import { discrete } from "../../env/core/spaces.ts";
import { DT, TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import { KEYS } from "../../env/sprint/input.ts";
import { modelOf } from "../../env/sprint/model.ts";
import { OBSERVATION_SPACES } from "../../env/sprint/observation.ts";
import { drawLineup, raceOptionsOf, SPRINT_IDS, type SprintOptions } from "../../env/sprint/options.ts";
import { STARTS } from "../../env/sprint/race.ts";
import { RaceSlots } from "../../env/sprint/slots.ts";
import type { Task } from "../agent.ts";
import type { DuelForms, Duels } from "../self-play/duels.ts";
import { samplingControls } from "./controls.ts";

/** Over a whole race, in m/s. */
const USUAL_SPEED = 12.5;

function createDuels(options: SprintOptions, tables: number): Duels {
  const races = new RaceSlots(tables, options);
  return {
    observationSpace: OBSERVATION_SPACES.fair,
    actionSpace: discrete(KEYS.length),
    secretWidth: 5,
    beatsPerDecision: options.ticksPerDecision / TICKS_PER_DECISION,
    usualBeats: modelOf(options.constants, "fair").raceLength / (USUAL_SPEED * TICKS_PER_DECISION * DT),
    start(table, seed, againstRival) {
      if (!againstRival) return races.start(table, seed, STARTS[seed % 2]);
      const { start = "lead", rival, legs } = raceOptionsOf("fair", options, drawLineup(options, seed));
      races.start(table, seed, start, rival, legs);
    },
    step: (table, action, otherAction, beats) => races.step(table, beats * TICKS_PER_DECISION, action, otherAction),
    observe: (table, seat, out) => races.observe(table, seat, out, 0),
    // The other rider as it is now, and not as it is seen.
    reveal(table, seat, out, at) {
      const you = races.rider(table, seat);
      const other = races.rider(table, seat === 0 ? 1 : 0);
      out[at] = (4 * (you.wPrimeLeft - other.wPrimeLeft)) / you.model.constants.wPrime;
      out[at + 1] = Math.min(Math.max((you.speed - other.speed) / 1.5, -5), 5);
      out[at + 2] = (you.height - other.height) / 1.5;
      out[at + 3] = other.power / other.peakPower;
      out[at + 4] = races.potential(table, seat);
    },
    isOver: (table) => races.isDone(table),
    earned: (table) => races.potential(table),
    score: (table) => races.margin(table),
  };
}

export function sprintDuel(environment: Task["environment"]): DuelForms {
  if (environment.id !== SPRINT_IDS.fair) {
    throw new InputError(`self-play needs ${SPRINT_IDS.fair}, since under the original rules it learns to block`);
  }
  const options = environment.options as SprintOptions;
  return { createDuels: (tables) => createDuels(options, tables), controls: samplingControls(environment) };
}
