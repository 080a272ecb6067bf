/** What changes along a real road: the wind that the rider meets, the air, and the highest safe speed. */
import { cos, pow, radians, square } from "../core/math.ts";
import { bendsAt } from "../course/bends.ts";
import { type Course, courseLength } from "../course/course.ts";
import { elevationAt, profileOf } from "../course/profile.ts";
import { dragFactorOf } from "./model/forces.ts";
import type { Rider } from "./rider.ts";

const SPACING_M = 5;
export const DEFAULT_BRAKING = 3.5;
/** Stands for no limit, and keeps the interpolation finite. */
const FREE_SPEED = 1000;

export const WIND_SHIFT_SPACING_M = 2000;

/** A rider on a day that may not be as forecast. */
export interface RiderOnTheDay extends Rider {
  /** Adds to the headwind, in m/s. It has a value at every `WIND_SHIFT_SPACING_M`, and is linear between them. */
  extraHeadwind?: readonly number[];
}

/** Values at every `SPACING_M` from the start. */
export interface Road {
  headwind: Float64Array;
  /** ½·ρ·CdA. */
  dragFactor: Float64Array;
  /** Corners, the top speed, and the braking before each. Null if nothing limits the speed. */
  limitSquared: Float64Array | null;
}

export function along(values: Float64Array, metres: number, spacingM = SPACING_M): number {
  const place = metres / spacingM;
  const i = Math.min(Math.floor(place), values.length - 2);
  return values[i] + Math.min(place - i, 1) * (values[i + 1] - values[i]);
}

const LAPSE_K_PER_M = 0.0065;

/** Dry air at the standard atmosphere's pressure, in kg/m³. */
export function airDensity(elevationM: number, celsius: number): number {
  const pascals = 101_325 * pow(1 - (LAPSE_K_PER_M * elevationM) / 288.15, 5.25588);
  return pascals / (287.053 * (celsius + 273.15));
}

/** A bend is tightest at one of the course's own points, so the values on both sides of each take its curvature. */
function curvatureOf(course: Course, atSpacing: Float64Array): Float64Array {
  const curvature = atSpacing.slice();
  const atPoints = bendsAt(course, Float64Array.from(course.distance))?.curvature ?? [];
  for (const [i, bend] of atPoints.entries()) {
    const place = course.distance[i] / SPACING_M;
    for (const side of [Math.floor(place), Math.ceil(place)]) curvature[side] = Math.max(curvature[side], bend);
  }
  return curvature;
}

function speedLimits(rider: Rider, curvature: Float64Array): Float64Array {
  const { topSpeed = FREE_SPEED, cornering = Infinity, braking = DEFAULT_BRAKING } = rider;
  const limits = curvature.map((bend) => Math.min(square(topSpeed), cornering / bend));
  for (let i = limits.length - 2; i >= 0; i--) limits[i] = Math.min(limits[i], limits[i + 1] + 2 * braking * SPACING_M);
  return limits;
}

function surveyRoad(course: Course, rider: Rider): Road {
  const { wind, windFrom, temperature, cornering, topSpeed } = rider;
  const lengthM = courseLength(course);
  const distances = Float64Array.from({ length: Math.ceil(lengthM / SPACING_M) + 1 }, (_, i) =>
    Math.min(i * SPACING_M, lengthM),
  );
  const bends = windFrom === undefined && cornering === undefined ? undefined : bendsAt(course, distances);
  const profile = profileOf(course);
  const densityAt = (metres: number): number => {
    if (temperature === undefined) return rider.rho;
    const elevationM = elevationAt(profile, metres);
    return airDensity(elevationM, temperature - LAPSE_K_PER_M * (elevationM - profile.height[0]));
  };
  const isLimited = topSpeed !== undefined || (cornering !== undefined && bends !== undefined);
  return {
    headwind: distances.map((_, i) =>
      bends && windFrom !== undefined ? wind * cos(bends.heading[i] - radians(windFrom)) : wind,
    ),
    dragFactor: distances.map((metres) => dragFactorOf(rider, densityAt(metres))),
    limitSquared: isLimited
      ? speedLimits(rider, curvatureOf(course, bends?.curvature ?? new Float64Array(distances.length)))
      : null,
  };
}

function withExtraHeadwind(road: Road, extraHeadwind: readonly number[] | undefined): Road {
  if (!extraHeadwind) return road;
  const extra = Float64Array.from(extraHeadwind);
  return {
    ...road,
    headwind: road.headwind.map((wind, i) => wind + along(extra, i * SPACING_M, WIND_SHIFT_SPACING_M)),
  };
}

const lastRoads = new WeakMap<Course, { key: string; road: Road }>();

/** Null under the plain model, where nothing changes along the road. Each course keeps the one last asked for. */
export function roadOf(course: Course, rider: RiderOnTheDay): Road | null {
  const { windFrom, temperature, cornering, topSpeed, extraHeadwind } = rider;
  if ((windFrom ?? temperature ?? cornering ?? topSpeed ?? extraHeadwind) === undefined) return null;
  const key =
    String([windFrom, temperature, cornering, topSpeed, rider.braking, rider.wind, rider.rho, rider.cda]) +
    extraHeadwind;
  const last = lastRoads.get(course);
  const road = last?.key === key ? last.road : withExtraHeadwind(surveyRoad(course, rider), extraHeadwind);
  lastRoads.set(course, { key, road });
  return road;
}
