import type { TopLevelSpec } from "vega-lite";
import { signed } from "../format.ts";
import type { Html } from "../html.ts";
import { COLORS } from "../theme.ts";
import { drawChart } from "./svg.ts";

const WIDTH = 640;
/** With more entries than this, the cells are too small for their numbers. */
const MOST_LABELLED = 16;

/** Margins run from hundredths of a second to a minute, so the colours are by their order of size. */
export function payoffHeatMap(names: readonly string[], payoffs: readonly (readonly number[])[]): Promise<Html> {
  const values = payoffs.flatMap((margins, row) =>
    margins.map((margin, column) => ({ row, column, margin, label: signed(margin, Math.abs(margin) < 10 ? 2 : 0) })),
  );
  const axis = { labelExpr: "names[datum.value]", labelLimit: 220, ticks: false, domain: false };
  const color = {
    field: "margin",
    type: "quantitative",
    scale: {
      domain: [-3, -0.3, 0, 0.3, 3],
      range: [COLORS.rival, "#9cc3e4", "#ffffff", "#f2b1a6", COLORS.you],
      clamp: true,
      interpolate: "rgb",
    },
    legend: { title: "Row's margin over column (s)", titleLimit: 300, gradientLength: 260 },
  };
  const numbers = { mark: { type: "text", fontSize: 11, color: COLORS.ink }, encoding: { text: { field: "label" } } };
  return drawChart("The mean margin of each row's entry over each column's", {
    params: [{ name: "names", value: names }],
    width: WIDTH,
    height: Math.min(30 * names.length, WIDTH),
    data: { values },
    encoding: {
      x: { field: "column", type: "ordinal", title: null, axis: { ...axis, labelAngle: -45 } },
      y: { field: "row", type: "ordinal", title: null, axis },
    },
    layer: [
      { mark: { type: "rect", stroke: "#fff" }, encoding: { color } },
      ...(names.length <= MOST_LABELLED ? [numbers] : []),
    ],
  } as TopLevelSpec);
}
