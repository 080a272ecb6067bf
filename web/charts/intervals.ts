import { type Html, html } from "../html.ts";
import { COLORS } from "../theme.ts";
import { PALETTE } from "./legend.ts";
import { edgeOf, outlierNote } from "./outliers.ts";
import { drawPanels, WIDTH } from "./svg.ts";

/** An estimate, its interval, and the values that it comes from. Higher is better. */
export interface IntervalRow {
  name: string;
  value: number;
  low: number;
  high: number;
  samples: readonly number[];
}

const ROW_HEIGHT = 46;

/** A bar for each row's interval, with a tick at its estimate and a ring for each sample. */
export async function intervalChart(title: string, rows: readonly IntervalRow[]): Promise<Html> {
  const edge = edgeOf(
    rows.flatMap(({ samples }) => samples),
    "higher",
  );
  const bars = rows.map(({ name, value, low, high }, row) => ({
    name,
    row,
    x: edge.clamp(value),
    low: edge.clamp(low),
    high: edge.clamp(high),
  }));
  const rings = rows.flatMap(({ samples }, row) =>
    samples.map((value) => ({ row, x: edge.clamp(value), shape: edge.excludes(value) ? "triangle-left" : "circle" })),
  );
  const axis = { tickCount: { expr: "max(width / 100, 3)" } };
  const x = (field: string) => ({ field, type: "quantitative", scale: { zero: false }, title, axis });
  const color = { field: "row", type: "nominal", scale: { range: PALETTE }, legend: null };
  const layer = [
    { mark: { type: "bar", height: 14, opacity: 0.3 }, encoding: { x: x("low"), x2: { field: "high" }, color } },
    { mark: { type: "tick", size: 20, thickness: 3, opacity: 1 }, encoding: { x: x("x"), color } },
    {
      data: { values: rings },
      mark: { type: "point", color: COLORS.ink, strokeWidth: 1 },
      encoding: { x: x("x"), shape: { field: "shape", scale: null } },
    },
    // A name goes above its bar, where it has the chart's whole width.
    { mark: { type: "text", align: "left", x: 0, dy: -18, fontSize: 13 }, encoding: { text: { field: "name" } } },
  ];
  const spec = {
    width: WIDTH,
    height: { step: ROW_HEIGHT },
    data: { values: bars },
    encoding: { y: { field: "row", type: "ordinal", axis: null } },
    layer,
  };
  return html`${await drawPanels(`${title} of each group`, [spec])}${outlierNote(title, edge)}`;
}
