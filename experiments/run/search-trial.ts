/** One trial of a study's search. It may stop early, and it never meets the test seeds. */

import { agentOf } from "../../agents/registry.ts";
import { InputError, messageOf } from "../../env/core/errors.ts";
import { clamp } from "../../env/core/math.ts";
import { chooseKernels } from "../host/accelerator.ts";
import { failureOf, OpponentFailure } from "../host/failure.ts";
import type { SearchOutcome, TrialState } from "../store/trial-store.ts";
import type { Trial } from "./spec/trials.ts";
import { taskOf } from "./task.ts";
import { type Referee, type TrialHost, train } from "./trial.ts";

/** JSON has no infinities. */
const LARGEST_SCORE = 1e300;

/** A trial's score at a stage is that of the policy that it would keep if it ended there. */
function refereeOf({ stages = [], spec }: Trial): Referee {
  return async (state, validate) => {
    state.stages ??= { scores: [], isStopped: false };
    const { scores } = state.stages;
    const due = stages
      .slice(scores.length)
      .filter(({ share }) => state.spent || state.steps >= share * spec.budget.steps);
    if (due.length === 0) return;
    const kept = agentOf(spec.agent.type).keepsLastPolicy ? undefined : state.best?.validation;
    const score = clamp(Math.max(await validate(), kept ?? -Infinity), -LARGEST_SCORE, LARGEST_SCORE);
    if (Number.isNaN(score)) throw new InputError("the policy's mean score on the validation seeds is NaN");
    for (const { cutoff } of due) {
      scores.push(score);
      if (state.spent || cutoff === null || score >= cutoff) continue;
      state.stages.isStopped = true;
      state.spent = true;
      return;
    }
  };
}

/**
 * Settings under which the agent diverges, or that it refuses, give an outcome like any other. Any other fault
 * stops the study, and stores nothing for the trial.
 */
export async function runSearchTrial(trial: Trial, { resume, onAdvance }: TrialHost): Promise<SearchOutcome> {
  const { name, seed } = trial;
  // A fault of this machine or of users' files shows here, where no setting is blamed.
  chooseKernels();
  const task = await taskOf(trial);
  let reached: Pick<TrialState, "steps" | "metrics"> = { steps: resume?.steps ?? 0, metrics: resume?.metrics ?? [] };
  let isStoring = false;
  const host: TrialHost = {
    resume,
    async onAdvance(state) {
      reached = { steps: state.steps, metrics: state.metrics };
      isStoring = true;
      await onAdvance?.(state);
      isStoring = false;
    },
  };
  try {
    const { stages, best, steps, metrics } = (await train(trial, task, host, refereeOf(trial))).state;
    const ending = stages?.isStopped ? "stopped" : "finished";
    const scores = [...(stages?.scores ?? []), ...(best && ending === "finished" ? [best.validation] : [])];
    return { result: { name, seed, ending, steps, scores }, metrics };
  } catch (error) {
    if (isStoring || error instanceof OpponentFailure || failureOf(error).kind !== "input") throw error;
    const { steps, metrics } = reached;
    return { result: { name, seed, ending: "failed", steps, scores: [] }, metrics, failure: messageOf(error) };
  }
}
