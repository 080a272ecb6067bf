/**
 * A game's episode, in a form that allocates nothing in a step. Both the game's plain environment and its batched
 * simulator are made from it, so they cannot disagree.
 */
import type { BatchArrays, BatchSimulator } from "./batch.ts";
import { checkAction, episodeSeed } from "./env.ts";
import { createBatchArrays } from "./plain-simulator.ts";

/** One episode after another, of a game whose action is one number. It does not check that number. */
export interface Episode {
  /** What the last step paid, and how it ended the episode, if it did. */
  readonly reward: number;
  readonly terminated: boolean;
  readonly truncated: boolean;
  /** The result of an episode that has ended. */
  readonly score: number;
  /** Starts the episode of `Env.reset({options: {raceSeed}})`, and writes its observation into `out` from `at` on. */
  start(raceSeed: number, out: Float64Array, at: number): void;
  /** Plays an action, and writes the next observation likewise. */
  step(action: number, out: Float64Array, at: number): void;
}

/** Puts `size` episodes behind the batch interface. `envId` names the environment in errors. */
export function simulateEpisodes(
  envId: string,
  spaces: Pick<BatchArrays, "observationSpace" | "actionSpace">,
  size: number,
  createEpisode: () => Episode,
): BatchSimulator {
  const arrays = createBatchArrays(spaces, size);
  const { actionSpace, observations, rewards, terminated, truncated, scores } = arrays;
  const width = spaces.observationSpace.names.length;
  const episodes = Array.from({ length: size }, createEpisode);
  const isDiscrete = actionSpace.kind === "discrete";
  const [lowest, highest] = isDiscrete ? [0, actionSpace.count - 1] : [actionSpace.low[0], actionSpace.high[0]];

  return {
    ...arrays,
    reset: (envSlot, seed) => episodes[envSlot].start(episodeSeed(seed, 0), observations, envSlot * width),
    step(actions, active) {
      for (let envSlot = 0; envSlot < size; envSlot++) {
        if (!active[envSlot]) continue;
        const action = actions[envSlot];
        // A few comparisons pass a good action. Only a bad one meets the full check, which says what is wrong.
        const isInRange = typeof action === "number" && action >= lowest && action <= highest;
        if (!isInRange || (isDiscrete && (action | 0) !== action)) {
          checkAction(envId, actionSpace, isDiscrete ? action : [action]);
        }
        const episode = episodes[envSlot];
        episode.step(action, observations, envSlot * width);
        rewards[envSlot] = episode.reward;
        terminated[envSlot] = episode.terminated ? 1 : 0;
        truncated[envSlot] = episode.truncated ? 1 : 0;
        if (episode.terminated || episode.truncated) scores[envSlot] = episode.score;
      }
    },
  };
}
