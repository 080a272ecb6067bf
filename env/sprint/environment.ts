import type { BatchSimulator } from "../core/batch.ts";
import { checkAction, createEpisodeSeeder, type Env } from "../core/env.ts";
import { simulateEpisodes } from "../core/episode.ts";
import { InputError } from "../core/errors.ts";
import type { EnvDefinition } from "../core/registry.ts";
import { discrete } from "../core/spaces.ts";
import type { Rules } from "./constants.ts";
import { SprintEpisode } from "./episode.ts";
import { KEYS } from "./input.ts";
import { OBSERVATION_SPACES } from "./observation.ts";
import { fairOptionsSchema, SPRINT_IDS, type SprintOptions, sprintOptionsSchema } from "./options.ts";
import { summary } from "./race.ts";
import type { Side } from "./side.ts";

/** What one rider sees, as a new vector. */
export function observe(rules: Rules, side: Side): Float64Array {
  const vector = new Float64Array(OBSERVATION_SPACES[rules].names.length);
  side.writeObservation(vector, 0);
  return vector;
}

const actionSpace = discrete(KEYS.length);

function createEnv(rules: Rules, options: SprintOptions): Env {
  const id = SPRINT_IDS[rules];
  const observationSpace = OBSERVATION_SPACES[rules];
  const nextSeed = createEpisodeSeeder();
  const episode = new SprintEpisode(rules, options);

  return {
    observationSpace,
    actionSpace,
    summary: () => episode.race && summary(episode.race),

    reset(args) {
      const raceSeed = nextSeed(args);
      const observation = new Float64Array(observationSpace.names.length);
      episode.start(raceSeed, observation, 0);
      return { observation, info: { raceSeed } };
    },

    step(action) {
      const { race } = episode;
      if (!race || race.done) throw new InputError(`${id}: no race is under way; call reset() first`);
      checkAction(id, actionSpace, action);
      const observation = new Float64Array(observationSpace.names.length);
      episode.step(action as number, observation, 0);
      const info = race.done ? { score: episode.score, summary: summary(race) } : {};
      return { observation, reward: episode.reward, terminated: race.done, truncated: false, info };
    },
  };
}

function simulate(rules: Rules, options: SprintOptions, size: number): BatchSimulator {
  const spaces = { observationSpace: OBSERVATION_SPACES[rules], actionSpace };
  return simulateEpisodes(SPRINT_IDS[rules], spaces, size, () => new SprintEpisode(rules, options));
}

export const SPRINT_V1: EnvDefinition<typeof sprintOptionsSchema> = {
  id: SPRINT_IDS.original,
  options: sprintOptionsSchema,
  create: (options) => createEnv("original", options),
  simulate: (options, size) => simulate("original", options, size),
};

export const SPRINT_V2: EnvDefinition<typeof fairOptionsSchema> = {
  id: SPRINT_IDS.fair,
  options: fairOptionsSchema,
  create: (options) => createEnv("fair", options),
  simulate: (options, size) => simulate("fair", options, size),
};
