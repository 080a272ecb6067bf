import { checkAction, createEpisodeSeeder, type Env } from "../../../env/core/env.ts";
import { createStream } from "../../../env/core/random.ts";
import { box, discrete } from "../../../env/core/spaces.ts";

/** Pays 1 a step and terminates after `length` steps. `luck` is drawn once an episode, so it tells episodes apart. */
export function createCounter(length = 3): Env<number> {
  const actionSpace = discrete(2);
  const nextSeed = createEpisodeSeeder();
  let steps = 0;
  let luck = 0;
  return {
    observationSpace: box({ steps: [0, length], luck: [0, 1] }),
    actionSpace,
    reset(args) {
      steps = 0;
      luck = createStream(nextSeed(args), "luck")();
      return { observation: Float64Array.of(steps, luck), info: {} };
    },
    step(action) {
      checkAction("Counter-v0", actionSpace, action);
      steps++;
      const terminated = steps >= length;
      const info = terminated ? { score: steps } : {};
      return { observation: Float64Array.of(steps, luck), reward: 1, terminated, truncated: false, info };
    },
  };
}
