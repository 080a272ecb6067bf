/** A file may give one quantity twice, such as a barometer's altitude and a receiver's. Often one of them is dead. */
import type { Reading } from "./recording.ts";

export interface Series {
  title: string;
  /** One for each sample, NaN where it has none. */
  values: number[];
}

/** Two altimeters disagree if, a constant offset aside, they part by more than this plus a share of their range. */
const ALTIMETER_NOISE_M = 15;
const ALTIMETER_NOISE_SHARE = 0.25;

/** How many real readings a series holds. A device fills a column that it cannot measure with 0 or another constant. */
function liveliness(quantity: Reading, values: number[]): number {
  const known = values.filter(Number.isFinite);
  if (quantity === "distance" || quantity === "seconds") {
    // The steps up less the steps down, so that a running total outranks each leg's own.
    const steps = known.reduce((total, value, i) => total + (i && Math.sign(value - known[i - 1])), 0);
    return Math.max(0, steps);
  }
  const count = known.filter((value) => value !== 0).length;
  return known.every((value) => value === known[0]) ? Math.min(count, 0.5) : count;
}

function heightsDisagree(a: number[], b: number[]): boolean {
  const both = [...a.keys()].filter((i) => a[i] && b[i]);
  if (both.length < 2) return false;
  const spread = (values: number[]): number => {
    const sorted = Float64Array.from(values).sort();
    return sorted[Math.ceil(0.95 * (sorted.length - 1))] - sorted[Math.floor(0.05 * (sorted.length - 1))];
  };
  const allowedM = ALTIMETER_NOISE_M + ALTIMETER_NOISE_SHARE * spread(both.map((i) => a[i]));
  return spread(both.map((i) => a[i] - b[i])) > allowedM;
}

/** The first series that is about as live as any. It warns of another live altitude that tells a different story. */
export function chooseSeries<One extends Series>(quantity: Reading, rivals: One[], warnings: string[]): One {
  const scores = rivals.map(({ values }) => liveliness(quantity, values));
  const best = scores.reduce((a, b) => Math.max(a, b));
  const [chosen, ...others] = rivals.filter((_, i) => scores[i] >= best / 2);
  const other = quantity === "elevation" && others.find(({ values }) => heightsDisagree(chosen.values, values));
  if (other) warnings.push(`the elevations in "${chosen.title}" and "${other.title}" disagree; the first was read`);
  return chosen;
}
