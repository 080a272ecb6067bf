import { expect, test } from "vitest";
import { compileFast } from "../../dist/agents/sprint/networks.js";
import { createRace, KINDS, stepRace, summary } from "../../dist/env/sprint/index.js";
import { readOpenChampion } from "../../dist/experiments/games/sprint/open-champion.js";
import { marginsOf, tally } from "../../dist/experiments/games/sprint/races.js";
import { POLICIES } from "../../results/sprint-champion/policies.mjs";
import { POLICIES as UNSEEN } from "../fixtures/unseen-open-scripts.mjs";

const open = compileFast(readOpenChampion());
const STARTS = ["lead", "follow"];
/** Test seeds that the published boards do not reach. */
const SEEDS = Array.from({ length: 25 }, (_, i) => 800 + i);

const fromBothStarts = (policy, options) =>
  tally(STARTS.flatMap((start) => marginsOf({ name: "rider", policy }, { ...options, start }, SEEDS)));

test.each([
  ["long", "kicker"],
  ["kicker", "long"],
])("as %s against %s, the open champion takes 0.05 s and three races in five from the champion", (you, rival) => {
  const riders = { you: KINDS[you], rival: KINDS[rival] };
  const { meanMargin, wins, races } = fromBothStarts(open, { riders, rival: POLICIES.champion });
  expect(meanMargin).toBeGreaterThanOrEqual(0.05);
  expect(wins / races).toBeGreaterThanOrEqual(0.6);
});

test.for(Object.keys(UNSEEN))("with drawn legs, %s wins at most 55 races in 100 against it", (name) => {
  const { wins, races } = fromBothStarts(UNSEEN[name], { riders: "drawn", rival: open });
  expect(wins / races).toBeLessThanOrEqual(0.55);
});

test("it changes keys at most a third as often as the champion, and is refused for under a second a race", () => {
  function handsOf(policy) {
    const hands = { changes: 0, refusedSeconds: 0 };
    for (const seed of SEEDS) {
      const race = createRace({ seed, start: STARTS[seed % 2], riders: "drawn", rival: "racer" });
      while (!race.done) {
        const before = race.lastInput;
        stepRace(race, 0.1, policy(race.view));
        hands.changes += Number(race.lastInput !== before);
      }
      hands.refusedSeconds += summary(race).you.refusedMoves / 10;
    }
    return hands;
  }
  const { changes, refusedSeconds } = handsOf(open);
  expect(changes).toBeLessThanOrEqual(handsOf(POLICIES.champion).changes / 3);
  expect(refusedSeconds / SEEDS.length).toBeLessThan(1);
});
