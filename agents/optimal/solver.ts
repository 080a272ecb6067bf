/**
 * The solver's outer loops. Each stage minimises the smooth model's cost by damped Newton steps, and the next starts
 * from its answer with sharper corners. Under a cap on normalised power, a stage repeats that for several values of the
 * cap's multiplier.
 */
import { InputError } from "../../env/core/errors.ts";
import { clamp, exp, log } from "../../env/core/math.ts";
import { normalisedPower } from "../../env/pacing/limits.ts";
import type { SearchModel } from "../../env/pacing/search-model.ts";
import { newtonStep, type Path, ridePath, takeStep } from "./newton.ts";
import { Terms } from "./smooth-model.ts";

/** The first stage rounds corners over this share of CP. Wide roundings make an easy problem, whose answer starts the next, sharper one. */
const FIRST_SOFTNESS = 0.1;
const SHARPENING = 0.4;
export const SOLVER_STAGES = 8;
const MAX_ITERATIONS_A_STAGE = 25;
/** A stage ends when its next step promises less than this share of the ride's time, for each watt of softness. */
const TOLERANCE = 1e-6;
const FIRST_DAMPING = 1e-7;
/** The shares of a Newton step to try in turn, until one lowers the cost. */
const SHARES = [1, 0.4, 0.15, 0.05];

/** What a stage left unmet: the tolerance on the time, within its iterations, or the cap on normalised power. */
export type Unmet = "tolerance" | "cap";

/** Plain data, which a checkpoint stores. */
export interface SolverState {
  watts: Float64Array;
  softness: number;
  /** The logarithm of λ/(1 − λ), for the multiplier λ of the cap on normalised power. */
  fatigueOdds: number;
  stages: number;
  iterations: number;
  /** The plan's time on the smooth model, in seconds. */
  time: number;
  /** What the latest stage left unmet, if anything. A checkpoint of 0.1.0 lacks this until its next stage. */
  unmet?: Unmet;
  /** All stages have run, and the last one left nothing unmet. */
  converged: boolean;
}

export const hasRunAllStages = ({ stages }: SolverState): boolean => stages >= SOLVER_STAGES;

export function startSolver({ rider, firstCell }: SearchModel, watts?: ArrayLike<number>): SolverState {
  const steady = Math.min(0.95 * rider.cp, rider.maxNp ?? Infinity);
  return {
    watts: watts ? Float64Array.from(watts) : new Float64Array(firstCell.length - 1).fill(steady),
    softness: FIRST_SOFTNESS * rider.cp,
    fatigueOdds: -2,
    stages: 0,
    iterations: 0,
    time: Infinity,
    converged: false,
  };
}

interface Minimum {
  path: Path;
  unmet?: Unmet;
}

function minimise(model: SearchModel, terms: Terms, state: SolverState): Minimum {
  let path = ridePath(model, terms, (block) => state.watts[block]);
  if (path.cost === Infinity) {
    const limit = model.rider.maxNp === undefined ? "cp" : "maxNp";
    throw new InputError(
      `the rider stalls at the power that ${limit} allows, given this mass, maxForce, wind and road`,
    );
  }
  const tolerance = TOLERANCE * terms.softness * path.time;
  let damping = FIRST_DAMPING;
  let isSettled = false;
  for (let iteration = 0; iteration < MAX_ITERATIONS_A_STAGE; iteration++) {
    state.iterations++;
    const step = newtonStep(model, terms, path, damping);
    isSettled = step.expectedGain < tolerance;
    if (isSettled) break;
    const before = path;
    for (const share of SHARES) {
      const trial = takeStep(model, terms, before, step, share);
      damping *= share === 1 ? 0.3 : 3;
      if (!(trial.cost < before.cost)) continue;
      path = trial;
      break;
    }
  }
  state.watts = path.watts;
  return { path, unmet: isSettled ? undefined : "tolerance" };
}

/** At zero softness, the normalised power may miss the cap by this share of it. */
const CAP_TOLERANCE = 2e-4;
const LOWEST_ODDS = -14;

/** Finds the multiplier at which the plan just meets the cap, by the secant rule. */
function minimiseUnderCap(model: SearchModel, state: SolverState, cap: number): Minimum {
  // Where only the cap binds, power goes as the fourth root of the odds.
  let slope = -0.25;
  let last: { odds: number; excess: number } | undefined;
  for (let pass = 0; ; pass++) {
    const odds = state.fatigueOdds;
    const fatigueWeight = 1 / (1 + exp(-odds));
    const { path, unmet } = minimise(model, new Terms(state.softness, fatigueWeight), state);
    const excess = log(normalisedPower(path) / cap);
    const tolerance = CAP_TOLERANCE + (0.1 * state.softness) / model.rider.cp;
    if (last) slope = clamp((excess - last.excess) / (odds - last.odds), -0.5, -0.005);
    state.fatigueOdds = clamp(odds - clamp(excess / slope, -3, 3), LOWEST_ODDS, 6);
    if (Math.abs(excess) < tolerance) return { path, unmet };
    if (state.fatigueOdds === odds || pass === 5) {
      // Staying under the cap wastes about 4λ·|excess| of the time, which is nothing where the cap does not bind.
      const isSlack = excess < 0 && -4 * fatigueWeight * excess < CAP_TOLERANCE;
      return { path, unmet: isSlack ? unmet : "cap" };
    }
    last = { odds, excess };
  }
}

/** Solves at the present softness, and sharpens it. */
export function advanceSolver(model: SearchModel, state: SolverState): void {
  const { maxNp } = model.rider;
  const terms = new Terms(state.softness, 0);
  const { path, unmet } = maxNp === undefined ? minimise(model, terms, state) : minimiseUnderCap(model, state, maxNp);
  state.time = path.time;
  state.stages++;
  state.unmet = unmet;
  state.converged = hasRunAllStages(state) && unmet === undefined;
  state.softness *= SHARPENING;
}

/** Runs every stage, from steady power. */
export function solve(model: SearchModel): SolverState {
  const state = startSolver(model);
  while (!hasRunAllStages(state)) advanceSolver(model, state);
  return state;
}
