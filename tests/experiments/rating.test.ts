import { expect, test } from "vitest";
import { createStream } from "../../env/core/random.ts";
import { wilson } from "../../env/core/statistics.ts";
import { ratingOf } from "../../experiments/games/rating.ts";

const PANEL = [1070, 1330, 1460, 1500, 1630, 1640, 1710, 1880, 1940, 1950];
const chanceOf = (lead) => 1 / (1 + 10 ** (-lead / 400));
const ratingAt = (share, opponent) => opponent + 400 * Math.log10(share / (1 - share));
const rounds = (count, game) => Array.from({ length: count }, (_, i) => game(i));
const holds = ({ low, high }, truth) => low <= truth && truth <= high;

function simulated(strength, stream, isPaired = false) {
  const game = (rating) => Number(stream() < chanceOf(strength - rating));
  const round = (rating) => (isPaired ? Array(2).fill(game(rating)) : [game(rating), game(rating)]);
  return ratingOf(PANEL.map((rating) => ({ rating, rounds: rounds(40, () => round(rating)) })));
}

test("against one opponent, the rating is Elo's formula of the share won", () => {
  // No round differs from another, so the interval is Wilson's.
  const { value, low, high } = ratingOf([{ rating: 1700, rounds: rounds(25, () => [1, 1, 1, 0]) }]);
  const share = wilson(75, 100);
  expect([value, low, high]).toEqual(
    [75.5 / 101, share.low, share.high].map((p) => expect.closeTo(ratingAt(p, 1700), 0)),
  );
});

test("entries of known strength come out in order, and about 95% of the intervals hold the truth", () => {
  const stream = createStream(0, "ratings");
  const strengths = [800, 1200, 1500, 1650, 2000, 2400];
  const seasons = rounds(100, () => strengths.map((strength) => simulated(strength, stream)));
  expect(seasons.filter((all) => all.some(({ value }, i) => i > 0 && value <= all[i - 1].value))).toEqual([]);
  const covered = seasons.flatMap((all) => all.filter((rating, i) => holds(rating, strengths[i]))).length / 600;
  expect(covered).toBeGreaterThan(0.93);
  expect(covered).toBeLessThan(0.975);
});

test("the interval widens where a round's two games go the same way", () => {
  const stream = createStream(1, "ratings");
  expect(rounds(200, () => simulated(1600, stream, true)).filter((one) => holds(one, 1600)).length).toBeGreaterThan(
    182,
  );
});

test("a perfect score and a score of nothing have ratings, and intervals that run to the end of the scale", () => {
  const always = (points) => ratingOf([{ rating: 1700, rounds: rounds(50, () => [points, points]) }]);
  const near = (share) => expect.closeTo(ratingAt(share, 1700), 0);
  expect(always(1)).toEqual({ value: near(100.5 / 101), low: near(wilson(100, 100).low), high: 4000 });
  expect(always(0)).toEqual({ value: near(0.5 / 101), low: 0, high: near(wilson(0, 100).high) });
});
