import { pow } from "../core/math.ts";
import { type Course, courseLength } from "../course/course.ts";
import { DEFAULT_RIDER, type Rider, resolveRider } from "./rider.ts";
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

/** Switches on each realism option that the rider has not set. A given air density stays in place of a temperature. */
export function realisticRider(course: Course, given: Partial<Rider> = {}): Rider {
  const hasOwnDensity = (given.rho ?? DEFAULT_RIDER.rho) !== DEFAULT_RIDER.rho;
  const rider = resolveRider({ ...REALISTIC, ...(!hasOwnDensity && { temperature: MILD_CELSIUS }), ...given });
  const maxNp = rider.maxNp ?? enduranceCap(course, rider);
  return maxNp === undefined ? rider : resolveRider({ ...rider, maxNp });
}

/** What the rider asks for that this course cannot give. */
export function unappliedOptions(course: Course, { windFrom, cornering }: Rider): string[] {
  if (course.latitude) return [];
  return [
    ...(cornering === undefined ? [] : ["corner speed limits are not applied"]),
    ...(windFrom === undefined ? [] : ["the wind's direction is not applied, and the wind is a headwind throughout"]),
  ].map((consequence) => `${course.name} has no positions, so ${consequence}`);
}
