import { describe, expect, test } from "vitest";
import { createRace, DT, POLICIES } from "../../../env/sprint/index.ts";
import { gapOf, noKeys, ride, rideUntil, seeds } from "./support.ts";

const isIn = (state) => (race) => race.hidden.mind.state === state;
const sitUp = () => ({ ease: true });
const gas = () => ({ gas: true });

describe("who wins", () => {
  const results = (rival, name) => seeds(32).map((seed) => ride({ seed, rival }, POLICIES[name]));

  test("patient beats the 46 km/h script every time", () => {
    expect(Math.max(...results("patient", "lead-and-jump").map(({ margin }) => margin))).toBeLessThan(0);
  });

  test("40 km/h and a jump at 110 m beats standard every time", () => {
    expect(results("standard", "late-jump").filter(({ won }) => won)).toHaveLength(32);
  });

  test("it beats patient too, unless patient's own jump comes at the same moment", () => {
    const surprised = results("patient", "late-jump").filter(
      ({ race }) => Math.abs(race.hidden.mind.personality.jumpAtM - 110) > 2,
    );
    expect(surprised.length).toBeGreaterThan(24);
    expect(surprised.filter(({ won }) => !won)).toEqual([]);
  });
});

describe.each(seeds(3))("the rival of seed %d", (seed) => {
  const start = (options = {}) => {
    const race = createRace({ seed, ...options });
    return { race, rival: race.hidden.rival, ...race.hidden.mind.personality };
  };

  test("sits on the wheel, then jumps at its own distance", () => {
    const { race, rival, jumpAtM } = start();
    rideUntil(race, noKeys, (now) => !isIn("sit")(now));
    expect(race.hidden.mind.state).toBe("sprint");
    expect(gapOf(race)).toBeCloseTo(1.1, 2);
    expect(Math.abs(rival.distanceLeft - jumpAtM)).toBeLessThan(0.2);
  });

  test("comes through when you sit up, then leads in the low lane", () => {
    const { race, rival, patienceSeconds, leadSpeed } = start();
    rideUntil(race, sitUp, isIn("come-through"));
    expect(Math.abs(race.time - patienceSeconds)).toBeLessThan(0.03);
    rideUntil(race, sitUp, isIn("lead"));
    expect(gapOf(race)).toBeLessThan(-0.3);
    rideUntil(race, sitUp, () => race.time > 15);
    expect(rival.lane).toBe(0);
    expect(rival.speed).toBeCloseTo(leadSpeed, 2);
  });

  test("leads when it starts in front, and sits again once passed", () => {
    const { race } = start({ start: "follow" });
    rideUntil(race, noKeys, isIn("lead"));
    expect(race.tick).toBe(1);
    rideUntil(race, POLICIES["lead-fast"], isIn("sit"));
    expect(gapOf(race)).toBeGreaterThan(0.3);
  });

  test("answers a jump one reaction time after seeing it, and does not call it off", () => {
    const { race, reactionSeconds } = start();
    const jumpedAt = rideUntil(race, noKeys, ({ you }) => you.distanceLeft < 250).time;
    rideUntil(race, gas, isIn("sprint"));
    // Full power gains 0.15 m/s² times the reaction time within 0.05 s.
    expect(race.time - jumpedAt - reactionSeconds).toBeGreaterThan(0);
    expect(race.time - jumpedAt - reactionSeconds).toBeLessThan(0.06);
    rideUntil(race, sitUp, ({ done }) => done);
    expect(race.hidden.mind.state).toBe("sprint");
  });

  test("holds the wheel through an early jump, and answers it at 300 m", () => {
    const { race, rival, reactionSeconds } = start();
    rideUntil(race, noKeys, ({ you }) => you.distanceLeft < 340);
    const seenAt = rideUntil(race, gas, () => rival.distanceLeft <= 300).time;
    expect(race.hidden.mind.state).toBe("sit");
    expect(rival.power).toBeGreaterThan(800);
    rideUntil(race, gas, isIn("sprint"));
    expect(Math.abs(race.time - seenAt - reactionSeconds)).toBeLessThan(2 * DT);
  });

  test.each([
    ["standard", 1],
    ["patient", 0.5],
  ])("as %s, stays in the slipstream until %d m, and passes 0.8 m up", (name, pullOutGap) => {
    const { race, rival } = start({ rival: name });
    const policy = POLICIES["lead-and-jump"];
    rideUntil(race, policy, isIn("sprint"));
    rideUntil(race, policy, () => rival.lane > 0);
    const expectedGap = Math.max(pullOutGap, 0.3 + 0.35 * (rival.speed - race.you.speed));
    expect(gapOf(race)).toBeCloseTo(expectedGap, 1);
    rideUntil(race, policy, () => gapOf(race) < expectedGap - 0.4 || race.done);
    expect(rival.lane).toBeCloseTo(0.8, 1);
  });

  test("passes below a rider at the balustrade", () => {
    const { race, rival } = start();
    rideUntil(race, () => ({ lane: 1 }), isIn("sprint"));
    rideUntil(race, noKeys, () => gapOf(race) < 0);
    expect(rival.lane).toBeLessThanOrEqual(6.5);
  });
});
