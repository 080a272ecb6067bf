import fc from "fast-check";
import { expect, test } from "vitest";
import { atan2, cos, exp, hypot, interpolate, intervalOf, log, mean, pow, sin } from "../../../env/core/math.ts";
import { createStream, uniform } from "../../../env/core/random.ts";

/** The largest error of `ours` against the built-in, relative to the true value or to `floor` if that is larger. */
function worstError(ours: (x: number) => number, builtIn: (x: number) => number, low: number, high: number, floor = 0) {
  const stream = createStream(0, "math");
  let worst = 0;
  for (let i = 0; i < 20_000; i++) {
    const x = uniform(stream, low, high);
    worst = Math.max(worst, Math.abs(ours(x) - builtIn(x)) / Math.max(Math.abs(builtIn(x)), floor));
  }
  return worst;
}

test("exp agrees with the built-in over its whole range", () => {
  expect(worstError(exp, Math.exp, -2, 2)).toBeLessThan(1e-15);
  expect(worstError(exp, Math.exp, -708, 709.7)).toBeLessThan(1e-15);
  for (const x of [0, -745, -746, 709.9, 1e9, -Infinity, Infinity, Number.NaN]) expect(exp(x)).toBe(Math.exp(x));
});

test("log agrees with the built-in, near 1 and from subnormals to the largest double", () => {
  expect(worstError(log, Math.log, 0.999, 1.001)).toBeLessThan(1e-15);
  expect(worstError(log, Math.log, 0, 10)).toBeLessThan(1e-15);
  const ofExp = (f: (x: number) => number) => (x: number) => f(Math.exp(x));
  expect(worstError(ofExp(log), ofExp(Math.log), -744, 709.7)).toBeLessThan(1e-15);
  for (const x of [1, 0, -1, Infinity, Number.NaN]) expect(log(x)).toBe(Math.log(x));
});

test.each([0.6, -1.5, 3])("pow to %d agrees with the built-in", (exponent) => {
  const raise = (f: typeof pow) => (x: number) => f(x, exponent);
  expect(worstError(raise(pow), raise(Math.pow), 0, 100)).toBeLessThan(1e-14);
  for (const base of [0, 1]) expect(pow(base, exponent)).toBe(Math.pow(base, exponent));
});

test.each([4, 1e5])("sin and cos agree with the built-ins within ±%d", (reach) => {
  expect(worstError(sin, Math.sin, -reach, reach, 1)).toBeLessThan(1e-15);
  expect(worstError(cos, Math.cos, -reach, reach, 1)).toBeLessThan(1e-15);
});

test("atan2 agrees with the built-in all round the circle and on the axes", () => {
  const onCircle = (f: typeof atan2) => (angle: number) => f(3 * Math.sin(angle), 3 * Math.cos(angle));
  expect(worstError(onCircle(atan2), onCircle(Math.atan2), -Math.PI, Math.PI)).toBeLessThan(2e-15);
  for (const y of [-1, 0, 1]) for (const x of [-1, 0, 1]) expect(atan2(y, x)).toBeCloseTo(Math.atan2(y, x), 14);
});

test("known values", () => {
  expect([sin(0), cos(0), pow(0, 0), hypot(3, 4), mean([1, 2, 6])]).toEqual([0, 1, 1, 5, 3]);
  expect([-1, 5, 10, 20, 99].map((x) => interpolate([0, 10, 30], [1, 3, -1], x))).toEqual([1, 2, 3, 1, -1]);
});

test("intervalOf agrees with a linear search", () => {
  const knotLists = fc.uniqueArray(fc.integer({ min: -20, max: 20 }), { minLength: 2 });
  const property = fc.property(knotLists, fc.integer({ min: -25, max: 25 }), (unsorted, x) => {
    const knots = unsorted.toSorted((a, b) => a - b);
    expect(intervalOf(knots, x)).toBe(knots.slice(1, -1).filter((knot) => knot <= x).length);
  });
  fc.assert(property, { seed: 1 });
});
