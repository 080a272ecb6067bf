import { hasEnded, withAutoreset } from "./batch.ts";
import type { Env, ResetResult, StepResult } from "./env.ts";
import { InputError } from "./errors.ts";
import { createPlainSimulator } from "./plain-simulator.ts";
import { type Action, actionWidth, type Box, type Space } from "./spaces.ts";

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

/**
 * A batch that takes and gives one object for each copy, with its `info`. It meets the episodes of `createBatchEnv`.
 *
 * @param createEnv Builds a new environment at each call.
 * @param size The number of copies.
 * @returns The copies, which need a `reset` before their first `step`.
 */
export function createVectorEnv<A extends Action>(createEnv: () => Env<A>, size: number): VectorEnv<A> {
  // Each action reaches its environment as it was given, so that the environment can say what is wrong with it.
  let given: ArrayLike<A> = [];
  const simulator = createPlainSimulator(createEnv, size, (envSlot) => given[envSlot]);
  const { observationSpace, actionSpace, lastResets, lastSteps } = simulator;
  const batch = withAutoreset(simulator, "SameStep");
  const unusedActions = new Float64Array(size * actionWidth(actionSpace));

  return {
    size,
    observationSpace,
    actionSpace,
    reset({ seed }) {
      batch.reset({ seed });
      return [...lastResets];
    },
    step(actions) {
      if (lastResets.length === 0) throw new InputError("call reset({seed}) before step()");
      if (actions.length !== size) throw new InputError(`expected ${size} actions, one a copy, not ${actions.length}`);
      given = actions;
      batch.step(unusedActions);
      return lastSteps.map((step, envSlot) =>
        hasEnded(batch, envSlot)
          ? { ...step, observation: lastResets[envSlot].observation, finalObservation: step.observation }
          : step,
      );
    },
  };
}
