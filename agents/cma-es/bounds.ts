import { clamp, square } from "../../env/core/math.ts";

/**
 * The search runs unbounded, and each coordinate is folded into its bounds: unchanged in the middle, a parabola
 * within `margin` of a bound, mirrored beyond. An optimum on a bound becomes an ordinary smooth minimum.
 */
export interface Bounds {
  lower: Float64Array;
  upper: Float64Array;
  margin: Float64Array;
}

export function createBounds(lower: Float64Array, upper: Float64Array, sigma: number): Bounds {
  return { lower, upper, margin: lower.map((low, i) => Math.min(sigma, (upper[i] - low) / 20)) };
}

function foldNearBound(x: number, lower: number, upper: number, margin: number): number {
  if (lower === upper) return lower;
  const low = lower - margin;
  const high = upper + margin;
  const period = 2 * (high - low);
  if (x < low) x = low + ((low - x) % period);
  else if (x > high) x = high - ((x - high) % period);
  if (x < low) x = 2 * low - x;
  else if (x > high) x = 2 * high - x;
  if (x < lower + margin) return lower + square(x - low) / (4 * margin);
  if (x > upper - margin) return upper - square(x - high) / (4 * margin);
  return x;
}

/** Moves a point of the search space into the bounds, in place. */
export function fold({ lower, upper, margin }: Bounds, point: Float64Array): Float64Array {
  for (let i = 0; i < point.length; i++) {
    const x = point[i];
    if (x < lower[i] + margin[i] || x > upper[i] - margin[i])
      point[i] = foldNearBound(x, lower[i], upper[i], margin[i]);
  }
  return point;
}

/** The point of the search space that folds onto `point`, or onto its nearest point within the bounds. */
export function unfold({ lower, upper, margin }: Bounds, point: Float64Array): Float64Array {
  return point.map((value, i) => {
    const x = clamp(value, lower[i], upper[i]);
    if (x < lower[i] + margin[i]) return lower[i] - margin[i] + 2 * Math.sqrt(margin[i] * (x - lower[i]));
    if (x > upper[i] - margin[i]) return upper[i] + margin[i] - 2 * Math.sqrt(margin[i] * (upper[i] - x));
    return x;
  });
}
