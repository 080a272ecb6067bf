import { elevationAt } from "../course/profile.ts";
import { rideTo } from "./engine.ts";
import type { Plan, PlanBlock } from "./plan.ts";
import type { RideState } from "./state.ts";
import { type TightBend, tightBends } from "./tight-bends.ts";

/** A block of a plan, with what happens in it on the engine. */
export interface Cue extends PlanBlock {
  fromM: number;
  /** The sine of the mean slope. */
  grade: number;
  seconds: number;
  /** At the pedals. It is under the target where corners, the force limit or fading legs cut the power. */
  meanWatts: number;
  /** At the block's end, as is `wPrimeLeft`. */
  elapsedSeconds: number;
  wPrimeLeft: number;
  bends: TightBend[];
}

/** Rides the plan from the start. A ride that stalls has no cues beyond the block where it does. */
export function rideCues(ride: RideState, plan: Plan): Cue[] {
  const cues: Cue[] = [];
  const bends = tightBends(ride.road, ride.rider);
  for (const { untilM, watts } of plan) {
    if (ride.done) break;
    const { distance: fromM, time, work, profile } = ride;
    rideTo(ride, watts, untilM);
    const seconds = ride.time - time;
    cues.push({
      fromM,
      untilM,
      watts,
      grade: (elevationAt(profile, untilM) - elevationAt(profile, fromM)) / (untilM - fromM),
      seconds,
      meanWatts: seconds > 0 ? (ride.work - work) / seconds : 0,
      elapsedSeconds: ride.time,
      wPrimeLeft: ride.wPrimeLeft,
      bends: bends.filter(({ atM }) => atM >= fromM && atM < untilM),
    });
  }
  return cues;
}

const RANGE_SHARE = 0.03;
const LEAST_RANGE_W = 5;

/** Whole watts around a target, since nobody holds one number. */
export function powerRange(watts: number): [low: number, high: number] {
  const target = Math.round(watts);
  const reach = Math.max(Math.round(RANGE_SHARE * watts), LEAST_RANGE_W);
  return [Math.max(target - reach, 0), target + reach];
}

const GENTLE_GRADE = 0.015;

export function terrainOf({ grade }: Cue): string {
  if (Math.abs(grade) < GENTLE_GRADE) return "Level";
  return grade > 0 ? "Climb" : "Descent";
}

/** A step whose mean power is under this share of its target is partly coasted. */
const PEDALLED_SHARE = 0.9;
const MOSTLY_COASTED_SHARE = 0.35;

/** All the tight bends of a descent, and elsewhere those that the road falls into. */
const bendsToName = (cue: Cue): TightBend[] =>
  cue.bends.filter(({ isDownhill }) => isDownhill || terrainOf(cue) === "Descent");

export const isCoast = ({ watts }: Cue): boolean => Math.round(watts) === 0;

/** What to do besides holding the watts. It is empty where there is nothing to add. */
export function adviceFor(cue: Cue): string {
  const hasBends = bendsToName(cue).length > 0;
  const pedalled = cue.meanWatts / cue.watts;
  if (isCoast(cue)) return hasBends ? "Coast, and brake for the bends" : "Coast";
  if (terrainOf(cue) !== "Descent" && !hasBends) return "";
  if (pedalled < MOSTLY_COASTED_SHARE) return "Coast and brake; pedal only where the road eases";
  if (pedalled < PEDALLED_SHARE) return "Pedal where you can; coast and brake where you must";
  return hasBends ? "Pedal, but brake for the bends" : "Pedal; coast or brake only if the road demands it";
}

/** A sentence that places the step's bends, with the speed of each. It is empty if there are none to name. */
export function bendsInWords(cue: Cue): string {
  const places = bendsToName(cue).map(
    ({ atM, speed }) => `${(atM / 1000).toFixed(2)} km (${Math.floor(3.6 * speed)} km/h)`,
  );
  return places.length === 0 ? "" : `Tight ${places.length === 1 ? "bend" : "bends"} at ${places.join(", ")}.`;
}
