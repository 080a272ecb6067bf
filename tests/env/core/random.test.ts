import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { mean } from "../../../env/core/math.ts";
import { createStream, deriveSeed, fillNormal, integer, type Stream } from "../../../env/core/random.ts";

const draws = (stream: Stream, count = 4): number[] => Array.from({ length: count }, () => stream());

test("a stream repeats, for seed 0 too", () => {
  expect(draws(createStream(0, "a"))).toEqual(draws(createStream(0, "a", 0)));
});

test("seed, purpose and index each change the stream", () => {
  const streams = [1, 11].flatMap((seed) =>
    ["a", "a1"].flatMap((purpose) => [1, 11].map((index) => createStream(seed, purpose, index))),
  );
  expect(new Set(streams.flatMap((stream) => draws(stream))).size).toBe(8 * 4);
});

test("the first draws of neighbouring seeds are uniform and uncorrelated", () => {
  const count = 20_000;
  const centred = Array.from({ length: count }, (_, seed) => createStream(seed, "a")() - 0.5);
  const correlation = 12 * mean(centred.slice(1).map((x, i) => x * centred[i]));
  // Four standard errors; a uniform draw has variance 1/12.
  expect(Math.abs(mean(centred))).toBeLessThan(4 / Math.sqrt(12 * count));
  expect(Math.abs(correlation)).toBeLessThan(4 / Math.sqrt(count));
});

test("integer reaches every value below its count, and no other", () => {
  const stream = createStream(1, "dice");
  expect(new Set(draws(() => integer(stream, 3), 200))).toEqual(new Set([0, 1, 2]));
});

test("fillNormal fills an odd length with the standard normal's moments", () => {
  const sample = new Float64Array(100_001).fill(Number.NaN);
  fillNormal(createStream(1, "normal"), sample);
  const moment = (order: number): number => mean(sample.map((x) => x ** order));
  // Four standard errors; x, x² and x⁴ have variances 1, 2 and 96.
  expect(Math.abs(moment(1))).toBeLessThan(0.013);
  expect(Math.abs(moment(2) - 1)).toBeLessThan(0.018);
  expect(Math.abs(moment(4) - 3)).toBeLessThan(0.124);
});

test("derived seeds are safe integers past the test and validation sets, and neighbouring runs share none", () => {
  const seeds = [0, 1, 2, 3].flatMap((run) => Array.from({ length: 25_000 }, (_, i) => deriveSeed(run, "episode", i)));
  expect(new Set(seeds).size).toBe(100_000);
  expect(seeds.every((seed) => Number.isSafeInteger(seed) && seed >= 2000)).toBe(true);
});

test("a stream gives the draws of seedrandom's alea, which stored runs were made with", () => {
  for (let i = 0; i < 2000; i++) {
    const [seed, purpose] = [i % 2 ? i : deriveSeed(i, "seed"), i % 3 ? "episode" : "côte 🚲"];
    expect(draws(createStream(seed, purpose, i), 20)).toEqual(draws(seedrandom.alea(`${seed}/${purpose}/${i}`), 20));
  }
});
