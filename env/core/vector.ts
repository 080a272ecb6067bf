import type { Env, ResetResult, StepResult } from "./env.ts";
import { InputError } from "./errors.ts";
import { deriveSeed } from "./random.ts";
import type { Action, Box, Space } from "./spaces.ts";

/** One copy's step. When an episode ends, the copy is reset within the same step. */
export interface VectorStep extends StepResult {
  /** What the next action answers: the first observation of a new episode, if one just ended. */
  observation: Float64Array;
  /** Set when an episode just ended: where the action led. Store and bootstrap from this one. */
  finalObservation?: Float64Array;
}

export interface VectorEnv<A extends Action = Action> {
  readonly size: number;
  /** The spaces of one copy. */
  readonly observationSpace: Box;
  readonly actionSpace: Space;
  reset(args: { seed: number }): ResetResult[];
  step(actions: ArrayLike<A>): VectorStep[];
}

/** The reset seed of one episode of one copy. Unlike `seed + copy`, it is shared by no neighbouring run. */
export const vectorSeed = (seed: number, copy: number, episode: number): number =>
  deriveSeed(seed, `copy-${copy}`, episode);

/** Steps `size` copies in turn, on this thread. A copy's episodes do not depend on how many others there are. */
export function createVectorEnv<A extends Action>(createEnv: () => Env<A>, size: number): VectorEnv<A> {
  if (!Number.isInteger(size) || size < 1) {
    throw new InputError(`a vector environment needs a whole number of copies, at least 1, not ${size}`);
  }
  const copies = Array.from({ length: size }, () => createEnv());
  if (new Set(copies).size < size) throw new InputError("createEnv must build a new environment at each call");
  const episodes = copies.map(() => 0);
  let runSeed: number | undefined;

  const startEpisode = (seed: number, copy: number): ResetResult =>
    copies[copy].reset({ seed: vectorSeed(seed, copy, episodes[copy]++) });

  return {
    size,
    observationSpace: copies[0].observationSpace,
    actionSpace: copies[0].actionSpace,
    reset({ seed }) {
      runSeed = seed;
      episodes.fill(0);
      return copies.map((_, copy) => startEpisode(seed, copy));
    },
    step(actions) {
      const seed = runSeed;
      if (seed === undefined) throw new InputError("call reset({seed}) before step()");
      if (actions.length !== size) throw new InputError(`expected ${size} actions, one a copy, not ${actions.length}`);
      return copies.map((env, copy) => {
        const result = env.step(actions[copy]);
        if (!result.terminated && !result.truncated) return result;
        return { ...result, observation: startEpisode(seed, copy).observation, finalObservation: result.observation };
      });
    },
  };
}
