import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { addRowProducts, dot } from "./products.ts";

/** The covariance C = B D² Bᵀ. B and D lag behind C until the next `decompose`. */
export interface Covariance {
  diagonal: boolean;
  /** C: its diagonal alone, or n × n numbers of which only the lower half counts. */
  entries: Float64Array;
  /** B, with an eigenvector in each column. Empty when diagonal. */
  axes: Float64Array;
  /** The diagonal of D. */
  scales: Float64Array;
  /** B D. Empty when diagonal. */
  scaledAxes: Float64Array;
}

export function createCovariance(n: number, diagonal: boolean): Covariance {
  const scales = new Float64Array(n).fill(1);
  const identity = new Float64Array(diagonal ? 0 : n * n);
  for (let i = 0; i < identity.length; i += n + 1) identity[i] = 1;
  const entries = (diagonal ? scales : identity).slice();
  return { diagonal, entries, axes: identity, scales, scaledAxes: identity.slice() };
}

/** Eq. 39: y = B D z, for each row z of `normals`. */
export function shapeSteps({ diagonal, scales, scaledAxes }: Covariance, normals: Float64Array, steps: Float64Array) {
  const n = scales.length;
  if (diagonal) {
    for (let row = 0; row < steps.length; row += n) {
      for (let i = 0; i < n; i++) steps[row + i] = scales[i] * normals[row + i];
    }
  } else {
    addRowProducts(steps.fill(0), normals, scaledAxes, n);
  }
}

/** B z, which is C^(-1/2) y for the step y made from z. */
export function rotate({ diagonal, axes }: Covariance, z: Float64Array): Float64Array {
  return diagonal ? z : z.map((_, i) => dot(axes, i * z.length, z, 0, z.length));
}

// Working space, written whole before each use.
let plain = new Float64Array(0);
let weighted = new Float64Array(0);

/** Eq. 47: C ← decay C + pathWeight p pᵀ + Σ stepWeights[k] y_k y_kᵀ. */
export function adapt(
  { diagonal, entries }: Covariance,
  decay: number,
  pathWeight: number,
  path: Float64Array,
  stepWeights: Float64Array,
  steps: Float64Array,
): void {
  const n = path.length;
  const count = stepWeights.length;
  if (diagonal) {
    for (let i = 0; i < n; i++) entries[i] = decay * entries[i] + pathWeight * path[i] * path[i];
    for (let k = 0; k < count; k++) {
      const weight = stepWeights[k];
      for (let i = 0, at = k * n; i < n; i++, at++) entries[i] += weight * steps[at] * steps[at];
    }
    return;
  }
  if (plain.length !== steps.length) {
    plain = new Float64Array(steps.length);
    weighted = new Float64Array(steps.length);
  }
  for (let i = 0; i < n; i++) {
    const pull = pathWeight * path[i];
    for (let j = 0, at = i * n; j <= i; j++, at++) entries[at] = decay * entries[at] + pull * path[j];
    for (let k = 0, at = i * count; k < count; k++, at++) {
      plain[at] = steps[k * n + i];
      weighted[at] = stepWeights[k] * plain[at];
    }
  }
  addRowProducts(entries, weighted, plain, count, true);
}

/** Brings B and D up to date. ml-matrix's symmetric routine is arithmetic and square roots, so it is portable. */
export function decompose({ diagonal, entries, axes, scales, scaledAxes }: Covariance): void {
  const n = scales.length;
  // Rounding can leave a vanishing variance just below zero. A scale of zero ends the run as ill-conditioned.
  if (diagonal) {
    for (let i = 0; i < n; i++) scales[i] = Math.sqrt(Math.max(entries[i], 0));
    return;
  }
  const matrix = new Matrix(n, n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) matrix.set(i, j, entries[i * n + j]).set(j, i, entries[i * n + j]);
  }
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(matrix, { assumeSymmetric: true });
  for (let j = 0; j < n; j++) scales[j] = Math.sqrt(Math.max(realEigenvalues[j], 0));
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      axes[i * n + j] = eigenvectorMatrix.get(i, j);
      scaledAxes[i * n + j] = axes[i * n + j] * scales[j];
    }
  }
}
