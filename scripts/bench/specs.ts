/** Whole runs of published specs, against release 0.1.0. Both must give the same digest. */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../env/core/errors.ts";
import { sum } from "../../env/core/math.ts";
import { TEST_SEEDS } from "../../env/core/random.ts";
import { type Benchmark, CLI, type Finding, inScratchFolder } from "./measure.ts";
import { releasedBuild } from "./released.ts";

const SPECS = ["sprint-ppo", "sprint-dqn", "pacing-general"];
const TARGET_RATIO = 2.5;
const REPORT_CPU = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.cpuUsage())))';

/** A profile's sample belongs to the first part whose pattern matches its file and function. */
const PARTS: [name: string, pattern: RegExp][] = [
  ["learner and networks", /^\/agents\/|^wasm:|\/accelerator\.js/],
  ["simulator", /^\/env\//],
  ["loading and report", /^node:internal\/(modules|bootstrap)|^\/(vendor|web)\//],
  ["garbage", /garbage collector/],
  ["other", /./],
];

function budgetShare(): number {
  const given = process.env.DERNY_BENCH_SHARE ?? "1";
  if (Number(given) > 0 && Number(given) <= 1) return Number(given);
  throw new InputError(`DERNY_BENCH_SHARE must be above 0 and at most 1, not "${given}"`);
}

/** The spec with one seed, and with its steps and its scored episodes cut to `share`. */
function cutSpec(name: string, share: number): object {
  const spec = JSON.parse(readFileSync(`experiments/specs/${name}.json`, "utf8"));
  const { validationEpisodes, testEpisodes = TEST_SEEDS.count } = spec.evaluation;
  const cut = (count: number): number => Math.ceil(count * share);
  return {
    ...spec,
    seeds: [0],
    budget: { steps: cut(spec.budget.steps) },
    evaluation: { ...spec.evaluation, validationEpisodes: cut(validationEpisodes), testEpisodes: cut(testEpisodes) },
  };
}

/** Runs a spec on one worker, in the build at `root`. The CPU time is that of all threads, from start-up to report. */
function run(root: string, spec: object, nodeFlags: string[] = []): Promise<{ digest: string; seconds: number }> {
  return inScratchFolder((dir) => {
    const path = join(dir, "spec.json");
    writeFileSync(path, JSON.stringify(spec));
    const args = [join(root, CLI), "run", path, "--workers", "1", "--json", "--out", join(dir, "run")];
    const command = [...nodeFlags, "--import", REPORT_CPU, ...args];
    const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8", maxBuffer: 1 << 28 });
    if (status !== 0) throw new Error(stderr);
    const { user, system } = JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
    return { digest: JSON.parse(stdout).digest, seconds: (user + system) / 1e6 };
  });
}

interface ProfileNode {
  hitCount: number;
  callFrame: { url: string; functionName: string; lineNumber: number };
}

const bundleLines = new Map<string, string[]>();

/** A function's file, from dist/ on. In the pool thread's bundle, a comment above each module names its file. */
function fileOf({ url, lineNumber }: ProfileNode["callFrame"]): string {
  if (!url.includes("/dist/thread/")) return url.replace(/^.*\/dist\//, "/");
  const lines = bundleLines.get(url) ?? readFileSync(new URL(url), "utf8").split("\n");
  bundleLines.set(url, lines);
  const comments = lines.slice(0, lineNumber).filter((line) => line.startsWith("// dist/"));
  return comments.at(-1)?.slice("// dist".length) ?? url;
}

/** From a run of its own, since the profiler slows it. */
function whereTimeGoes(spec: object): Promise<string> {
  return inScratchFolder(async (dir) => {
    await run(".", spec, ["--cpu-prof", "--cpu-prof-dir", dir]);
    const nodes: ProfileNode[] = readdirSync(dir).flatMap(
      (file) => JSON.parse(readFileSync(join(dir, file), "utf8")).nodes,
    );
    const samples = PARTS.map(() => 0);
    for (const { hitCount, callFrame } of nodes) {
      // A thread that waits is counted under one of these two names.
      if (hitCount === 0 || ["(idle)", "(program)"].includes(callFrame.functionName)) continue;
      const place = `${fileOf(callFrame)} ${callFrame.functionName}`;
      samples[PARTS.findIndex(([, pattern]) => pattern.test(place))] += hitCount;
    }
    return PARTS.map(([name], i) => `${name} ${((100 * samples[i]) / sum(samples)).toFixed(0)}%`).join(", ");
  });
}

export const specs: Benchmark = async () => {
  const share = budgetShare();
  const released = releasedBuild();
  const findings: Finding[] = [];
  for (const name of SPECS) {
    const spec = cutSpec(name, share);
    const before = await run(released, spec);
    const now = await run(".", spec);
    const ratio = before.seconds / now.seconds;
    const isSame = now.digest === before.digest;
    findings.push(
      {
        what: `${name}, one seed${share < 1 ? `, ${share} of its budget` : ""}, CPU time against 0.1.0`,
        measured: `${now.seconds.toFixed(1)} s against ${before.seconds.toFixed(1)} s: ${ratio.toFixed(2)}×; ${isSame ? "the same" : "ANOTHER"} digest`,
        target: `${TARGET_RATIO}×, the same digest`,
        met: isSame && ratio >= TARGET_RATIO,
      },
      { what: "Where its time goes", measured: await whereTimeGoes(spec), target: "" },
    );
  }
  return findings;
};
