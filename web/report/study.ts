/** What a study's report shows of its search, ahead of the sections that every run has. */
import type { TopLevelSpec } from "vega-lite";
import { percent } from "../../env/core/format.ts";
import { sum } from "../../env/core/math.ts";
import type { StudyAnalysis } from "../../experiments/compare/importance.ts";
import type { RunRecord } from "../../experiments/store/records.ts";
import type { Axis, SearchTrial, Study, StudyPlan } from "../../experiments/store/study.ts";
import { legend, PALETTE } from "../charts/legend.ts";
import { lineChart } from "../charts/lines.ts";
import { drawChart } from "../charts/svg.ts";
import { type Html, html, htmlTable, tiles } from "../html.ts";
import { doubtAbout, settingText } from "../study-text.ts";

const ENDINGS = ["finished", "stopped", "failed"];
const PANEL = { width: 250, height: 130, columns: 3 };

const list = (items: string[]): Html => html`<span class="list">${items.join(", ")}</span>`;

function axisText(axis: Axis): string {
  if (Array.isArray(axis)) return axis.map(settingText).join(", ");
  return `${axis.low} to ${axis.high}${axis.log ? ", log" : ""}${axis.integer ? ", whole" : ""}`;
}

/** A panel for each axis, with each trial's rank against its value there. A ring marks the chosen settings. */
function ranksChart(
  { space }: StudyPlan,
  study: Study,
  sampled: SearchTrial[],
  ranks: number[],
  order: string[],
): Promise<Html> {
  const panelOf = (path: string, hasTitle: boolean) => {
    const axis = space[path];
    const values = sampled.map(({ settings, ending, candidate }, i) => ({
      x: Array.isArray(axis) ? settingText(settings[path]) : settings[path],
      rank: ranks[i],
      ending,
      isBest: candidate === study.finalists[0].candidate,
    }));
    const x = Array.isArray(axis)
      ? {
          type: "ordinal",
          scale: { domain: [...new Set(axis.map(settingText))] },
          axis: { labelAngle: 0, labelLimit: PANEL.width / axis.length },
        }
      : {
          type: "quantitative",
          scale: { type: axis.log ? "log" : "linear", domain: [axis.low, axis.high], nice: false },
          axis: { tickCount: 4, format: "~g", labelSeparation: 6 },
        };
    const title = hasTitle ? "Share of trials beaten" : null;
    const color = { field: "ending", type: "nominal", scale: { domain: ENDINGS, range: PALETTE }, legend: null };
    return {
      width: PANEL.width,
      height: PANEL.height,
      data: { values },
      encoding: {
        x: { field: "x", title: path, ...x },
        y: { field: "rank", type: "quantitative", scale: { domain: [0, 1] }, axis: { tickCount: 2 }, title },
      },
      layer: [
        { mark: { type: "circle", size: 40 }, encoding: { color } },
        {
          transform: [{ filter: { field: "isBest", equal: true } }],
          mark: { type: "point", size: 160, color: "black" },
        },
      ],
    };
  };
  const inColumns = (columns: number) =>
    ({ columns, concat: order.map((path, panel) => panelOf(path, panel % columns === 0)) }) as TopLevelSpec;
  return drawChart("Each trial's rank against each of its settings", inColumns(PANEL.columns), inColumns(1));
}

async function settingsSection(
  plan: StudyPlan,
  study: Study,
  sampled: SearchTrial[],
  { ranks, importances }: StudyAnalysis,
) {
  const rows = importances.axes.map(({ path, importance }) => [
    path,
    settingText(study.best[path]),
    list([axisText(plan.space[path])]),
    html`${percent(importance, 0)} <meter value="${importance}"></meter>`,
  ]);
  const order = importances.axes.map(({ path }) => path);
  return html`<section><h2>Which settings mattered</h2>
${htmlTable([["Setting", "Best", "Searched", "Importance"], ...rows])}
<p class="muted">Together the settings predict ${percent(importances.explained, 0)} of the variance in the trials' ranks.
A setting's importance is how much of that is lost without it. ${doubtAbout(importances)}</p>
${legend(ENDINGS)}${await ranksChart(plan, study, sampled, ranks, order)}
<p class="muted">A ring marks the chosen settings.</p></section>`;
}

function bestSoFar(sampled: SearchTrial[]): Promise<Html> | false {
  const series = { name: "best", x: [] as number[], y: [] as number[] };
  let [steps, best] = [0, -Infinity];
  for (const trial of sampled) {
    steps += trial.steps;
    if (trial.ending === "finished") best = Math.max(best, trial.scores[trial.scores.length - 1]);
    if (best === -Infinity) continue;
    series.x.push(steps);
    series.y.push(best);
  }
  const panel = { title: "Best validation score", series: [series], shape: "steps", better: "higher" } as const;
  return series.x.length > 1 && lineChart("Steps of all trials so far", [panel]);
}

async function searchSection(
  { space }: StudyPlan,
  study: Study,
  sampled: SearchTrial[],
  ranks: number[],
): Promise<Html> {
  // In one cell that wraps, since a study may have any number of axes.
  const values = ({ settings }: SearchTrial): Html =>
    list(Object.keys(space).map((path) => `${path}=${settingText(settings[path])}`));
  const score = ({ scores }: SearchTrial): string => scores.at(-1)?.toFixed(3) ?? "failed";
  const finalists = study.finalists.map(({ candidate, score: mean }) => [
    candidate,
    mean?.toFixed(3) ?? "none",
    list(study.trials.flatMap((trial) => (trial.candidate === candidate ? score(trial) : []))),
    values(study.trials[candidate]),
  ]);
  const rows = sampled
    .toSorted((a, b) => ranks[b.candidate] - ranks[a.candidate])
    .map((trial) => [trial.candidate, trial.ending, trial.steps, score(trial), values(trial)]);
  return html`<section><h2>The search</h2>${await bestSoFar(sampled)}
${htmlTable([["Finalist", "Mean validation", "On each seed", "Settings"], ...finalists])}
<details><summary>All ${sampled.length} trials, best first</summary>
${htmlTable([["Trial", "Ending", "Steps", "Validation", "Settings"], ...rows])}</details></section>`;
}

/** Nothing for a run that is no study. */
export async function studySections(
  { spec: { tune: plan }, result: { study } }: RunRecord,
  analysis: StudyAnalysis,
): Promise<Html | false> {
  if (!plan || !study) return false;
  const sampled = study.trials.slice(0, plan.trials);
  const count = (ending: string): string => String(sampled.filter((trial) => trial.ending === ending).length);
  return html`${tiles([
    [String(sampled.length), "Settings tried"],
    [count("stopped"), "Stopped early"],
    [count("failed"), "Failed"],
    [sum(study.trials.map(({ steps }) => steps)).toLocaleString("en"), "Steps of the search"],
  ])}
${await settingsSection(plan, study, sampled, analysis)}
${await searchSection(plan, study, sampled, analysis.ranks)}
<h2>The best settings, trained on fresh seeds</h2>`;
}
