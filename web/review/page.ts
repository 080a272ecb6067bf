import { kilojoules } from "../../env/core/format.ts";
import { shownIn, type Units } from "../../env/core/units.ts";
import { measuredWatts } from "../../env/course/recorded-ride.ts";
import { averagePower, ROLLING_SECONDS } from "../../env/pacing/power-metrics.ts";
import type { Review } from "../../planning/review/review.ts";
import { lineChart, type Panel, type Series } from "../charts/lines.ts";
import { type Html, html, htmlTable, page, tiles } from "../html.ts";
import { BASE_CSS } from "../theme.ts";
import { figureRows, lossRows, stepRows } from "./wording.ts";

const CSS = `${BASE_CSS}\n.tiles { grid-template-columns: repeat(auto-fill, minmax(min(165px, 45%), 1fr)); }\n.tiles dd { font-size: 1.25rem; }`;

/** The mean around each second, so that the line stays over the road where it was ridden. */
const smoothed = (watts: number[]): number[] =>
  watts.map((_, i) =>
    averagePower(measuredWatts(watts.slice(Math.max(i - ROLLING_SECONDS / 2, 0), i + ROLLING_SECONDS / 2))),
  );

function rideChart({ series, steps }: Review, units: Units): Promise<Html> {
  const { watts, wPrimeLeft, distance, elevation, speed, modelSpeed } = series;
  const [along, up, pace] = (["distance", "elevation", "speed"] as const).map((kind) => shownIn(units, kind));
  const x = distance?.map(along.of) ?? watts.map((_, second) => (second + 1) / 60);
  const line = (name: string, values: number[] | undefined, factor = 1): Series[] =>
    values ? [{ name, x, y: values.map((value) => value * factor) }] : [];
  const planned: Series = {
    name: "Planned",
    x: steps.flatMap(({ fromM, untilM }) => [fromM, untilM].map(along.of)),
    y: steps.flatMap(({ plannedWatts }) => [plannedWatts, plannedWatts]),
  };
  const panels: Panel[] = [
    { title: `Elevation (${up.symbol})`, series: line("Ridden", elevation, up.of(1)), shape: "ground", height: 90 },
    {
      title: `Power, ${ROLLING_SECONDS} s mean (W)`,
      series: [...line("Ridden", smoothed(watts)), ...(steps.length > 0 ? [planned] : [])],
      height: 170,
    },
    {
      title: `Speed (${pace.symbol})`,
      series: [...line("Ridden", speed, pace.of(1)), ...line("Modelled", modelSpeed, pace.of(1))],
      height: 170,
    },
    { title: "W′ left (kJ)", series: line("Ridden", wPrimeLeft, 0.001) },
  ];
  return lineChart(
    distance ? `Distance (${along.symbol})` : "Moving time (min)",
    panels.filter((panel) => panel.series.length > 0),
  );
}

function lossChart({ steps }: Review, units: Units): Promise<Html> {
  const along = shownIn(units, "distance");
  const x = [0, ...steps.map(({ untilM }) => along.of(untilM))];
  const running = (name: string, losses: number[]): Series => {
    const y = [0];
    for (const seconds of losses) y.push(y[y.length - 1] + seconds);
    return { name, x, y };
  };
  const series = [
    running(
      "In all",
      steps.map(({ riddenTime, plannedTime }) => riddenTime - plannedTime),
    ),
    running(
      "Pacing",
      steps.map(({ lostToPacing }) => lostToPacing),
    ),
    running(
      "Air and road",
      steps.map(({ lostToAirAndRoad }) => lostToAirAndRoad),
    ),
  ];
  return lineChart(`Distance (${along.symbol})`, [{ title: "Behind the plan (s)", series, height: 170 }]);
}

const tilesOf = (rows: [label: string, value: string][]): Html => tiles(rows.map(([label, value]) => [value, label]));

async function planSection(review: Review, units: Units): Promise<Html> {
  return html`<section><h2>Where the seconds went</h2>${tilesOf(lossRows(review))}${await lossChart(review, units)}
<p class="muted">Pacing is what your watts lose to the plan's, on the plan's course and in its conditions. Air and road is
all the rest: wind, position, surface, braking and traffic. The best plan is set against your watts in the plan's
conditions too. A negative loss is a gain.</p>
<details ${review.steps.length <= 30 && "open"}><summary>The steps</summary>${htmlTable(stepRows(review, units))}</details></section>`;
}

function conditionsOf({ rider, modelTime }: Review, units: Units): string {
  const legs = `For CP ${rider.cp} W, W′ ${kilojoules(rider.wPrime)} and ${rider.recovery} recovery.`;
  if (modelTime === null) return legs;
  const speed = shownIn(units, "wind").text(rider.wind);
  const steady = rider.windFrom === undefined ? `a headwind of ${speed}` : `${speed} of wind from ${rider.windFrom}°`;
  const wind = rider.weather ? "the forecast's wind" : rider.wind === 0 ? "no wind" : steady;
  return `${legs} The model has ${shownIn(units, "mass").text(rider.mass)}, CdA ${rider.cda} m², Crr ${rider.crr}, a drivetrain efficiency of ${rider.eta} and
${wind}. It rides your watts on your road, and brakes where you did.`;
}

/** One HTML file that shows a review. */
export async function renderReview(review: Review, units: Units): Promise<string> {
  const { name, warnings, steps } = review;
  const body = html`<main>
<p class="kicker">Ride review</p>
<h1>${name}</h1>
<p class="muted">${conditionsOf(review, units)}</p>
${tilesOf(figureRows(review, units))}
${warnings.length > 0 && html`<section class="warning"><h2>Warnings</h2><ul>${warnings.map((warning) => html`<li>${warning}.</li>`)}</ul></section>`}
<section><h2>The ride</h2>${await rideChart(review, units)}</section>
${steps.length > 0 && (await planSection(review, units))}
</main>`;
  return page({ title: `${name} · review`, css: CSS, body });
}
