import type { Policy } from "../../agents/export/source.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import type { StudyAnalysis } from "../../experiments/compare/importance.ts";
import type { Comparison } from "../../experiments/compare/types.ts";
import { bestTrial, type RunRecord, type TrialResult } from "../../experiments/store/records.ts";
import { pointOf, variantOf } from "../../experiments/store/spec.ts";
import type { RideReport } from "../../planning/what-if.ts";
import { learningCurves } from "../charts/curves.ts";
import { comparisonSections } from "../comparison/page.ts";
import { type Html, html, htmlTable, page, tiles } from "../html.ts";
import { BASE_CSS } from "../theme.ts";
import { leagueSections } from "./league.ts";
import { RIDE_CSS, rideSections } from "./ride.ts";
import { type SprintEnvironment, sprintSections } from "./sprint.ts";
import { studySections } from "./study.ts";
import { trialRows } from "./trials.ts";

function testSections(run: RunRecord, trial: TrialResult, policy: Policy, ride?: RideReport): Promise<Html> | Html {
  const { test } = trial;
  if (test.kind === "ride") return rideSections(test, ride as RideReport);
  if (test.kind === "sprint") {
    const { environment, scoredOn = environment } = pointOf(run.spec, trial.variant);
    const options = scoredOn as unknown as SprintEnvironment;
    return sprintSections(test, policy as SprintPolicy, options);
  }
  return tiles([[test.score.toFixed(2), `Mean score over ${test.episodes} test seeds`]]);
}

/**
 * A search for one plan shows only its best time so far. The solver shows nothing: each of its stages solves another
 * problem, so their times need not fall, and a warning says if it did not converge.
 */
async function convergenceSection(run: RunRecord, best: TrialResult): Promise<Html | false> {
  if (variantOf(run.spec, best.variant).agent.type === "optimal") return false;
  const isPlanSearch = run.metrics.some((row) => "modelTime" in row);
  return html`<section><h2>Convergence</h2>${await learningCurves(run, isPlanSearch ? ["modelTime"] : undefined)}</section>`;
}

/** What has been worked out from a run's files for its report. */
export interface RunAnalysis {
  /** Of the run's own trials, if it has several. */
  comparison?: Comparison;
  /** For a run whose test is one ride. */
  ride?: RideReport;
  study?: StudyAnalysis;
}

/** One HTML file that shows a run. It follows from the run's files, and stays outside the digest. */
export async function renderReport(
  run: RunRecord,
  policies: Record<string, Policy>,
  { comparison, ride, study }: RunAnalysis,
): Promise<string> {
  const { spec, manifest, result } = run;
  const best = bestTrial(result);
  const hasSeveral = result.trials.length > 1;
  // A grid has too many trials for a line each, so its curves are those of the comparison, with bands.
  const isGrid = comparison !== undefined && comparison.groups.length > 1;
  const body = html`<main>
<p class="kicker">${spec.environment.id} · ${spec.agent.type}</p>
<h1>${spec.name}</h1>
${study && (await studySections(run, study))}
${comparison && (await comparisonSections(comparison, { withCharts: isGrid }))}
${hasSeveral && html`<p>The best of ${result.trials.length} trials on validation: ${best.name}.</p>`}
${await testSections(run, best, policies[best.name], ride)}
${await leagueSections(run)}
${!isGrid && (await convergenceSection(run, best))}
${hasSeveral && html`<section><h2>Trials</h2>${htmlTable(trialRows(result))}</section>`}
<footer>derny ${manifest.derny} · digest <code>${manifest.digest}</code></footer>
</main>`;
  return page({ title: `${spec.name} · derny`, css: ride ? BASE_CSS + RIDE_CSS : BASE_CSS, body });
}
