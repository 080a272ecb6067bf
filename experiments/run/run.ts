import type { CodePaths } from "../host/code.ts";
import { storeCode } from "../host/code-files.ts";
import { lockFolder } from "../store/lock.ts";
import type { OverwriteOptions } from "../store/outputs.ts";
import type { RunRecord } from "../store/records.ts";
import {
  claimFolder,
  clearWork,
  defaultFolder,
  holdsRunOf,
  isComplete,
  isOfThisRelease,
  isRunFolder,
  makeFolder,
  namesakesOf,
  readManifest,
  readRun,
  readSpec,
  resumeAdvice,
} from "../store/run-folder.ts";
import type { ResolvedSpec, Spec } from "../store/spec.ts";
import { extendIfLarger, hasSameTrials, withEarlierBudgets } from "./extend.ts";
import { fillFolder } from "./fill.ts";
import { checkBudgets, preflight } from "./preflight.ts";
import { type Resolved, resolveSpec } from "./spec/resolve.ts";
import { trialsOf } from "./spec/trials.ts";
import { refuseStaleRun } from "./stored-scores.ts";
import { executorOf, type TrialsOptions } from "./trials.ts";

export { CHECKPOINT_SECONDS, type RunProgress, workersSchema } from "./trials.ts";

export interface RunOptions extends TrialsOptions, OverwriteOptions {
  /** @internal May refuse the folder of a run that was begun earlier, before any work is done in it. */
  checkFolder?: (dir: string, spec: ResolvedSpec) => void;
}

export interface Run extends RunRecord {
  dir: string;
  digest: string;
}

/**
 * The run that `written` asks for, and its folder. Another release may have begun it with no recipe, and in a folder of
 * another name. It then goes on there, with the spec that it stored.
 */
async function findRun(written: Spec, options: RunOptions): Promise<Resolved & { dir: string }> {
  const resolved = await resolveSpec(written, options);
  const dir = options.out ?? defaultFolder(resolved.spec);
  if (holdsRunOf(dir, resolved.spec)) return { ...resolved, dir };
  const others = (options.out ? [dir] : namesakesOf(resolved.spec)).filter(isRunFolder).filter((other) => {
    const manifest = readManifest(other);
    return !isOfThisRelease(manifest) && (options.out || manifest.digest === null);
  });
  if (others.length === 0) return { ...resolved, dir };
  const plain = await resolveSpec({ ...written, recipes: {} }, { ...options, onWarning: undefined });
  const found = others.find((other) => hasSameTrials(other, resolved) || hasSameTrials(other, plain));
  if (found) return { spec: readSpec(found), code: resolved.code, dir: found };
  for (const other of others.filter((each) => each !== dir)) {
    options.onWarning?.(`${other} holds an unfinished run of this name, with other settings. ${resumeAdvice(other)}`);
  }
  return { ...resolved, dir };
}

async function keepRun(dir: string, code: CodePaths, options: RunOptions): Promise<void> {
  const { manifest, spec, result } = readRun(dir);
  await refuseStaleRun(dir, trialsOf(spec, code, result.study?.best), options);
  if (isOfThisRelease(manifest)) return;
  const release = manifest.begunBy ?? manifest.derny;
  options.onWarning?.(`${dir} keeps the result of derny ${release}; another folder trains it with this release`);
}

/**
 * Runs, resumes, extends or just reads the run of a spec. `derive` adds further files while the folder is still locked,
 * and is told what reading the spec warned of.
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
  const { dir, code, ...found } = await findRun(written, { ...options, onWarning });
  const spec = withEarlierBudgets(dir, found.spec);
  const trials = trialsOf(spec, code);
  await preflight(trials, options);
  if (!holdsRunOf(dir, spec)) checkBudgets(trials);
  makeFolder(dir);
  const release = lockFolder(dir);
  try {
    if (isRunFolder(dir)) options.checkFolder?.(dir, spec);
    const wasExtended = await extendIfLarger(dir, { spec, code }, { ...options, executor });
    claimFolder(dir, spec);
    if (!isComplete(dir)) {
      storeCode(dir, code);
      await fillFolder(dir, spec, code, { ...options, executor });
    } else if (!wasExtended) await keepRun(dir, code, options);
    clearWork(dir);
    const record = readRun(dir);
    const run = { ...record, dir, digest: record.manifest.digest as string };
    await derive?.(run, specWarnings);
    return run;
  } finally {
    release();
  }
}
