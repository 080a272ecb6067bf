import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** One comparison. Both sides are measured in the same run, because machines and their loads differ. */
export interface Finding {
  what: string;
  measured: string;
  target: string;
  /** Undefined if a peer or a file was missing. */
  met?: boolean;
}

export type Benchmark = () => Promise<Finding[]>;

export const SHARED = process.env.DERNY_SHARED ?? "../shared";
export const PYTHON = process.env.DERNY_PYTHON ?? "python3";
export const CLI = "dist/scripts/derny.js";
const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The CPU seconds that all of this process's threads spend during `work`, V8's compilers among them. */
export function cpuSeconds(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

export async function inScratchFolder<T>(work: (dir: string) => T | Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "derny-bench-"));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Runs a Python script on one thread and gives the JSON of its last line, or why it could not. */
export function runPeer<T>(script: string, args: string[], input = ""): T | string {
  if (!existsSync(script)) return `skipped: no ${script}`;
  const env = { ...process.env, ...ONE_THREAD };
  const { status, stdout, stderr, error } = spawnSync(PYTHON, [script, ...args], { input, env, encoding: "utf8" });
  const lastLine = (text: string): string => text.trim().split("\n").at(-1) ?? "";
  return status === 0 ? JSON.parse(lastLine(stdout)) : `skipped: ${error?.message ?? lastLine(stderr)}`;
}

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/**
 * A whole command as a user runs it, start-up and report included, by the built copy of derny in `root`.
 *
 * @param launcher A program that starts Node, with its arguments.
 */
export function timeCommand<T>(
  args: string[],
  root = ".",
  launcher: string[] = [],
): Promise<{ output: T; seconds: number; megabytes: number }> {
  return inScratchFolder((dir) => {
    const startedMs = performance.now();
    const [program, ...node] = [...launcher, process.execPath, "--import", REPORT_MEMORY];
    const command = [...node, join(root, CLI), ...args, "--json", "--out", dir];
    const { status, stdout, stderr } = spawnSync(program, command, { encoding: "utf8", maxBuffer: 1 << 28 });
    if (status !== 0) throw new Error(stderr);
    const megabytes = Number(stderr.trim().split("\n").at(-1)) / 1024;
    return { output: JSON.parse(stdout), seconds: (performance.now() - startedMs) / 1000, megabytes };
  });
}

/**
 * Today's code against the baseline, the built earlier copy of derny in the folder that DERNY_BASELINE names.
 * `secondsOf` does the work with the copy in `root`. The two take turns, so that a change of load falls on both.
 */
export async function againstBaseline(
  { what, leastRatio, repeats = 3 }: { what: string; leastRatio: number; repeats?: number },
  secondsOf: (root: string, isBaseline: boolean) => number | Promise<number>,
): Promise<Finding> {
  const baseline = process.env.DERNY_BASELINE;
  const isBuilt = baseline && existsSync(join(baseline, CLI));
  const ours: number[] = [];
  const theirs: number[] = [];
  while (ours.length < repeats) {
    ours.push(await secondsOf(resolve(), false));
    if (isBuilt) theirs.push(await secondsOf(resolve(baseline), true));
  }
  const finding = { what, target: `${leastRatio}× the baseline` };
  const today = `${median(ours).toFixed(2)} s`;
  if (!isBuilt) return { ...finding, measured: `${today}; baseline skipped: DERNY_BASELINE names no built copy` };
  const ratio = median(theirs) / median(ours);
  const measured = `${today}; baseline ${median(theirs).toFixed(2)} s: ${ratio.toFixed(2)}×`;
  return { ...finding, measured, met: ratio >= leastRatio };
}
