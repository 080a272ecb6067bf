import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Benchmark, inScratchFolder, median, timeCommand } from "./measure.ts";

const REPEATS = 3;
const MOST_GROWTH = 1.2;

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
