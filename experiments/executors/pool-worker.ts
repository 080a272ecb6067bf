import { parentPort } from "node:worker_threads";
import { Piscina } from "piscina";
import type { Cost } from "../../agents/agent.ts";
import { runResumable } from "../runner/resumable.ts";
import { taskOf } from "../runner/task.ts";
import { costsOf, type TrialOutcome } from "../runner/trial.ts";
import type { Trial } from "../spec/spec.ts";
import { trialStore } from "../store/trial-store.ts";
import { type Population, takeCandidates } from "./population.ts";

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

let costFor: ((context?: string) => Cost) | undefined;

export async function population(job: { population: Population; context?: string }): Promise<void> {
  const trial = Piscina.workerData as Trial;
  costFor ??= costsOf(trial, await taskOf(trial));
  takeCandidates(job.population, costFor(job.context));
}
