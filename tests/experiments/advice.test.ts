import { expect, test } from "vitest";
import { drawLegs } from "../../env/sprint/legs.ts";
import { createRace } from "../../env/sprint/race.ts";
import { traceRace } from "../../env/sprint/telemetry.ts";
import { adviceFrom, outcomeOf } from "../../planning/sprint/advice.ts";
import { legsOfKind, readLegs, untrainedWarning } from "../../planning/sprint/legs.ts";

test("a jump is judged by the rider's own legs, and goes to the right rider", () => {
  const jumpsAt =
    (metres, lane) =>
    ({ you, rival }) => ({
      gas: you.distanceLeft <= metres,
      ease: rival.position > you.position,
      lane: Math.sign(Math.round(4 * (lane - you.lane))),
    });
  const riders = { you: { peakPower: 900, wPrime: 9000 }, rival: { peakPower: 2000 } };
  const race = createRace({ riders, rival: jumpsAt(120, 0) });
  const { jumpM, rivalJumpM, highestLane } = outcomeOf(race, traceRace(race, jumpsAt(210, 4)));
  expect([jumpM, rivalJumpM, highestLane]).toEqual([209.5, 119.5, 4].map((value) => expect.closeTo(value, -0.3)));
});

test("advice gives Wilson's interval, medians, and no jump where most races have none", () => {
  const outcomes = Array.from({ length: 11 }, (_, i) => ({
    margin: i - 8,
    firstLapKmh: 30 + i * i,
    highestLane: 1,
    jumpM: i < 5 ? 200 : null,
    rivalJumpM: i < 6 ? 100 : null,
  }));
  expect(adviceFrom(outcomes)).toMatchObject({
    // Two of eleven, since a dead heat is no win.
    winRate: { value: 2 / 11, low: expect.closeTo(0.0514, 3), high: expect.closeTo(0.477, 3) },
    meanMargin: -3,
    firstLapKmh: { median: 55, low: 31, high: 111 },
    jumpM: null,
    rivalJumpM: { median: 100 },
  });
});

test("typed figures take units, and override a file's", () => {
  const fields = { "rival-weight": "165lb", "rival-w-prime": "18.5 kJ", "rival-cda": "0.22 m²", cp: "999" };
  const { legs, notes } = readLegs("rival", { cp: 280, mass: 90 }, fields, String);
  expect(legs).toEqual({ peakPower: 1550, wPrime: 18_500, cp: 280, mass: 84.843, cda: 0.22 });
  expect(notes.at(-1)).toBe("Assumed as usual: Peak power");
});

test("only legs unlike the drawn ones get a warning, which says whose and why", () => {
  const [you, rival] = drawLegs(123_456);
  expect(untrainedWarning({ you, rival })).toBeUndefined();
  expect(untrainedWarning({ you: legsOfKind("long"), rival: legsOfKind("kicker") })).toBeUndefined();
  const usual = legsOfKind("usual");
  expect(untrainedWarning({ you: usual, rival: { ...usual, cda: 0.4 } })).toMatch(
    /: the rival's CdA is not from [^;]*$/,
  );
  const stronger = { ...usual, peakPower: 1900, wPrime: 24_500 };
  expect(untrainedWarning({ you: stronger, rival: usual })).toMatch(/: your strength[^;]*$/);
});
