import type { Course } from "../../env/course/course.ts";
import { describeCourse } from "../../env/course/describe.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import { presetPlan } from "../../env/pacing/presets.ts";
import { unappliedOptions } from "../../env/pacing/realism.ts";
import { telemetryOf } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import type { Telemetry } from "../../env/pacing/telemetry.ts";
import type { RideTest } from "../../experiments/store/records.ts";
import { lineChart, type Series } from "../charts/lines.ts";
import { formatFinish, kilojoules, kilometres, signed } from "../format.ts";
import { type Html, html, htmlTable, tiles } from "../html.ts";
import { realismInWords } from "../realism.ts";
import { whatIfSection } from "./what-if.ts";

const BASELINE_NAMES = {
  climbRecover: "Climb/recover preset",
  bestConstant: "Best constant power",
  steadyCp: "Steady CP",
} as const;

/** The best constant power is under CP only where the cap holds it there, and then steady CP is the faster. */
export function steadyCpBreaksCap({ baselines }: RideTest, { cp, maxNp = Infinity }: Rider): boolean {
  return maxNp < cp && (baselines.steadyCp ?? Infinity) < (baselines.bestConstant ?? Infinity);
}

/** Each baseline's name, its time, and what the plan gains on it. */
export function baselineRows(test: RideTest, rider: Rider): [name: string, time: string, gain: string][] {
  const { time, baselines } = test;
  return Object.entries(BASELINE_NAMES).map(([key, name]) => {
    const seconds = baselines[key as keyof typeof BASELINE_NAMES];
    if (key === "steadyCp" && steadyCpBreaksCap(test, rider))
      return [`${name} (breaks the power cap)`, formatFinish(seconds), ""];
    return [name, formatFinish(seconds), seconds === null || time === null ? "" : `${signed(seconds - time, 1)} s`];
  });
}

function rideChart(plan: Plan, course: Course, rider: Rider): Promise<Html> {
  const rides = Object.entries({
    "This plan": telemetryOf({ course, rider, plan }),
    [BASELINE_NAMES.climbRecover]: telemetryOf({ course, rider, plan: presetPlan("climb-recover", course, rider) }),
  });
  const seriesOf = (column: keyof Telemetry, factor = 1): Series[] =>
    rides.map(([name, telemetry]) => ({
      name,
      x: telemetry.distance.map((metres) => metres / 1000),
      y: telemetry[column].map((value) => value * factor),
    }));
  const balances = seriesOf("wPrimeLeft", 0.001);
  const drawsOnWPrime = balances.some(({ y }) => y.some((left) => left < y[0]));
  return lineChart("Distance (km)", [
    { title: "Elevation (m)", series: seriesOf("elevation").slice(0, 1), shape: "ground", height: 90 },
    { title: "Power (W)", series: seriesOf("power"), shape: "steps", height: 170 },
    { title: "Speed (km/h)", series: seriesOf("speed", 3.6) },
    ...(drawsOnWPrime ? [{ title: "W′ left (kJ)", series: balances }] : []),
  ]);
}

function ledger(test: RideTest): Html {
  const entries: [string, number][] = [
    ["At the pedals", test.work],
    ["Air", test.dragEnergy],
    ["Rolling", test.rollingEnergy],
    ["Height", test.potentialEnergy],
    ["Finish speed", test.kineticEnergy],
    ["Drivetrain", test.drivetrainEnergy],
    ["Brakes", test.brakedEnergy],
  ];
  return htmlTable([entries.map(([name]) => name), entries.map(([, joules]) => kilojoules(joules))]);
}

function planTable(plan: Plan, { cp }: Rider): Html {
  const rows = plan.map(({ untilM, watts }, i) => [
    i + 1,
    kilometres(plan[i - 1]?.untilM ?? 0),
    kilometres(untilM),
    `${watts.toFixed(0)} W`,
    `${((100 * watts) / cp).toFixed(0)}%`,
  ]);
  return htmlTable([["Block", "From", "To", "Power", "Of CP"], ...rows]);
}

function realismSection(test: RideTest, course: Course, rider: Rider): Html | false {
  const options = realismInWords(rider).map(([, meaning]) => html`<li>${meaning}</li>`);
  return (
    options.length > 0 &&
    html`<section><h2>Realism</h2><ul>${options}</ul>
${unappliedOptions(course, rider).map((warning) => html`<p class="warning">${warning}.</p>`)}
<p class="muted">This plan's normalised power is ${test.normalisedPower.toFixed(0)} W, and its lowest W′ is
${kilojoules(test.lowestWPrime)}.</p></section>`
  );
}

export async function rideSections(test: RideTest, course: Course, rider: Rider): Promise<Html> {
  const { length, ascent } = describeCourse(course);
  const { doubt, plan } = test;
  const gains = baselineRows(test, rider).map(([name, time, gain]) => [gain || "–", `${name}, ${time}`] as const);
  return html`<p class="muted">${course.name}${course.generated && " (generated)"}: ${kilometres(length)},
${ascent.toFixed(0)} m of ascent. Rider and bike ${rider.mass} kg, CdA ${rider.cda} m², CP ${rider.cp} W,
W′ ${kilojoules(rider.wPrime)}, ${rider.recovery} recovery. Depletions: ${test.depletions}.</p>
${tiles([[formatFinish(test.time), "This plan"], ...gains])}
${
  doubt &&
  html`<section class="warning"><h2>Do not race this plan</h2><p>${doubt.reason} Under the default model:
${formatFinish(doubt.underDefault.time)}, depletions: ${doubt.underDefault.depletions}.</p></section>`
}
<section><h2>The ride</h2>${await rideChart(plan, course, rider)}</section>
${whatIfSection({ course, rider, plan }, test)}
${realismSection(test, course, rider)}
<section><h2>Where the work went</h2>${ledger(test)}</section>
<section><details><summary>The plan, in ${plan.length} blocks</summary>${planTable(plan, rider)}</details></section>`;
}
