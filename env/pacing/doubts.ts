import type { Course } from "../course/course.ts";
import { rideTo } from "./engine.ts";
import { ridePlan } from "./limits.ts";
import { RECOVERY_MODELS } from "./model/recovery.ts";
import type { Plan } from "./plan.ts";
import { DEFAULT_RIDER, type Rider } from "./rider.ts";
import { RideState } from "./state.ts";

/** A gain that owes more to a flaw of the recovery model than to pacing. */
export interface Doubt {
  reason: string;
  /** The same plan under the default recovery model. `time` is null if it does not finish. */
  underDefault: { time: number | null; depletions: number };
}

const JUST_UNDER_CP = 0.9;
/** A gain under this share of W′ is not worth a warning. */
const NOTABLE_SHARE = 0.02;

/** The joules that blocks under CP won back beyond the work that they gave up. No real rest pays so well. */
function freeRecovery(plan: Plan, course: Course, rider: Rider, lowestWatts: number): number {
  const ride = new RideState(course, rider);
  let joules = 0;
  for (const { watts, untilM } of plan) {
    const { time, wPrimeLeft } = ride;
    rideTo(ride, watts, untilM);
    if (watts < rider.cp && watts >= lowestWatts) {
      joules += Math.max(ride.wPrimeLeft - wPrimeLeft - (rider.cp - watts) * (ride.time - time), 0);
    }
  }
  return joules;
}

export function doubtAbout(plan: Plan, course: Course, rider: Rider): Doubt | null {
  const { jumpsAtCp } = RECOVERY_MODELS[rider.recovery];
  if (!jumpsAtCp && rider.alpha >= 1) return null;
  const joules = freeRecovery(plan, course, rider, rider.alpha < 1 ? 0 : JUST_UNDER_CP * rider.cp);
  if (joules < NOTABLE_SHARE * rider.wPrime) return null;
  const trick = jumpsAtCp
    ? `riding just under CP, where the ${rider.recovery} model still recovers`
    : "oscillating around CP, since with alpha below 1 a rest returns more than it gives up";
  const ride = ridePlan(course, { ...rider, recovery: DEFAULT_RIDER.recovery, alpha: DEFAULT_RIDER.alpha }, plan);
  return {
    reason: `This plan gains ${(joules / 1000).toFixed(1)} kJ by ${trick}. That is a flaw of the model, not pacing.`,
    underDefault: { time: ride.finished ? ride.time : null, depletions: ride.depletions },
  };
}
