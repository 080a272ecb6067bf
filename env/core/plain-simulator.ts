/** The adapter that puts any `Env` behind the batch interface, by stepping copies of it in turn. */
import type { BatchArrays, BatchSimulator } from "./batch.ts";
import type { Env, ResetArguments, ResetResult, StepResult } from "./env.ts";
import { InputError } from "./errors.ts";
import { type Action, actionAt } from "./spaces.ts";

export interface PlainSimulator extends BatchSimulator {
  /** What each slot's environment last gave, for callers that need its `info`. */
  readonly lastResets: readonly ResetResult[];
  readonly lastSteps: readonly StepResult[];
  /** Like `reset`, with any of the arguments of `Env.reset`. */
  resetWith(envSlot: number, args: ResetArguments): void;
}

function checkSize(size: number): void {
  if (Number.isInteger(size) && size >= 1) return;
  throw new InputError(`a vector environment needs a whole number of copies, at least 1, not ${size}`);
}

/** The arrays of any simulator with these spaces and `size` slots. */
export function createBatchArrays(
  { observationSpace, actionSpace }: Pick<Env, "observationSpace" | "actionSpace">,
  size: number,
): BatchArrays {
  checkSize(size);
  const observations = new Float64Array(size * observationSpace.names.length);
  const [rewards, scores] = Array.from({ length: 2 }, () => new Float64Array(size));
  const [terminated, truncated] = Array.from({ length: 2 }, () => new Uint8Array(size));
  return { size, observationSpace, actionSpace, observations, rewards, terminated, truncated, scores };
}

/** With `actionFor`, each environment gets its action from that function and not from the flat array. */
export function createPlainSimulator(
  createEnv: () => Env,
  size: number,
  actionFor?: (envSlot: number) => Action,
): PlainSimulator {
  checkSize(size);
  const envs = Array.from({ length: size }, () => createEnv());
  if (new Set(envs).size < size) throw new InputError("createEnv must build a new environment at each call");
  const arrays = createBatchArrays(envs[0], size);
  const { observationSpace, actionSpace, observations, rewards, terminated, truncated, scores } = arrays;
  const width = observationSpace.names.length;
  const returns = new Float64Array(size);
  const lastResets: ResetResult[] = [];
  const lastSteps: StepResult[] = [];

  function observe(envSlot: number, { observation }: ResetResult): void {
    for (let i = 0; i < width; i++) observations[envSlot * width + i] = observation[i];
  }

  function resetWith(envSlot: number, args: ResetArguments): void {
    lastResets[envSlot] = envs[envSlot].reset(args);
    returns[envSlot] = 0;
    observe(envSlot, lastResets[envSlot]);
  }

  function stepSlot(envSlot: number, action: Action): void {
    const step = envs[envSlot].step(action);
    lastSteps[envSlot] = step;
    observe(envSlot, step);
    rewards[envSlot] = step.reward;
    returns[envSlot] += step.reward;
    terminated[envSlot] = step.terminated ? 1 : 0;
    truncated[envSlot] = step.truncated ? 1 : 0;
    if (step.terminated || step.truncated) scores[envSlot] = step.info?.score ?? returns[envSlot];
  }

  return {
    ...arrays,
    lastResets,
    lastSteps,
    resetWith,
    reset: (envSlot, seed) => resetWith(envSlot, { seed }),
    step(actions, active) {
      for (let envSlot = 0; envSlot < size; envSlot++) {
        if (active[envSlot])
          stepSlot(envSlot, actionFor ? actionFor(envSlot) : actionAt(actionSpace, actions, envSlot));
      }
    },
  };
}
