/** The published specs and runs. The package holds them where a checkout does. */
import { existsSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { unlessItFails } from "./files.ts";

const ROOT = dirname(createRequire(import.meta.url).resolve("derny/package.json"));

/** Short names, and the runs that they stand for. */
const ALIASES = new Map([
  ["champion", "sprint-champion"],
  ["open-champion", "sprint-open-champion"],
]);

function published(name: string, pathOf: (name: string) => string): string | undefined {
  if (!/^[a-z0-9-]+$/.test(name)) return undefined;
  const path = join(ROOT, pathOf(ALIASES.get(name) ?? name));
  return existsSync(path) ? path : undefined;
}

export const PUBLISHED_RESULTS = join(ROOT, "results");

export const publishedSpec = (name: string): string | undefined =>
  published(name, (each) => `experiments/specs/${each}.json`);

export const publishedRun = (name: string): string | undefined => published(name, (each) => `results/${each}`);

export const publishedPolicies = (name: string): string | undefined =>
  published(name, (each) => `results/${each}/policies.mjs`);

/**
 * Whether a path lies in one of derny's own published runs, whose code is trusted. A file's folder decides, since the
 * spec and the data beside a link to a published file are anyone's.
 */
export function isPublished(path: string): boolean {
  const real = unlessItFails(() => realpathSync(statSync(path).isDirectory() ? path : dirname(path)));
  const [folder, run = ""] = relative(ROOT, real ?? ROOT).split(sep);
  return folder === "results" && !ALIASES.has(run) && publishedSpec(run) !== undefined;
}

/** A path under `results` or `experiments/specs` means the package's copy, unless the user has such a folder. */
export function ownOrPublished(path: string): string {
  const folder = /^(results|experiments\/specs)(?=$|\/)/.exec(path)?.[0];
  const isPackaged = folder && !existsSync(folder) && existsSync(join(ROOT, path.split("#")[0]));
  return isPackaged ? join(ROOT, path) : path;
}
