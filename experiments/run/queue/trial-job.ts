/** A queued trial, in one of a worker's threads. It runs only code from the worker's own folder. */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../env/core/errors.ts";
import { gameOf } from "../../games/index.ts";
import { codeWithHash } from "../../host/bundle.ts";
import type { CodePaths } from "../../host/code.ts";
import { Interrupted } from "../../host/failure.ts";
import { jobOf } from "../../host/pool.ts";
import type { JobContext } from "../../host/thread.ts";
import { decodeCheckpoint, encodeCheckpoint } from "../../store/checkpoint.ts";
import { systemCause } from "../../store/files.ts";
import type { CodeFile } from "../../store/spec.ts";
import { runResumable, type TrialControl } from "../executor.ts";
import { loadPlugins } from "../spec/plugins.ts";
import { withDefaults } from "../spec/trials.ts";
import { type Envelope, type StepsSoFar, seal, type TrialRequest } from "./protocol.ts";

/** The modules in a folder and below it, apart from hidden ones and installed packages. */
export function modulesIn(dir: string): string[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
      const path = join(dir, entry.name);
      if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
      if (entry.isDirectory()) return modulesIn(path);
      return /\.[cm]?[jt]s$/.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : [];
    });
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`cannot read the folder ${dir}: ${systemCause(error)}`);
  }
}

/** Finds files by their hash alone, so no name in a job becomes a path. It looks afresh, and sees files added since. */
function findModules(wanted: readonly CodeFile[], dir: string | undefined): CodePaths {
  const found = wanted.map(({ file, sha256 }) => {
    const path = (dir === undefined ? [] : modulesIn(dir)).find((path) => codeWithHash(path, sha256));
    if (path) return [sha256, path];
    const cause = dir === undefined ? "it was started without --code" : `its --code folder, ${dir}, has no such file`;
    throw new InputError(`the worker needs ${file} with the hash ${sha256}, but ${cause}`);
  });
  return Object.fromEntries(found);
}

interface QueuedTrial extends TrialRequest {
  codeDir?: string;
  checkpoint: string | null;
  /** Shared memory, set to 1 to ask for a stop. */
  stopFlag: Int32Array;
}

export interface Report {
  kind: "steps" | "checkpoint";
  value: string;
}

/** Gives the sealed outcome, or nothing if the trial was asked to stop. */
export async function runQueuedTrial(
  { trial, checkpointSeconds, codeDir, checkpoint, stopFlag }: QueuedTrial,
  { report }: JobContext<Report>,
): Promise<Envelope | undefined> {
  const plugins = findModules(trial.spec.plugins, codeDir);
  await loadPlugins(trial.spec.plugins, plugins);
  // Only now are all the schemas of the options and settings known.
  const { environment, scoredOn = environment } = withDefaults(trial.spec);
  const files = [environment, scoredOn].flatMap(({ id, ...options }) => gameOf(id)?.optionCode?.files(options) ?? []);
  const code = { ...plugins, ...findModules(files, codeDir) };
  const control: TrialControl = {
    checkpointSeconds,
    loadState: () => (checkpoint === null ? undefined : decodeCheckpoint(checkpoint)),
    saveState: (state) => report({ kind: "checkpoint", value: encodeCheckpoint(state) }),
    shouldStop: () => Atomics.load(stopFlag, 0) === 1,
    onSteps: (steps, metrics) =>
      report({ kind: "steps", value: encodeCheckpoint({ steps, metrics } satisfies StepsSoFar) }),
  };
  return runResumable({ ...trial, code }, control).then(seal, (error) =>
    error instanceof Interrupted ? undefined : Promise.reject(error),
  );
}

export const trialJob = (queued: QueuedTrial) => jobOf(import.meta.url, runQueuedTrial, queued);
