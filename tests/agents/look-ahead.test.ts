import { expect, test } from "vitest";
import { lookAhead } from "../../dist/agents/sprint/look-ahead.js";
import { createRace, KEYS, summary } from "../../dist/env/sprint/index.js";
import { loadPolicy } from "../../dist/experiments/host/code.js";

test("it presses the same keys whatever the rival's coin, until that shows", () => {
  const jumpTickOf = (coin) => 120 * Math.round(10 + 20 * coin);
  const target = ({ tick, coin }) => KEYS[tick >= jumpTickOf(coin) ? 4 : 1];
  const [early, late] = [0.3, 0.9].map((coin) =>
    lookAhead(createRace({ rules: "fair", seed: 3, rival: target, coins: [coin, 0.5], start: "follow" }), {
      target,
      rides: 1,
    }),
  );
  // It sees the jump two tenths late.
  const tenths = jumpTickOf(0.3) / 12 + 2;
  expect(new Set(early.slice(0, tenths)).size).toBeGreaterThan(1);
  expect(early.slice(0, tenths)).toEqual(late.slice(0, tenths));
  expect(early).not.toEqual(late);
});

test("it beats the champion from both starts", async () => {
  const { policy: target } = await loadPolicy("results/sprint-champion/policies.mjs");
  for (const start of ["lead", "follow"]) {
    const race = createRace({ rules: "fair", seed: 0, rival: target, start });
    lookAhead(race, { target });
    expect(summary(race).won).toBe(true);
  }
});
