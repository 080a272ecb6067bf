// Active CMA-ES. Equation numbers are those of Hansen, "The CMA Evolution Strategy: A Tutorial", arXiv 1604.00772.
import { InputError } from "../../env/core/errors.ts";
import { exp, pow, sum } from "../../env/core/math.ts";
import { createStream, fillNormal } from "../../env/core/random.ts";
import { fold } from "./bounds.ts";
import { adapt, decompose, rotate, shapeSteps } from "./covariance.ts";
import { dot } from "./products.ts";
import { type CmaEsState, createRun } from "./state.ts";
import { checkProgress } from "./stopping.ts";

/** The current run's mean, within the bounds. A restart takes it back to the start. */
export const incumbent = (state: CmaEsState): Float64Array => fold(state.bounds, state.mean.slice());

/**
 * This generation's candidates, within the bounds: consecutive views of one new buffer, which the caller may
 * keep, change or transfer. Asking again before `tell` gives the same candidates.
 */
export function ask(state: CmaEsState): Float64Array[] {
  if (state.stopped) throw new InputError(`CMA-ES: the search has stopped (${state.stopped})`);
  fillNormal(createStream(state.seed, "cma-es", state.generation), state.normals); // Eq. 38.
  shapeSteps(state.covariance, state.normals, state.steps);
  state.awaitingFitness = true;

  const n = state.mean.length;
  const flat = new Float64Array(state.steps.length);
  const candidates: Float64Array[] = [];
  for (let k = 0; k < state.populationSize; k++) {
    candidates.push(writeCandidate(state, k, flat.subarray(k * n, (k + 1) * n)));
  }
  return candidates;
}

/** Moves the search on by a generation, given each candidate's fitness in the order asked. Lower is better. */
export function tell(state: CmaEsState, fitness: ArrayLike<number>): void {
  if (!state.awaitingFitness) throw new InputError("CMA-ES: call ask before each tell");
  if (fitness.length !== state.populationSize) {
    throw new InputError(`CMA-ES: got ${fitness.length} fitness values for ${state.populationSize} candidates`);
  }
  const order = rank(fitness);
  const bestFitness = fitness[order[0]];
  if (Number.isNaN(bestFitness)) throw new InputError("CMA-ES: every fitness in the generation is NaN");
  if (bestFitness < state.best.fitness) {
    state.best = { x: writeCandidate(state, order[0], new Float64Array(state.mean.length)), fitness: bestFitness };
  }

  state.awaitingFitness = false;
  state.generation++;
  state.generationsInRun++;
  state.evaluations += fitness.length;
  updateDistribution(state, order);

  const reason = checkProgress(state, bestFitness, fitness[order[order.length - 1]]);
  if (reason && state.restartsLeft > 0) {
    state.restartsLeft--;
    state.finishedMeans = [...(state.finishedMeans ?? []), incumbent(state)];
    Object.assign(state, createRun(state.start, 2 * state.populationSize, state.covariance.diagonal));
  } else {
    state.stopped = reason;
  }
}

/** Eq. 40. */
function writeCandidate({ mean, sigma, steps, bounds }: CmaEsState, index: number, out: Float64Array): Float64Array {
  const n = mean.length;
  for (let i = 0, at = index * n; i < n; i++, at++) out[i] = mean[i] + sigma * steps[at];
  return fold(bounds, out);
}

/** Indices from best to worst. NaN comes last, and the sort is stable, so ties keep their order. */
function rank(fitness: ArrayLike<number>): number[] {
  const scored: number[] = [];
  const failed: number[] = [];
  for (let k = 0; k < fitness.length; k++) (Number.isNaN(fitness[k]) ? failed : scored).push(k);
  return scored.sort((a, b) => (fitness[a] < fitness[b] ? -1 : fitness[a] > fitness[b] ? 1 : 0)).concat(failed);
}

/** Eq. 41: the weighted mean of the best `mu` rows. */
function recombine({ mean, parameters }: CmaEsState, rows: Float64Array, order: number[]): Float64Array {
  const n = mean.length;
  const total = new Float64Array(n);
  for (let place = 0; place < parameters.mu; place++) {
    const weight = parameters.weights[place];
    for (let i = 0, at = order[place] * n; i < n; i++, at++) total[i] += weight * rows[at];
  }
  return total;
}

function updateDistribution(state: CmaEsState, order: number[]): void {
  const { mean, covariance, sigmaPath, covariancePath, normals, steps } = state;
  const { weights, mu, muEff, cSigma, dSigma, cC, c1, cMu, chiN, generationsPerDecomposition } = state.parameters;
  const n = mean.length;

  // Eq. 42, with c_m = 1.
  const meanStep = recombine(state, steps, order);
  for (let i = 0; i < n; i++) mean[i] += state.sigma * meanStep[i];

  // Eqs. 43 and 44.
  const whitenedStep = rotate(covariance, recombine(state, normals, order));
  const sigmaGain = Math.sqrt(cSigma * (2 - cSigma) * muEff);
  for (let i = 0; i < n; i++) sigmaPath[i] = (1 - cSigma) * sigmaPath[i] + sigmaGain * whitenedStep[i];
  const pathLength = Math.sqrt(dot(sigmaPath, 0, sigmaPath, 0, n));
  state.sigma *= exp((cSigma / dSigma) * (pathLength / chiN - 1));

  // Eq. 45. The path stalls (h_σ = 0) while sigma grows fast, which would otherwise stretch the covariance too.
  const warmUp = Math.sqrt(1 - pow(1 - cSigma, 2 * state.generationsInRun));
  const stalled = pathLength / warmUp >= (1.4 + 2 / (n + 1)) * chiN;
  const covarianceGain = stalled ? 0 : Math.sqrt(cC * (2 - cC) * muEff);
  for (let i = 0; i < n; i++) covariancePath[i] = (1 - cC) * covariancePath[i] + covarianceGain * meanStep[i];

  // Eq. 46, where ‖C^(-1/2) y‖ = ‖z‖.
  const stepWeights = new Float64Array(order.length);
  for (let place = 0; place < order.length; place++) {
    const row = order[place] * n;
    stepWeights[order[place]] = cMu * weights[place] * (place < mu ? 1 : n / dot(normals, row, normals, row, n));
  }

  // Eq. 47.
  const decay = 1 + (stalled ? c1 * cC * (2 - cC) : 0) - c1 - cMu * sum(weights);
  adapt(covariance, decay, c1, covariancePath, stepWeights, steps);
  if (state.generationsInRun % generationsPerDecomposition === 0) decompose(covariance);
}
