import type { Course } from "../../env/course/course.ts";
import { describeCourse } from "../../env/course/describe.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import { presetPlan } from "../../env/pacing/presets.ts";
import { telemetryOf } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import type { Telemetry } from "../../env/pacing/telemetry.ts";
import type { RideTest } from "../../experiments/records.ts";
import { lineChart, type Series } from "../charts/lines.ts";
import { formatFinish, kilojoules, kilometres, signed } from "../format.ts";
import { type Html, html, htmlTable, tiles } from "../html.ts";

const BASELINE_NAMES = {
  climbRecover: "Climb/recover preset",
  bestConstant: "Best constant power",
  steadyCp: "Steady CP",
} as const;

/** Each baseline's name, its time, and what the plan gains on it. */
export function baselineRows({ time, baselines }: RideTest): [name: string, time: string, gain: string][] {
  return Object.entries(BASELINE_NAMES).map(([key, name]) => {
    const seconds = baselines[key as keyof typeof BASELINE_NAMES];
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
  return lineChart("Distance (km)", [
    { title: "Elevation (m)", series: seriesOf("elevation").slice(0, 1), shape: "ground", height: 90 },
    { title: "Power (W)", series: seriesOf("power"), shape: "steps", height: 170 },
    { title: "Speed (km/h)", series: seriesOf("speed", 3.6) },
    { title: "W′ left (kJ)", series: seriesOf("wPrimeLeft", 0.001) },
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

export async function rideSections(test: RideTest, course: Course, rider: Rider): Promise<Html> {
  const { length, ascent } = describeCourse(course);
  const { doubt, plan } = test;
  const gains = baselineRows(test).map(([name, time, gain]) => [gain || "–", `${name}, ${time}`] as const);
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
<section><h2>Where the work went</h2>${ledger(test)}</section>
<section><details><summary>The plan, in ${plan.length} blocks</summary>${planTable(plan, rider)}</details></section>`;
}
