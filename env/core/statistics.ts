/** Estimates with 95% intervals. Resampling is seeded, so the same values always give the same interval. */
import { mean, square } from "./math.ts";
import { createStream, integer } from "./random.ts";

/** The normal distribution's 97.5th percentile. */
export const Z = 1.959963984540054;
const MEAN_RESAMPLES = 2000;
/** As in rliable. */
const IQM_RESAMPLES = 50_000;

/** A share with Wilson's score interval, which keeps its width at 0% and 100%. */
export function wilson(successes: number, trials: number): Estimate {
  const centre = (successes + square(Z) / 2) / (trials + square(Z));
  const reach = (Z * Math.sqrt((successes * (trials - successes)) / trials + square(Z) / 4)) / (trials + square(Z));
  return {
    value: successes / trials,
    low: successes === 0 ? 0 : centre - reach,
    high: successes === trials ? 1 : centre + reach,
  };
}

/** Linear between neighbours, as NumPy's is. */
export function quantile(sorted: Float64Array, share: number): number {
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)];
  return below + (place - Math.floor(place)) * (sorted[Math.ceil(place)] - below);
}

function percentileInterval(value: number, replicates: Float64Array): Estimate {
  replicates.sort();
  return { value, low: quantile(replicates, 0.025), high: quantile(replicates, 0.975) };
}

/**
 * The percentile interval of a statistic of a table's values, pooled. It resamples whole columns, since the values in
 * one column may depend on each other.
 */
function bootstrap(
  rows: readonly (readonly number[])[],
  statistic: (values: ArrayLike<number>) => number,
  resamples: number,
): Estimate {
  const stream = createStream(0, "bootstrap");
  const sample = Float64Array.from(rows.flat());
  const value = statistic(sample);
  const columns = rows[0].length;
  const replicates = new Float64Array(resamples).map(() => {
    for (let column = 0; column < columns; column++) {
      const drawn = integer(stream, columns);
      for (let row = 0; row < rows.length; row++) sample[row * columns + column] = rows[row][drawn];
    }
    return statistic(sample);
  });
  return percentileInterval(value, replicates);
}

/** The draws for longer lists would take too much memory to keep. */
const MOST_VALUES_FOR_KEPT_DRAWS = 4000;
let keptDraws = new Uint16Array();

/** What `bootstrap` draws depends only on how many values there are, which is the same for all rows of a board. */
function drawsFor(count: number): Uint16Array {
  if (keptDraws.length !== MEAN_RESAMPLES * count) {
    const stream = createStream(0, "bootstrap");
    keptDraws = new Uint16Array(MEAN_RESAMPLES * count).map(() => integer(stream, count));
  }
  return keptDraws;
}

/** The same as `bootstrap` of the mean, but quicker, since the boards ask for hundreds of these. */
export function bootstrapMean(values: readonly number[]): Estimate {
  const count = values.length;
  if (count > MOST_VALUES_FOR_KEPT_DRAWS) return bootstrap([values], mean, MEAN_RESAMPLES);
  const draws = drawsFor(count);
  const sample = Float64Array.from(values);
  const replicates = new Float64Array(MEAN_RESAMPLES);
  // Two resamples at a time, since each addition to a total must wait for the one before it.
  for (let resample = 0; resample < MEAN_RESAMPLES; resample += 2) {
    let total = 0;
    let nextTotal = 0;
    for (let i = resample * count, end = i + count; i < end; i++) {
      total += sample[draws[i]];
      nextTotal += sample[draws[i + count]];
    }
    replicates[resample] = total / count;
    replicates[resample + 1] = nextTotal / count;
  }
  return percentileInterval(mean(values), replicates);
}

/** The mean of each seed's share of wins. Resampling would give an interval of no width to one who wins all, or none. */
export function winShareOf(shares: readonly number[]): Estimate {
  const share = mean(shares);
  return share === 0 || share === 1 ? wilson(share * shares.length, shares.length) : bootstrapMean(shares);
}

/** The mean of `a − b`, where both met the same seeds. Pairing takes out the luck that they share. */
export const pairedDifference = (a: readonly number[], b: readonly number[]): Estimate =>
  bootstrapMean(a.map((value, i) => value - b[i]));

/** The mean without the lowest and highest quarter, each rounded down to whole values, as SciPy's `trim_mean` does. */
export function interquartileMean(values: ArrayLike<number>): number {
  const cut = Math.floor(values.length / 4);
  const sorted = new Float64Array(values).sort();
  return mean(sorted.subarray(cut, values.length - cut));
}

/**
 * The interquartile mean of `scores[board][seed]`. One training seed's policy rides every board, so its scores rise
 * and fall together, and the interval resamples whole seeds. Boards are never resampled.
 */
export const iqmAcrossSeeds = (scores: readonly (readonly number[])[]): Estimate =>
  bootstrap(scores, interquartileMean, IQM_RESAMPLES);

/** With its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}
