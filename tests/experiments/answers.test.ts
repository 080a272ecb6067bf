import { describe, expect, test } from "vitest";
import { createRace } from "../../env/sprint/race.ts";
import { jumpOf, sampleAt } from "../../planning/sprint/tactics.ts";
import { habitsOf, traceOf, winsGainedByHeight } from "../../scripts/answers/habits.ts";
import { contestOf } from "../../scripts/answers/measure.ts";
import { jumpingLate, leadingFast, stayingLow } from "../../scripts/answers/orders.ts";

const sits = () => ({});
const traced = (leader, rival = sits, seed = 0) => traceOf(createRace({ rules: "fair", seed, rival }), leader);
/** It rides in its own lane, so that no wheel holds it back. */
const jumpsAt =
  (metres, lane) =>
  ({ you }) => ({ gas: you.distanceLeft <= metres, lane: Math.sign(Math.round(4 * (lane - you.lane))) });

/** With no key down, a rider who is passed would chase the wheel flat out, which is a jump too. */
const neverChasing = (policy) => (race) => ({ ...policy(race), ease: race.rival.position > race.you.position });

/** Keys are read every tenth of a second, in which a rider at 40 km/h covers 1.1 m. */
function expectJustInside(measured, metres) {
  expect(measured).toBeLessThanOrEqual(metres);
  expect(measured).toBeGreaterThan(metres - 1.6);
}

describe("the jump", () => {
  test("is not moved by early taps, a feint, gaps in the sprint or sitting up before the line", () => {
    let jumpTick = Infinity;
    const restless = ({ you: { distanceLeft }, tick }) => {
      if (distanceLeft <= 180) jumpTick = Math.min(jumpTick, tick);
      if (tick >= jumpTick) return { gas: distanceLeft > 20 && (tick - jumpTick) % 120 < 96 };
      return { gas: (distanceLeft > 400 && tick % 120 < 24) || (distanceLeft < 330 && distanceLeft > 300) };
    };
    const { distanceLeft } = jumpOf(traced(restless).leader);
    expect(distanceLeft).toBeLessThanOrEqual(180);
    expect(distanceLeft).toBeGreaterThan(178);
  });

  test("is absent for a rider who only kicks for a second", () => {
    expect(jumpOf(traced(({ time }) => ({ gas: time > 5 && time < 6 })).leader)).toBeNull();
  });
});

test("the habits of two scripts are those that they were written with", () => {
  const traces = Array.from({ length: 10 }, (_, seed) => traced(neverChasing(jumpsAt(150, 0)), jumpsAt(220, 3), seed));
  const habits = habitsOf(traces);
  expectJustInside(habits.leader.jumpM.value, 150);
  expectJustInside(habits.follower.jumpM.value, 220);
  expect(habits.leaderJumpsFirst.value).toBe(0);
  expect(habits.follower.highestLane.value).toBeCloseTo(3, 0);
  const flatOutAt = (metres) => habits.leader.profile.find(({ metresToGo }) => metresToGo === metres).flatOut.value;
  expect([160, 140].map(flatOutAt)).toEqual([0, 1]);
});

test("the first lap of a leader who holds its speed is ridden at that speed", () => {
  // On a flat track, coming down from the starting lane adds no speed.
  const constants = { straightBankDeg: 0, turnBankDeg: 0 };
  const rival = () => ({ ease: true, lane: -1 });
  const traces = Array.from({ length: 10 }, (_, seed) =>
    traceOf(createRace({ rules: "fair", seed, rival, constants }), jumpsAt(150, 0)),
  );
  const startKmh = traces.reduce((total, { leader }) => total + (3.6 * leader[0].speed) / traces.length, 0);
  const habits = habitsOf(traces);
  for (const name of ["firstLapKmh", "lowestKmh", "kmhBeforeJump"]) expect(habits[name].value).toBeCloseTo(startKmh, 0);
});

test("wins go to the right rider when the follower passes before the bell", () => {
  const traces = Array.from({ length: 10 }, (_, seed) => traced(neverChasing(jumpsAt(0, 0)), jumpsAt(400, 3), seed));
  expect(habitsOf(traces)).toMatchObject({
    leaderWins: { value: 0 },
    leaderAheadAtBell: { value: 0 },
    frontAtBellWins: { value: 1 },
    firstJumperWins: { value: 1 },
    photoFinishes: { value: 0 },
    slowLeaderWins: null,
    leader: { jumpM: null },
  });
});

test("the gain from height is the difference of two shares, with the textbook interval", () => {
  // The higher hundred win 75 races and the lower hundred 25. The standard error is √(2 × 0.75 × 0.25 / 100).
  const races = Array.from({ length: 200 }, (_, i) => ({ lane: 200 - i, won: i < 100 === (i % 4 !== 0) }));
  const { value, low, high } = winsGainedByHeight(races);
  expect(value).toBeCloseTo(0.5, 10);
  expect((high - low) / 2).toBeCloseTo(1.96 * Math.sqrt(0.00375), 1);
});

test("a contest takes out the luck of the start, and counts a dead heat as half", () => {
  const even = contestOf([
    [3, -3],
    [-1, 1],
    [0, 0],
  ]);
  expect(even).toEqual({ margin: { value: 0, low: 0, high: 0 }, wins: { value: 0.5, low: 0.5, high: 0.5 } });
  // Wilson's lower limit for ten of ten is 10 / (10 + 1.96²).
  expect(contestOf(Array(10).fill([1, 2])).wins.low).toBeCloseTo(0.7225, 4);
});

describe("an order", () => {
  test("to stay low stops a climb, but not a pass", () => {
    const climber = traced(stayingLow(() => ({ lane: 1 }))).leader;
    expect(climber.at(-1).lane).toBe(climber[0].lane);

    const passer = ({ you }) => (you.distanceLeft > 200 ? { lane: -1 } : { gas: true, lane: 1 });
    const { follower, margin } = traced(jumpsAt(0, -1), stayingLow(passer));
    expect(margin).toBeLessThan(0);
    expect(follower.at(-1).lane).toBeLessThan(0.9);
  });

  test("to jump late holds the sprint until 114 m out", () => {
    expectJustInside(jumpOf(traced(jumpingLate(() => ({ gas: true }))).leader).distanceLeft, 114);
  });

  test("to lead fast holds 58 km/h to the bell, and no further", () => {
    const { leader } = traced(leadingFast(() => ({ ease: true, lane: -1 })));
    expect(3.6 * sampleAt(leader, 260).speed).toBeCloseTo(58, 0);
    expect(3.6 * sampleAt(leader, 100).speed).toBeLessThan(50);
  });
});
