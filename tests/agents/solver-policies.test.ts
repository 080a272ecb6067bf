import { expect, test } from "vitest";
import { fixedPlanPolicy, replanningPolicy } from "../../agents/optimal/solver-policies.ts";
import { resolveCourse } from "../../env/course/resolve.ts";
import { finishRide, Ride } from "../../env/pacing/ride.ts";
import { resolveRider } from "../../env/pacing/rider.ts";

const course = resolveCourse({ name: "ramp", distance: [0, 800, 1600], elevation: [0, 10, 50] });
const announced = resolveRider();
const rideWith = (policy, day = {}) =>
  finishRide(new Ride({ course, rider: { ...announced, ...day }, announced, blocks: 16, stepSeconds: 0.1 }), policy);

test("a fixed plan leaves its reserve, and just lasts on a day as weak as its margin", () => {
  expect(rideWith(fixedPlanPolicy({ reserve: 0.25, cpMargin: 0 })).wPrimeLeft / 5000).toBeCloseTo(1, 1);
  const weak = rideWith(fixedPlanPolicy({ reserve: 0.001, cpMargin: 0.05 }), { cp: 285 });
  expect(weak.depletions).toBe(0);
  expect(weak.wPrimeLeft).toBeLessThan(100);
});

test("planning again matches the fixed plan on a day as forecast, and does better on a weak and on a strong one", () => {
  const [fixed, again] = [fixedPlanPolicy, replanningPolicy].map((policy) => policy({ reserve: 0.05, cpMargin: 0 }));
  expect(rideWith(again).time / rideWith(fixed).time).toBeCloseTo(1, 2.7);
  const [weak, strong] = [{ cp: 288 }, { cp: 312 }];
  expect([fixed, again].map((policy) => rideWith(policy, weak).depletions)).toEqual([1, 0]);
  expect(rideWith(again, strong).time).toBeLessThan(rideWith(fixed, strong).time - 1);
});
