import { z } from "zod";
import { noteActivity } from "./activity.ts";
import { InputError } from "./errors.ts";
import { deriveSeed } from "./random.ts";
import { type Action, type Box, type Space, whyOutside } from "./spaces.ts";
import { validate } from "./validate.ts";

export interface Info {
  /** At the end of an episode: its result in the game's own unit, whatever was done to the rewards. */
  score?: number;
  /** At the end of an episode, from `withEpisodeStatistics`. */
  episode?: { return: number; length: number };
  [key: string]: unknown;
}

export interface ResetArguments {
  /** Without one, the next episode in the sequence of the last seed, which is 0 at first. */
  seed?: number;
  /** `raceSeed` picks a test or validation episode, which no `seed` reaches. */
  options?: { raceSeed?: number; [key: string]: unknown };
}

export interface ResetResult {
  /** A new array each time, which the caller may keep. */
  observation: Float64Array;
  info: Info;
}

export interface StepResult extends ResetResult {
  reward: number;
  /** The game ended by its own rules: nothing follows this observation. */
  terminated: boolean;
  /** The episode was cut short: a learner still bootstraps from this observation. */
  truncated: boolean;
}

/** Gymnasium's API. An episode is a function of its reset arguments and its actions, so a checkpoint can replay it. */
export interface Env<A extends Action = Action> {
  readonly observationSpace: Box;
  readonly actionSpace: Space;
  reset(args?: ResetArguments): ResetResult;
  step(action: A): StepResult;
  /** The ledger of the episode so far, if the game keeps one. It is computed at each call, and needs a `reset` first. */
  summary?(): unknown;
  /** An independent copy, which goes on to the same bits. Built-in environments have this and the next two. */
  clone?(): Env<A>;
  /** All that `setState` needs, as data that JSON can hold. */
  getState?(): unknown;
  /** Goes on from a state that `getState` gave, in this environment or in one that was made in the same way. */
  setState?(state: unknown): void;
}

const seedSchema = z.int().min(0).optional();
const resetSchema = z.strictObject({ seed: seedSchema, options: z.strictObject({ raceSeed: seedSchema }).optional() });

/** The seed of episode `index`, from 0, after `reset({seed})`. */
export const episodeSeed = (seed: number, index: number): number => deriveSeed(seed, "episode", index);

/**
 * Gives the function that an environment's `reset` calls to learn the seed of the new episode.
 *
 * @param sequence Where it keeps the last seed, and the number of episodes since.
 */
export function createEpisodeSeeder(sequence = { seed: 0, episodes: 0 }): (args?: ResetArguments) => number {
  return (args = {}) => {
    const { seed, options } = validate(resetSchema, args, (path) => `reset's ${path.join(".") || "argument"}`);
    if (seed !== undefined) {
      sequence.seed = seed;
      sequence.episodes = 0;
    }
    return options?.raceSeed ?? episodeSeed(sequence.seed, sequence.episodes++);
  };
}

export function checkAction(envId: string, space: Space, action: unknown): void {
  noteActivity();
  const fault = whyOutside(space, action);
  if (fault) throw new InputError(`${envId}: the action ${fault}`);
}
