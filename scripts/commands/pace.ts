import { join } from "node:path";
import { z } from "zod";
import { steadyCpGhost } from "../../env/pacing/ghost.ts";
import { DEFAULT_BLOCKS } from "../../env/pacing/plan.ts";
import { blocksSchema } from "../../env/pacing/ride.ts";
import type { RideTest } from "../../experiments/records.ts";
import type { Spec } from "../../experiments/spec.ts";
import { formatFinish } from "../../web/format.ts";
import { baselineRows } from "../../web/report/ride.ts";
import { type Command, valued } from "../cli/command.ts";
import {
  COURSE_ARGUMENT,
  courseFrom,
  numberFlag,
  riderFrom,
  riderOptions,
  smoothOption,
  textFlag,
  warn,
} from "../cli/flags.ts";
import { runInTerminal, runOptions, seedFrom } from "../cli/running.ts";
import { table } from "../cli/table.ts";

const DEFAULT_COURSE = "rolling-12km";
const DEFAULT_RIDES = 48_000;

const comparison = (test: RideTest): string =>
  table([["", "Time", "Plan gains"], ["This plan", formatFinish(test.time), ""], ...baselineRows(test)]);

/** Under this, a baseline's lead is rounding, and the table shows none. */
const NOTABLE_LOSS_SECONDS = 0.05;

function losesToBaseline({ time, baselines }: RideTest): boolean {
  return Object.values(baselines).some(
    (seconds) => seconds !== null && seconds < (time ?? Infinity) - NOTABLE_LOSS_SECONDS,
  );
}

export const pace: Command = {
  usage: "pace [course]",
  summary: "Search for the fastest power plan on a course",
  positionals: { course: `${COURSE_ARGUMENT} (default ${DEFAULT_COURSE})` },
  options: {
    method: valued("How to search", { choices: ["cma-es"], default: "cma-es" }),
    blocks: valued("Equal blocks of road in the plan", { defaultDescription: String(DEFAULT_BLOCKS) }),
    rides: valued("Candidate plans for CMA-ES to try", { defaultDescription: String(DEFAULT_RIDES) }),
    ...smoothOption,
    ...runOptions,
    ...riderOptions,
  },
  examples: [
    ["derny pace", `A plan for ${DEFAULT_COURSE}`],
    ["derny pace race.gpx --mass 74 --cp 265 --w-prime 18000", "Your course and your legs"],
  ],
  async run(flags) {
    const rider = riderFrom(flags);
    const blocks = numberFlag(flags, "blocks", blocksSchema);
    const steps = numberFlag(flags, "rides", z.int().min(1).default(DEFAULT_RIDES));
    const { course, warnings } = await courseFrom(textFlag(flags, "course") ?? DEFAULT_COURSE, flags);
    // Refuses a course that this rider cannot finish before the search, not after it.
    steadyCpGhost(course, rider);
    const spec: Spec = {
      name: course.name.slice(0, 200),
      environment: { id: "Pacing-v1", course, rider, blocks },
      agent: { type: flags.method as string },
      budget: { steps },
      seeds: [seedFrom(flags) ?? 0],
    };
    const { dir, digest, result } = await runInTerminal("Searching", spec, flags);
    const test = result.trials[0].test as RideTest;
    if (test.doubt) warn(test.doubt.reason);
    if (losesToBaseline(test)) warn("a preset is faster than this plan; try more --rides or more --blocks");
    const { kind: _kind, score: _score, ...facts } = test;
    return {
      json: { ...facts, warnings, dir, digest },
      text: `${comparison(test)}\n\nPlan:   ${join(dir, "plan.csv")}\nReport: ${join(dir, "report.html")}`,
    };
  },
};
