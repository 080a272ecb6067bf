/**
 * Nash averaging (Balduzzi et al. 2018). `payoffs[i][j]` is what i takes from j, so the matrix A is antisymmetric and
 * the game's value is zero. A mixture p is an equilibrium when nobody takes anything from it: Ap ≤ 0. Of these we want
 * the one of greatest entropy. It has the form p = softmax(Aλ), where λ ≥ 0 minimises log Σ exp(Aλ). That minimum may
 * lie at infinity, so Newton's method follows it under a barrier, ε·Σ(λ − log λ), as ε shrinks. Then Ap < ε.
 */
import { Matrix, solve } from "ml-matrix";
import { exp, log, sum } from "../../env/core/math.ts";

type Payoffs = readonly (readonly number[])[];

/** As a share of the largest payoff. */
const FINAL_SLACK = 1e-11;
const MAX_NEWTON_STEPS = 60;

const times = (matrix: Payoffs, vector: readonly number[]): number[] =>
  matrix.map((row) => sum(row.map((value, j) => value * vector[j])));

function softmax(logits: number[]): { shares: number[]; logTotal: number } {
  const highest = Math.max(...logits);
  const weights = logits.map((logit) => exp(logit - highest));
  const total = sum(weights);
  return { shares: weights.map((weight) => weight / total), logTotal: highest + log(total) };
}

function centre(payoffs: Payoffs, start: number[], slack: number): number[] {
  const objective = (point: number[]): number =>
    softmax(times(payoffs, point)).logTotal + slack * sum(point.map((value) => value - log(value)));
  let point = start;
  for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
    const { shares } = softmax(times(payoffs, point));
    const taken = times(payoffs, shares);
    // In units of the point itself, which keeps the system well scaled.
    const gradient = point.map((value, j) => slack * (value - 1) - value * taken[j]);
    const deviations = payoffs.map((row, j) =>
      row.map((value, i) => point[j] * (value - taken[j]) * Math.sqrt(shares[i])),
    );
    const hessian = deviations.map((row, j) => times(deviations, row).map((value, k) => value + (j === k ? slack : 0)));
    const direction = solve(new Matrix(hessian), Matrix.columnVector(gradient)).to1DArray();
    if (sum(direction.map((value, j) => value * gradient[j])) < 1e-6 * slack) break;
    const from = point;
    const along = (share: number): number[] => from.map((value, j) => value * (1 - share * direction[j]));
    let share = Math.min(1, 0.99 / Math.max(...direction, 0));
    const before = objective(from);
    // Rounding blurs the objective before it blurs the gradient.
    while (share > 1e-9 && objective(along(share)) > before + 1e-13) share /= 2;
    point = along(share);
  }
  return point;
}

/** The equilibrium of greatest entropy. Copies of an entry count as one, and split its share. */
export function nashMixture(payoffs: Payoffs): number[] {
  const keys = payoffs.map(String);
  const distinct = [...keys.keys()].filter((i) => keys.indexOf(keys[i]) === i);
  const scale = payoffs.reduce((most, row) => Math.max(most, ...row), 0) || 1;
  const game = distinct.map((i) => distinct.map((j) => payoffs[i][j] / scale));
  let point = game.map(() => 1);
  for (let slack = 1; slack >= FINAL_SLACK; slack /= 4) point = centre(game, point, slack);
  const { shares } = softmax(times(game, point));
  return keys.map((key) => shares[distinct.indexOf(keys.indexOf(key))] / keys.filter((other) => other === key).length);
}

/** What each entry takes from the equilibrium: zero for those in it, and less for the rest. */
export const nashRatings = (payoffs: Payoffs, mixture = nashMixture(payoffs)): number[] => times(payoffs, mixture);
