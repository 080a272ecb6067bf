import { type Html, html } from "../html.ts";
import { COLORS } from "../theme.ts";
import { PALETTE } from "./legend.ts";
import { edgeOf, outlierNote } from "./outliers.ts";
import { drawPanels, WIDTH } from "./svg.ts";

/** An estimate, its interval, and the values that it comes from. Higher is better. */
export interface IntervalRow {
  /** Its lines, if it has several. */
  name: string | string[];
  value: number;
  low: number;
  high: number;
  samples: readonly number[];
}

/** Without its name. */
const ROW_HEIGHT = 30;
const LINE_HEIGHT = 1.2;

/** A bar for each row's interval, with a tick at its estimate and a ring for each sample. */
export function intervalSpec(
  title: string,
  rows: readonly IntervalRow[],
  { width = WIDTH, fontSize = 13, colors = PALETTE } = {},
) {
  const edge = edgeOf(
    rows.flatMap(({ samples }) => samples),
    "higher",
  );
  let height = 0;
  const bars = rows.map(({ name, value, low, high }, row) => {
    const top = height + 4;
    height += [name].flat().length * LINE_HEIGHT * fontSize + ROW_HEIGHT;
    const y = height - ROW_HEIGHT / 2;
    return { name, row, top, y, x: edge.clamp(value), low: edge.clamp(low), high: edge.clamp(high) };
  });
  const rings = rows.flatMap(({ samples }, row) =>
    samples.map((value) => ({
      y: bars[row].y,
      x: edge.clamp(value),
      shape: edge.excludes(value) ? "triangle-left" : "circle",
    })),
  );
  const axis = { tickCount: { expr: "max(width / 100, 3)" } };
  const x = (field: string) => ({ field, type: "quantitative", scale: { zero: false }, title, axis });
  const y = (field: string) => ({ field, type: "quantitative", scale: null, axis: null });
  const color = { field: "row", type: "nominal", scale: { range: colors }, legend: null };
  const layer = [
    { mark: { type: "rule", strokeWidth: 14, opacity: 0.3 }, encoding: { x: x("low"), x2: { field: "high" }, color } },
    { mark: { type: "tick", orient: "vertical", size: 20, thickness: 3, opacity: 1 }, encoding: { x: x("x"), color } },
    {
      data: { values: rings },
      mark: { type: "point", color: COLORS.ink, strokeWidth: 1 },
      encoding: { x: x("x"), shape: { field: "shape", scale: null } },
    },
    // A name goes above its bar, where it has the chart's whole width.
    {
      mark: { type: "text", align: "left", baseline: "top", x: 0, fontSize, lineHeight: LINE_HEIGHT * fontSize },
      encoding: { text: { field: "name" }, y: y("top") },
    },
  ];
  return { spec: { width, height, data: { values: bars }, encoding: { y: y("y") }, layer }, edge };
}

export async function intervalChart(title: string, rows: readonly IntervalRow[]): Promise<Html> {
  const { spec, edge } = intervalSpec(title, rows);
  return html`${await drawPanels(`${title} of each group`, [spec])}${outlierNote(title, edge)}`;
}
