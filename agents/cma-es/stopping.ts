import type { CmaEsState, StopReason } from "./state.ts";

const FITNESS_TOLERANCE = 1e-12;
/** Limits on the longest axis of the distribution, as multiples of the first sigma. */
const SMALLEST_STEP = 1e-12;
const LARGEST_STEP = 1e20;
/** A condition number of 1e14. */
const LARGEST_AXIS_RATIO = 1e7;

function isFlat(low: number, high: number): boolean {
  return low === high || high - low < FITNESS_TOLERANCE * Math.max(1, Math.min(Math.abs(low), Math.abs(high)));
}

/** Records a generation's best and worst fitness, and says why the run should end, if it should. */
export function checkProgress(state: CmaEsState, best: number, worst: number): StopReason | null {
  const { recentFitness, covariance, start } = state;
  const window = 10 + Math.ceil((30 * state.mean.length) / state.populationSize);
  if (recentFitness.push(best) > window) recentFitness.shift();
  const mayBeFlat = recentFitness.length === window && isFlat(best, worst);
  if (mayBeFlat && isFlat(Math.min(...recentFitness), Math.max(...recentFitness))) return "flat-fitness";

  let longest = 0;
  let shortest = Infinity;
  for (const scale of covariance.scales) {
    longest = Math.max(longest, scale);
    shortest = Math.min(shortest, scale);
  }
  const step = (state.sigma * longest) / start.sigma;
  if (step < SMALLEST_STEP) return "small-steps";
  if (step > LARGEST_STEP) return "diverged";
  return longest < LARGEST_AXIS_RATIO * shortest ? null : "ill-conditioned";
}
