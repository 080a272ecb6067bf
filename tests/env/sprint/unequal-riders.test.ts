import { describe, expect, test } from "vitest";
import { checkEnv, createDuel, make } from "../../../env/index.ts";
import { drawLegs, KINDS } from "../../../env/sprint/legs.ts";
import { POLICIES } from "../../../env/sprint/policies.ts";
import { createRace, finishRace, Race, stepRace, summary } from "../../../env/sprint/race.ts";
import { STARTS, setUpRace } from "../../../env/sprint/setup.ts";

const [first, second] = [POLICIES["banking-rush"], POLICIES["late-kick"]];
const ride = (race, policy = first) => summary(finishRace(race, policy));

describe.each([
  { legs: { peakPower: 1700 }, delay: 0.2 },
  { legs: { wPrime: 15_000, cp: 400 }, delay: 0.2 },
  { legs: { mass: 70, cda: 0.22 }, delay: 0.2 },
  { legs: {}, delay: 0.5 },
])("riders who differ by $legs and a delay of $delay", ({ legs, delay }) => {
  test.each(["racer", second])("the change given to both is the race with those constants", (rival) => {
    for (const start of STARTS) {
      const options = { rules: "fair", seed: 3, start, rival };
      const both = ride(createRace({ ...options, riders: { you: legs, rival: legs }, delay }));
      expect(both).toEqual(ride(createRace({ ...options, constants: legs, delay })));
      expect(both).not.toEqual(ride(createRace(options)));
    }
  });

  test("the change acts on the rival as it does on you", () => {
    for (const [start, otherStart] of [STARTS, [...STARTS].reverse()]) {
      const setup = setUpRace({ rules: "fair", seed: 3, start, rival: second });
      const asYou = ride(new Race({ ...setup, riders: { you: legs }, delay, rivalDelay: setup.delay }));
      const theirs = { riders: { rival: legs }, rivalDelay: delay };
      const asRival = ride(new Race({ ...setup, ...theirs, start: otherStart, rival: first }), second);
      expect([asRival.rival, asRival.you]).toEqual([asYou.you, asYou.rival]);
    }
  });
});

test("the other start on one seed swaps the drawn legs along with the places", () => {
  const leading = ride(createRace({ seed: 8, riders: "drawn", start: "lead", rival: second }));
  const following = ride(createRace({ seed: 8, riders: "drawn", start: "follow", rival: first }), second);
  expect([following.rival, following.you]).toEqual([leading.you, leading.rival]);
  const { observation } = createRace({ seed: 8, riders: "drawn", start: "follow" });
  expect(observation).toMatchObject({ peakPower: drawLegs(8)[1].peakPower, fullWPrime: drawLegs(8)[1].wPrime });
});

test("drawn riders differ in kind: the one with more peak power for its size has less W′", () => {
  const opposite = Array.from({ length: 400 }, (_, seed) => drawLegs(seed)).filter(
    ([a, b]) => (a.peakPower / a.cp - b.peakPower / b.cp) * (a.wPrime / a.cp - b.wPrime / b.cp) < 0,
  );
  expect(opposite.length).toBeGreaterThan(0.7 * 400);
});

test("a rider can read the other's effort from its riding, in terms of its own legs", () => {
  const riders = { you: KINDS.long, rival: KINDS.kicker };
  const race = createRace({ seed: 5, start: "follow", riders, rival: () => ({ gas: true }) });
  stepRace(race, 4.8, {});
  const { power, wPrimeLeft } = race.hidden.rival;
  stepRace(race, 0.2, {});
  const { rivalPower, rivalPeakPower, rivalWPrime } = race.observation;
  expect(rivalPower).toBeCloseTo(power / 1348.5, 2);
  expect(rivalPeakPower).toBeCloseTo(1782.5 / 1348.5, 1);
  expect(rivalWPrime).toBeCloseTo(1 - (16_000 - wPrimeLeft) / 26_000, 2);
});

test("nothing of the other's legs shows before it has ridden, unless the race shows them", () => {
  const seenAgainst = (rival, more = {}) => createRace({ seed: 2, riders: { rival }, ...more }).observation;
  expect(seenAgainst({ ...KINDS.kicker, mass: 100, cp: 300, cda: 0.3 })).toEqual(seenAgainst(KINDS.long));
  expect(seenAgainst(KINDS.kicker, { showsLegs: true })).toMatchObject({ peakPowerRatio: 1.15, wPrimeRatio: 0.8 });
});

test("riders who cannot exist, or who ride the original rules, are refused", () => {
  expect(() => createRace({ riders: { you: { peakPower: 300 } } })).toThrow("300 W, must be at least its CP, 340 W");
  expect(() => createRace({ rules: "original", riders: "drawn" })).toThrow("only the fair rules");
  expect(() => createRace({ riders: { you: { mass: 8 } } })).toThrow("mass");
});

test("OpenSprint-v1 passes the checker, and the duel shows each rider what it would", () => {
  checkEnv(make("OpenSprint-v1"));
  const { observations } = createDuel({ riders: "drawn", leader: "rider_0" }).reset({ options: { raceSeed: 4 } });
  for (const [rider, start] of [
    ["rider_0", "lead"],
    ["rider_1", "follow"],
  ]) {
    const { observation } = make("OpenSprint-v1", { rivals: [{ start }] }).reset({ options: { raceSeed: 4 } });
    expect(observations[rider]).toEqual(observation);
  }
});
