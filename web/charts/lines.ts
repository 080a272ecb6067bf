import { type Html, html } from "../html.ts";
import { COLORS } from "../theme.ts";
import { legend, PALETTE } from "./legend.ts";
import { type Better, type Edge, edgeOf, outlierNote } from "./outliers.ts";
import { drawPanels, WIDTH } from "./svg.ts";

export interface Series {
  name: string;
  x: readonly number[];
  y: readonly number[];
  /** Shaded around the line. */
  band?: { low: readonly number[]; high: readonly number[] };
}

export interface Panel {
  title: string;
  series: readonly Series[];
  /** `steps` holds each value up to the next x; `ground` fills under the line, outside the legend. */
  shape?: "steps" | "ground";
  height?: number;
  /** Which way is better. Values far worse than the rest are then drawn at the edge of the axis. */
  better?: Better;
}

const MAX_POINTS = 1200;

/** Each stretch of a long series keeps its lowest and highest point, so that no peak is lost. */
function thinned({ x, y }: Series): number[] {
  const stride = Math.ceil((2 * x.length) / MAX_POINTS);
  if (stride <= 2) return [...x.keys()];
  const kept = new Set([0, x.length - 1]);
  for (let start = 0; start < x.length; start += stride) {
    const stretch = y.slice(start, start + stride);
    for (const value of [Math.min(...stretch), Math.max(...stretch)]) kept.add(start + stretch.indexOf(value));
  }
  return [...kept].sort((a, b) => a - b);
}

export function pointsOf({ series }: Panel, edge: Edge) {
  return series.flatMap((one, line) =>
    thinned(one).map((i) => ({
      name: one.name,
      line,
      x: one.x[i],
      y: edge.clamp(one.y[i]),
      isOutlier: edge.excludes(one.y[i]),
      isAlone: one.x.length === 1,
      ...(one.band && { low: edge.clamp(one.band.low[i]), high: edge.clamp(one.band.high[i]) }),
    })),
  );
}

/** Only the layers that have something to show, since each takes time to compile. */
export function layersOf(
  { title, shape, better }: Panel,
  points: ReturnType<typeof pointsOf>,
  axis: object = { minExtent: 44 },
) {
  // The tick of a lone value would have six zeros.
  const isConstant = points.every(({ y }) => y === points[0].y);
  const y = (field: string) => ({
    field,
    type: "quantitative",
    scale: { zero: false },
    stack: null,
    title,
    axis: { ...axis, ...(isConstant && { format: ",~f" }) },
  });
  const layer = (values: object[], mark: Record<string, unknown>, encoding: object = { y: y("y") }) =>
    values.length > 0 ? [{ data: { values }, mark, encoding }] : [];
  if (shape === "ground") return layer(points, { type: "area", color: COLORS.ground });
  const banded = points.filter((point) => "low" in point);
  const outliers = points.filter(({ isOutlier }) => isOutlier);
  const lone = points.filter(({ isAlone, isOutlier }) => isAlone && !isOutlier);
  const loneBanded = banded.filter(({ isAlone }) => isAlone);
  const band = { y: y("low"), y2: { field: "high" } };
  const dot = { type: "point", filled: true, opacity: 1, size: 50 };
  return [
    ...layer(banded, { type: "area", opacity: 0.15 }, band),
    ...layer(loneBanded, { type: "rule", strokeWidth: 6, opacity: 0.25 }, band),
    ...layer(points, { type: "line", strokeWidth: 1.6, interpolate: shape === "steps" ? "step-after" : "linear" }),
    ...layer(lone, dot),
    ...layer(outliers, { ...dot, shape: better === "lower" ? "triangle-up" : "triangle-down" }),
  ];
}

export const edgeOfPanel = ({ series, better }: Panel): Edge =>
  edgeOf(better ? series.flatMap(({ y, band }) => [...y, ...(band?.low ?? []), ...(band?.high ?? [])]) : [], better);

const namesIn = (panels: readonly Panel[]): string[] => [
  ...new Set(panels.flatMap(({ shape, series }) => (shape === "ground" ? [] : series.map(({ name }) => name)))),
];

/** Panels one above the other, on one x axis. Series of one name share a colour, in the order of `names`. */
export async function lineChart(xTitle: string, panels: readonly Panel[], names = namesIn(panels)): Promise<Html> {
  const ends = panels.flatMap(({ series }) => series.flatMap(({ x }) => [x[0], x[x.length - 1]]));
  const xScale = { domain: [Math.min(...ends), Math.max(...ends)], nice: false };
  const color = { field: "name", type: "nominal", scale: { domain: names, range: PALETTE }, legend: null };
  const edges = panels.map(edgeOfPanel);
  const vconcat = panels.map((panel, row) => ({
    width: WIDTH,
    height: panel.height ?? 130,
    encoding: {
      x: {
        field: "x",
        type: "quantitative",
        scale: xScale,
        // The format trims zeros, of which the tick of a lone value would have six.
        axis: { tickCount: { expr: "max(width / 82, 4)" }, format: ",~f" },
        title: row === panels.length - 1 ? xTitle : null,
      },
      detail: { field: "line" },
      ...(panel.shape !== "ground" && { color }),
    },
    layer: layersOf(panel, pointsOf(panel, edges[row])),
  }));
  const description = `${panels.map(({ title }) => title).join(", ")}, against ${xTitle}`;
  const chart = await drawPanels(description, vconcat);
  return html`${legend(names)}${chart}${panels.map(({ title }, row) => outlierNote(title, edges[row]))}`;
}
