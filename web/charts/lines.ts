import type { TopLevelSpec } from "vega-lite";
import type { Html } from "../html.ts";
import { COLORS } from "../theme.ts";
import { drawChart } from "./svg.ts";

export interface Series {
  name: string;
  x: readonly number[];
  y: readonly number[];
}

export interface Panel {
  title: string;
  series: readonly Series[];
  /** `steps` holds each value up to the next x; `ground` fills under the line, outside the legend. */
  shape?: "steps" | "ground";
  height?: number;
}

const WIDTH = 820;
const MAX_POINTS = 1200;
const PALETTE = [COLORS.you, COLORS.rival, "#2f9e6e", "#e19a12", "#8a5cc2", "#1aa3b5", "#b8578f", "#7a8699"];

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

/** Panels one above the other, on one x axis. Series of one name share a colour. */
export function lineChart(xTitle: string, panels: readonly Panel[]): Promise<Html> {
  const lines = panels.filter(({ shape }) => shape !== "ground").flatMap(({ series }) => series);
  const names = [...new Set(lines.map(({ name }) => name))];
  const ends = panels.flatMap(({ series }) => series.flatMap(({ x }) => [x[0], x[x.length - 1]]));
  const xScale = { domain: [Math.min(...ends), Math.max(...ends)], nice: false };
  const color = {
    field: "name",
    type: "nominal",
    scale: { domain: names, range: PALETTE },
    legend: names.length > 1 && names.length <= PALETTE.length ? { columns: 4 } : null,
  };
  const vconcat = panels.map(({ title, series, shape, height = 130 }, row) => ({
    width: WIDTH,
    height,
    data: {
      values: series.flatMap((one, line) =>
        thinned(one).map((i) => ({ x: one.x[i], y: one.y[i], name: one.name, line })),
      ),
    },
    mark:
      shape === "ground"
        ? { type: "area", color: COLORS.ground }
        : {
            type: "line",
            strokeWidth: 1.6,
            interpolate: shape === "steps" ? "step-after" : "linear",
            point: series.some(({ x }) => x.length === 1),
          },
    encoding: {
      x: {
        field: "x",
        type: "quantitative",
        scale: xScale,
        axis: { tickCount: 10 },
        title: row === panels.length - 1 ? xTitle : null,
      },
      y: { field: "y", type: "quantitative", scale: { zero: false }, stack: null, title, axis: { minExtent: 44 } },
      detail: { field: "line" },
      ...(shape !== "ground" && { color }),
    },
  }));
  return drawChart(`${panels.map(({ title }) => title).join(", ")}, against ${xTitle}`, { vconcat } as TopLevelSpec);
}
