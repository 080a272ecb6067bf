/** A file may give one quantity twice, such as a barometer's altitude and a receiver's. Often one of them is dead. */
import { MAX_ELEVATION_M, MIN_ELEVATION_M } from "./limits.ts";
import type { Reading } from "./recording.ts";
import { AGREEMENT, odometerTotal } from "./repair-path.ts";

export interface Series {
  title: string;
  /** One for each sample, NaN where it has none. */
  values: number[];
  namesUnit?: boolean;
}

/** Two altimeters disagree if, a constant offset aside, they part by more than this plus a share of their range. */
const ALTIMETER_NOISE_M = 15;
const ALTIMETER_NOISE_SHARE = 0.25;
/** Of two altimeters that disagree, one is dead if it spans less than this share of the other's range. */
const DEAD_RANGE_SHARE = 0.1;
/** Or if it holds one value for this share of the file longer than the other does. */
const STUCK_SHARE = 0.2;

/** Devices write 0, -9999 or 65535 for "no reading". */
const isHeight = (metres: number): boolean => metres !== 0 && metres >= MIN_ELEVATION_M && metres <= MAX_ELEVATION_M;

/** How many real readings a series holds. A device fills a column that it cannot measure with 0 or another constant. */
function liveliness(quantity: Reading, values: number[]): number {
  const known = values.filter(Number.isFinite);
  if (quantity === "distance" || quantity === "seconds") {
    // The steps up less the steps down, so that a running total outranks each leg's own.
    const steps = known.reduce((total, value, i) => total + (i && Math.sign(value - known[i - 1])), 0);
    return Math.max(0, steps);
  }
  const count = known.filter(quantity === "elevation" ? isHeight : Boolean).length;
  return known.every((value) => value === known[0]) ? Math.min(count, 0.5) : count;
}

/** The range without the highest and lowest twentieth. */
function spreadOf(values: number[]): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.ceil(0.95 * (sorted.length - 1))] - sorted[Math.floor(0.05 * (sorted.length - 1))];
}

function longestHold(values: number[]): number {
  let [longest, length] = [0, 0];
  values.forEach((value, i) => {
    length = value === values[i - 1] ? length + 1 : 1;
    longest = Math.max(longest, length);
  });
  return longest;
}

function heightsDisagree(a: Series, b: Series): boolean {
  const both = [...a.values.keys()].filter((i) => isHeight(a.values[i]) && isHeight(b.values[i]));
  if (both.length < 2) return false;
  const allowedM = ALTIMETER_NOISE_M + ALTIMETER_NOISE_SHARE * spreadOf(both.map((i) => a.values[i]));
  return spreadOf(both.map((i) => a.values[i] - b.values[i])) > allowedM;
}

function looksStuck(series: Series, other: Series): boolean {
  const [own, others] = [series, other].map(({ values }) => values.filter(isHeight));
  if (spreadOf(own) < DEAD_RANGE_SHARE * spreadOf(others)) return true;
  return longestHold(own) / own.length > STUCK_SHARE + longestHold(others) / others.length;
}

/** Of two altimeters that disagree. One without a unit may be in feet. */
function isMoreBelievable(series: Series, other: Series): boolean {
  if (looksStuck(series, other)) return false;
  return looksStuck(other, series) || (series.namesUnit === true && !other.namesUnit);
}

function distancesDisagree(a: Series, b: Series): boolean {
  // Where only one names its unit, the other may be the same distance in another.
  return a.namesUnit === b.namesUnit && Math.abs(odometerTotal(b.values) / odometerTotal(a.values) - 1) > AGREEMENT;
}

/** The first series that is about as live as any. It warns of a live altitude or distance that tells another story. */
export function chooseSeries<One extends Series>(quantity: Reading, rivals: One[], warnings: string[]): One {
  const scores = rivals.map(({ values }) => liveliness(quantity, values));
  const best = scores.reduce((a, b) => Math.max(a, b));
  const [first, ...others] = rivals.filter((_, i) => scores[i] >= best / 2);
  if (quantity !== "elevation" && quantity !== "distance") return first;
  const other = others.find((each) => (quantity === "elevation" ? heightsDisagree : distancesDisagree)(first, each));
  if (!other) return first;
  const chosen = quantity === "elevation" && isMoreBelievable(other, first) ? other : first;
  warnings.push(`the ${quantity}s in "${first.title}" and "${other.title}" disagree; "${chosen.title}" was read`);
  return chosen;
}
