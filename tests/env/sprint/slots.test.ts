import { expect, test } from "vitest";
import { createDuel, createStream, make } from "../../../dist/env/index.js";
import { RaceSlots } from "../../../dist/env/sprint/slots.js";

function seenBy(slots, slot, rider) {
  const rows = new Float64Array(2 * slots.observationWidth);
  slots.observe(slot, rider, rows, slots.observationWidth);
  return [...rows.subarray(slots.observationWidth)];
}

test("a slot without a rival rides the duel's race", () => {
  const stream = createStream(0, "keys");
  const duel = createDuel({ leader: "rider_1", shaping: true, marginScale: 0.5 });
  const slots = new RaceSlots(2, { marginScale: 0.5 });
  duel.reset({ options: { raceSeed: 5 } });
  slots.start(1, 5, "follow");
  const [expected, actual] = [[], []];
  let [paid, last] = [0, undefined];
  while (!slots.isDone(1)) {
    const [first, second] = [stream(), stream()].map((draw) => Math.floor(9 * draw));
    last = duel.step({ rider_0: first, rider_1: second });
    slots.step(1, 12, first, second);
    expected.push([[...last.observations.rider_0], [...last.observations.rider_1], last.rewards.rider_1]);
    actual.push([seenBy(slots, 1, 0), seenBy(slots, 1, 1), slots.potential(1, 1) - paid]);
    paid = slots.potential(1, 1);
  }
  expect(actual).toEqual(expected);
  expect(slots.margin(1)).toBe(last.infos.rider_0.score);
  expect(slots.rider(1, 1).wPrimeLeft / 20_000).toBe(last.observations.rider_1[1]);
});

test("a seeded rival ignores the second action", () => {
  const env = make("Sprint-v2", { rivals: [{ rival: "racer", start: "lead" }] });
  const slots = new RaceSlots(1);
  env.reset({ options: { raceSeed: 3 } });
  slots.start(0, 3, "lead", "racer");
  let last = { terminated: false, info: { score: 0 } };
  do {
    last = env.step(0);
    slots.step(0, 12, 0, 5);
  } while (!last.terminated);
  expect(slots.margin(0)).toBe(last.info.score);
});
