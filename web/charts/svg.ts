import type { TopLevelSpec } from "vega-lite";
import { Html, html } from "../html.ts";
import { COLORS, FONT } from "../theme.ts";

/** Of the plot, without its axes, in pixels. */
export const WIDTH = 820;

const config: TopLevelSpec["config"] = {
  font: FONT,
  aria: false,
  view: { stroke: null },
  axis: {
    gridColor: "#eef0f3",
    domainColor: COLORS.line,
    tickColor: COLORS.line,
    labelColor: COLORS.muted,
    titleColor: COLORS.muted,
    labelFontSize: 12,
    titleFontSize: 12,
  },
  legend: { orient: "top", title: null, labelFontSize: 13, labelLimit: 260, symbolStrokeWidth: 3 },
};

/** A chart as the text of an SVG file. The libraries take a while to load, so only a command that draws pays for them. */
export async function svgOf(spec: TopLevelSpec): Promise<string> {
  const [vega, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
  const view = new vega.View(vega.parse(compile({ ...spec, config }).spec), { renderer: "none" });
  const svg = await view.toSVG();
  view.finalize();
  return svg;
}

/** A chart as inline SVG. */
export async function drawChart(description: string, spec: TopLevelSpec): Promise<Html> {
  return html`<figure role="img" aria-label="${description}">${new Html(await svgOf(spec))}</figure>`;
}
