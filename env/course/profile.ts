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
  const last = distance.length - 1;
  // One buffer holds them all, since making a buffer takes longer than filling it.
  const numbers = new Float64Array(7 * (last + 1));
  const part = (index: number, length: number): Float64Array =>
    numbers.subarray(index * (last + 1), index * (last + 1) + length);
  const [knots, height, linear] = [0, 1, 2].map((index) => part(index, last + 1));
  const [width, secant, quadratic, cubic] = [3, 4, 5, 6].map((index) => part(index, last));
  knots.set(distance);
  height.set(elevation);
  for (let i = 0; i < last; i++) {
    width[i] = knots[i + 1] - knots[i];
    secant[i] = (height[i + 1] - height[i]) / width[i];
  }
  linear[0] = last === 1 ? secant[0] : endSlope(width[0], width[1], secant[0], secant[1]);
  linear[last] =
    last === 1 ? secant[0] : endSlope(width[last - 1], width[last - 2], secant[last - 1], secant[last - 2]);
  for (let i = 1; i < last; i++) {
    // The slope stays 0 at a summit or a dip.
    if (secant[i - 1] * secant[i] <= 0) continue;
    const before = 2 * width[i] + width[i - 1];
    const after = width[i] + 2 * width[i - 1];
    linear[i] = (before + after) / (before / secant[i - 1] + after / secant[i]);
  }
  for (let i = 0; i < last; i++) {
    quadratic[i] = (3 * secant[i] - 2 * linear[i] - linear[i + 1]) / width[i];
    cubic[i] = (linear[i] + linear[i + 1] - 2 * secant[i]) / (width[i] * width[i]);
  }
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

/** Most courses have evenly spaced knots, so a guess by proportion usually spares the search. */
function intervalAt({ knots }: Profile, distance: number): number {
  const last = knots.length - 1;
  const guess = Math.max(Math.min(((distance * last) / knots[last]) | 0, last - 1), 0);
  const isRight = knots[guess] <= distance && (distance < knots[guess + 1] || guess === last - 1);
  return isRight ? guess : intervalOf(knots, distance);
}

export function elevationAt(profile: Profile, distance: number): number {
  const i = intervalAt(profile, distance);
  const x = distance - profile.knots[i];
  return profile.height[i] + x * (profile.linear[i] + x * (profile.quadratic[i] + x * profile.cubic[i]));
}

/** The sine of the road's angle, for a caller that already knows the interval. */
export function slopeIn(profile: Profile, interval: number, distance: number): number {
  const x = distance - profile.knots[interval];
  return cubicSlope(profile.linear[interval], profile.quadratic[interval], profile.cubic[interval], x);
}

/** The slope of an interval with these coefficients, `x` metres into it. */
export const cubicSlope = (linear: number, quadratic: number, cubic: number, x: number): number =>
  linear + x * (2 * quadratic + 3 * x * cubic);

export function slopeAt(profile: Profile, distance: number): number {
  return slopeIn(profile, intervalAt(profile, distance), distance);
}
