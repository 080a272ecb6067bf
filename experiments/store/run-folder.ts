import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError, readingFrom } from "../../env/core/errors.ts";
import { checkFormatVersion, parseJson, validate } from "../../env/core/validate.ts";
import {
  isSystemFile,
  isTemporary,
  prettyJson,
  readBytes,
  readJson,
  readText,
  sha256,
  systemCause,
  writeWhole,
} from "./files.ts";
import { isLockFile } from "./lock.ts";
import { writePolicies } from "./policy-files.ts";
import type { MetricsRow, RunManifest, RunRecord, RunResult } from "./records.ts";
import { parseSpec, type ResolvedSpec } from "./spec.ts";
import type { Study } from "./study.ts";
import { metricsLines, policiesOf, type TrialOutcome, WORK_DIR } from "./trial-store.ts";
import { isBefore, VERSION } from "./version.ts";

const FORMAT_VERSION = 1;
const RUNS_DIR = "runs";
export const MANIFEST = "run.json";
/** What the digest covers, in its order. */
export const DIGESTED_FILES = ["spec.json", "metrics.jsonl", "result.json", "policies.mjs"] as const;

/** Other fields are let through, since a later release may add some. */
const manifestSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  derny: z.string(),
  begunBy: z.string().optional(),
  digest: z.string().nullable(),
  seconds: z.array(z.number()),
  kernels: z.array(z.string()).optional(),
});

export function readManifest(dir: string): RunManifest {
  if (!isRunFolder(dir)) throw new InputError(`${dir} is not a run folder: it has no ${MANIFEST}`);
  return readJson(join(dir, MANIFEST), (document) => {
    checkFormatVersion(document, "run", FORMAT_VERSION);
    return validate(manifestSchema, document);
  });
}

export const isRunFolder = (dir: string): boolean => existsSync(join(dir, MANIFEST));
export const readSpec = (dir: string): ResolvedSpec => readJson(join(dir, "spec.json"), parseSpec);

/** Whether this release did all the work so far, and so can repeat its bytes. */
export const isOfThisRelease = ({ derny, begunBy }: RunManifest): boolean => derny === VERSION && !begunBy;

function writeManifest(dir: string, digest: string | null, seconds: number[], kernels?: string[]): void {
  const before = isRunFolder(dir) ? readManifest(dir) : undefined;
  const begunBy = before?.begunBy ?? (before?.derny === VERSION ? undefined : before?.derny);
  const manifest: RunManifest = { version: FORMAT_VERSION, derny: VERSION, begunBy, digest, seconds, kernels };
  writeWhole(join(dir, MANIFEST), prettyJson(manifest));
}

/** The SHA-256 of what `sha256sum` prints for the digested files. */
export function digestOf(dir: string): string {
  return sha256(DIGESTED_FILES.map((name) => `${sha256(readBytes(join(dir, name)))}  ${name}\n`).join(""));
}

export const specHash = (spec: ResolvedSpec): string => sha256(JSON.stringify(spec)).slice(0, 8);

function stemOf({ name }: Pick<ResolvedSpec, "name">): string {
  const words = name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
  return words.replace(/^-|-$/g, "") || "run";
}

/** A folder under `runs/` for work that is no run. */
export const folderNamed = (name: string): string => join(RUNS_DIR, stemOf({ name }));

/** `runs/`, then the spec's name and a hash of it: the same spec finds its folder again, and no other does. */
export const defaultFolder = (spec: ResolvedSpec): string => join(RUNS_DIR, `${stemOf(spec)}-${specHash(spec)}`);

/** The default folders of all the specs that have had this one's name. */
export function namesakesOf(spec: ResolvedSpec): string[] {
  const names = existsSync(RUNS_DIR) ? readdirSync(RUNS_DIR) : [];
  return names.filter((name) => name.replace(/-\w+$/, "") === stemOf(spec)).map((name) => join(RUNS_DIR, name));
}

export const holdsRunOf = (dir: string, spec: ResolvedSpec): boolean =>
  isRunFolder(dir) && prettyJson(readSpec(dir)) === prettyJson(spec);

export const resumeAdvice = (dir: string): string =>
  `To finish that run, use: derny run ${join(dir, "spec.json")} --out ${dir}`;

function beginRun(dir: string, spec: ResolvedSpec): void {
  const [path, text] = [join(dir, "spec.json"), prettyJson(spec)];
  // A kill may have left a lock, a temporary file or the spec.
  const isLeftOver = (name: string): boolean =>
    isLockFile(name) || isSystemFile(name) || isTemporary(name) || (name === "spec.json" && readText(path) === text);
  if (!readdirSync(dir).every(isLeftOver)) {
    throw new InputError(`${dir} holds other files; choose an empty or new folder`);
  }
  writeWhole(path, text);
  writeManifest(dir, null, []);
}

/** Takes a locked folder for this spec's run, new or begun. Only a manifest shows that a folder is derny's. */
export function claimFolder(dir: string, spec: ResolvedSpec): void {
  if (!isRunFolder(dir)) beginRun(dir, spec);
  const { derny, digest } = readManifest(dir);
  if (!holdsRunOf(dir, spec)) {
    const advice = digest
      ? "A finished run can only be extended, by a spec that adds steps, seeds, arms or points of the grid and changes nothing else"
      : resumeAdvice(dir);
    throw new InputError(`${dir} holds a different run, which is left as it is; choose another folder. ${advice}`);
  }
  if (!digest && derny !== VERSION) {
    // A later release may have changed its checkpoints in ways that this one cannot know.
    if (isBefore(VERSION, derny)) {
      throw new InputError(
        `${dir} holds an unfinished run of derny ${derny}, and this is ${VERSION}; upgrade, or choose another folder`,
      );
    }
    writeManifest(dir, null, []);
  }
  for (const name of readdirSync(dir).filter(isTemporary)) rmSync(join(dir, name));
}

export function makeFolder(dir: string): void {
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new InputError(`cannot make the folder ${dir}: ${systemCause(error)}`);
  }
}

export function isComplete(dir: string): boolean {
  const { digest } = readManifest(dir);
  if (digest !== null && digest !== digestOf(dir)) {
    throw new InputError(`the files in ${dir} were changed after its run; choose another folder`);
  }
  return digest !== null;
}

/** Writes the run's files. The manifest's digest comes last, and marks the run as complete. */
export function completeFolder(dir: string, outcomes: readonly TrialOutcome[], study?: Study): void {
  const result: RunResult = { version: FORMAT_VERSION, trials: outcomes.map((outcome) => outcome.result), study };
  writeWhole(join(dir, "metrics.jsonl"), outcomes.map(({ metrics }) => metricsLines(metrics)).join(""));
  writeWhole(join(dir, "result.json"), prettyJson(result));
  writePolicies(join(dir, "policies.mjs"), outcomes.flatMap(policiesOf));
  writeManifest(
    dir,
    digestOf(dir),
    outcomes.map(({ seconds }) => Math.round(100 * seconds) / 100),
    outcomes.map(({ kernels }) => kernels),
  );
}

export function clearWork(dir: string): void {
  rmSync(join(dir, WORK_DIR), { recursive: true, force: true });
}

export function readRun(dir: string): RunRecord {
  const manifest = readManifest(dir);
  if (manifest.digest === null) throw new InputError(`the run in ${dir} is not complete; run it again to resume it`);
  const metricsPath = join(dir, "metrics.jsonl");
  const lines = readText(metricsPath).split("\n").filter(Boolean);
  return {
    manifest,
    spec: readSpec(dir),
    metrics: readingFrom(metricsPath, () => lines.map((line) => parseJson(line) as MetricsRow)),
    result: readJson(join(dir, "result.json"), (document) => document as RunResult),
    policies: readText(join(dir, "policies.mjs")),
  };
}
