import { atan2, clamp, cos, hypot, interpolate, radians, sin } from "../core/math.ts";
import { type Course, courseLength } from "./course.ts";
import { METRES_PER_DEGREE, wrapLongitude } from "./geometry.ts";

/** Short enough to follow a hairpin, and long enough that a metre of GPS noise makes no corner. */
const CHORD_M = 15;

export interface Bends {
  /** Radians clockwise from north. */
  heading: Float64Array;
  /** 1/m, without a sign. */
  curvature: Float64Array;
}

/** From the chords before and after each distance. Undefined for a course without positions. */
export function bendsAt(course: Course, distances: Float64Array): Bends | undefined {
  const { distance, latitude, longitude } = course;
  if (!latitude || !longitude) return undefined;
  const knots = Float64Array.from(distance);
  const east = new Float64Array(knots.length);
  const north = new Float64Array(knots.length);
  for (let i = 1; i < distance.length; i++) {
    const eastM = METRES_PER_DEGREE * cos(radians(latitude[i])) * wrapLongitude(longitude[i] - longitude[i - 1]);
    const northM = METRES_PER_DEGREE * (latitude[i] - latitude[i - 1]);
    // Where distant segments were joined, the position leaps. That is no part of the road.
    const isRoad = hypot(eastM, northM) < 2 * (distance[i] - distance[i - 1]) + CHORD_M;
    east[i] = east[i - 1] + (isRoad ? eastM : 0);
    north[i] = north[i - 1] + (isRoad ? northM : 0);
  }
  const lengthM = courseLength(course);
  const bends = { heading: distances.slice(), curvature: distances.slice() };
  for (let i = 0; i < distances.length; i++) {
    const before = clamp(distances[i] - CHORD_M, 0, lengthM);
    const here = clamp(distances[i], 0, lengthM);
    const after = clamp(distances[i] + CHORD_M, 0, lengthM);
    const hereEast = interpolate(knots, east, here);
    const hereNorth = interpolate(knots, north, here);
    const inEast = hereEast - interpolate(knots, east, before);
    const inNorth = hereNorth - interpolate(knots, north, before);
    const outEast = interpolate(knots, east, after) - hereEast;
    const outNorth = interpolate(knots, north, after) - hereNorth;
    bends.heading[i] = atan2(inEast + outEast, inNorth + outNorth);
    const turn = atan2(inEast * outNorth - inNorth * outEast, inEast * outEast + inNorth * outNorth);
    // The circle through the three points; but an out-and-back lies on no circle, and there the angle tells.
    const circle = (2 * sin(Math.abs(turn))) / (hypot(inEast + outEast, inNorth + outNorth) || Infinity);
    bends.curvature[i] = Math.max(circle, Math.abs(turn) / CHORD_M);
  }
  return bends;
}
