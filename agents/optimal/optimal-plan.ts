import { type Course, courseLength } from "../../env/course/course.ts";
import { equalEdges, type Plan, planOver } from "../../env/pacing/plan.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { buildSearchModel } from "../../env/pacing/search-model.ts";
import { repairPlan } from "../pacing/repair.ts";
import { advanceSolver, startSolver } from "./solver.ts";

/** The best known plan: a local optimum of the search model, made safe on the engine. */
export function optimalPlan(course: Course, rider: Rider, edges = equalEdges(courseLength(course))): Plan {
  const model = buildSearchModel(course, rider, edges);
  const state = startSolver(model);
  while (!state.converged) advanceSolver(model, state);
  return repairPlan(planOver(edges, state.watts), course, rider);
}
