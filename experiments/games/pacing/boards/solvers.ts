/** The solver's own entries. They have rows only on the board of uncertain days. */
import { BASELINES } from "../../../../agents/baselines.ts";
import { type Caution, fixedPlanPolicy, replanningPolicy } from "../../../../agents/optimal/solver-policies.ts";

export const FIXED_PLAN = "solver-fixed-plan";
export const REPLANNING = "solver-replanning";
/** It alone is shown the true day. On a day as forecast it is the plain solver, to which the boards measure gaps. */
export const KNOWING = "solver-knowing-the-day";

/** The best of a grid on validation seeds, as docs/agents.md describes. */
const FIXED_PLAN_CAUTION: Caution = { reserve: 0.2, cpMargin: 0.01 };
const REPLANNING_CAUTION: Caution = { reserve: 0.05, cpMargin: 0 };

export const SOLVERS = {
  [FIXED_PLAN]: fixedPlanPolicy(FIXED_PLAN_CAUTION),
  [REPLANNING]: replanningPolicy(REPLANNING_CAUTION),
  [KNOWING]: fixedPlanPolicy({ reserve: 0, cpMargin: 0 }),
};

export const BOARD_BASELINES = { ...BASELINES.pacing, ...SOLVERS };
