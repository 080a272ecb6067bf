import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Benchmark, type Finding, inScratchFolder, median, timeCommand } from "./measure.ts";

const REPEATS = 3;
const MOST_GROWTH = 1.2;
const LEAST_SPEED_UP = 1.5;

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

/** The whole command by the clock, so it needs two idle cores. The two take turns, so that both meet the same load. */
function twoWorkersAgainstOne(id: string, steps: number): Promise<Finding> {
  return inScratchFolder(async (dir) => {
    const path = join(dir, "spec.json");
    const agent = { type: "ppo", hidden: [128, 64] };
    writeFileSync(path, JSON.stringify({ name: "lone", environment: { id }, agent, budget: { steps } }));
    const seconds: number[][] = [[], []];
    const digests = new Set<string>();
    for (let i = 0; i < 2 * REPEATS; i++) {
      const timed = await timeCommand<{ digest: string }>(["run", path, "--workers", String(1 + (i % 2))]);
      seconds[i % 2].push(timed.seconds);
      digests.add(timed.output.digest);
    }
    const [one, two] = seconds.map(median);
    const digestsSeen = digests.size === 1 ? "one digest" : `${digests.size} digests`;
    return {
      what: `One PPO trial of ${steps} steps on ${id}, layers of 128 and 64, two workers against one`,
      measured: `${two.toFixed(1)} s against ${one.toFixed(1)} s: ${(one / two).toFixed(2)}×, ${digestsSeen}`,
      target: `${LEAST_SPEED_UP}×, one digest`,
      met: one / two >= LEAST_SPEED_UP && digests.size === 1,
    };
  });
}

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
    await twoWorkersAgainstOne("CartPole-v1", 500_000),
    await twoWorkersAgainstOne("Sprint-v2", 500_000),
  ];
};
