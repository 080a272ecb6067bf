import { type Course, courseLength } from "../../env/course/course.ts";
import { resolveCourse } from "../../env/course/resolve.ts";
import { checkEdges, equalEdges, type Plan, planOver } from "../../env/pacing/plan.ts";
import { type Rider, resolveRider } from "../../env/pacing/rider.ts";
import { planModel } from "../pacing/plan-model.ts";
import { repairPlan } from "../pacing/repair.ts";
import { advanceSolver, hasRunAllStages, SOLVER_STAGES, type SolverState, startSolver } from "./solver.ts";

/**
 * Finds the best known plan: a local optimum of the search model, made safe on the exact engine.
 *
 * @param course A course, or the name of a built-in one.
 * @param rider The fields that differ from `DEFAULT_RIDER`, as for `createRide`.
 * @param edges Where each block ends, in rising metres from the start. A leading 0 is taken as the start itself.
 *   The default is 80 equal blocks.
 * @returns The watts of each block, and where it ends.
 */
export function optimalPlan(course: Course | string, rider: Partial<Rider> = {}, edges?: readonly number[]): Plan {
  const road = resolveCourse(course);
  const wholeRider = resolveRider(rider);
  const ends = edges === undefined ? equalEdges(courseLength(road)) : checkEdges(edges, courseLength(road));
  return solvePlan(road, wholeRider, ends).plan;
}

interface SolveOptions {
  /** The blocks are steps, so equal neighbours are joined. */
  isSteps?: boolean;
  /** Is told the share of the solver's stages that have run. */
  onStage?: (share: number) => void;
}

/** `optimalPlan` for arguments that are already checked. It also gives the solver's last state. */
export function solvePlan(
  course: Course,
  rider: Rider,
  edges: readonly number[],
  { isSteps, onStage }: SolveOptions = {},
): { plan: Plan; state: SolverState } {
  const model = planModel(course, rider, edges);
  const state = startSolver(model);
  for (onStage?.(0); !hasRunAllStages(state); onStage?.(state.stages / SOLVER_STAGES)) advanceSolver(model, state);
  return { plan: repairPlan(planOver(edges, state.watts), course, rider, isSteps), state };
}
