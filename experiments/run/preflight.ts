import type { Task } from "../../agents/agent.ts";
import { agentOf } from "../../agents/registry.ts";
import { InputError, messageOf } from "../../env/core/errors.ts";
import { make } from "../../env/index.ts";
import { hasUsersCode } from "../host/code.ts";
import { trialFailure } from "../host/failure.ts";
import { jobOf, runIsolated } from "../host/pool.ts";
import { encodeCheckpoint } from "../store/checkpoint.ts";
import { inputRangeWarnings } from "./input-ranges.ts";
import { isFromPlugin } from "./spec/plugins.ts";
import type { ResolveOptions } from "./spec/resolve.ts";
import type { Trial } from "./spec/trials.ts";
import { scoringEnvironmentOf, taskOf } from "./task.ts";

async function checkScoring(trial: Trial, task: Task): Promise<void> {
  const { id, options } = await scoringEnvironmentOf(trial, task);
  const shown = make(id, options).observationSpace.names;
  const missing = task.makeEnv().observationSpace.names.filter((name) => !shown.includes(name));
  if (missing.length === 0) return;
  throw new InputError(
    `every arm is scored on the spec's own environment, which does not show ${missing.join(", ")}. ` +
      "Show them there, and hide them in the other arms",
  );
}

async function checkTrial(trial: Trial, onWarning: (warning: string) => void): Promise<void> {
  const { agent, hide, plugins, reward, scoredOn, startFrom } = trial.spec;
  const observations = trial.spec.observations || hide?.length;
  const task = await taskOf(trial);
  task.makeEnv();
  if (scoredOn) await checkScoring(trial, task);
  // A start can be slow, so a large grid pays for more than one only where it has more to get wrong.
  if (trial.index > 0 && !(observations || reward || startFrom)) return;
  let usesEnv = false;
  const watched: Task = {
    ...task,
    makeEnv(changes) {
      usesEnv = true;
      return task.makeEnv(changes);
    },
  };
  const learner = agentOf(agent.type);
  if ((observations || reward) && learner.bypassesEnv) {
    throw new InputError(`the agent "${agent.type}" takes neither observations nor a reward from the spec`);
  }
  const state = await learner.start(watched);
  if ((observations || reward) && learner.cost?.(watched) && !usesEnv) {
    onWarning(`"${trial.name}" scores candidates without an environment, so observations and reward have no effect`);
  }
  if (plugins.length === 0) return;
  const { id } = task.environment;
  if (isFromPlugin(id) && !isFromPlugin(agent.type)) inputRangeWarnings(id, task.makeEnv()).forEach(onWarning);
  try {
    encodeCheckpoint(state);
  } catch (error) {
    throw new InputError(`the state of the agent "${agent.type}" must be plain data: ${messageOf(error)}`);
  }
}

/** Checks the trials in this thread, and gives the warnings. */
export async function checkTrials(trials: readonly Trial[]): Promise<string[]> {
  const warnings = new Set<string>();
  for (const trial of trials) {
    await checkTrial(trial, (warning) => warnings.add(warning)).catch((error) =>
      Promise.reject(trialFailure(trial, error)),
    );
  }
  return [...warnings];
}

/** For a new run only, since a stored one must open whatever its budget. */
export function checkBudgets(trials: readonly Trial[]): void {
  for (const { name, spec } of trials) {
    const { type, ...settings } = spec.agent;
    const least = agentOf(type).leastSteps?.(settings) ?? 1;
    if (spec.budget.steps >= least) continue;
    throw new InputError(
      `"${name}" has a budget of ${spec.budget.steps} steps, but ${type} needs ${least} for one update with these settings`,
    );
  }
}

/** Finds the faults that no schema can, before a folder is taken and before the trials ahead of them have run. */
export async function preflight(
  trials: readonly Trial[],
  { onWarning, hangSeconds, isSandboxed }: ResolveOptions,
): Promise<void> {
  const firsts = trials.filter(({ seed, spec }) => seed === spec.seeds[0]).map((trial) => ({ ...trial, isSandboxed }));
  const checking = firsts.some(hasUsersCode)
    ? runIsolated(jobOf(import.meta.url, checkTrials, firsts), hangSeconds, true)
    : checkTrials(firsts);
  for (const warning of await checking) onWarning?.(warning);
}
