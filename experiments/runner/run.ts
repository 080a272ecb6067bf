import { availableParallelism } from "node:os";
import { z } from "zod";
import { sum } from "../../env/core/math.ts";
import { under, validate } from "../../env/core/validate.ts";
import type { Executor } from "../executors/executor.ts";
import { HANG_SECONDS } from "../executors/hangs.ts";
import { localPool } from "../executors/pool.ts";
import { queueExecutor } from "../executors/queue/submit.ts";
import { storedCodePath } from "../spec/file-references.ts";
import { type ResolveOptions, resolveSpec } from "../spec/resolve.ts";
import { type Spec, type Trial, trialsOf } from "../spec/spec.ts";
import { readBytes, writeWhole } from "../store/files.ts";
import type { RunRecord } from "../store/records.ts";
import {
  clearWork,
  completeFolder,
  defaultFolder,
  isComplete,
  openFolder,
  readManifest,
  readRun,
  takeOver,
} from "../store/run-folder.ts";
import { trialStore } from "../store/trial-store.ts";
import { correctionsSince, describeCorrection, discardCorrectedWork } from "./corrections.ts";
import { preflight } from "./preflight.ts";
import type { TrialOutcome } from "./trial.ts";

export interface RunProgress {
  trials: number;
  trialsDone: number;
  /** Of all trials' budgets, from 0 to 1. */
  share: number;
}

export interface RunOptions extends ResolveOptions {
  /** The run's folder; by default one under `runs/`. A folder that holds the same run is resumed. */
  out?: string;
  /** Threads; by default one for each core. The result does not depend on it. */
  workers?: number;
  /** The URL of a Redis whose `derny worker`s run the trials, in place of threads here. */
  queue?: string;
  /** Stops the run at a checkpoint. The promise then rejects with `Interrupted`. */
  signal?: AbortSignal;
  /** The most work that a kill can cost each trial; 5 by default. */
  checkpointSeconds?: number;
  onProgress?: (progress: RunProgress) => void;
  /** @internal Where trials run, if not on this machine's threads. */
  executor?: Executor;
  /** @internal Gives further warnings for the pages of a plan. */
  pageWarnings?: (run: Run) => string[];
}

export interface Run extends RunRecord {
  dir: string;
  digest: string;
}

export const CHECKPOINT_SECONDS = 5;
export const workersSchema = z.int().min(1).max(256).default(availableParallelism());

function executorOf({ executor, queue, workers, onWarning }: RunOptions): Executor {
  if (executor) return executor;
  if (queue !== undefined) return queueExecutor(queue, onWarning);
  return localPool(validate(workersSchema, workers, under("workers")));
}

/** Runs those of the trials that `dir` does not hold yet, and gives the outcomes of all. */
export async function runTrials(trials: Trial[], dir: string, options: RunOptions): Promise<TrialOutcome[]> {
  const { signal = new AbortController().signal, checkpointSeconds = CHECKPOINT_SECONDS, onProgress } = options;
  const waiting = trials.filter(({ index }) => trialStore(dir, index).loadOutcome() === undefined);
  const unfinishedShares = new Map(waiting.map(({ index }) => [index, 0]));
  const report = (): void => {
    const trialsDone = trials.length - unfinishedShares.size;
    const share = (trialsDone + sum([...unfinishedShares.values()])) / trials.length;
    onProgress?.({ trials: trials.length, trialsDone, share });
  };
  if (waiting.length > 0) {
    await executorOf(options)(waiting, {
      dir,
      signal,
      checkpointSeconds,
      hangSeconds: options.hangSeconds ?? HANG_SECONDS,
      onSteps({ index, spec }, steps) {
        // A worker's last message may arrive after its outcome.
        if (unfinishedShares.has(index)) unfinishedShares.set(index, Math.min(steps / spec.budget.steps, 1));
        report();
      },
      onOutcome({ index }, outcome) {
        trialStore(dir, index).saveOutcome(outcome);
        unfinishedShares.delete(index);
        report();
      },
    });
  }
  return trials.map(({ index }) => trialStore(dir, index).loadOutcome() as TrialOutcome);
}

/**
 * Runs, resumes or just reads the run of a spec. `derive` adds further files while the folder is still locked, and is
 * told what reading the spec warned of.
 */
export async function runSpec(
  written: Spec,
  options: RunOptions,
  derive?: (run: Run, specWarnings: string[]) => Promise<void>,
): Promise<Run> {
  const executor = executorOf(options);
  const specWarnings: string[] = [];
  const onWarning = (warning: string): void => {
    specWarnings.push(warning);
    options.onWarning?.(warning);
  };
  const { spec, code } = await resolveSpec(written, { ...options, onWarning });
  const trials = trialsOf(spec, code);
  await preflight(trials, options);
  const dir = options.out ?? defaultFolder(spec);
  const release = openFolder(dir, spec);
  try {
    const { derny } = readManifest(dir);
    if (isComplete(dir)) {
      for (const correction of correctionsSince(derny, trials)) {
        const advice = `${dir} keeps the result of derny ${derny}, which may be wrong; another folder trains it again.`;
        options.onWarning?.(`${advice} See ${describeCorrection(correction)}`);
      }
    } else {
      // In this order, a kill between the two cannot leave uncorrected work under this release's name.
      for (const warning of discardCorrectedWork(dir, derny, trials)) options.onWarning?.(warning);
      takeOver(dir);
      for (const [sha256, path] of Object.entries(code)) {
        writeWhole(storedCodePath(dir, { file: path, sha256 }), readBytes(path));
      }
      completeFolder(dir, await runTrials(trials, dir, { ...options, executor }));
    }
    clearWork(dir);
    const record = readRun(dir);
    const run = { ...record, dir, digest: record.manifest.digest as string };
    await derive?.(run, specWarnings);
    return run;
  } finally {
    release();
  }
}
