import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Benchmark, type Finding, inScratchFolder, median, timeCommand } from "./measure.ts";

const REPEATS = 3;
const MOST_GROWTH = 1.2;
const LEAST_SPEED_UP = 1.5;
const LONE_STEPS = 1_000_000;

/** Each trial has a hundred rows of metrics, as the longest has. */
const gridOf = (trials: number): object => ({
  name: "memory",
  environment: { id: "Pacing-v1", course: "flat-4km" },
  agent: { type: "cma-es", populationSize: 10 },
  budget: { steps: 1000 },
  grid: { "agent.sigma": Array.from({ length: trials }, (_, i) => (50 + i) / 100) },
});

function peakMegabytes(trials: number): Promise<number> {
  return inScratchFolder(async (dir) => {
    const path = join(dir, "spec.json");
    writeFileSync(path, JSON.stringify(gridOf(trials)));
    const peaks: number[] = [];
    while (peaks.length < REPEATS) peaks.push((await timeCommand(["run", path, "--workers", "2"])).megabytes);
    return median(peaks);
  });
}

/** The whole command with no flag, by the clock, held to one core and to two by turns. Both cores must be idle. */
async function twoCoresAgainstOne(id: string): Promise<Finding> {
  const row = {
    what: `One PPO trial on ${id}, layers of 128 and 64, on two cores against one`,
    target: `${LEAST_SPEED_UP}×, one digest`,
  };
  const launchers = ["0", "0,1"].map((cores) => ["taskset", "--cpu-list", cores]);
  if (spawnSync("taskset", ["--cpu-list", "1", "true"]).status !== 0) {
    return { ...row, measured: "skipped: it needs taskset and two cores" };
  }
  const spec = { name: "lone", environment: { id }, agent: { type: "ppo", hidden: [128, 64] } };
  const seconds: number[][] = [[], []];
  const digests = new Set<string>();
  await inScratchFolder(async (dir) => {
    const path = join(dir, "spec.json");
    writeFileSync(path, JSON.stringify({ ...spec, budget: { steps: LONE_STEPS } }));
    for (let i = 0; i < 2 * REPEATS; i++) {
      const timed = await timeCommand<{ digest: string }>(["run", path], ".", launchers[i % 2]);
      seconds[i % 2].push(timed.seconds);
      digests.add(timed.output.digest);
    }
  });
  const [one, two] = seconds.map(median);
  const digestsSeen = digests.size === 1 ? "one digest" : `${digests.size} digests`;
  const measured = `${two.toFixed(1)} s against ${one.toFixed(1)} s: ${(one / two).toFixed(2)}×, ${digestsSeen}`;
  return { ...row, measured, met: one / two >= LEAST_SPEED_UP && digests.size === 1 };
}

export const cores: Benchmark = async () => [
  await twoCoresAgainstOne("CartPole-v1"),
  await twoCoresAgainstOne("Sprint-v2"),
];

export const runner: Benchmark = async () => {
  const few = await peakMegabytes(10);
  const many = await peakMegabytes(100);
  return [
    {
      what: "Peak memory of 100 trials against 10, report included",
      measured: `${many.toFixed(0)} MB against ${few.toFixed(0)} MB: ${(many / few).toFixed(2)}×`,
      target: `at most ${MOST_GROWTH}×`,
      met: many / few <= MOST_GROWTH,
    },
  ];
};
