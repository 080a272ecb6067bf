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
  const east = [0];
  const north = [0];
  for (let i = 1; i < distance.length; i++) {
    const eastM = METRES_PER_DEGREE * cos(radians(latitude[i])) * wrapLongitude(longitude[i] - longitude[i - 1]);
    const northM = METRES_PER_DEGREE * (latitude[i] - latitude[i - 1]);
    // Where distant segments were joined, the position leaps. That is no part of the road.
    const isRoad = hypot(eastM, northM) < 2 * (distance[i] - distance[i - 1]) + CHORD_M;
    east.push(east[i - 1] + (isRoad ? eastM : 0));
    north.push(north[i - 1] + (isRoad ? northM : 0));
  }
  const pointAt = (metres: number): [east: number, north: number] => {
    const at = clamp(metres, 0, courseLength(course));
    return [interpolate(distance, east, at), interpolate(distance, north, at)];
  };
  const bends = { heading: distances.slice(), curvature: distances.slice() };
  for (const [i, metres] of distances.entries()) {
    const [before, here, after] = [metres - CHORD_M, metres, metres + CHORD_M].map(pointAt);
    const [inEast, inNorth, outEast, outNorth] = [
      here[0] - before[0],
      here[1] - before[1],
      after[0] - here[0],
      after[1] - here[1],
    ];
    bends.heading[i] = atan2(inEast + outEast, inNorth + outNorth);
    const turn = atan2(inEast * outNorth - inNorth * outEast, inEast * outEast + inNorth * outNorth);
    // The circle through the three points; but an out-and-back lies on no circle, and there the angle tells.
    const circle = (2 * sin(Math.abs(turn))) / (hypot(inEast + outEast, inNorth + outNorth) || Infinity);
    bends.curvature[i] = Math.max(circle, Math.abs(turn) / CHORD_M);
  }
  return bends;
}
