import type { Comparison } from "../../experiments/compare/types.ts";
import { metricCharts } from "../charts/curves.ts";
import { intervalChart } from "../charts/intervals.ts";
import { type Html, html, htmlTable, page } from "../html.ts";
import { BASE_CSS } from "../theme.ts";
import { chartedOf, linesOf, MOST_CHARTED_STANDINGS, metricsOf, seriesOf } from "./charted.ts";
import { groupRows, pairRows, type Standing, standingsOf } from "./tables.ts";

const CHARACTERS_ON_A_PHONE = 30;

async function chartsOf(standing: Standing): Promise<Html> {
  const [{ groups }, shown] = [standing, chartedOf(standing)];
  const names = shown.map(({ name }) => name);
  const rows = shown.map(({ name, iqm, scores }) => ({
    name: linesOf(name, CHARACTERS_ON_A_PHONE),
    ...iqm,
    samples: scores,
  }));
  const hasBands = shown.some(({ seeds }) => seeds.length > 1);
  return html`${shown.length < groups.length && html`<p class="muted">The charts show the first ${shown.length} of ${groups.length} groups.</p>`}
${hasBands && html`<h3>Test scores</h3><p class="muted">Each ring is a seed, and each bar an IQM's interval.</p>${await intervalChart("Test score", rows)}`}
<h3>Learning curves</h3>
${hasBands && html`<p class="muted">Each line is the IQM across seeds, and its band is the 95% interval at each step.</p>`}
${await metricCharts(metricsOf(shown), (metric) => seriesOf(shown, metric), names)}`;
}

async function standingSection(standing: Standing, withCharts: boolean): Promise<Html> {
  return html`<section><h2>${standing.title}</h2>
<p class="muted">The interquartile mean (IQM) of the seeds' test scores. Higher is better.</p>
${htmlTable(groupRows(standing))}
${standing.pairs.length > 0 && html`<h3>Probability of improvement</h3>${htmlTable(pairRows(standing), 2)}`}
${withCharts && (await chartsOf(standing))}</section>`;
}

/** The warnings, and a section for each environment. */
export async function comparisonSections(comparison: Comparison, { withCharts = true } = {}): Promise<Html> {
  const { warnings } = comparison;
  const sections = standingsOf(comparison).map((standing, i) =>
    standingSection(standing, withCharts && i < MOST_CHARTED_STANDINGS),
  );
  return html`${warnings.length > 0 && html`<section class="warning">${warnings.map((text) => html`<div>Note: ${text}</div>`)}</section>`}
${await Promise.all(sections)}`;
}

/** One HTML file that shows a comparison. */
export async function renderComparison(comparison: Comparison): Promise<string> {
  const dirs = [...new Set(comparison.groups.flatMap((group) => group.dirs))];
  const body = html`<main>
<p class="kicker">derny compare</p>
<h1>Comparison</h1>
${await comparisonSections(comparison)}
<footer>From <code>${dirs.join(", ")}</code></footer>
</main>`;
  return page({ title: "Comparison · derny", css: BASE_CSS, body });
}
