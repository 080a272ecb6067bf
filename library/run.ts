import { join } from "node:path";
import { agentOf } from "../agents/registry.ts";
import { PACING_V1 } from "../env/pacing/environment.ts";
import { analyseStudy } from "../experiments/compare/importance.ts";
import { compareRuns } from "../experiments/compare/index.ts";
import { rideReportOf } from "../experiments/games/pacing/ride-report.ts";
import { loadPolicies } from "../experiments/host/code.ts";
import { type Run, type RunOptions, runSpec } from "../experiments/run/run.ts";
import { BEST_SPEC, bestSpecOf } from "../experiments/run/spec/study.ts";
import { prettyJson } from "../experiments/store/files.ts";
import { claimOutputs } from "../experiments/store/outputs.ts";
import { type ResolvedSpec, type Spec, variantOf } from "../experiments/store/spec.ts";
import type { Findings } from "../planning/briefing.ts";
import type { RideReport } from "../planning/what-if.ts";
import { RACE_FILE_NAMES, raceFiles } from "../web/race-day/cue-sheet.ts";
import { renderReport } from "../web/report/index.ts";

/** The files that a run's folder may have besides those of its digest. */
const derivedNames = ({ environment, tune }: ResolvedSpec): string[] => [
  "report.html",
  ...(tune ? [BEST_SPEC] : []),
  ...(environment.id === PACING_V1.id ? RACE_FILE_NAMES : []),
];

function doubtsAbout({ spec, result }: Run): string[] {
  return result.trials.flatMap(({ name, variant, details }) => {
    const doubt = agentOf(variantOf(spec, variant).agent.type).doubtIn?.(details);
    return doubt ? [`"${name}" may be easy to beat: ${doubt}. Train on with a larger budget`] : [];
  });
}

/** @internal `run`, which also gives the report on a plan for one ride. That plan's pages carry what is `known`. */
export async function runAndReport(
  spec: Spec,
  options: RunOptions,
  known: Findings = {},
): Promise<{ run: Run; report?: RideReport }> {
  const checkFolder = (dir: string, resolved: ResolvedSpec) => {
    options.checkFolder?.(dir, resolved);
    return claimOutputs(dir, derivedNames(resolved), options);
  };
  let report: RideReport | undefined;
  const run = await runSpec(spec, { ...options, checkFolder }, async (finished, specWarnings) => {
    const comparison = finished.result.trials.length > 1 ? compareRuns([finished]) : undefined;
    const policies = await loadPolicies(join(finished.dir, "policies.mjs"), { trust: true });
    report = rideReportOf(finished, spec, { ...known, warnings: [...specWarnings, ...(known.warnings ?? [])] });
    const write = checkFolder(finished.dir, finished.spec);
    write({
      ...(report && raceFiles(report)),
      ...(finished.result.study && { [BEST_SPEC]: prettyJson(bestSpecOf(finished)) }),
      "report.html": await renderReport(finished, policies, {
        comparison,
        ride: report,
        study: analyseStudy(finished),
      }),
    });
  });
  for (const doubt of doubtsAbout(run)) options.onWarning?.(doubt);
  return { run, report };
}

/**
 * Runs `spec`, or resumes it, and writes its folder: the digested files, the report, and the files of a pacing run's
 * plan. A spec with `tune` runs as a study. Gives the folder's path, digest and contents.
 */
export async function run(spec: Spec, options: RunOptions = {}): Promise<Run> {
  return (await runAndReport(spec, options)).run;
}
