import { expect, test } from "vitest";
import { nashMixture, nashRatings } from "../../agents/league/nash.ts";
import { createStream } from "../../env/core/random.ts";

const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));
const withCopyOf = (payoffs, copied) => [...payoffs, payoffs[copied]].map((row) => [...row, row[copied]]);
const ROCK_PAPER_SCISSORS = [
  [0, -1, 1],
  [1, 0, -1],
  [-1, 1, 0],
];

test("rock, paper and scissors rank equal, and a second rock changes nothing", () => {
  expect(nashMixture(ROCK_PAPER_SCISSORS)).toEqual(near([1 / 3, 1 / 3, 1 / 3]));
  expect(nashRatings(ROCK_PAPER_SCISSORS)).toEqual(near([0, 0, 0]));
  expect(nashMixture(withCopyOf(ROCK_PAPER_SCISSORS, 0))).toEqual(near([1 / 6, 1 / 3, 1 / 3, 1 / 6]));
});

// In a cycle of three, each share is in proportion to the stake between the other two.
test("an uneven cycle", () => {
  expect(
    nashMixture([
      [0, -1, 2],
      [1, 0, -3],
      [-2, 3, 0],
    ]),
  ).toEqual(near([3 / 6, 2 / 6, 1 / 6]));
});

test("the best of a ladder takes all, and the others are rated by their loss to it", () => {
  const ladder = [
    [0, 0.01, 80],
    [-0.01, 0, 2],
    [-80, -2, 0],
  ];
  expect(nashRatings(ladder)).toEqual(near([0, -0.01, -80]));
});

// The first two draw, and the third keeps the first's share at or above 3/4; entropy wants it as low as it can be.
test("among many equilibria, it takes the one of greatest entropy", () => {
  expect(
    nashMixture([
      [0, 0, 1],
      [0, 0, -3],
      [-1, 3, 0],
    ]),
  ).toEqual(near([0.75, 0.25, 0], 3));
  expect(nashMixture([[0]])).toEqual([1]);
});

test("in random games with margins of very different sizes, nobody beats the mixture, and a copy moves no rating", () => {
  for (let seed = 0; seed < 25; seed++) {
    const stream = createStream(seed, "game");
    const size = 2 + seed;
    const upper = Array.from({ length: size }, () =>
      Array.from({ length: size }, () => (stream() - 0.5) * 10 ** (4 * stream() - 2)),
    );
    const payoffs = upper.map((row, i) => row.map((value, j) => value - upper[j][i]));
    const ratings = nashRatings(payoffs);
    expect(Math.max(...ratings)).toBeLessThan(1e-6);
    expect(nashRatings(withCopyOf(payoffs, 1))).toEqual(near([...ratings, ratings[1]], 9));
  }
});
