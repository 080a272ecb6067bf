import { parentPort } from "node:worker_threads";
import { Piscina } from "piscina";
import type { Evaluate } from "../agents/agent.ts";
import { runResumable } from "./resumable.ts";
import type { Trial } from "./spec.ts";
import { localEvaluator, type TrialOutcome } from "./trial.ts";
import { trialStore } from "./trial-store.ts";

export interface TrialJob {
  trial: Trial;
  dir: string;
  checkpointSeconds: number;
  /** Shared memory, set to 1 to ask for a stop. A busy worker would never see a message. */
  stopFlag: Int32Array;
}

export interface StepsMessage {
  trialIndex: number;
  steps: number;
}

export function wholeTrial({ trial, dir, checkpointSeconds, stopFlag }: TrialJob): Promise<TrialOutcome> {
  return runResumable(trial, {
    ...trialStore(dir, trial.index),
    checkpointSeconds,
    shouldStop: () => Atomics.load(stopFlag, 0) === 1,
    onSteps: (steps) => parentPort?.postMessage({ trialIndex: trial.index, steps } satisfies StepsMessage),
  });
}

/** One population, in memory that all workers share. */
export interface PopulationJob {
  round: number;
  /** A row for each candidate. */
  candidates: Float64Array;
  costs: Float64Array;
  /** The next candidate that nobody has taken. */
  next: Int32Array;
}

let evaluate: Evaluate | undefined;

/** Takes candidates until none is left, so that all workers end together. Costs land by index. */
export async function population({ round, candidates, costs, next }: PopulationJob): Promise<void> {
  evaluate ??= localEvaluator(Piscina.workerData as Trial);
  const width = candidates.length / costs.length;
  for (let i = Atomics.add(next, 0, 1); i < costs.length; i = Atomics.add(next, 0, 1)) {
    [costs[i]] = await evaluate([candidates.slice(i * width, (i + 1) * width)], round);
  }
}
