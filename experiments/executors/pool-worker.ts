import { parentPort } from "node:worker_threads";
import { Piscina } from "piscina";
import type { Cost } from "../../agents/agent.ts";
import { agentOf } from "../../agents/registry.ts";
import { chooseKernels } from "../runner/accelerator.ts";
import { runResumable } from "../runner/resumable.ts";
import { taskOf } from "../runner/task.ts";
import { costsOf } from "../runner/trial.ts";
import type { Trial } from "../spec/spec.ts";
import { trialStore } from "../store/trial-store.ts";
import { type Population, takeCandidates } from "./population.ts";
import { threadTask } from "./threads.ts";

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

export const wholeTrial = threadTask(({ trial, dir, checkpointSeconds, stopFlag }: TrialJob) =>
  runResumable(trial, {
    ...trialStore(dir, trial.index),
    checkpointSeconds,
    shouldStop: () => Atomics.load(stopFlag, 0) === 1,
    onSteps: (steps) => parentPort?.postMessage({ trialIndex: trial.index, steps } satisfies StepsMessage),
  }),
);

let costFor: ((context?: string) => Cost) | undefined;

export const population = threadTask(async (job: { population: Population; context?: string }) => {
  const trial = Piscina.workerData as Trial;
  costFor ??= costsOf(trial, await taskOf(trial));
  takeCandidates(job.population, costFor(job.context));
});

export const agentJob = threadTask(async (job: unknown) => {
  const trial = Piscina.workerData as Trial;
  chooseKernels();
  const task = await taskOf(trial);
  return agentOf(trial.spec.agent.type).work?.(task, job);
});
