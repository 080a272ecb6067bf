import { expect, test } from "vitest";
import { cogganPower, powerMetrics } from "../../../env/pacing/power-metrics.ts";

const steady = (watts, seconds) => new Array(seconds).fill(watts);

test("an hour at the threshold has IF 1 and TSS 100, and two at 80% have TSS 128", () => {
  expect(powerMetrics(steady(250, 3600), 250)).toEqual({
    averagePower: 250,
    normalisedPower: 250,
    intensityFactor: 1,
    trainingStress: 100,
  });
  expect(powerMetrics(steady(200, 7200), 250).trainingStress).toBeCloseTo(128, 9);
});

test("the 30 s mean hides surges that repeat within it", () => {
  const surges = Array.from({ length: 600 }, (_, second) => (second % 30 < 15 ? 400 : 0));
  expect(cogganPower(surges)).toBeCloseTo(200, 9);
});

test("only whole windows count", () => {
  // The two windows have means of 100 W and (29·100 + 3100)/30 = 200 W.
  expect(cogganPower([...steady(100, 30), 3100])).toBeCloseTo(((100 ** 4 + 200 ** 4) / 2) ** 0.25, 9);
  expect(cogganPower([100, 300])).toBe(200);
  expect(cogganPower([])).toBe(0);
});
