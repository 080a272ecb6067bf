/** Days that differ from the one that a plan was made for: what each costs, and whether the same watts would survive it. */
import { unlessStalled } from "../agents/optimal/minimise.ts";
import { COMPARING_STAGES, leastCostNear, solve } from "../agents/optimal/solver.ts";
import { planModel } from "../agents/pacing/plan-model.ts";
import { radians } from "../env/core/math.ts";
import { shownIn, type Units } from "../env/core/units.ts";
import { type Bends, bendsAt } from "../env/course/bends.ts";
import type { Challenge } from "../env/pacing/challenge.ts";
import { rideTo } from "../env/pacing/engine.ts";
import { RECOVERY_NAMES } from "../env/pacing/model/recovery.ts";
import { presetPlan } from "../env/pacing/presets.ts";
import { riderChanger } from "../env/pacing/realism.ts";
import { telemetryOf } from "../env/pacing/ride.ts";
import type { Rider } from "../env/pacing/rider.ts";
import { buildSearchModel, changedModel } from "../env/pacing/search-model.ts";
import { RideState, trialStep } from "../env/pacing/state.ts";
import type { Telemetry } from "../env/pacing/telemetry.ts";
import type { Briefing } from "./briefing.ts";
import { roadTurns } from "./given.ts";
import { EMPTY_J } from "./warnings.ts";

const CP_SHARE = 0.97;
const MORE_WIND = 2;

type Change = [name: string, change: Partial<Rider>];

/** On a calm day, a road that turns gets its wind from straight ahead of the start. */
function bearingOf({ course, rider }: Challenge): number | undefined {
  if (!course.latitude) return undefined;
  if (rider.windFrom !== undefined || rider.wind !== 0 || !roadTurns(course)) return rider.windFrom;
  const { heading } = bendsAt(course, Float64Array.of(0)) as Bends;
  return Math.round(heading[0] / radians(1) + 360) % 360;
}

function harderDays(challenge: Challenge, units: Units): Change[] {
  const cp = CP_SHARE * challenge.rider.cp;
  const windFrom = bearingOf(challenge);
  const wind = windFrom === undefined ? "headwind" : `wind from ${windFrom}°`;
  const speed = shownIn(units, "wind").text(MORE_WIND);
  const weather = challenge.rider.weather?.map((hour) => ({ ...hour, wind: hour.wind + MORE_WIND }));
  return [
    [`CP 3% lower, at ${cp.toFixed(0)} W`, { cp }],
    weather
      ? [`${speed} more wind than forecast`, { weather }]
      : [`${speed} more ${wind}`, { wind: challenge.rider.wind + MORE_WIND, windFrom }],
  ];
}

export interface Price {
  name: string;
  /** How much longer the best plan takes. Null if the solver finds none that finishes. */
  seconds: number | null;
}

/** Plans again for each change, starting from the plan. The unchanged day is too, since the plan may not be the solver's. */
export function prices(challenge: Challenge, units: Units = "metric"): Price[] {
  const { course, rider, plan } = challenge;
  const { mass, cda, crr } = rider;
  const changes: Change[] = [
    ...harderDays(challenge, units),
    [`${shownIn(units, "mass").text(1)} more`, { mass: mass + 1 }],
    ["0.01 m² more CdA", { cda: cda + 0.01 }],
    ["0.001 more Crr", { crr: crr + 0.001 }],
  ];
  const edges = plan.map(({ untilM }) => untilM);
  const model = planModel(course, rider, edges);
  const solved = unlessStalled(() =>
    solve(
      model,
      plan.map(({ watts }) => watts),
      COMPARING_STAGES,
    ),
  );
  if (!solved) return changes.map(([name]) => ({ name, seconds: null }));
  const riderWith = riderChanger(course, rider);
  const unchanged = leastCostNear(model, solved);
  return changes.map(([name, change]) => {
    const changed = changedModel(buildSearchModel(course, riderWith(change), edges), {
      highestWatts: model.highestWatts,
    });
    const watts = solved.watts.map((power) => (power * changed.rider.cp) / rider.cp);
    const cost = unlessStalled(() => leastCostNear(changed, { ...solved, watts }));
    return { name, seconds: cost === null ? null : cost - unchanged };
  });
}

export interface WhatIf {
  name: string;
  time: number | null;
  lowestWPrime: number;
  /** Where W′ first runs out, if it does. */
  emptyAtM: number | null;
}

/** Rides the same watts on harder days, and under the other recovery model. */
export function whatIfs(challenge: Challenge, units: Units = "metric"): WhatIf[] {
  const { course, rider, plan } = challenge;
  const otherModels = RECOVERY_NAMES.filter((name) => name !== rider.recovery).map(
    (recovery): Change => [`The ${recovery} recovery model`, { recovery }],
  );
  return [...harderDays(challenge, units), ...otherModels].map(([name, change]) => {
    const ride = new RideState(course, { ...rider, ...change }, trialStep(course, rider));
    ride.powerLog = null;
    let emptyAtM: number | null = null;
    ride.onStep = () => {
      if (ride.wPrimeLeft < EMPTY_J) emptyAtM ??= ride.distance;
    };
    for (const { watts, untilM } of plan) rideTo(ride, watts, untilM);
    return { name, time: ride.finished ? ride.time : null, lowestWPrime: ride.lowestWPrime, emptyAtM };
  });
}

/** All that a plan's report shows. */
export interface RideReport extends Briefing {
  prices: Price[];
  whatIfs: WhatIf[];
  /** The ride of the climb/recover preset, to draw beside the plan's. */
  presetTelemetry: Telemetry;
}

export function withWhatIfs(briefing: Briefing): RideReport {
  const { challenge, units } = briefing;
  const preset = presetPlan("climb-recover", challenge.course, challenge.rider);
  return {
    ...briefing,
    prices: prices(challenge, units),
    whatIfs: whatIfs(challenge, units),
    presetTelemetry: telemetryOf({ ...challenge, plan: preset }, trialStep(challenge.course, challenge.rider)),
  };
}
