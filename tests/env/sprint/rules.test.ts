import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRace, POLICIES } from "../../../env/sprint/index.ts";
import { acrossOf, gapOf, imbalance, noKeys, overlaps, randomKeys, ride, rideUntil } from "./support.ts";

test.each([2, 3, 5])("tapping gas on one tick in %d does not hide a jump", (period) => {
  const race = createRace({ seed: 1 });
  const jumpedAt = rideUntil(race, noKeys, ({ you }) => you.distanceLeft < 280).time;
  const tap = ({ tick }) => ({ gas: tick % period === 0 });
  rideUntil(race, tap, ({ hidden }) => hidden.mind.state === "sprint");
  expect(race.time - jumpedAt).toBeLessThan(2 * race.hidden.mind.personality.reactionSeconds);
});

describe("riders are solid", () => {
  test("a rider cannot ride through the wheel in front, and the ledger shows what trying cost", () => {
    let closest = Infinity;
    const watch = (race) => {
      closest = Math.min(closest, -gapOf(race));
    };
    const { you, rival, won } = ride({ start: "follow", rival: noKeys }, () => ({ gas: true }), watch);
    expect(closest).toBeCloseTo(0.3, 9);
    expect(won).toBe(false);
    expect(you.blockedEnergy).toBeGreaterThan(10_000);
    expect(imbalance(you)).toBeCloseTo(0, 5);
    expect(rival.finishSpeed).toBeCloseTo(40 / 3.6, 6);
  });

  test("a rider alongside cannot steer through the other", () => {
    const race = createRace({ start: "follow", rival: () => ({ ease: true }) });
    const drawAlongside = ({ you }) => ({ gas: you.speed < 11.2, lane: you.lane < 0.6 ? 1 : 0 });
    rideUntil(race, drawAlongside, () => gapOf(race) > -0.25);
    const across = [];
    const barge = () => {
      across.push(acrossOf(race));
      return { ease: true, lane: -1 };
    };
    rideUntil(race, barge, () => Math.abs(gapOf(race)) > 0.29);
    expect(across.length).toBeGreaterThan(30);
    expect(Math.min(...across)).toBeGreaterThanOrEqual(0.5);
    expect(Math.min(...across)).toBeLessThan(0.52);
    expect(race.hidden.rival.lane).toBe(0);
  });
});

describe("a leader with a rider above and behind", () => {
  /** Metres that the leader moves in 0.1 s of steering, from lane 1 with the other rider in lane 2. */
  function moved(fromM, lane, followingGap = 1.1) {
    const keepLane = (target) => (view) => ({ lane: view.you.lane < target ? 1 : 0 });
    const constants = { followingGap };
    const race = createRace({ rival: keepLane(2), constants });
    rideUntil(race, keepLane(1), ({ you }) => you.distanceLeft < fromM);
    const before = { gap: gapOf(race), lane: race.you.lane, tick: race.tick };
    rideUntil(
      race,
      () => ({ lane }),
      ({ tick }) => tick === before.tick + 12,
    );
    return { gap: before.gap, metres: race.you.lane - before.lane };
  }

  test("may not chop inside 200 m", () => expect(moved(199, 1).metres).toBe(0));
  test("may steer away", () => expect(moved(199, -1).metres).toBeCloseTo(-0.158, 6));
  test("may steer across before 200 m", () => expect(moved(205, 1).metres).toBeCloseTo(0.158, 6));
  test("may steer across a rider more than 2 m behind", () => {
    const { gap, metres } = moved(199, 1, 2);
    expect(gap).toBeGreaterThan(2);
    expect(metres).toBeCloseTo(0.158, 6);
  });
});

const seed = fc.nat(1e6);
const policy = fc.oneof(
  fc.constantFrom(...Object.values(POLICIES)),
  fc.tuple(seed, fc.integer({ min: 1, max: 120 })).map(([keys, ticks]) => randomKeys(keys, ticks)),
);
const jitter = fc.constantFrom(0, 0.5, 1);

test("swapping the riders swaps the result exactly", () => {
  const swaps = fc.property(seed, policy, policy, jitter, fc.constantFrom(0, 0.2), (seed, a, b, jitter, delay) => {
    const byCoin = (view) => (view.coin < 0.5 ? a(view) : b(view));
    const first = ride({ seed, jitter, delay, start: "lead", rival: b }, byCoin);
    const second = ride({ seed, jitter, delay, start: "follow", rival: byCoin }, b);
    expect([second.rival, second.you, second.margin + first.margin]).toEqual([first.you, first.rival, 0]);
  });
  fc.assert(swaps, { seed: 1, numRuns: 40 });
});

test("under any keys the ledger closes, W′ and the lane stay in bounds, and riders never overlap", () => {
  const options = fc.record({
    seed,
    jitter,
    rival: fc.oneof(fc.constantFrom("standard", "patient"), policy),
    start: fc.constantFrom("lead", "follow"),
    legs: fc.constantFrom(0.8, 1, 1.3),
  });
  const isSound = ({ wPrimeLeft, lane, speed, power }, legs) =>
    wPrimeLeft >= 0 && wPrimeLeft <= 20_000 && lane >= 0 && lane <= 7 && speed >= 2 && power <= 1550 * legs + 1e-9;
  const holds = fc.property(options, policy, (options, keys) => {
    const { you, rival, margin } = ride(options, keys, (race) => {
      if (overlaps(race)) throw new Error(`overlap at ${race.time} s`);
      if (!isSound(race.you, 1) || !isSound(race.hidden.rival, options.legs)) throw new Error(`at ${race.time} s`);
    });
    expect(imbalance(you)).toBeCloseTo(0, 5);
    expect(imbalance(rival)).toBeCloseTo(0, 5);
    expect(margin).toBe(rival.time - you.time);
  });
  fc.assert(holds, { seed: 2, numRuns: 150 });
});

describe("a policy's view", () => {
  test("leads to neither the personality nor the other rider", () => {
    const race = rideUntil(createRace({ seed: 3 }), POLICIES["lead-and-jump"], ({ time }) => time > 30);
    const reachable = new Set();
    const visit = (value) => {
      if (typeof value !== "object" || value === null || reachable.has(value) || ArrayBuffer.isView(value)) return;
      reachable.add(value);
      const getters = Object.getOwnPropertyNames(Object.getPrototypeOf(value));
      for (const key of [...Object.keys(value), ...getters]) if (key !== "__proto__") visit(value[key]);
    };
    visit(race.view);
    const { hidden } = race;
    expect(reachable.has(race.view.you)).toBe(true);
    for (const secret of [race, race.you, hidden, hidden.rival, hidden.mind, hidden.mind.personality]) {
      expect(reachable.has(secret)).toBe(false);
    }
    expect(Object.keys(race.view.rival)).toEqual(["position", "speed", "lane"]);
  });

  test("is the same whatever the rival, until the rival acts", () => {
    const [first, second] = [{ seed: 1 }, { seed: 2, rival: "patient", legs: 2 }].map(
      (options) => rideUntil(createRace(options), noKeys, ({ time }) => time > 10).view.observation,
    );
    for (const name in first) expect(second[name], name).toBeCloseTo(first[name], 6);
  });
});
