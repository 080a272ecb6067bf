import { CART_POLE_V1 } from "./cart-pole.ts";
import { register } from "./core/registry.ts";
import { PACING_V1 } from "./pacing/environment.ts";
import { OPEN_SPRINT_V1, SPRINT_V1, SPRINT_V2 } from "./sprint/environment.ts";

register(PACING_V1);
register(SPRINT_V1);
register(SPRINT_V2);
register(OPEN_SPRINT_V1);
register(CART_POLE_V1);

export type { BatchEnv, VectorEnv, VectorStep } from "./core/batch.ts";
export { createBatchEnv, createVectorEnv, vectorSeed } from "./core/batch.ts";
export { checkEnv } from "./core/checker.ts";
export type { Env, Info, ResetArguments, ResetResult, StepResult } from "./core/env.ts";
export { checkAction, createEpisodeSeeder } from "./core/env.ts";
export { withReplay } from "./core/episodes.ts";
export { createStream, deriveSeed, type Stream, TEST_SEEDS, VALIDATION_SEEDS } from "./core/random.ts";
export { type EnvDefinition, environmentIds, make, register } from "./core/registry.ts";
export type { Action, Box, Discrete, Space } from "./core/spaces.ts";
export { box, contains, discrete, sampleSpace } from "./core/spaces.ts";
export {
  clipActions,
  rescaleActions,
  selectObservations,
  transformReward,
  withEpisodeStatistics,
  withShaping,
  withTimeLimit,
} from "./core/wrappers.ts";
export { generateRider } from "./pacing/generate-rider.ts";
export type { Duel, DuelOptions, DuelReset, DuelRider, DuelStep } from "./sprint/duel.ts";
export { createDuel } from "./sprint/duel.ts";
