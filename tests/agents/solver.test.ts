import { expect, test } from "vitest";
import { oddsFor } from "../../agents/optimal/cap.ts";
import { solvePlan } from "../../agents/optimal/optimal-plan.ts";
import { advanceSolver, hasRunAllStages, solve, startSolver } from "../../agents/optimal/solver.ts";
import { stepEdges } from "../../agents/pacing/steps.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { courseLength } from "../../env/course/course.ts";
import { equalEdges } from "../../env/pacing/plan.ts";
import { normalisedPower } from "../../env/pacing/power-log.ts";
import { resolveRider } from "../../env/pacing/rider.ts";
import { buildSearchModel, rideModel } from "../../env/pacing/search-model.ts";

function modelOf(name, rider, blocks = 12) {
  const course = builtInCourse(name);
  return buildSearchModel(course, resolveRider(rider), equalEdges(courseLength(course), blocks));
}
const normalisedPowerOf = (model, { watts }) => normalisedPower(rideModel(model, watts));

test("it has converged only after its last stage, and then no block's power can be bettered", () => {
  const model = modelOf("flat-4km", {});
  const state = startSolver(model);
  const seen = [];
  while (!hasRunAllStages(state)) {
    advanceSolver(model, state);
    seen.push(state.converged);
  }
  expect(seen).toEqual([...Array(7).fill(false), true]);
  const costOf = (watts) => {
    const { time, deficit } = rideModel(model, watts);
    return time + deficit / 100;
  };
  for (const [block, watts] of state.watts.entries()) {
    for (const change of [-3, 3]) {
      expect(costOf(state.watts.with(block, watts + change))).toBeGreaterThan(costOf(state.watts) - 0.005);
    }
  }
});

test("it starts from a copy of the plan that it is given", () => {
  const watts = Float64Array.of(400, 310, 320);
  const state = startSolver(modelOf("flat-4km", {}, 3), watts);
  watts.fill(0);
  expect([...state.watts]).toEqual([400, 310, 320]);
});

test("a cap that binds is met, and one that does not bind costs nothing", () => {
  const [free, slack, binding] = [undefined, 500, 280].map((maxNp) => modelOf("flat-4km", { maxNp }));
  const states = [free, slack, binding].map((model) => solve(model));
  expect(states.map(({ converged }) => converged)).toEqual([true, true, true]);
  expect(states[1].time).toBeCloseTo(states[0].time, 2);
  expect(normalisedPowerOf(binding, states[2])).toBeCloseTo(280, 0);
});

test.each([230, 280])("a plan under a cap of %i W shows the multiplier that it was made with", (maxNp) => {
  const model = modelOf("rolling-12km", { maxNp });
  const state = solve(model);
  expect(oddsFor(model, { ...state, fatigueOdds: NaN })).toBeCloseTo(state.fatigueOdds, 1);
});

test("a last stage that runs out of iterations has not converged", () => {
  expect(solve(modelOf("climb-6km", { recovery: "empirical" }, 80))).toMatchObject({
    stages: 8,
    converged: false,
    unmet: "tolerance",
  });
});

test("a cap that only just binds is met", () => {
  const model = modelOf("climb-6km", { maxNp: 320 });
  const state = solve(model);
  expect(state.converged).toBe(true);
  expect(normalisedPowerOf(model, state)).toBeCloseTo(320, 0);
});

test("it converges on a few long steps", () => {
  const [course, rider] = [builtInCourse("climb-6km"), resolveRider()];
  expect(solvePlan(course, rider, stepEdges(course, rider, 12)).state.converged).toBe(true);
});
