import { elevationAt } from "../course/profile.ts";
import { rideTo } from "./engine.ts";
import type { Plan, PlanBlock } from "./plan.ts";
import type { RideState } from "./state.ts";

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
}

/** Rides the plan from the start. A ride that stalls has no cues beyond the block where it does. */
export function rideCues(ride: RideState, plan: Plan): Cue[] {
  const cues: Cue[] = [];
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
