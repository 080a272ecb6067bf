/** Runs trials on this machine. Its threads take whole trials, or share the work of one if they outnumber the trials. */
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Cost, Evaluate } from "../../agents/agent.ts";
import { agentOf } from "../../agents/registry.ts";
import { hasUsersCode } from "../host/code.ts";
import { Interrupted, trialFailure } from "../host/failure.ts";
import type { HangLimit } from "../host/heartbeat.ts";
import { createPool, jobOf, type Pool, withPool } from "../host/pool.ts";
import type { Job, JobContext } from "../host/thread.ts";
import type { MetricsRow } from "../store/records.ts";
import { type Outcome, type TrialState, trialStore } from "../store/trial-store.ts";
import { type Execution, type Executor, runResumable, TRIAL_MEMORY, type TrialControl } from "./executor.ts";
import { isScoredSoon, type Population, sharePopulation, takeCandidates } from "./population.ts";
import { loadPlugins } from "./spec/plugins.ts";
import type { Trial } from "./spec/trials.ts";
import { taskOf } from "./task.ts";
import { startTeam } from "./team.ts";
import { costsOf } from "./trial.ts";

const hangLimitOf = (trial: Trial, hangSeconds: number): HangLimit =>
  hasUsersCode(trial) ? { hangSeconds, countsCpuTime: true } : {};

/** A helper thread serves one trial. */
let helpersCost: ((context?: string) => Cost) | undefined;

export async function scoreCandidates(
  { population, context }: { population: Population; context?: string },
  { shared: trial }: JobContext<never, Trial>,
): Promise<void> {
  helpersCost ??= costsOf(trial, await taskOf(trial));
  takeCandidates(population, helpersCost(context));
}

/** This thread takes candidates too: it would otherwise sleep, and be slow to wake between short rounds. */
async function sharedEvaluator(trial: Trial, askAll: (job: Job) => Promise<unknown>): Promise<Evaluate> {
  const costFor = costsOf(trial, await taskOf(trial));
  let population: Population | undefined;
  let others: Promise<unknown> | undefined;
  return async (candidates, round, context) => {
    await others;
    population = sharePopulation(candidates, round, population);
    others = askAll(jobOf(import.meta.url, scoreCandidates, { population, context }));
    // A failure surfaces at one of the two awaits. After the last round it no longer matters.
    others.catch(() => {});
    // This turn sends the jobs, and hears Ctrl-C, which prompt replies alone would keep waiting.
    await nextTurn();
    takeCandidates(population, costFor(context));
    if (!isScoredSoon(population)) await others;
    return population.costs.slice();
  };
}

/** How many of `workers` threads can speed up this one trial, with its own. Its plug-ins must be loaded. */
function threadsFor({ spec, stages }: Trial, workers: number): number {
  const { cost, mostThreads } = agentOf(spec.agent.type);
  if (stages) return 1;
  return cost ? workers : Math.min(mostThreads?.(spec.agent) ?? 1, workers);
}

interface Settings extends Pick<Execution, "dir" | "checkpointSeconds" | "hangSeconds"> {
  /** How many threads the trial may use, with its own. */
  workers: number;
}

/** Runs a trial in this thread, with helpers if it can use them. */
function runHere(
  trial: Trial,
  { dir, checkpointSeconds, hangSeconds, workers }: Settings,
  listeners: Pick<TrialControl, "shouldStop" | "onSteps" | "onAdvance">,
): Promise<Outcome> {
  const control = { ...trialStore(dir, trial.index), checkpointSeconds, ...listeners };
  const threads = threadsFor(trial, workers);
  if (threads === 1) return runResumable(trial, control);
  const { cost } = agentOf(trial.spec.agent.type);
  const size = threads - 1;
  return withPool({ size, shared: trial, resourceLimits: TRIAL_MEMORY }, async (pool) => {
    const ask = (job: Job) => pool.use("", ({ run }) => run(job, hangLimitOf(trial, hangSeconds)));
    const askAll = (job: Job) => Promise.all(Array.from({ length: size }, () => ask(job)));
    const help = cost
      ? { evaluate: await sharedEvaluator(trial, askAll) }
      : { startTeam: (resume?: TrialState) => startTeam(threads, resume, ask) };
    return runResumable(trial, { ...control, ...help });
  });
}

type Steps = [steps: number, metrics: MetricsRow[]];

/** `stopFlag` is shared memory, set to 1 to ask for a stop. A busy thread would never see a message. */
export async function runWholeTrial(
  { trial, stopFlag, ...settings }: Settings & { trial: Trial; stopFlag: Int32Array },
  { report }: JobContext<Steps>,
): Promise<Outcome> {
  await loadPlugins(trial.spec.plugins, trial.code);
  const shouldStop = (): boolean => Atomics.load(stopFlag, 0) === 1;
  return runHere(trial, settings, { shouldStop, onSteps: (...steps) => report(steps) });
}

async function spreadTrials(
  pool: Pool,
  trials: readonly Trial[],
  workers: number,
  execution: Execution,
): Promise<void> {
  const { dir, checkpointSeconds, hangSeconds, signal } = execution;
  const stopFlag = new Int32Array(new SharedArrayBuffer(4));
  const stop = (): void => void Atomics.store(stopFlag, 0, 1);
  signal.addEventListener("abort", stop);
  const workersEach = Math.max(Math.floor(workers / trials.length), 1);
  const settings = { dir, checkpointSeconds, hangSeconds, stopFlag, workers: workersEach };
  const failures: Error[] = [];
  const running = trials.map((trial) =>
    pool.use(Object.keys(trial.code).join(), async ({ run }) => {
      try {
        if (signal.aborted) throw new Interrupted();
        const job = jobOf(import.meta.url, runWholeTrial, { trial, ...settings });
        const onReport = (steps: Steps): void => execution.onSteps(trial, ...steps);
        execution.onOutcome(trial, await run(job, { ...hangLimitOf(trial, hangSeconds), onReport }));
      } catch (error) {
        failures.push(trialFailure(trial, error));
      }
    }),
  );
  await Promise.all(running);
  signal.removeEventListener("abort", stop);
  if (failures.length > 0) throw failures[0];
}

/** This machine's threads. They end when no work follows at once, so a study's batches share them. */
export function localPool(workers: number): Executor {
  let pool: Pool | undefined;
  let calls = 0;
  return async (trials, execution) => {
    // Users' code never runs in this thread, where nothing could end a hang.
    const staysHere = trials.length === 1 && !hasUsersCode(trials[0]) && threadsFor(trials[0], workers) > 1;
    if (staysHere) return thisThread(undefined, workers)(trials, execution);
    pool ??= createPool({ size: workers, resourceLimits: TRIAL_MEMORY });
    calls++;
    await spreadTrials(pool, trials, workers, execution).finally(() =>
      setImmediate(() => {
        if (--calls > 0) return;
        void pool?.close();
        pool = undefined;
      }),
    );
  };
}

/**
 * This thread, for a lone trial that runs none of a user's code. A short one takes less time than another thread would
 * need to load and compile the same code again.
 *
 * @param onState Sees the trial's state after each slice of work.
 */
export function thisThread(onState?: (state: TrialState) => void, workers = 1): Executor {
  return async (trials, execution) => {
    for (const trial of trials) {
      const running = runHere(
        trial,
        { ...execution, workers },
        {
          shouldStop: () => execution.signal.aborted,
          onSteps: (...steps) => execution.onSteps(trial, ...steps),
          onAdvance(state) {
            onState?.(state);
            // Ctrl-C is only heard between turns of the event loop.
            return nextTurn();
          },
        },
      );
      execution.onOutcome(trial, await running.catch((error) => Promise.reject(trialFailure(trial, error))));
    }
  };
}
