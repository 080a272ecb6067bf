import { checkAction, type Env, type Info, type ResetArguments } from "../../env/core/env.ts";
import { InputError } from "../../env/core/errors.ts";
import type { Action } from "../../env/core/spaces.ts";
import { vectorSeed } from "../../env/core/vector.ts";

/** When a copy starts its next episode, as Gymnasium names it. `Disabled` is a single, plain environment. */
export const AUTORESET_MODES = ["Disabled", "NextStep", "SameStep"] as const;
export type Autoreset = (typeof AUTORESET_MODES)[number];

/** What the copies have to say besides numbers. Most steps have nothing. */
interface Note {
  copy: number;
  info: Info;
  /** Under `SameStep`, of the episode that just ended. */
  final?: { observation: number[]; info: Info };
}

export interface BatchResult {
  message: { notes: Note[] };
  /** Each copy's observation, then all rewards, all `terminated` and all `truncated`. */
  numbers: Float64Array;
}

export interface Batch {
  reset(args: ResetArguments): BatchResult;
  step(actions: Float64Array): BatchResult;
}

function hasEntries(info: Info): boolean {
  for (const _key in info) return true;
  return false;
}

/** Steps copies into one flat array, which the next call overwrites. They meet the episodes of `createVectorEnv`. */
export function createBatch(id: string, copies: readonly Env[], autoreset: Autoreset): Batch {
  const { observationSpace, actionSpace } = copies[0];
  const size = copies.length;
  const width = observationSpace.names.length;
  const actionWidth = actionSpace.kind === "box" ? actionSpace.names.length : 1;
  const numbers = new Float64Array(size * (width + 3));
  const [rewards, terminations, truncations] = [0, 1, 2].map((row) =>
    numbers.subarray(size * (width + row), size * (width + row + 1)),
  );
  const episodes = copies.map(() => 0);
  let runSeed: number | undefined;

  function startEpisode(copy: number, args?: ResetArguments): Note {
    const { observation, info } = copies[copy].reset(
      args ?? { seed: vectorSeed(runSeed ?? 0, copy, episodes[copy]++) },
    );
    numbers.set(observation, copy * width);
    return { copy, info };
  }

  /** All are checked first, so that a refused batch moves no copy. */
  function checkedActions(flat: Float64Array): Action[] {
    if (flat.length !== size * actionWidth) {
      throw new InputError(`${id}: the actions must be ${size} × ${actionWidth} numbers, not ${flat.length}`);
    }
    return copies.map((_, copy) => {
      const action =
        actionSpace.kind === "box" ? flat.subarray(copy * actionWidth, (copy + 1) * actionWidth) : flat[copy];
      checkAction(id, actionSpace, action);
      return action;
    });
  }

  function stepCopy(copy: number, action: Action): Note | undefined {
    if (autoreset === "NextStep" && (terminations[copy] || truncations[copy])) {
      rewards[copy] = terminations[copy] = truncations[copy] = 0;
      return startEpisode(copy);
    }
    const { observation, reward, terminated, truncated, info } = copies[copy].step(action);
    rewards[copy] = reward;
    terminations[copy] = Number(terminated);
    truncations[copy] = Number(truncated);
    if (autoreset === "SameStep" && (terminated || truncated)) {
      return { ...startEpisode(copy), final: { observation: [...observation], info } };
    }
    numbers.set(observation, copy * width);
    return hasEntries(info) ? { copy, info } : undefined;
  }

  return {
    reset(args) {
      const isSingle = autoreset === "Disabled";
      if (!isSingle && hasEntries(args.options ?? {})) {
        throw new InputError(`${id}: a vector environment's reset takes no options; use a single one for raceSeed`);
      }
      if (args.seed !== undefined) {
        runSeed = args.seed;
        episodes.fill(0);
      }
      const notes = copies.map((_, copy) => startEpisode(copy, isSingle ? args : undefined));
      numbers.fill(0, size * width);
      return { message: { notes }, numbers };
    },
    step(flat) {
      const actions = checkedActions(flat);
      const notes: Note[] = [];
      for (let copy = 0; copy < size; copy++) {
        const note = stepCopy(copy, actions[copy]);
        if (note) notes.push(note);
      }
      return { message: { notes }, numbers };
    },
  };
}
