import { expect, test } from "vitest";
import { dernyJson, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();

test.each(["old_la_honda_rwgps.gpx", "kona_180km.derived.csv"])(
  "the plan for %s beats every baseline",
  async (file) => {
    const { time, depletions, baselines } = await dernyJson(
      "pace",
      `../shared/cases/real/${file}`,
      "--out",
      path(file),
    );
    expect(depletions).toBe(0);
    expect(time).toBeLessThan(Math.min(baselines.steadyCp, baselines.bestConstant, baselines.climbRecover));
  },
);
