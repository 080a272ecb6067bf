import { describe, expect, test } from "vitest";
import { ridePath, slopeUnder } from "../../agents/optimal/newton.ts";
import { optimalPlan } from "../../agents/optimal/optimal-plan.ts";
import { repairPlan } from "../../agents/pacing/repair.ts";
import { createStream } from "../../env/core/random.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { generateCourse } from "../../env/course/generate.ts";
import { ridePlan } from "../../env/pacing/limits.ts";
import { equalEdges } from "../../env/pacing/plan.ts";
import { normalisedPower } from "../../env/pacing/power-log.ts";
import { presetPlan } from "../../env/pacing/presets.ts";
import { resolveRider } from "../../env/pacing/rider.ts";
import { buildSearchModel, rideModel } from "../../env/pacing/search-model.ts";
import bestKnown from "../fixtures/best-known.json";

test.each(bestKnown)("the optimum of $course is within 0.02% of the best known time, or better", (known) => {
  const [course, rider] = [builtInCourse(known.course), resolveRider()];
  const ride = ridePlan(course, rider, optimalPlan(course, rider));
  expect(ride.time).toBeLessThan(known.best80 * 1.0002);
  expect(ride.depletions).toBe(0);
});

describe.each([
  {},
  { recovery: "empirical", alpha: 1.3 },
  { wind: -12, eta: 0.96, maxForce: 250 },
  { topSpeed: 11, fade: 0.6, maxPower: 500, temperature: 30, reserve: 0.2, maxNp: 290 },
])("with the rider %j", (changes) => {
  const course = generateCourse(3, { lengthM: 2400 });
  const rider = resolveRider(changes);
  const model = buildSearchModel(course, rider, equalEdges(2400, 12));
  const stream = createStream(0, "plan");
  const watts = Array.from({ length: 12 }, (_, block) => (block % 3 ? 330 : 150) + 140 * stream());

  test("the gradient agrees with finite differences", () => {
    const terms = { softness: 3, fatigueWeight: rider.maxNp ? 0.1 : 0 };
    const pathWith = (nudged, by) => ridePath(model, terms, (block) => watts[block] + (block === nudged ? by : 0));
    const { slopes } = pathWith(0, 0);
    // The chain rule, backwards from the finish: the later blocks' cost by the speed and the W′ that they start with.
    let later = [0, 0];
    for (let block = watts.length - 1; block >= 0; block--) {
      const [bySpeed, byBalance, slope] = [0, 1, 2].map((by) => slopeUnder(slopes, block, by, later[0], later[1]));
      later = [bySpeed, byBalance];
      const difference = (pathWith(block, 0.001).cost - pathWith(block, -0.001).cost) / 0.002;
      expect(Math.abs(slope - difference)).toBeLessThan(1e-6 + 1e-4 * Math.abs(difference));
    }
  });

  test("without rounding the solver's model is the search model, and both are near the engine", () => {
    const easy = watts.map((power) => 0.8 * power);
    const path = ridePath(model, { softness: 0, fatigueWeight: 0 }, (block) => easy[block]);
    const coarse = rideModel(model, easy);
    expect(path.time).toBeCloseTo(coarse.time, 3);
    expect(path.balance.at(-1)).toBeCloseTo(coarse.wPrimeLeft, 0);
    const plan = equalEdges(2400, 12).map((untilM, block) => ({ untilM, watts: easy[block] }));
    expect(Math.abs(ridePlan(course, rider, plan).time / coarse.time - 1)).toBeLessThan(5e-4);
  });

  test("the plan keeps the rider's limits and beats the presets, which keep them too", () => {
    const plans = [
      optimalPlan(course, rider),
      ...["best-constant", "climb-recover"].map((name) => presetPlan(name, course, rider)),
    ];
    const rides = plans.map((plan) => ridePlan(course, rider, plan));
    for (const ride of rides) {
      expect([ride.finished, ride.depletions]).toEqual([true, 0]);
      expect(ride.lowestWPrime).toBeGreaterThanOrEqual((rider.reserve ?? 0) * rider.wPrime);
      expect(normalisedPower(ride)).toBeLessThanOrEqual(rider.maxNp ?? Infinity);
    }
    expect(rides[0].time).toBeLessThan(Math.min(rides[1].time, rides[2].time));
  });
});

test("a cap too low for a hill is named, and not searched for ever", () => {
  const hill = { name: "hill", distance: [0, 100, 400], elevation: [0, 0, 60] };
  const plan = [{ untilM: 400, watts: 10 }];
  expect(() => repairPlan(plan, hill, resolveRider({ maxNp: 20, mass: 150 }))).toThrow(
    /stalls at the power that maxNp/,
  );
});

test("a weak rider who slows to a crawl on a wall gets a plan that beats steady CP", () => {
  const wall = { name: "wall", distance: [0, 500, 1000, 1500], elevation: [0, 0, 90, 20] };
  const rider = resolveRider({ cp: 100, mass: 110, wind: -5 });
  const [best, steady] = [optimalPlan(wall, rider), [{ untilM: 1500, watts: 100 }]].map((plan) =>
    ridePlan(wall, rider, plan),
  );
  expect([best.finished, best.depletions]).toEqual([true, 0]);
  expect(best.time).toBeLessThan(steady.time);
});
