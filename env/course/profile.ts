import { intervalOf } from "../core/math.ts";
import type { Course } from "./course.ts";

/** On interval `i`, with `x = s - knots[i]`: `h = height[i] + x·(linear[i] + x·(quadratic[i] + x·cubic[i]))`. */
export interface Profile {
  knots: Float64Array;
  height: Float64Array;
  linear: Float64Array;
  quadratic: Float64Array;
  cubic: Float64Array;
}

/** The three-point end slope, limited so that the end interval keeps its shape. */
function endSlope(width: number, nextWidth: number, secant: number, nextSecant: number): number {
  const slope = ((2 * width + nextWidth) * secant - width * nextSecant) / (width + nextWidth);
  if (slope * secant <= 0) return 0;
  return secant * nextSecant <= 0 && Math.abs(slope) > 3 * Math.abs(secant) ? 3 * secant : slope;
}

/** PCHIP (Fritsch and Butland's weighted harmonic mean), with the same end rule as SciPy's. */
export function fitProfile(distance: ArrayLike<number>, elevation: ArrayLike<number>): Profile {
  const knots = Float64Array.from(distance);
  const height = Float64Array.from(elevation);
  const last = knots.length - 1;
  const width = knots.subarray(1).map((end, i) => end - knots[i]);
  const secant = width.map((metres, i) => (height[i + 1] - height[i]) / metres);
  const linear = knots.map((_, i) => {
    if (last === 1) return secant[0];
    if (i === 0) return endSlope(width[0], width[1], secant[0], secant[1]);
    if (i === last) return endSlope(width[i - 1], width[i - 2], secant[i - 1], secant[i - 2]);
    if (secant[i - 1] * secant[i] <= 0) return 0;
    const before = 2 * width[i] + width[i - 1];
    const after = width[i] + 2 * width[i - 1];
    return (before + after) / (before / secant[i - 1] + after / secant[i]);
  });
  const quadratic = width.map((metres, i) => (3 * secant[i] - 2 * linear[i] - linear[i + 1]) / metres);
  const cubic = width.map((metres, i) => (linear[i] + linear[i + 1] - 2 * secant[i]) / (metres * metres));
  return { knots, height, linear, quadratic, cubic };
}

const profiles = new WeakMap<Course, Profile>();

/** Fitted once for each course object, which must not change afterwards. */
export function profileOf(course: Course): Profile {
  let profile = profiles.get(course);
  if (!profile) {
    profile = fitProfile(course.distance, course.elevation);
    profiles.set(course, profile);
  }
  return profile;
}

export function elevationAt(profile: Profile, distance: number): number {
  const i = intervalOf(profile.knots, distance);
  const x = distance - profile.knots[i];
  return profile.height[i] + x * (profile.linear[i] + x * (profile.quadratic[i] + x * profile.cubic[i]));
}

/** The sine of the road's angle, for a caller that already knows the interval. */
export function slopeIn(profile: Profile, interval: number, distance: number): number {
  const x = distance - profile.knots[interval];
  return profile.linear[interval] + x * (2 * profile.quadratic[interval] + 3 * x * profile.cubic[interval]);
}

export function slopeAt(profile: Profile, distance: number): number {
  return slopeIn(profile, intervalOf(profile.knots, distance), distance);
}
