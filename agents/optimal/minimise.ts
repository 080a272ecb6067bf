/** Damped Newton steps on the smooth model, at one softness and one multiplier of the cap. */
import { InputError } from "../../env/core/errors.ts";
import type { SearchModel } from "../../env/pacing/search-model.ts";
import { newtonStep, type Path, ridePath, takeStep } from "./newton.ts";
import type { Terms } from "./smooth-model.ts";

const MAX_ITERATIONS_A_STAGE = 25;
/** A stage ends when its next step promises less than this share of the ride's time, for each watt of softness. */
const TOLERANCE = 1e-6;
const FIRST_DAMPING = 1e-7;
/** The shares of a Newton step to try in turn, until one lowers the cost. */
const SHARES = [1, 0.4, 0.15, 0.05];

/** What a stage left unmet: the tolerance on the time, within its iterations, or the cap on normalised power. */
export type Unmet = "tolerance" | "cap";

/** What a search reads and moves on. */
export interface Progress {
  watts: Float64Array;
  /** The width over which corners are rounded, in watts. */
  softness: number;
  /** The logarithm of λ/(1 − λ), for the multiplier λ of the cap on normalised power. */
  fatigueOdds: number;
  iterations: number;
}

export interface Minimum {
  path: Path;
  unmet?: Unmet;
}

/** The watts that a search starts from: just under CP, or at the cap. */
export const steadyStart = ({ cp, rider }: SearchModel): number =>
  Math.min(0.95 * cp.reduce((lowest, watts) => Math.min(lowest, watts)), rider.maxNp ?? Infinity);

/** With `mustStep` it takes a step even if that gains next to nothing, so that the watts follow a small change of terms. */
export function minimise(model: SearchModel, terms: Terms, state: Progress, mustStep = false): Minimum {
  let path = ridePath(model, terms, (block) => state.watts[block]);
  // A plan that was made for another day or other blocks may stall, where steady power does not.
  if (!(path.cost < Infinity)) {
    const watts = steadyStart(model);
    path = ridePath(model, terms, () => watts);
  }
  if (path.cost === Infinity) {
    const limit = model.rider.maxNp === undefined ? "cp" : "maxNp";
    throw new InputError(
      `the rider stalls at the power that ${limit} allows, given this mass, maxForce, wind and road`,
    );
  }
  // A person cannot ride to a fraction of a watt, and a CP that keeps falling makes a sharper answer slow to find.
  const tolerance = TOLERANCE * Math.max(terms.softness, model.rider.durability === undefined ? 0 : 1) * path.time;
  let damping = FIRST_DAMPING;
  let isSettled = false;
  for (let iteration = 0; iteration < MAX_ITERATIONS_A_STAGE; iteration++) {
    state.iterations++;
    const step = newtonStep(model, terms, path, damping);
    isSettled = step.expectedGain < tolerance && (iteration > 0 || !mustStep);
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

/** What `solving` gives, or null if the solver refuses the rider for stalling. */
export function unlessStalled<Result>(solving: () => Result): Result | null {
  try {
    return solving();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
