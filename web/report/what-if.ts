import type { Challenge } from "../../env/pacing/challenge.ts";
import { rideTo } from "../../env/pacing/engine.ts";
import { RECOVERY_NAMES } from "../../env/pacing/model/recovery.ts";
import { type Rider, wPrimeFloor } from "../../env/pacing/rider.ts";
import { RideState } from "../../env/pacing/state.ts";
import type { RideTest } from "../../experiments/store/records.ts";
import { formatFinish, kilojoules, kilometres, signed } from "../format.ts";
import { type Html, html, htmlTable } from "../html.ts";

const CP_SHARE = 0.97;
const MORE_WIND = 2;

export interface WhatIf {
  name: string;
  time: number | null;
  lowestWPrime: number;
  /** Where W′ first runs out, if it does. */
  emptyAtM: number | null;
}

function changesTo({ course, rider }: Challenge): [name: string, change: Partial<Rider>][] {
  const cp = CP_SHARE * rider.cp;
  const otherModels = RECOVERY_NAMES.filter((name) => name !== rider.recovery);
  const hasDirection = rider.windFrom !== undefined && course.latitude;
  const wind = hasDirection ? `wind from ${rider.windFrom}°` : "headwind";
  return [
    [`CP 3% lower, at ${cp.toFixed(0)} W`, { cp }],
    [`${MORE_WIND} m/s more ${wind}`, { wind: rider.wind + MORE_WIND }],
    ...otherModels.map((recovery): [string, Partial<Rider>] => [`The ${recovery} recovery model`, { recovery }]),
  ];
}

/** The same watts, on days that differ from the one that the plan was made for. */
export function whatIfs(challenge: Challenge): WhatIf[] {
  const { course, rider, plan } = challenge;
  const emptyJ = wPrimeFloor({ ...rider, reserve: 0 });
  return changesTo(challenge).map(([name, change]) => {
    const ride = new RideState(course, { ...rider, ...change });
    let emptyAtM: number | null = null;
    ride.onStep = () => {
      if (ride.wPrimeLeft <= emptyJ) emptyAtM ??= ride.distance;
    };
    for (const { watts, untilM } of plan) rideTo(ride, watts, untilM);
    return { name, time: ride.finished ? ride.time : null, lowestWPrime: ride.lowestWPrime, emptyAtM };
  });
}

function whenEmpty({ fade, depletion }: Rider): string {
  if (fade !== undefined) return "the legs fade to CP";
  return depletion === "stop" ? "the rider stops to recover" : "the rider coasts to recover";
}

export function whatIfSection(challenge: Challenge, planned: RideTest): Html {
  const rows = whatIfs(challenge).map(({ name, time, lowestWPrime, emptyAtM }) => [
    name,
    formatFinish(time),
    time === null || planned.time === null ? "" : `${signed(time - planned.time, 1)} s`,
    kilojoules(lowestWPrime),
    emptyAtM === null ? "never" : `at ${kilometres(emptyAtM)}`,
  ]);
  return html`<section><h2>What if</h2>
${htmlTable([["The same watts, with", "Time", "Change", "Lowest W′", "W′ runs out"], ...rows])}
<p class="muted">Where W′ runs out, ${whenEmpty(challenge.rider)}, and the time includes that.
${challenge.rider.maxNp !== undefined && "These rides ignore the power cap: with a lower CP, you can hold less than it too."}</p></section>`;
}
