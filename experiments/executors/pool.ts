import { setImmediate as nextTurn } from "node:timers/promises";
import type { Piscina } from "piscina";
import type { Evaluate } from "../../agents/agent.ts";
import { agentOf } from "../../agents/registry.ts";
import { Interrupted } from "../runner/interrupted.ts";
import { type Keeper, runResumable } from "../runner/resumable.ts";
import { taskOf } from "../runner/task.ts";
import { costsOf, type TrialState } from "../runner/trial.ts";
import type { Trial } from "../spec/spec.ts";
import { trialStore } from "../store/trial-store.ts";
import type { Execution, Executor } from "./executor.ts";
import { trialFailure } from "./failure.ts";
import type { StepsMessage, TrialJob } from "./pool-worker.ts";
import { isScoredSoon, type Population, sharePopulation, takeCandidates } from "./population.ts";
import { runTask, startThreads } from "./threads.ts";

/** The bundle starts sooner. Users' code needs the separate modules, which are those that it gets from "derny". */
function workerFor(trials: readonly Trial[]): URL {
  const hasUsersCode = trials.some(({ code }) => Object.keys(code).length > 0);
  return new URL(hasUsersCode ? "./pool-worker.js" : "../../thread/pool-worker.js", import.meta.url);
}

async function withPool(pool: Piscina, work: (pool: Piscina) => Promise<void>): Promise<void> {
  try {
    await work(pool);
  } finally {
    await pool.destroy();
  }
}

/** This thread takes candidates too: it would otherwise sleep, and be slow to wake between short rounds. */
async function poolEvaluator(trial: Trial, pool: Piscina): Promise<Evaluate> {
  const costFor = costsOf(trial, await taskOf(trial));
  let population: Population | undefined;
  let others: Promise<unknown> | undefined;
  return async (candidates, round, context) => {
    // Node handles a port's messages up to 1,000 at a go, so prompt replies alone would keep Ctrl-C waiting.
    await nextTurn();
    await others;
    population = sharePopulation(candidates, round, population);
    others = Promise.all(
      Array.from({ length: pool.maxThreads }, () => runTask(pool, "population", { population, context })),
    );
    // A failure surfaces at one of the two awaits. After the last round it no longer matters.
    others.catch(() => {});
    takeCandidates(population, costFor(context));
    if (!isScoredSoon(population)) await others;
    return population.costs.slice();
  };
}

async function runHere(
  trial: Trial,
  execution: Execution,
  more: Pick<Keeper, "evaluate" | "delegate" | "onAdvance">,
): Promise<void> {
  const outcome = await runResumable(trial, {
    ...trialStore(execution.dir, trial.index),
    checkpointSeconds: execution.checkpointSeconds,
    shouldStop: () => execution.signal.aborted,
    onSteps: (steps) => execution.onSteps(trial, steps),
    ...more,
  }).catch((error) => Promise.reject(trialFailure(trial, error)));
  execution.onOutcome(trial, outcome);
}

/** One trial in this thread, with its candidates on the pool. */
function spreadCandidates(trial: Trial, workers: number, execution: Execution): Promise<void> {
  return withPool(startThreads(workerFor([trial]), workers - 1, trial), async (pool) =>
    runHere(trial, execution, { evaluate: await poolEvaluator(trial, pool) }),
  );
}

/** No agent hands out more jobs at once. */
const MOST_JOBS = 2;

/** One trial in this thread, with its agent's jobs on the pool. This thread only waits, and so hears Ctrl-C. */
function spreadJobs(trial: Trial, execution: Execution): Promise<void> {
  return withPool(startThreads(workerFor([trial]), MOST_JOBS, trial), (pool) =>
    runHere(trial, execution, { delegate: (jobs) => Promise.all(jobs.map((job) => runTask(pool, "agentJob", job))) }),
  );
}

function spreadTrials(trials: readonly Trial[], workers: number, execution: Execution): Promise<void> {
  const { dir, checkpointSeconds, signal } = execution;
  const stopFlag = new Int32Array(new SharedArrayBuffer(4));
  signal.addEventListener("abort", () => Atomics.store(stopFlag, 0, 1));
  const byIndex = new Map(trials.map((trial) => [trial.index, trial]));
  const waiting = trials.values();
  const failures: Error[] = [];
  return withPool(startThreads(workerFor(trials), workers), async (pool) => {
    pool.on("message", ({ trialIndex, steps }: StepsMessage) =>
      execution.onSteps(byIndex.get(trialIndex) as Trial, steps),
    );
    const takeTrials = async (): Promise<void> => {
      for (const trial of waiting) {
        if (signal.aborted) throw new Interrupted();
        try {
          const job: TrialJob = { trial, dir, checkpointSeconds, stopFlag };
          execution.onOutcome(trial, await runTask(pool, "wholeTrial", job));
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

/** This machine's threads. They run whole trials, or the candidates or jobs of a lone trial, but never both. */
export function localPool(workers: number): Executor {
  return (trials, execution) => {
    const lone = trials.length === 1 && workers > 1 ? agentOf(trials[0].spec.agent.type) : undefined;
    if (lone?.cost) return spreadCandidates(trials[0], workers, execution);
    if (lone?.work) return spreadJobs(trials[0], execution);
    return spreadTrials(trials, Math.min(workers, trials.length), execution);
  };
}

/**
 * This thread alone, for a lone trial that runs none of a user's code. A short one takes less time than another
 * thread would need to load and compile the same code again.
 *
 * @param onState Sees the trial's state after each slice of work.
 */
export function thisThread(onState?: (state: TrialState) => void): Executor {
  const onAdvance = (state: TrialState): Promise<void> => {
    onState?.(state);
    // Ctrl-C is only heard between turns of the event loop.
    return nextTurn();
  };
  return async (trials, execution) => {
    for (const trial of trials) await runHere(trial, execution, { onAdvance });
  };
}
