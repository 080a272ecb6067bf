/** Bradley and Terry's model on the Elo scale, against opponents whose ratings are fixed. */
import { exp, mean, square, sum } from "../../env/core/math.ts";
import { type Estimate, Z } from "../../env/core/statistics.ts";
import { highestThat } from "../../env/pacing/presets.ts";

/** The ends of the scale. Losing or winning every game rules out no rating on that side. */
const [LOWEST, HIGHEST] = [0, 4000];
const TOLERANCE = 0.01;

export interface Opponent {
  rating: number;
  /** The points won in each game, from 0 to 1. The games of one round may depend on each other. */
  rounds: number[][];
}

/** 400 points ahead are odds of ten to one. */
const winChance = (lead: number): number => 1 / (1 + exp((-Math.LN10 * lead) / 400));

function varianceOfSum(values: readonly number[]): number {
  const centre = mean(values);
  return (values.length * sum(values.map((value) => square(value - centre)))) / Math.max(values.length - 1, 1);
}

/**
 * The rating at which the expected points are those won, which is the likeliest one. One drawn game is added, so that
 * a perfect score has a rating too. As in Wilson's interval, the interval holds each rating that a score test accepts.
 */
export function ratingOf(opponents: readonly Opponent[]): Estimate {
  const games = opponents.map(({ rounds }) => rounds.flat().length);
  const points = sum(opponents.flatMap(({ rounds }) => rounds.flat()));
  const total = (rating: number, ofGame: (chance: number) => number): number =>
    sum(opponents.map((opponent, i) => games[i] * ofGame(winChance(rating - opponent.rating))));
  const expected = (rating: number): number => total(rating, (chance) => chance);
  // An entry that beats the strong and loses to the weak can vary more than the model allows.
  const seen = sum(opponents.map(({ rounds }) => varianceOfSum(rounds.map(sum))));
  const reach = (rating: number): number =>
    Z *
    Math.sqrt(
      Math.max(
        total(rating, (p) => p * (1 - p)),
        seen,
      ),
    );
  const highest = (holds: (rating: number) => boolean): number =>
    Math.round(10 * highestThat(holds, LOWEST, HIGHEST, TOLERANCE)) / 10;
  return {
    value: highest((rating) => expected(rating) / sum(games) <= (points + 0.5) / (sum(games) + 1)),
    low: highest((rating) => expected(rating) + reach(rating) <= points),
    high: highest((rating) => expected(rating) - reach(rating) <= points),
  };
}
