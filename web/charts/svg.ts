import type { View } from "vega";
import type { TopLevelSpec } from "vega-lite";
import { Html, html } from "../html.ts";
import { COLORS, FONT } from "../theme.ts";

/** Of the plot, without its axes, in pixels. */
export const WIDTH = 820;
const PHONE_WIDTH = 250;

const ON_PAGE: TopLevelSpec["config"] = {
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

/** The libraries take a while to load, so only a command that draws pays for them. */
async function viewOf(spec: TopLevelSpec, config = ON_PAGE): Promise<View> {
  const [vega, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
  return new vega.View(vega.parse(compile({ ...spec, config }).spec), { renderer: "none" });
}

/** A chart as the text of an SVG file. */
export async function svgOf(spec: TopLevelSpec, config?: TopLevelSpec["config"]): Promise<string> {
  const view = await viewOf(spec, config);
  const svg = await view.toSVG();
  view.finalize();
  return svg;
}

/** The page's style shows one of the two. */
const inBothLayouts = (description: string, wide: string, narrow: string): Html =>
  html`<figure class="wide-chart" role="img" aria-label="${description}">${new Html(wide)}</figure>
<div class="narrow-chart" role="img" aria-label="${description}">${new Html(narrow)}</div>`;

/** A chart as inline SVG, with its layout for a phone. */
export const drawChart = async (description: string, wide: TopLevelSpec, narrow: TopLevelSpec): Promise<Html> =>
  inBothLayouts(description, await svgOf(wide), await svgOf(narrow));

/** Panels one above the other, laid out twice: at `WIDTH`, and for a phone. */
export async function drawPanels(description: string, vconcat: object[]): Promise<Html> {
  const view = await viewOf({ vconcat } as TopLevelSpec);
  const wide = await view.toSVG();
  const narrow = await (await view.signal("width", PHONE_WIDTH).resize().runAsync()).toSVG();
  view.finalize();
  return inBothLayouts(description, wide, narrow);
}
