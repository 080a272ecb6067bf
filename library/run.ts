import { join } from "node:path";
import { writeRideFiles } from "../experiments/games/pacing/ride-files.ts";
import { type Run, type RunOptions, runSpec } from "../experiments/runner/run.ts";
import { loadPolicies } from "../experiments/spec/code.ts";
import type { Spec } from "../experiments/spec/spec.ts";
import { writeWhole } from "../experiments/store/files.ts";
import { renderCueSheet } from "../web/cue-sheet.ts";
import { renderReport } from "../web/report/index.ts";

/** Runs a spec, or resumes it, and writes its folder: the digested files, the report, and a pacing run's plan. */
export function run(spec: Spec, options: RunOptions = {}): Promise<Run> {
  return runSpec(spec, options, async (finished) => {
    const ride = writeRideFiles(finished);
    if (ride) writeWhole(join(finished.dir, "cue-sheet.html"), renderCueSheet(ride.challenge, ride.cues));
    const policies = await loadPolicies(join(finished.dir, "policies.mjs"));
    writeWhole(join(finished.dir, "report.html"), await renderReport(finished, policies));
  });
}
