/**
 * Estimates from one score for each of a few training seeds. The values are those that rliable defines (Agarwal and
 * others, 2021). Its percentile intervals are too narrow for so few scores, so these are wider.
 *
 * The interquartile mean takes Hesterberg's expanded percentile interval. For n scores, each tail of the bootstrap
 * holds this share in place of 2.5%, where t is the 97.5th percentile of Student's t with n − 1 degrees of freedom:
 *
 *     tail = Φ(−t √(n / (n − 1)))
 *
 * The probability of improvement is p = P(X > Y) + P(X = Y) / 2. From n and m scores of any distributions, its
 * estimate has a variance of at most p (1 − p) / min(n, m) (van Dantzig's bound). That is the variance of a share of
 * min(n, m) trials, so it takes Wilson's interval for that many.
 */
import { exp, square } from "../../env/core/math.ts";
import { createStream, integer } from "../../env/core/random.ts";
import { type Estimate, interquartileMean, quantile, wilson, Z } from "../../env/core/statistics.ts";

/**
 * With fewer seeds, no interval within their range holds the truth 95% of the time. If a third of all seeds fail, five
 * seeds show no failure in one experiment of eight. docs/compare.md has the measured coverage.
 */
export const ENOUGH_SEEDS = 10;

/** The 97.5th percentile of Student's t, by Abramowitz and Stegun 26.7.5. It is within 0.001 from 4 degrees on. */
export function studentPercentile(degrees: number): number {
  const z2 = square(Z);
  const terms = [
    (z2 + 1) / 4,
    ((5 * z2 + 16) * z2 + 3) / 96,
    (((3 * z2 + 19) * z2 + 17) * z2 - 15) / 384,
    ((((79 * z2 + 776) * z2 + 1482) * z2 - 1920) * z2 - 945) / 92160,
  ];
  return Z * (1 + terms.reduceRight((rest, term) => (term + rest) / degrees, 0));
}

/** Φ(−z) for a positive z, by the series in Abramowitz and Stegun 26.2.11. */
function normalTail(z: number): number {
  let series = 0;
  for (let term = z, odd = 3; series + term !== series; term *= square(z) / odd, odd += 2) series += term;
  return Math.max(0, 0.5 - (series * exp(-square(z) / 2)) / Math.sqrt(2 * Math.PI));
}

/** The share of the bootstrap that lies beyond each end of the interval, for two or more scores. */
export const expandedTail = (count: number): number =>
  normalTail(studentPercentile(count - 1) * Math.sqrt(count / (count - 1)));

/** For each resample of `count` sorted scores, the ranks of those that its interquartile mean keeps. */
function drawKeptRanks(count: number, resamples: number): Uint32Array[] {
  const stream = createStream(0, "bootstrap");
  const cut = Math.floor(count / 4);
  return Array.from({ length: resamples }, () =>
    new Uint32Array(count)
      .map(() => integer(stream, count))
      .sort()
      .slice(cut, count - cut),
  );
}

/**
 * Gives a function from scores to their interquartile mean and its 95% interval. It keeps its draws between calls,
 * since learning curves ask for thousands of intervals. The order of the scores does not matter.
 */
export function createIqmEstimator(resamples: number): (scores: readonly number[]) => Estimate {
  const ranksByCount = new Map<number, Uint32Array[]>();
  const replicates = new Float64Array(resamples);
  return (scores) => {
    const sorted = Float64Array.from(scores).sort();
    const count = sorted.length;
    if (sorted[0] === sorted[count - 1]) return { value: sorted[0], low: sorted[0], high: sorted[0] };
    const keptRanks = ranksByCount.get(count) ?? drawKeptRanks(count, resamples);
    ranksByCount.set(count, keptRanks);
    keptRanks.forEach((ranks, resample) => {
      let total = 0;
      for (let i = 0; i < ranks.length; i++) total += sorted[ranks[i]];
      replicates[resample] = total / ranks.length;
    });
    replicates.sort();
    const tail = expandedTail(count);
    return { value: interquartileMean(sorted), low: quantile(replicates, tail), high: quantile(replicates, 1 - tail) };
  };
}

/** The chance that a seed of `a` scores above a seed of `b`, with its 95% interval. A tie counts as half. */
export function probabilityOfImprovement(a: readonly number[], b: readonly number[]): Estimate {
  let wins = 0;
  for (const x of a) for (const y of b) wins += x === y ? 0.5 : Number(x > y);
  const value = wins / (a.length * b.length);
  const trials = Math.min(a.length, b.length);
  return { ...wilson(value * trials, trials), value };
}
