import { atan2, cos, radians, sin, square } from "../core/math.ts";

const EARTH_RADIUS_M = 6_371_008.8;
export const METRES_PER_DEGREE = radians(EARTH_RADIUS_M);

export interface Position {
  latitude: number;
  longitude: number;
}

/** The haversine distance on a sphere of the Earth's mean radius. */
export function metresBetween(from: Position, to: Position): number {
  const northward = square(sin(radians(to.latitude - from.latitude) / 2));
  const eastward = square(sin(radians(to.longitude - from.longitude) / 2));
  const haversine = Math.min(1, northward + cos(radians(from.latitude)) * cos(radians(to.latitude)) * eastward);
  return 2 * EARTH_RADIUS_M * atan2(Math.sqrt(haversine), Math.sqrt(1 - haversine));
}

export const wrapLongitude = (degrees: number): number =>
  Math.abs(degrees) <= 180 ? degrees : degrees - 360 * Math.round(degrees / 360);

// Stored values are rounded to keep embedded courses small. Adding 0 turns -0, which JSON loses, into 0.
export const roundMetres = (metres: number): number => Math.round(metres * 1e3) / 1e3 + 0;
export const roundDegrees = (degrees: number): number => Math.round(degrees * 1e7) / 1e7 + 0;

/** From 0 to `lengthM` in equal steps, as near to `spacingM` as fits. */
export function evenDistances(lengthM: number, spacingM: number): number[] {
  const steps = Math.max(1, Math.round(lengthM / spacingM));
  const distances: number[] = [];
  for (let i = 0; i <= steps; i++) distances.push(roundMetres((lengthM * i) / steps));
  return distances;
}
