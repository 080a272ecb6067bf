import { expect, test } from "vitest";
import { builtInCourse } from "../../../env/course/built-in.ts";
import { cacheKeyOf } from "../../../env/course/course.ts";
import { equalEdges, planOver } from "../../../env/pacing/plan.ts";
import { POLICIES, presetPlan } from "../../../env/pacing/presets.ts";
import { createRide, finishRide, planPolicy } from "../../../env/pacing/ride.ts";
import { DEFAULT_RIDER } from "../../../env/pacing/rider.ts";
import { buildSearchModel, rideModel } from "../../../env/pacing/search-model.ts";
import bestKnown from "../../fixtures/best-known.json";
import rides from "../../fixtures/rides.json";

test.each(bestKnown)("the presets on $course", ({ course, steadyCp, bestConstant }) => {
  const ride = (name) => finishRide(createRide({ course }), POLICIES[name]);
  expect(ride("steady-cp").time).toBeCloseTo(steadyCp, 1);
  expect(ride("best-constant").time).toBeCloseTo(bestConstant, 1);
  expect(ride("best-constant").depletions).toBe(0);
  expect(ride("climb-recover").depletions).toBe(0);
  expect(ride("climb-recover").time).toBeLessThan(bestConstant + 0.01);
});

test("climb-recover pedals down a hill where the headwind would hold a coasting rider still", () => {
  // At rest, 25 m/s of wind pushes with 120 N, and a 13% slope pulls with 102 N.
  const course = { name: "descent", distance: [0, 500], elevation: [65, 0] };
  const ride = finishRide(createRide({ course, rider: { wind: 25 } }), POLICIES["climb-recover"]);
  expect(ride.finished).toBe(true);
});

test("an unknown preset lists the known ones", () => {
  expect(() => presetPlan("fast", builtInCourse("flat-4km"), DEFAULT_RIDER)).toThrow(/steady-cp, best-constant/);
});

test.each(rides.filter(({ expected }) => expected.depletions === 0))(
  "the search model agrees with the engine: $name",
  ({ course, rider, plan }) => {
    const ride = createRide({ course, rider });
    const edges = equalEdges(ride.length, plan.length);
    finishRide(ride, planPolicy(planOver(edges, plan)));
    const modelled = rideModel(buildSearchModel(ride.course, ride.rider, edges), plan);
    expect(Math.abs(modelled.time / ride.time - 1)).toBeLessThan(2e-4);
    expect(Math.abs(modelled.wPrimeLeft - modelled.deficit - ride.wPrimeLeft)).toBeLessThan(30);
  },
);

test("a copy of a course has the same cache key, and one with another height has not", () => {
  const course = { name: "rise", distance: [0, 900], elevation: [0, 30] };
  const steeper = { ...course, elevation: [0, 31] };
  expect(cacheKeyOf(structuredClone(course))).toBe(cacheKeyOf(course));
  expect(cacheKeyOf(steeper)).not.toBe(cacheKeyOf(course));
});
