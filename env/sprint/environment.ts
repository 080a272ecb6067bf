import { checkAction, createEpisodeSeeder, type Env } from "../core/env.ts";
import { InputError } from "../core/errors.ts";
import type { EnvDefinition } from "../core/registry.ts";
import { discrete } from "../core/spaces.ts";
import type { Rules } from "./constants.ts";
import { KEYS } from "./input.ts";
import { OBSERVATION_SPACES } from "./observation.ts";
import {
  drawLineup,
  fairOptionsSchema,
  raceOptionsOf,
  SPRINT_IDS,
  type SprintOptions,
  sprintOptionsSchema,
} from "./options.ts";
import { holdKeys, marginOf, Race, type RaceSetup, setUpRace, summary } from "./race.ts";
import { earnedSoFar } from "./reward.ts";
import type { Side } from "./side.ts";

/** What one rider sees, as a new vector. */
export function observe(rules: Rules, side: Side): Float64Array {
  const vector = new Float64Array(OBSERVATION_SPACES[rules].names.length);
  side.writeObservation(vector, 0);
  return vector;
}

function createEnv(rules: Rules, options: SprintOptions): Env {
  const id = SPRINT_IDS[rules];
  const observationSpace = OBSERVATION_SPACES[rules];
  const actionSpace = discrete(KEYS.length);
  const nextSeed = createEpisodeSeeder();
  const setups = new Map<unknown, RaceSetup>();
  let race: Race | undefined;
  let paid = 0;

  return {
    observationSpace,
    actionSpace,
    summary: () => race && summary(race),

    reset(args) {
      const raceSeed = nextSeed(args);
      const lineup = drawLineup(options, raceSeed);
      const setup = setups.get(lineup) ?? setUpRace(raceOptionsOf(rules, options, lineup));
      setups.set(lineup, setup);
      race = new Race({ ...setup, seed: raceSeed });
      paid = 0;
      return { observation: observe(rules, race.yourSide), info: { raceSeed } };
    },

    step(action) {
      if (!race || race.done) throw new InputError(`${id}: no race is under way; call reset() first`);
      checkAction(id, actionSpace, action);
      holdKeys(race, KEYS[action as number], options.ticksPerDecision);
      const earned = earnedSoFar(race, options);
      const reward = earned - paid;
      paid = earned;
      const info = race.done ? { score: marginOf(race), summary: summary(race) } : {};
      return { observation: observe(rules, race.yourSide), reward, terminated: race.done, truncated: false, info };
    },
  };
}

export const SPRINT_V1: EnvDefinition<typeof sprintOptionsSchema> = {
  id: SPRINT_IDS.original,
  options: sprintOptionsSchema,
  create: (options) => createEnv("original", options),
};

export const SPRINT_V2: EnvDefinition<typeof fairOptionsSchema> = {
  id: SPRINT_IDS.fair,
  options: fairOptionsSchema,
  create: (options) => createEnv("fair", options),
};
