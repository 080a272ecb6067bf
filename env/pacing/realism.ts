/** What `--realistic` chooses where the rider has not. */
import { z } from "zod";
import { mean, pow } from "../core/math.ts";
import { under, validate } from "../core/validate.ts";
import { type Course, courseLength } from "../course/course.ts";
import { resolveCourse } from "../course/resolve.ts";
import { ROLLING_SECONDS } from "./power-metrics.ts";
import { DEFAULT_RIDER, type Rider, resolveRider, riderFields } from "./rider.ts";
import { buildSearchModel, rideModel } from "./search-model.ts";

/** What a real bike on a real road has, unless the rider says otherwise. Plans, fits and reviews all assume it. */
export const ROAD_DEFAULTS = { crr: 0.005, eta: 0.976, crosswind: 1 };
export const MILD_CELSIUS = 15;
/** Chosen, for a careful rider on a dry road. */
const CAREFUL = { cornering: 4, topSpeed: 22, coasting: 300, fade: 0.6, durability: 1, reserve: 0.1 };
const RACE_DAY = { ...ROAD_DEFAULTS, ...CAREFUL, cpAltitude: 0, npWindow: ROLLING_SECONDS, minStep: 20 };
/** CP lasts about this long. The power that a rider can hold goes as a power of the duration. */
const SECONDS_AT_CP = 1800;
const FATIGUE_EXPONENT = 0.1;

const fatigueFactor = (seconds: number): number => pow(SECONDS_AT_CP / seconds, FATIGUE_EXPONENT);

/** Conflicts between fields are checked later, since the realistic options can settle them. */
const checkedFields = (given: Partial<Rider>): Rider => validate(riderFields, given, under("rider"));

const toCap = (watts: number): number => Math.round(100 * watts) / 100;

/**
 * The normalised power that the rider can hold for the T seconds that the course takes at that power:
 * CP·(1800/T)^0.1 + W′/T, with the fresh rider's mean CP on the course. It has no jump, so neither has the finish time.
 */
export function enduranceCap(course: Course, rider: Rider): number {
  const model = buildSearchModel(course, rider, [courseLength(course)]);
  const cp = mean(model.cp);
  let watts = cp;
  for (let pass = 0; pass < 4; pass++) {
    const { time } = rideModel(model, [watts]);
    watts = Math.min(cp * fatigueFactor(time) + rider.wPrime / time, rider.maxPower);
  }
  return toCap(Math.max(watts, 20));
}

export const intensitySchema = z
  .number()
  .refine((share) => share >= 0.3 && share <= 1.5, {
    error: ({ input }) => `is a share of CP from 0.3 to 1.5, such as 0.75, not ${input}`,
  })
  .optional();

/** These fields, with the normalised power capped at `intensity` times CP in place of any other cap. */
function withIntensity(given: Partial<Rider>, intensity: number | undefined): Partial<Rider> {
  const share = validate(intensitySchema, intensity, under("intensity"));
  if (share === undefined) return given;
  return { npWindow: ROLLING_SECONDS, ...given, maxNp: toCap(share * (given.cp ?? DEFAULT_RIDER.cp)) };
}

/**
 * Switches on each realism option that the rider has not set. Without a given `maxNp` it chooses a cap from the ride's
 * duration.
 *
 * @param course A course, or the name of a built-in one.
 * @param given The fields that differ from `DEFAULT_RIDER`. Each of them stays as it is.
 * @returns The whole rider that `--realistic` gives.
 */
export function realisticRider(course: Course | string, given: Partial<Rider> = {}): Rider {
  const road = resolveCourse(course);
  checkedFields(given);
  const hasAir = (given.rho ?? given.weather) !== undefined;
  const rider = resolveRider({ ...RACE_DAY, ...(!hasAir && { temperature: MILD_CELSIUS }), ...given });
  return resolveRider({ ...rider, maxNp: rider.maxNp ?? enduranceCap(road, rider) });
}

/** The fewest fields from which `realisticRider` makes this rider. Undefined if it makes no such rider. */
export function realisticChoices(course: Course, rider: Rider): Partial<Rider> | undefined {
  const usual: Partial<Rider> = { ...DEFAULT_RIDER, ...RACE_DAY, temperature: MILD_CELSIUS };
  const { maxNp, ...others } = rider;
  if (maxNp === undefined) return undefined;
  const own = Object.fromEntries(Object.entries(others).filter(([key, value]) => value !== usual[key as keyof Rider]));
  const text = JSON.stringify(resolveRider(rider));
  return [own, { ...own, maxNp }].find((fields) => JSON.stringify(realisticRider(course, fields)) === text);
}

/** The share of CP for each race. A triathlon's is a usual one for an age-grouper, who must still run. */
export const RACE_INTENSITIES = { "time-trial": undefined, "half-triathlon": 0.8, "full-triathlon": 0.7 };
export type Race = keyof typeof RACE_INTENSITIES;

export interface RealismChoice {
  /** Switches on each realism option that the rider has not set. */
  realistic?: boolean;
  /** Caps the whole ride's normalised power at this share of CP. */
  intensity?: number;
  /** Caps it at this race's share of the CP that the rider has at the course's altitude, and never above all-out. */
  race?: Race;
}

/** The whole rider that the given fields and these choices make. */
export function chosenRider(course: Course, given: Partial<Rider>, choice: RealismChoice): Rider {
  const raceShare = choice.race && RACE_INTENSITIES[choice.race];
  const fields = withIntensity(given, raceShare ?? choice.intensity);
  const rider = choice.realistic ? realisticRider(course, fields) : resolveRider(fields);
  if (!raceShare) return rider;
  const cp = mean(buildSearchModel(course, rider, [courseLength(course)]).cp);
  return { ...rider, maxNp: Math.min(toCap(raceShare * cp), enduranceCap(course, rider)) };
}

/** Gives the rider with some fields changed. A cap that was chosen for them is chosen again, and any other follows CP. */
export function riderChanger(course: Course, rider: Rider): (change: Partial<Rider>) => Rider {
  const { maxNp } = rider;
  const wasChosen = maxNp !== undefined && maxNp === enduranceCap(course, rider);
  return (change) => {
    const changed = { ...rider, ...change };
    if (maxNp === undefined) return changed;
    return { ...changed, maxNp: wasChosen ? enduranceCap(course, changed) : (maxNp * changed.cp) / rider.cp };
  };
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
  const { windFrom, cornering } = checkedFields(rider);
  if (latitude) return [];
  return [
    ...(cornering === undefined ? [] : ["corner speed limits are not applied"]),
    ...(windFrom === undefined ? [] : ["the wind's direction is not applied, and the wind is a headwind throughout"]),
  ].map((consequence) => `${name} has no positions, so ${consequence}`);
}
