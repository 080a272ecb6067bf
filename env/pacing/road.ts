/** What changes along a real road: the wind that the rider meets, the air, CP, and the highest safe speed. */
import { InputError } from "../core/errors.ts";
import { cos, pow, radians, sin, square } from "../core/math.ts";
import { type Bends, bendsAt } from "../course/bends.ts";
import { type Course, cacheKeyOf, courseLength } from "../course/course.ts";
import { elevationAt, profileOf, slopeAt } from "../course/profile.ts";
import { altitudeShare } from "./model/altitude.ts";
import { dragFactorOf, dragForce, roadForce } from "./model/forces.ts";
import type { Rider } from "./rider.ts";
import { Sky, STANDARD_HPA } from "./weather.ts";

export const SPACING_M = 5;
export const DEFAULT_BRAKING = 3.5;
/** Stands for no limit, and keeps the interpolation finite. */
const FREE_SPEED = 1000;
/** A bend is tight if its radius is under this. At 4 m/s² that means under 39 km/h. */
export const TIGHT_RADIUS_M = 30;
/** A rider coasts only on a descent at least this steep, and only if the wind lets the bike roll at this many m/s. */
const COASTING_GRADE = -0.04;
const COASTING_SPEED = 5;

export const WIND_SHIFT_SPACING_M = 2000;

/** A rider on a day that may not be as forecast. */
export interface RiderOnTheDay extends Rider {
  /** Adds to the headwind, in m/s. It has a value at every `WIND_SHIFT_SPACING_M`, and is linear between them. */
  extraHeadwind?: readonly number[];
}

/** Values at every `SPACING_M` from the start. */
export interface Road {
  headwind: Float64Array;
  /** The wind across the road, without a sign. Null if it does not count. */
  crosswind: Float64Array | null;
  /** ½·ρ·CdA. */
  dragFactor: Float64Array;
  /** Corners, the top speed, and the braking before each. Null if nothing limits the speed. */
  limitSquared: Float64Array | null;
  /** 1/m. Null unless corners limit the speed. */
  curvature: Float64Array | null;
  /** 1 where the rider coasts whatever the target, and otherwise 0. Null if there is no such place. */
  coasts: Float64Array | null;
  /** CP at the road's altitude, as a share of the rider's. Null if it does not change. */
  cpShare: Float64Array | null;
  /** Null unless the weather changes. The values above are then for calm air at 0 °C at the start. */
  forecast: Forecast | null;
}

interface Forecast {
  sky: Sky;
  /** The parts of the road's direction. */
  north: Float64Array;
  east: Float64Array;
  /** The air's temperature when it is 0 °C at the start. */
  kelvin: Float64Array;
  crosswindShare: number;
}

/** The value `share` of the way from entry `i` to the next. */
const between = (values: Float64Array, i: number, share: number): number =>
  values[i] + share * (values[i + 1] - values[i]);

export function along(values: Float64Array, metres: number, spacingM = SPACING_M): number {
  const place = metres / spacingM;
  const i = Math.min(place | 0, values.length - 2);
  return between(values, i, Math.min(place - i, 1));
}

export const coastsAt = ({ coasts }: Road, metres: number): boolean => coasts !== null && along(coasts, metres) > 0.5;

/** Where a rider is, and how long after the start; and what they meet there. */
export type Place = Record<"distance" | "time" | "headwind" | "crosswind" | "dragFactor", number>;

/** Sets the air at a place. Each step of the engine does, so the place is looked up only once. */
export function readAir(road: Road, air: Place): void {
  const { forecast } = road;
  const place = air.distance / SPACING_M;
  const i = Math.min(place | 0, road.headwind.length - 2);
  const share = Math.min(place - i, 1);
  air.headwind = between(road.headwind, i, share);
  air.dragFactor = between(road.dragFactor, i, share);
  air.crosswind = road.crosswind === null ? 0 : between(road.crosswind, i, share);
  if (forecast === null) return;
  const sky = forecast.sky.at(air.time);
  const north = between(forecast.north, i, share);
  const east = between(forecast.east, i, share);
  const kelvin = between(forecast.kelvin, i, share);
  air.headwind += sky.north * north + sky.east * east;
  air.crosswind = forecast.crosswindShare * Math.abs(sky.north * east - sky.east * north);
  air.dragFactor *= (sky.pressure * kelvin) / (STANDARD_HPA * (kelvin + sky.temperature));
}

export const LAPSE_K_PER_M = 0.0065;

/** The standard atmosphere's pressure, as a share of that at sea level. */
export const pressureShare = (elevationM: number): number => pow(1 - (LAPSE_K_PER_M * elevationM) / 288.15, 5.25588);

/** Dry air at the standard atmosphere's pressure, in kg/m³. */
export function airDensity(elevationM: number, celsius: number): number {
  return (101_325 * pressureShare(elevationM)) / (287.053 * (celsius + 273.15));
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

/** Marks each place where the bike `rolls` and a tight bend lies at most `reachM` ahead. */
function coastingPlaces(curvature: Float64Array, reachM: number, rolls: (i: number) => boolean): Float64Array | null {
  const coasts = new Float64Array(curvature.length);
  for (let i = coasts.length - 1, toBendM = Infinity; i >= 0; i--) {
    toBendM = curvature[i] * TIGHT_RADIUS_M > 1 ? 0 : toBendM + SPACING_M;
    if (toBendM <= reachM && rolls(i)) coasts[i] = 1;
  }
  return coasts.includes(1) ? coasts : null;
}

/** Values at every `SPACING_M` that no rider changes. Those that not every rider needs are filled in when one does. */
interface Ground {
  distances: Float64Array;
  elevations: Float64Array;
  grades: Float64Array;
  shape?: { bends: Bends | undefined; curvature: Float64Array };
  air?: { temperature: number; densities: Float64Array };
}

const grounds = new WeakMap<object, Ground>();

function groundOf(course: Course): Ground {
  let ground = grounds.get(cacheKeyOf(course));
  if (!ground) {
    const [lengthM, profile] = [courseLength(course), profileOf(course)];
    const distances = new Float64Array(Math.ceil(lengthM / SPACING_M) + 1).map((_, i) =>
      Math.min(i * SPACING_M, lengthM),
    );
    const [elevations, grades] = [elevationAt, slopeAt].map((read) => distances.map((at) => read(profile, at)));
    ground = { distances, elevations, grades };
    grounds.set(cacheKeyOf(course), ground);
  }
  return ground;
}

function shapeOf(course: Course, ground: Ground) {
  if (!ground.shape) {
    const bends = bendsAt(course, ground.distances);
    const curvature = curvatureOf(course, bends?.curvature ?? new Float64Array(ground.distances.length));
    ground.shape = { bends, curvature };
  }
  return ground.shape;
}

/** The air's densities when it has this temperature at the start. */
function densitiesOf(ground: Ground, temperature: number): Float64Array {
  const { elevations } = ground;
  if (ground.air?.temperature !== temperature) {
    const densities = elevations.map((at) => airDensity(at, temperature - LAPSE_K_PER_M * (at - elevations[0])));
    ground.air = { temperature, densities };
  }
  return ground.air.densities;
}

function surveyRoad(course: Course, rider: Rider): Road {
  const { wind, windFrom, weather, cornering, topSpeed, crosswind, cpAltitude, coasting } = rider;
  const temperature = weather ? 0 : rider.temperature;
  const ground = groundOf(course);
  const { distances, elevations, grades } = ground;
  const bends = (windFrom ?? cornering ?? weather) === undefined ? undefined : shapeOf(course, ground).bends;
  if (weather && !bends)
    throw new InputError(`${course.name} has no positions to tell where the forecast's wind is ahead`);
  const densities = temperature === undefined ? undefined : densitiesOf(ground, temperature);
  const isLimited = topSpeed !== undefined || (cornering !== undefined && bends !== undefined);
  const windAngles = windFrom === undefined ? undefined : bends?.heading.map((heading) => heading - radians(windFrom));
  const headwind = distances.map((_, i) => (windAngles ? wind * cos(windAngles[i]) : wind));
  const dragFactor = distances.map((_, i) => dragFactorOf(rider, densities?.[i]));
  const curvature = isLimited ? shapeOf(course, ground).curvature : null;
  const corners = cornering !== undefined && bends ? curvature : null;
  const rolls = (i: number): boolean => {
    const grade = grades[i];
    if (grade > COASTING_GRADE) return false;
    const winds = weather?.map(({ wind, windFrom }) => wind * cos((bends as Bends).heading[i] - radians(windFrom)));
    return (
      roadForce(rider, grade) + dragForce(dragFactor[i], COASTING_SPEED, winds ? Math.max(...winds) : headwind[i]) < 0
    );
  };
  return {
    headwind,
    crosswind: crosswind && windAngles ? windAngles.map((angle) => crosswind * wind * Math.abs(sin(angle))) : null,
    dragFactor,
    limitSquared: curvature && speedLimits(rider, curvature),
    curvature: corners,
    coasts: corners && coasting ? coastingPlaces(corners, coasting, rolls) : null,
    cpShare: cpAltitude === undefined ? null : elevations.map((at) => altitudeShare(at, cpAltitude)),
    forecast:
      weather && bends
        ? {
            sky: new Sky(weather),
            north: bends.heading.map(cos),
            east: bends.heading.map(sin),
            kelvin: elevations.map((at) => 273.15 - LAPSE_K_PER_M * (at - elevations[0])),
            crosswindShare: crosswind ?? 0,
          }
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

const lastRoads = new WeakMap<object, { key: string; road: Road }>();

/** Null under the plain model, where nothing changes along the road. Each course keeps the one last asked for. */
export function roadOf(course: Course, rider: RiderOnTheDay): Road | null {
  const { windFrom, temperature, cornering, topSpeed, cpAltitude, coasting, extraHeadwind, weather } = rider;
  if ((windFrom ?? temperature ?? cornering ?? topSpeed ?? cpAltitude ?? extraHeadwind ?? weather) === undefined)
    return null;
  const air = [windFrom, temperature, rider.wind, rider.crosswind, rider.rho, rider.cda];
  const limits = [cornering, topSpeed, rider.braking, coasting, coasting && rider.mass, coasting && rider.crr];
  const key = JSON.stringify([air, limits, cpAltitude, extraHeadwind, weather]);
  const last = lastRoads.get(cacheKeyOf(course));
  const road = last?.key === key ? last.road : withExtraHeadwind(surveyRoad(course, rider), extraHeadwind);
  lastRoads.set(cacheKeyOf(course), { key, road });
  return road;
}

/** The fresh rider's lowest CP anywhere on the course, in watts. */
export function lowestCp(course: Course, rider: Rider): number {
  const shares = roadOf(course, rider)?.cpShare;
  return shares ? rider.cp * shares.reduce((lowest, share) => Math.min(lowest, share)) : rider.cp;
}
