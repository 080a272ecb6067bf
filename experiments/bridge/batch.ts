/** A batch of environments as the Python package sees it: one array of numbers, and notes for each `info`. */
import { hasEnded, withAutoreset } from "../../env/core/batch.ts";
import { checkAction, type Info, type ResetArguments } from "../../env/core/env.ts";
import { InputError } from "../../env/core/errors.ts";
import type { PlainSimulator } from "../../env/core/plain-simulator.ts";
import { actionAt, actionWidth } from "../../env/core/spaces.ts";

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

export interface ServedBatch {
  reset(args: ResetArguments): BatchResult;
  step(actions: Float64Array): BatchResult;
}

function hasEntries(info: Info): boolean {
  for (const _key in info) return true;
  return false;
}

/** Each answer overwrites the numbers of the last. `id` names the environment in errors. */
export function serveBatch(id: string, simulator: PlainSimulator, autoreset: Autoreset): ServedBatch {
  const { size, actionSpace, observations, rewards, terminated, truncated, lastResets, lastSteps } = simulator;
  const batch = autoreset === "Disabled" ? undefined : withAutoreset(simulator, autoreset);
  const numbers = new Float64Array(observations.length + 3 * size);
  const everySlot = new Uint8Array(size).fill(1);
  const endedBefore = new Uint8Array(size);

  /** All are checked first, so that a refused batch moves no copy. */
  function checkActions(actions: Float64Array): void {
    const width = actionWidth(actionSpace);
    if (actions.length !== size * width) {
      throw new InputError(`${id}: the actions must be ${size} × ${width} numbers, not ${actions.length}`);
    }
    for (let copy = 0; copy < size; copy++) checkAction(id, actionSpace, actionAt(actionSpace, actions, copy));
  }

  const resetNote = (copy: number): Note => ({ copy, info: lastResets[copy].info });

  function stepNote(copy: number): Note | undefined {
    if (autoreset === "NextStep" && endedBefore[copy]) return resetNote(copy);
    const { observation, info } = lastSteps[copy];
    if (autoreset === "SameStep" && hasEnded(simulator, copy)) {
      return { ...resetNote(copy), final: { observation: [...observation], info } };
    }
    return hasEntries(info) ? { copy, info } : undefined;
  }

  return {
    reset({ seed, options }) {
      if (batch && hasEntries(options ?? {})) {
        throw new InputError(`${id}: a vector environment's reset takes no options; use a single one for raceSeed`);
      }
      if (batch) batch.reset({ seed });
      else simulator.resetWith(0, { seed, options });
      numbers.fill(0).set(observations);
      return { message: { notes: lastResets.map((_, copy) => resetNote(copy)) }, numbers };
    },

    step(actions) {
      checkActions(actions);
      for (let copy = 0; copy < size; copy++) endedBefore[copy] = hasEnded(simulator, copy) ? 1 : 0;
      (batch ?? simulator).step(actions, everySlot);
      numbers.set(observations);
      numbers.set(rewards, observations.length);
      numbers.set(terminated, observations.length + size);
      numbers.set(truncated, observations.length + 2 * size);
      const notes: Note[] = [];
      for (let copy = 0; copy < size; copy++) {
        const note = stepNote(copy);
        if (note) notes.push(note);
      }
      return { message: { notes }, numbers };
    },
  };
}
