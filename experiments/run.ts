import { availableParallelism } from "node:os";
import { z } from "zod";
import { sum } from "../env/core/math.ts";
import { under, validate } from "../env/core/validate.ts";
import type { Executor } from "./executor.ts";
import { readBytes, writeWhole } from "./files.ts";
import { localPool } from "./pool.ts";
import type { RunRecord } from "./records.ts";
import { type ResolveOptions, resolveSpec, storedCodePath } from "./resolve.ts";
import { clearWork, completeFolder, defaultFolder, isComplete, openFolder, readRun } from "./run-folder.ts";
import { type Spec, type Trial, trialsOf } from "./spec.ts";
import type { TrialOutcome } from "./trial.ts";
import { trialStore } from "./trial-store.ts";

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
  /** Stops the run at a checkpoint. The promise then rejects with `Interrupted`. */
  signal?: AbortSignal;
  checkpointSeconds?: number;
  onProgress?: (progress: RunProgress) => void;
  /** @internal Where trials run, if not on this machine's threads. */
  executor?: Executor;
}

export interface Run extends RunRecord {
  dir: string;
  digest: string;
}

export const workersSchema = z.int().min(1).max(256).default(availableParallelism());

async function runTrials(trials: Trial[], dir: string, executor: Executor, options: RunOptions): Promise<void> {
  const { signal = new AbortController().signal, checkpointSeconds = 5, onProgress } = options;
  const done = trials.map(({ index }) => trialStore(dir, index).loadOutcome() !== undefined);
  const shares = done.map(Number);
  const report = (): void =>
    onProgress?.({
      trials: trials.length,
      trialsDone: done.filter(Boolean).length,
      share: sum(shares) / trials.length,
    });
  const waiting = trials.filter(({ index }) => !done[index]);
  if (waiting.length === 0) return;
  await executor(waiting, {
    dir,
    signal,
    checkpointSeconds,
    onSteps({ index, spec }, steps) {
      shares[index] = Math.max(shares[index], Math.min(steps / spec.budget.steps, 1));
      report();
    },
    onOutcome({ index }, outcome) {
      trialStore(dir, index).saveOutcome(outcome);
      done[index] = true;
      shares[index] = 1;
      report();
    },
  });
}

/** Runs, resumes or just reads the run of a spec. `derive` adds further files while the folder is still locked. */
export async function runSpec(written: Spec, options: RunOptions, derive?: (run: Run) => Promise<void>): Promise<Run> {
  const executor = options.executor ?? localPool(validate(workersSchema, options.workers, under("workers")));
  const { spec, code } = await resolveSpec(written, options);
  const dir = options.out ?? defaultFolder(spec);
  const release = openFolder(dir, spec);
  try {
    if (!isComplete(dir)) {
      for (const [sha256, path] of Object.entries(code)) {
        writeWhole(storedCodePath(dir, { file: path, sha256 }), readBytes(path));
      }
      const trials = trialsOf(spec, code);
      await runTrials(trials, dir, executor, options);
      completeFolder(
        dir,
        trials.map(({ index }) => trialStore(dir, index).loadOutcome() as TrialOutcome),
      );
    }
    clearWork(dir);
    const record = readRun(dir);
    const run = { ...record, dir, digest: record.manifest.digest as string };
    await derive?.(run);
    return run;
  } finally {
    release();
  }
}
