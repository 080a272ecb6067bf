/**
 * The solver's outer loops. Each stage minimises the smooth model's cost by damped Newton steps, and the next starts
 * from its answer with sharper corners. Under a cap on normalised power, a stage repeats that for several values of the
 * cap's multiplier.
 */
import { dependsOnRide, rideModel, rideSteadily, type SearchModel } from "../../env/pacing/search-model.ts";
import { minimiseUnderCap, oddsFor, weightOf } from "./cap.ts";
import { minimise, type Progress, steadyStart, type Unmet } from "./minimise.ts";
import { ridePath } from "./newton.ts";
import { Terms } from "./smooth-model.ts";

/** The first stage rounds corners over this share of CP. Wide roundings make an easy problem, whose answer starts the next, sharper one. */
const FIRST_SOFTNESS = 0.1;
const SHARPENING = 0.4;
export const SOLVER_STAGES = 8;

/** Plain data, which a checkpoint stores. */
export interface SolverState extends Progress {
  stages: number;
  /** The plan's time on the smooth model, in seconds. */
  time: number;
  /** What the latest stage left unmet, if anything. */
  unmet?: Unmet;
  /** All stages have run, and the last one left nothing unmet. */
  converged: boolean;
}

export const hasRunAllStages = ({ stages }: SolverState): boolean => stages >= SOLVER_STAGES;

/** Starts from `watts`, or else from steady power. */
export function startSolver(model: SearchModel, watts?: ArrayLike<number>): SolverState {
  const { rider, firstCell } = model;
  rideSteadily(model);
  return {
    watts: watts ? Float64Array.from(watts) : new Float64Array(firstCell.length - 1).fill(steadyStart(model)),
    softness: FIRST_SOFTNESS * rider.cp,
    fatigueOdds: -2,
    stages: 0,
    iterations: 0,
    time: Infinity,
    converged: false,
  };
}

/** Solves at the present softness, and sharpens it. */
export function advanceSolver(model: SearchModel, state: SolverState): void {
  const { maxNp } = model.rider;
  // The work and the clock at a place hardly depend on the plan, so one update of their effects for each stage is enough.
  if (dependsOnRide(model.rider)) rideModel(model, state.watts);
  const terms = new Terms(state.softness, 0);
  const { path, unmet } = maxNp === undefined ? minimise(model, terms, state) : minimiseUnderCap(model, state, maxNp);
  state.time = path.time;
  state.stages++;
  state.unmet = unmet;
  state.converged = hasRunAllStages(state) && unmet === undefined;
  // On a long race, sharper corners would gain less than the model's own error.
  if (!model.isLongRace || state.stages <= ROUGH_STAGES) state.softness *= SHARPENING;
}

/** A start near the answer needs none of the stages before this one. */
const WARM_STAGE = 2;
/** One stage from a good plan settles it enough to compare two days. */
export const COMPARING_STAGES = WARM_STAGE + 1;
/** After this many stages, a plan is within about 0.1% of its last time. */
export const ROUGH_STAGES = 4;

/** Runs the stages up to `lastStage`, from steady power or from the watts of a plan near the answer. */
export function solve(model: SearchModel, watts?: ArrayLike<number>, lastStage = SOLVER_STAGES): SolverState {
  const state = startSolver(model, watts);
  if (watts) {
    for (; state.stages < WARM_STAGE; state.stages++) state.softness *= SHARPENING;
    if (model.rider.maxNp !== undefined) state.fatigueOdds = oddsFor(model, state);
  }
  while (state.stages < lastStage) advanceSolver(model, state);
  return state;
}

/** The terms under which a solve's latest stage ended, if it has run no more than the rough stages. */
export const termsOf = ({ rider }: SearchModel, { softness, fatigueOdds }: SolverState): Terms =>
  new Terms(softness / SHARPENING, rider.maxNp === undefined ? 0 : weightOf(fatigueOdds));

/**
 * The least cost of a model like the one that `solved` is for, at the same multiplier of the cap. By the envelope
 * theorem, the difference between two such costs is that between their best times, to first order in the multiplier.
 */
export function leastCostNear(model: SearchModel, solved: SolverState): number {
  const state = { ...solved };
  const terms = termsOf(model, solved);
  if (dependsOnRide(model.rider)) rideModel(model, state.watts);
  const { path } = minimise(model, terms, state);
  if (!model.rider.weather) return path.cost;
  // The costs of two days can be compared only in plain seconds.
  rideModel(model, state.watts);
  model.delayCost.fill(1);
  return ridePath(model, terms, (block) => state.watts[block]).cost;
}

/** What a result stores of a solve. */
export type Convergence = Pick<SolverState, "converged" | "unmet">;

export const convergenceOf = ({ converged, unmet }: SolverState): Convergence => ({
  converged,
  ...(unmet && { unmet }),
});
