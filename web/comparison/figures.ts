/** A comparison's charts as files for a paper: one column wide, and with nothing that only colour tells. */
import type { TopLevelSpec } from "vega-lite";
import { metricPanels } from "../charts/curves.ts";
import { intervalSpec } from "../charts/intervals.ts";
import { PALETTE } from "../charts/legend.ts";
import { edgeOfPanel, layersOf, type Panel, pointsOf } from "../charts/lines.ts";
import { type Edge, outlierText } from "../charts/outliers.ts";
import { svgOf } from "../charts/svg.ts";
import { COLORS } from "../theme.ts";
import { chartedOf, linesOf, metricsOf, seriesOf } from "./charted.ts";
import type { Standing } from "./tables.ts";

/** In pixels, of which an inch has 96. A column is 3.3 inches, and its text is then 8 points high. */
const [COLUMN, TEXT] = [317, 10.7];
const [PLOT_WIDTH, GAP, RIGHT_MARGIN] = [260, 14, 10];
const SCORES_WIDTH = 300;
const CHARACTERS_A_LINE = 51;
/** More lines and bands than this cannot be told apart in grey, so each then gets a panel of its own. */
const MOST_OVERLAID = 3;
const DASHES = [
  [1, 0],
  [5, 2],
  [1.5, 1.5],
];

const text = { labelFontSize: TEXT, titleFontSize: TEXT, labelColor: COLORS.ink, titleColor: COLORS.ink };
const PAPER: TopLevelSpec["config"] = {
  font: "Helvetica, Arial, sans-serif",
  aria: false,
  padding: 4,
  view: { stroke: null },
  axis: { ...text, titleFontWeight: "normal", gridColor: "#e8e8e8", domainColor: "#777", tickColor: "#777" },
  title: { fontSize: TEXT, fontWeight: "normal", anchor: "start", offset: 4 },
  text: { fontSize: TEXT },
  legend: { ...text, title: null, orient: "top", direction: "vertical", labelLimit: 0, offset: 4, symbolSize: 500 },
};

/** The groups' names without the words that all of them begin with, such as their run's name. */
function shortNames(names: readonly string[]): string[] {
  const words = names.map((name) => name.split(" "));
  const shared = words[0].findIndex((word, i) => words.some((own) => own[i] !== word || own.length === i + 1));
  return names.length === 1 ? [...names] : words.map((own) => own.slice(shared).join(" "));
}

/**
 * The notes go under the chart. Vega cannot measure text here and guesses far too wide, so the figure is cut off after
 * its plot. Its size is in inches, so that it lands in a column as it is.
 */
async function figure(spec: object, plotWidth: number, notes: (string | false)[]): Promise<string> {
  const lines = linesOf(notes.filter(Boolean).join(" "), CHARACTERS_A_LINE);
  const title = { text: lines, orient: "bottom", frame: "bounds", color: "#555", offset: 8 };
  const svg = await svgOf({ ...spec, title } as TopLevelSpec, PAPER);
  const plotLeft = Number(/transform="translate\(([\d.]+)/.exec(svg)?.[1]);
  const width = Math.max(plotLeft + plotWidth + RIGHT_MARGIN, COLUMN);
  const inches = (pixels: number): string => `${((pixels * COLUMN) / width / 96).toFixed(2)}in`;
  return svg.replace(
    /class="marks" width="[\d.]+" height="([\d.]+)" viewBox="[^"]*"/,
    (_, height) =>
      `class="derny-figure" width="${inches(width)}" height="${inches(height)}" viewBox="0 0 ${width} ${height}"`,
  );
}

const stepsAxis = (panel: Panel, title: string | null, tickCount: number) => ({
  field: "x",
  type: "quantitative",
  scale: { domain: [0, Math.max(...panel.series.flatMap(({ x }) => x))], nice: false },
  axis: { tickCount, format: "~s", labelExpr: "datum.value ? datum.label : 0" },
  title,
});

function overlaid(panel: Panel, edge: Edge): object {
  const names = panel.series.map(({ name }) => name);
  const legend = {
    symbolType: "stroke",
    symbolOpacity: 1,
    labelExpr: `${JSON.stringify(names.map((name) => linesOf(name, CHARACTERS_A_LINE - 14)))}[datum.value]`,
  };
  const byLine = (range: unknown[]) => ({ field: "line", type: "nominal", scale: { range }, legend });
  const layer = layersOf(panel, pointsOf(panel, edge)).map((each) =>
    each.mark.type === "line" ? { ...each, encoding: { ...each.encoding, strokeDash: byLine(DASHES) } } : each,
  );
  const encoding = { x: stepsAxis(panel, "Steps", 5), color: byLine(PALETTE) };
  return { width: PLOT_WIDTH, height: 150, encoding, layer };
}

/** Each group over the faint lines of all, on the same axes. */
function sideBySide(panel: Panel, edge: Edge): object {
  const points = pointsOf(panel, edge);
  const faint = { data: { values: points }, mark: { type: "line", color: "#c4c4c4", strokeWidth: 0.6 } };
  const titles = panel.series.map(({ name }) => linesOf(name, 21));
  const concat = titles.map((text, line) => {
    const axis = { tickCount: 4, labels: line % 2 === 0, title: null };
    const own = points.filter((point) => point.line === line);
    return {
      title: { text, frame: "group" },
      width: (PLOT_WIDTH - GAP) / 2,
      height: 62,
      encoding: { x: stepsAxis(panel, line < panel.series.length - 2 ? null : "Steps", 2) },
      layer: [
        { ...faint, encoding: { y: { field: "y", type: "quantitative", axis }, detail: { field: "line" } } },
        ...layersOf(panel, own, axis).map((each) => ({ ...each, mark: { ...each.mark, color: COLORS.ink } })),
      ],
    };
  });
  const spacing = { column: GAP, row: 28 + 1.2 * TEXT * Math.max(...titles.slice(2).map((lines) => lines.length)) };
  return {
    concat,
    columns: 2,
    bounds: "flush",
    spacing,
    resolve: { scale: { y: "shared" }, axis: { y: "independent" } },
  };
}

/** The text of each chart's SVG file, by the stem of its name. */
export async function figuresOf(standing: Standing): Promise<Map<string, string>> {
  const charted = chartedOf(standing);
  const names = shortNames(charted.map(({ name }) => name));
  const groups = charted.map((group, i) => ({ ...group, name: names[i] }));
  const counts = [...new Set(groups.map(({ seeds }) => seeds.length))].sort((a, b) => a - b);
  const seeds = counts.length > 1 ? `${counts[0]} to ${counts.at(-1)}` : counts[0];
  const method = seeds === 1 ? "One seed each." : `IQM of ${seeds} seeds, with its 95% interval.`;
  const notes = [
    method,
    seeds !== 1 && groups.some(({ tooFewSeeds }) => tooFewSeeds) && "Too few seeds to trust it.",
    groups.length < standing.groups.length && `The first ${groups.length} of ${standing.groups.length} groups.`,
  ];

  const rows = groups.map(({ name, iqm, scores }) => ({
    name: linesOf(name, CHARACTERS_A_LINE),
    ...iqm,
    samples: scores,
  }));
  const scores = intervalSpec("Test score", rows, { width: SCORES_WIDTH, fontSize: TEXT, colors: [COLORS.ink] });
  const ofScores = [...notes, "Each ring is a seed.", outlierText("Test score", scores.edge)];
  const figures = new Map([["scores", await figure(scores.spec, SCORES_WIDTH, ofScores)]]);
  for (const panel of metricPanels(metricsOf(groups), (metric) => seriesOf(groups, metric))) {
    const [edge, isOverlaid] = [edgeOfPanel(panel), panel.series.length <= MOST_OVERLAID];
    const spec = isOverlaid ? overlaid(panel, edge) : sideBySide(panel, edge);
    const stem = `curve-${panel.metric.replace(/[^A-Za-z0-9]+/g, "-").slice(0, 60)}`;
    const heading = !isOverlaid && `${panel.title}.`;
    const svg = await figure(spec, PLOT_WIDTH, [heading, ...notes, outlierText(panel.title, edge)]);
    figures.set(figures.has(stem) ? `${stem}-${figures.size}` : stem, svg);
  }
  return figures;
}
