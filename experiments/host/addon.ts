/**
 * Compiles and loads the native kernels. The package holds only their C source, and has no install script, which
 * package managers often skip. So each machine compiles them when it first trains a network, and keeps them in its cache.
 */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { cacheFolder, sha256, unlessItFails } from "../store/files.ts";

/** The kernels of each width that this processor has. */
export type Addon = Record<string, Record<"multiply" | "adam", (memory: Float64Array) => void>>;

const require = createRequire(import.meta.url);
const ROOT = dirname(require.resolve("derny/package.json"));
const SOURCES = ["kernels.c", "vectors.h"].map((name) => join(ROOT, "agents/networks/native", name));
const OPTIONS = ["-O2", "-ffp-contract=off", "-shared", "-fPIC"];
const LINKING: Partial<Record<NodeJS.Platform, string[]>> = { linux: [], darwin: ["-undefined", "dynamic_lookup"] };
/** Less than the silence after which a worker counts as hung. */
const MOST_COMPILE_MS = 15_000;

/** Where the build of a clone puts them. The package leaves this folder out. */
export const BUILD_FOLDER = join(ROOT, "dist/native");
const keptFolder = (): string => resolve(cacheFolder(), "native");

/** Several releases, and machines that share a home folder, may use one cache. */
function versionIn(folder: string): string {
  const recipe = [...OPTIONS, ...SOURCES.map((source) => readFileSync(source, "utf8"))].join("\n");
  return join(folder, `${process.platform}-${process.arch}-${sha256(recipe).slice(0, 16)}`);
}

/** A file is named by its hash. Loading one that was cut short kills the process with SIGBUS, which nothing can catch. */
const nameOf = (path: string): string => `${sha256(readFileSync(path))}.node`;

/** Gives the reason, if it could not compile. */
export function compileAddon(folder = keptFolder()): string | undefined {
  const linking = LINKING[process.platform];
  if (process.arch !== "x64" || !linking) return "they are for x86-64 on Linux or macOS";
  const headers = join(dirname(process.execPath), "../include/node");
  if (!existsSync(join(headers, "node_api.h"))) return "Node's headers are not installed";
  // Without Apple's tools, `cc` opens a window that offers them.
  if (process.platform === "darwin" && spawnSync("xcode-select", ["-p"]).status !== 0) return "there is no C compiler";
  const target = versionIn(folder);
  mkdirSync(target, { recursive: true });
  const scratch = mkdtempSync(join(folder, "draft-"));
  try {
    const draft = join(scratch, "kernels.node");
    const args = [...OPTIONS, ...linking, "-I", headers, SOURCES[0], "-o", draft];
    const { status, error, stderr } = spawnSync(process.env.CC || "cc", args, { timeout: MOST_COMPILE_MS });
    if (status !== 0) return `the C compiler did not work: ${error?.message ?? String(stderr).trim()}`;
    renameSync(draft, join(target, nameOf(draft)));
    return undefined;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Undefined if none has been compiled that is whole, and that this system can load. */
export function loadAddon(): Addon | undefined {
  for (const folder of [BUILD_FOLDER, keptFolder()].map(versionIn)) {
    for (const name of unlessItFails(() => readdirSync(folder)) ?? []) {
      const path = join(folder, name);
      const addon = unlessItFails(() => nameOf(path) === name && require(path));
      if (addon) return addon;
    }
  }
  return undefined;
}
