import { InputError } from "../../env/core/errors.ts";
import type { Course } from "../../env/course/course.ts";
import { rideTo } from "../../env/pacing/engine.ts";
import { holdToCap, normalisedPower } from "../../env/pacing/limits.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import { highestThat } from "../../env/pacing/presets.ts";
import { type Rider, wPrimeFloor } from "../../env/pacing/rider.ts";
import { RideState } from "../../env/pacing/state.ts";

/** A repaired plan keeps this much W′ above its floor, so that rounding in another ride of it cannot cause a stop. */
const MARGIN_J = 0.5;
const MILLIWATTS = 1000;

/**
 * Makes a plan from the search model safe on the exact engine. The best plans end their efforts with W′ all but
 * empty, so the model's small errors matter: a block that would deplete gets the highest power that does not.
 */
function repairBlocks(plan: Plan, course: Course, rider: Rider): { repaired: Plan; ride: RideState } {
  let ride = new RideState(course, rider);
  const repaired = plan.map(({ untilM, watts: asked }) => {
    const after = (watts: number): RideState => {
      const copy = ride.clone();
      rideTo(copy, watts, untilM);
      return copy;
    };
    const floor = Math.min(wPrimeFloor(rider) + MARGIN_J, ride.wPrimeLeft, ride.lowestWPrime);
    const isSafe = (end: RideState): boolean => end.depletions === ride.depletions && end.lowestWPrime >= floor;
    let watts = Math.min(Math.round(asked * MILLIWATTS) / MILLIWATTS, rider.maxPower);
    let end = after(watts);
    if (!isSafe(end)) {
      const highest = highestThat((power) => isSafe(after(power)), rider.cp, watts, 1 / MILLIWATTS);
      watts = Math.max(Math.floor(highest * MILLIWATTS) / MILLIWATTS, rider.cp);
      end = after(watts);
    } else if (end.done && !end.finished && watts < rider.cp) {
      // A coast that just cleared a crest in the model stalls on the engine.
      watts = rider.cp;
      end = after(watts);
    }
    ride = end;
    return { untilM, watts };
  });
  return { repaired, ride };
}

/** Holding to the cap can cause a stall, and lifting a stall can break the cap. After this many turns it is hopeless. */
const MOST_REPAIRS = 3;

/** A plan that keeps to all the rider's limits on the exact engine. */
export function repairPlan(plan: Plan, course: Course, rider: Rider): Plan {
  const { maxNp = Infinity } = rider;
  for (let pass = 0, asked = plan; pass < MOST_REPAIRS; pass++) {
    const { repaired, ride } = repairBlocks(asked, course, rider);
    if (normalisedPower(ride) <= maxNp) return repaired;
    asked = holdToCap(repaired, course, rider, maxNp / normalisedPower(ride) - 1e-4);
  }
  throw new InputError("the rider stalls at the power that maxNp allows, given this mass, maxForce, wind and road");
}
