import { expect, test } from "vitest";
import {
  bootstrapMean,
  interquartileMean,
  iqmAcrossSeeds,
  pairedDifference,
  wilson,
} from "../../../env/core/statistics.ts";

const VALUES = Array.from({ length: 40 }, (_, i) => (7 * i * i) % 23);

// SciPy 1.17: binomtest(k, n).proportion_ci(method="wilson").
test.each([
  [8, 10, 0.4901624715366418, 0.9433178485456248],
  [0, 20, 0, 0.16112515805281935],
  [1000, 1000, 0.9961732415144449, 1],
])("Wilson's interval for %i of %i", (wins, races, low, high) => {
  expect(wilson(wins, races)).toEqual({
    value: wins / races,
    low: expect.closeTo(low, 12),
    high: expect.closeTo(high, 12),
  });
});

test("the bootstrap agrees with SciPy's, and repeats", () => {
  // bootstrap(method="percentile", n_resamples=200000). With 2,000 resamples an end has a standard error of 0.06.
  const { value, low, high } = bootstrapMean(VALUES);
  expect(value).toBe(13.975);
  expect(Math.abs(low - 12.05)).toBeLessThan(0.2);
  expect(Math.abs(high - 15.85)).toBeLessThan(0.2);
  expect(bootstrapMean(VALUES)).toEqual({ value, low, high });
});

test("pairing removes the noise that both share", () => {
  const better = VALUES.map((value) => value + 0.25);
  expect(pairedDifference(better, VALUES)).toEqual({ value: 0.25, low: 0.25, high: 0.25 });
});

test("the interquartile mean is SciPy's trim_mean at 0.25", () => {
  expect(interquartileMean([64, 2, 16, 8, 4, 32, 1])).toBe(12.4);
  expect(interquartileMean([1, 2, 4, 8, 16, 32, 64, 128, 256, 512])).toBe(42);
});

test("the interval across seeds is that of every possible resample of whole seeds", () => {
  // NumPy: the quantiles of the interquartile means of all 5⁵ choices of columns.
  const { value, low, high } = iqmAcrossSeeds([
    [1, 2, 4, 7, 9],
    [3, 5, 6, 11, 20],
  ]);
  expect([value, low, high]).toEqual([34, 17, 65].map((sixths) => expect.closeTo(sixths / 6, 12)));
});

test("more boards that rank the seeds alike are no more evidence", () => {
  // Of three seeds, all draws are the worst one time in 27, which is more than 2.5%. So too for the best.
  expect(iqmAcrossSeeds(Array(4).fill([1, 2, 9]))).toMatchObject({ low: 1, high: 9 });
});

test("differences between boards add no width", () => {
  expect(iqmAcrossSeeds([Array(4).fill(0), Array(4).fill(10)])).toEqual({ value: 5, low: 5, high: 5 });
});
