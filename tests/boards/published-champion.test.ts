import { expect, test } from "vitest";
import { createRace, finishRace, summary } from "../../dist/env/sprint/race.js";
import { POLICIES } from "../../results/sprint-champion/policies.mjs";
import { POLICIES as UNSEEN } from "../fixtures/unseen-scripts.mjs";

const { champion } = POLICIES;

/** Over both starts, on test seeds that the published boards do not reach. */
function shareWon(policy, rival) {
  const races = ["lead", "follow"].flatMap((start) =>
    Array.from({ length: 25 }, (_, i) => createRace({ rules: "fair", seed: 800 + i, start, rival })),
  );
  return races.filter((race) => summary(finishRace(race, policy)).won).length / races.length;
}

test.for(["racer", "standard", "patient"])("the champion wins at least nine races in ten against %s", (rival) => {
  expect(shareWon(champion, rival)).toBeGreaterThanOrEqual(0.9);
});

test.for(Object.keys(UNSEEN))("%s, which it never met in training, wins at most 55 races in 100 against it", (name) => {
  expect(shareWon(UNSEEN[name], champion)).toBeLessThanOrEqual(0.55);
});
