import { expect, test } from "vitest";
import { marginsOf, tally } from "../../dist/experiments/games/sprint/races.js";
import { POLICIES } from "../../results/sprint-champion/policies.mjs";
import { POLICIES as UNSEEN } from "../fixtures/unseen-scripts.mjs";

const { champion } = POLICIES;
/** Test seeds that the published boards do not reach. */
const SEEDS = Array.from({ length: 25 }, (_, i) => 800 + i);

function shareWon(name, policy, rival) {
  const { wins, races } = tally(
    ["lead", "follow"].flatMap((start) => marginsOf({ name, policy }, { rules: "fair", start, rival }, SEEDS)),
  );
  return wins / races;
}

test.for(["racer", "standard", "patient"])("the champion wins at least nine races in ten against %s", (rival) => {
  expect(shareWon("champion", champion, rival)).toBeGreaterThanOrEqual(0.9);
});

test.for(Object.keys(UNSEEN))("%s, which it never met in training, wins at most 55 races in 100 against it", (name) => {
  expect(shareWon(name, UNSEEN[name], champion)).toBeLessThanOrEqual(0.55);
});
