// Equation numbers are those of Hansen, "The CMA Evolution Strategy: A Tutorial", arXiv 1604.00772.
import { log, square, sum } from "../../env/core/math.ts";

/** The strategy parameters, under the tutorial's names. They are fixed until a restart. */
export interface Parameters {
  /** By rank: positive for the best `mu`, then zero or negative. */
  weights: Float64Array;
  mu: number;
  muEff: number;
  cSigma: number;
  dSigma: number;
  cC: number;
  c1: number;
  cMu: number;
  /** The expected length of a standard normal vector. */
  chiN: number;
  generationsPerDecomposition: number;
}

/** Eq. 48. */
export const defaultPopulationSize = (n: number): number => 4 + Math.floor(3 * log(n));

const effectiveCount = (weights: Float64Array): number => square(sum(weights)) / sum(weights.map(square));

export function createParameters(n: number, populationSize: number, diagonal: boolean): Parameters {
  const mu = Math.floor(populationSize / 2);
  // Eq. 49.
  const shape = Float64Array.from({ length: populationSize }, (_, i) => log((populationSize + 1) / 2) - log(i + 1));
  const positive = shape.subarray(0, mu);
  const negative = shape.subarray(mu);
  const muEff = effectiveCount(positive);

  // Eqs. 55 to 58. A diagonal has fewer entries to learn, so it learns faster (Ros and Hansen, 2008).
  const speedUp = diagonal ? (n + 2) / 3 : 1;
  const cSigma = (muEff + 2) / (n + muEff + 5);
  const dSigma = 1 + 2 * Math.max(0, Math.sqrt((muEff - 1) / (n + 1)) - 1) + cSigma;
  const cC = (4 + muEff / n) / (n + 4 + (2 * muEff) / n);
  const c1 = (speedUp * 2) / (square(n + 1.3) + muEff);
  const cMu = Math.min(1 - c1, (speedUp * 2 * (0.25 + muEff - 2 + 1 / muEff)) / (square(n + 2) + muEff));

  // Eqs. 50 to 53.
  const negativeTotal = Math.min(
    1 + c1 / cMu,
    1 + (2 * effectiveCount(negative)) / (muEff + 2),
    (1 - c1 - cMu) / (n * cMu),
  );
  const positiveScale = 1 / sum(positive);
  const negativeScale = -negativeTotal / sum(negative);
  const weights = shape.map((weight, rank) => weight * (rank < mu ? positiveScale : negativeScale));

  const chiN = Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  // Decomposing is the dearest step, so it waits until a twentieth of the covariance has been replaced.
  const generationsPerDecomposition = diagonal ? 1 : Math.ceil(0.05 / (c1 + cMu));
  return { weights, mu, muEff, cSigma, dSigma, cC, c1, cMu, chiN, generationsPerDecomposition };
}
