import { pow } from "../core/math.ts";
import { under, validate } from "../core/validate.ts";
import { type Course, courseLength } from "../course/course.ts";
import { resolveCourse } from "../course/resolve.ts";
import { DEFAULT_RIDER, type Rider, resolveRider, riderFields } from "./rider.ts";
import { buildSearchModel, rideModel } from "./search-model.ts";

/** Chosen, for a careful rider on a dry road. */
const REALISTIC = { cornering: 4, topSpeed: 22, fade: 0.6, reserve: 0.1 };
const MILD_CELSIUS = 15;
/** CP lasts about this long. Beyond it, the power that a rider can hold falls as a power of the duration. */
const SECONDS_AT_CP = 1800;
const FATIGUE_EXPONENT = 0.1;

/** The normalised power that the rider can hold for as long as the course takes at that power. */
function enduranceCap(course: Course, rider: Rider): number | undefined {
  const model = buildSearchModel(course, rider, [courseLength(course)]);
  let watts = rider.cp;
  for (let pass = 0; pass < 4; pass++) {
    const { time } = rideModel(model, [watts]);
    if (time <= SECONDS_AT_CP) return undefined;
    watts = rider.cp * pow(SECONDS_AT_CP / time, FATIGUE_EXPONENT);
  }
  return Math.round(watts);
}

/**
 * Switches on each realism option that the rider has not set. A given air density stays in place of a temperature.
 *
 * @param course A course, or the name of a built-in one. A long one brings a cap on normalised power.
 * @param given The fields that differ from `DEFAULT_RIDER`.
 * @returns The whole rider that `--realistic` gives.
 */
export function realisticRider(course: Course | string, given: Partial<Rider> = {}): Rider {
  const road = resolveCourse(course);
  // Conflicts between fields are checked afterwards, since the realistic options can settle them.
  const hasOwnDensity = validate(riderFields, given, under("rider")).rho !== DEFAULT_RIDER.rho;
  const rider = resolveRider({ ...REALISTIC, ...(!hasOwnDensity && { temperature: MILD_CELSIUS }), ...given });
  const maxNp = rider.maxNp ?? enduranceCap(road, rider);
  return maxNp === undefined ? rider : resolveRider({ ...rider, maxNp });
}

/**
 * Says what the rider asks for that this course cannot give.
 *
 * @param course A course, or the name of a built-in one.
 * @param rider The fields that differ from `DEFAULT_RIDER`.
 * @returns One sentence for each option that is not applied.
 */
export function unappliedOptions(course: Course | string, rider: Partial<Rider> = {}): string[] {
  const { name, latitude } = resolveCourse(course);
  const { windFrom, cornering } = validate(riderFields, rider, under("rider"));
  if (latitude) return [];
  return [
    ...(cornering === undefined ? [] : ["corner speed limits are not applied"]),
    ...(windFrom === undefined ? [] : ["the wind's direction is not applied, and the wind is a headwind throughout"]),
  ].map((consequence) => `${name} has no positions, so ${consequence}`);
}
