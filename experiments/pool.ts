import { Piscina } from "piscina";
import type { Evaluate } from "../agents/agent.ts";
import { agentOf } from "../agents/registry.ts";
import { InputError, messageOf } from "../env/core/errors.ts";
import type { Execution, Executor } from "./executor.ts";
import type { PopulationJob, StepsMessage, TrialJob } from "./pool-worker.ts";
import { Interrupted, runResumable } from "./resumable.ts";
import type { Trial } from "./spec.ts";
import { trialStore } from "./trial-store.ts";

async function withPool(threads: number, workerData: unknown, work: (pool: Piscina) => Promise<void>): Promise<void> {
  const filename = new URL("./pool-worker.js", import.meta.url).href;
  const pool = new Piscina({ filename, minThreads: threads, maxThreads: threads, workerData, recordTiming: false });
  // A worker that fails with a task rejects that task. One that fails while idle is replaced.
  pool.on("error", () => {});
  try {
    await work(pool);
  } finally {
    await pool.destroy();
  }
}

/** Names the trial, and restores the class of an error that crossed from another thread. */
export function trialFailure(trial: Trial, error: unknown): Error {
  const kind = (error as Error | undefined)?.stack?.split(/[:\n]/, 1)[0];
  if (kind === "Interrupted") return new Interrupted();
  const message = `trial "${trial.name}": ${messageOf(error)}`;
  return kind === "InputError" ? new InputError(message) : new Error(message, { cause: error });
}

function poolEvaluator(pool: Piscina, workers: number): Evaluate {
  const sharedDoubles = (count: number): Float64Array => new Float64Array(new SharedArrayBuffer(8 * count));
  const job: PopulationJob = {
    round: 0,
    candidates: sharedDoubles(0),
    costs: sharedDoubles(0),
    next: new Int32Array(new SharedArrayBuffer(4)),
  };
  return async (candidates, round) => {
    const width = candidates[0].length;
    if (job.costs.length !== candidates.length || job.candidates.length !== candidates.length * width) {
      job.candidates = sharedDoubles(candidates.length * width);
      job.costs = sharedDoubles(candidates.length);
    }
    for (const [i, candidate] of candidates.entries()) job.candidates.set(candidate, i * width);
    job.round = round;
    job.next[0] = 0;
    await Promise.all(Array.from({ length: workers }, () => pool.run(job, { name: "population" })));
    return job.costs.slice();
  };
}

/** One trial in this thread, with its candidates on the pool. */
function spreadCandidates(trial: Trial, workers: number, execution: Execution): Promise<void> {
  return withPool(workers, trial, async (pool) => {
    const outcome = await runResumable(trial, {
      ...trialStore(execution.dir, trial.index),
      checkpointSeconds: execution.checkpointSeconds,
      shouldStop: () => execution.signal.aborted,
      onSteps: (steps) => execution.onSteps(trial, steps),
      evaluate: poolEvaluator(pool, workers),
    }).catch((error) => Promise.reject(trialFailure(trial, error)));
    execution.onOutcome(trial, outcome);
  });
}

function spreadTrials(trials: readonly Trial[], workers: number, execution: Execution): Promise<void> {
  const { dir, checkpointSeconds, signal } = execution;
  const stopFlag = new Int32Array(new SharedArrayBuffer(4));
  signal.addEventListener("abort", () => Atomics.store(stopFlag, 0, 1));
  const byIndex = new Map(trials.map((trial) => [trial.index, trial]));
  const waiting = trials.values();
  const failures: Error[] = [];
  return withPool(workers, null, async (pool) => {
    pool.on("message", ({ trialIndex, steps }: StepsMessage) =>
      execution.onSteps(byIndex.get(trialIndex) as Trial, steps),
    );
    const takeTrials = async (): Promise<void> => {
      for (const trial of waiting) {
        if (signal.aborted) throw new Interrupted();
        try {
          const job: TrialJob = { trial, dir, checkpointSeconds, stopFlag };
          execution.onOutcome(trial, await pool.run(job, { name: "wholeTrial" }));
        } catch (error) {
          failures.push(trialFailure(trial, error));
        }
      }
    };
    const lanes = await Promise.allSettled(Array.from({ length: workers }, takeTrials));
    if (failures.length > 0) throw failures[0];
    if (lanes.some(({ status }) => status === "rejected")) throw new Interrupted();
  });
}

/** This machine's threads. They run whole trials, or the candidates of a lone trial, but never both. */
export function localPool(workers: number): Executor {
  return (trials, execution) =>
    trials.length === 1 && workers > 1 && agentOf(trials[0].spec.agent.type).cost
      ? spreadCandidates(trials[0], workers, execution)
      : spreadTrials(trials, Math.min(workers, trials.length), execution);
}
