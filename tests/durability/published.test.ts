import { readdirSync } from "node:fs";
import { test } from "vitest";
import { resolveSpec } from "../../dist/experiments/run/spec/resolve.js";
import { trialsOf } from "../../dist/experiments/run/spec/trials.js";
import { scoreDifference } from "../../dist/experiments/run/stored-scores.js";
import { isComplete, isOfThisRelease, readManifest, readSpec } from "../../dist/experiments/store/run-folder.js";
import { dernyJson } from "../support/cli.ts";

const PUBLISHED = readdirSync("results").filter((name) => !name.includes("."));

/** To reproduce a run of this release is to train it again, which for a long one would outlast the whole suite. */
const MOST_TRAINING_SECONDS = 60;

test.concurrent.for(PUBLISHED)("the first trial of results/%s reproduces", async (name, { expect }) => {
  const dir = `results/${name}`;
  const manifest = readManifest(dir);
  if (isOfThisRelease(manifest) && manifest.seconds[0] > MOST_TRAINING_SECONDS) {
    const { spec, code } = await resolveSpec(readSpec(dir), { baseDir: dir });
    expect(isComplete(dir)).toBe(true);
    expect(await scoreDifference(dir, trialsOf(spec, code).slice(0, 1), { workers: 1 })).toBeUndefined();
  } else expect(await dernyJson("reproduce", dir, "--trial", 0)).toMatchObject({ difference: null });
});
