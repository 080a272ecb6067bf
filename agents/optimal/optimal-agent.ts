import { z } from "zod";
import { type Course, courseLength } from "../../env/course/course.ts";
import { equalEdges, type Plan, planOver } from "../../env/pacing/plan.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { buildSearchModel } from "../../env/pacing/search-model.ts";
import type { Agent } from "../agent.ts";
import { planSource } from "../export/plan.ts";
import { planSetting, startingWatts } from "../pacing/plan-problem.ts";
import { repairPlan } from "../pacing/repair.ts";
import { planFields } from "../search/problem.ts";
import { advanceSolver, type SolverState, startSolver } from "./solver.ts";

/** The best known plan: a local optimum of the search model, made safe on the engine. */
export function optimalPlan(course: Course, rider: Rider, edges = equalEdges(courseLength(course))): Plan {
  const model = buildSearchModel(course, rider, edges);
  const state = startSolver(model);
  while (!state.converged) advanceSolver(model, state);
  return repairPlan(planOver(edges, state.watts), course, rider);
}

const settings = z.strictObject(planFields);

/** Its budget counts Newton iterations, of which it seldom needs 300. */
export const optimalAgent: Agent<z.output<typeof settings>, SolverState> = {
  type: "optimal",
  settings,

  start(task) {
    const { course, rider, edges } = planSetting(task);
    return startSolver(buildSearchModel(course, rider, edges), startingWatts(task));
  },

  advance(state, task) {
    const { course, rider, edges } = planSetting(task);
    const { softness } = state;
    advanceSolver(buildSearchModel(course, rider, edges), state);
    return { steps: state.iterations, converged: state.converged, metrics: { modelTime: state.time, softness } };
  },

  export({ watts }, task) {
    const { course, rider, edges } = planSetting(task);
    return planSource(repairPlan(planOver(edges, watts), course, rider), course, rider);
  },
};
