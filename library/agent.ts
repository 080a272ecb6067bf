/** `derny/agent`: a kit for writing an agent whose runs resume and reproduce. docs/plugins.md describes it. */
export { z } from "zod";
export type { Agent, Cost, Evaluate, Progress, Task } from "../agents/agent.ts";
export { exportNetwork, networkSource, type TrainedNetwork } from "../agents/export/network.ts";
export type { PolicySource } from "../agents/export/source.ts";
export { type Categorical, categorical } from "../agents/learning/distributions.ts";
export { createEnvSlots, type EnvSlot, type Player, playerOf } from "../agents/learning/player.ts";
export type { NetworkState } from "../agents/networks/network.ts";
export { scaleObservation } from "../agents/networks/scaling.ts";
export { createNetwork, openNetwork, type TrainableNetwork } from "../agents/networks/trainable.ts";
export { InputError } from "../env/core/errors.ts";
export { atan2, cos, exp, log, pow, sin } from "../env/core/math.ts";
export { createStream, deriveSeed, fillNormal, type Stream } from "../env/core/random.ts";
