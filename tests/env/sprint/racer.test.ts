import { expect, test } from "vitest";
import { createRace, POLICIES, stepRace } from "../../../env/sprint/index.ts";
import { POLICIES as BLOCKERS } from "../../fixtures/wall.mjs";
import { gapOf, ride, rideUntil, seeds } from "./support.ts";

const against = (seed, start) => ({ rules: "fair", rival: "racer", seed, start });
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const races = (policy, start) => seeds(12).map((seed) => ride(against(seed, start), policy));
const cruise = POLICIES["late-kick"];
const toLane = (target) => (race) => ({
  lane: Math.abs(race.you.lane - target) < 0.1 ? 0 : Math.sign(target - race.you.lane),
});

test.each(Object.keys(POLICIES))("racer beats %s over both starts", (name) => {
  const results = ["lead", "follow"].flatMap((start) => races(POLICIES[name], start));
  expect(mean(results.map(({ won }) => Number(won)))).toBeLessThan(0.5);
});

test.each(["lead", "follow"])("a blocker who starts in the %s gains nothing", (start) => {
  const results = races(BLOCKERS.wall, start);
  expect(mean(results.map(({ margin }) => margin))).toBeLessThan(0);
  expect(Math.max(...results.map(({ rival }) => rival.blockedEnergy))).toBeLessThan(500);
});

test.each(["lead", "follow"])("it answers an attack on the first lap, and calls off a feint (you %s)", (start) => {
  const race = rideUntil(createRace(against(1, start)), cruise, ({ time }) => time >= 6);
  const { rival, mind } = race.hidden;
  const cruisingSpeed = rival.speed;
  rideUntil(
    race,
    () => ({ gas: true, ...(start === "follow" && toLane(0.7)(race)) }),
    ({ time }) => time >= 9,
  );
  expect(rival.speed).toBeGreaterThan(cruisingSpeed + 1.5);
  expect(rival.power).toBeGreaterThan(1000);
  stepRace(race, 2, { ease: true });
  expect(rival.power).toBeLessThan(500);
  expect(mind.state).not.toBe("sprint");
});

test.each([
  [0, "above"],
  [1.5, "below"],
])("it passes a rider in lane %s on the open side, %s", (lane, side) => {
  const race = rideUntil(createRace(against(2, "lead")), toLane(lane), (race) => gapOf(race) < 0);
  expect(race.you.lane).toBeCloseTo(lane, 0);
  expect(race.hidden.rival.lane > race.you.lane ? "above" : "below").toBe(side);
});

test("it rides the short line when the wheel goes up the banking", () => {
  const race = rideUntil(createRace(against(2, "lead")), toLane(5), ({ time }) => time >= 8);
  expect([race.you.lane > 4, race.hidden.rival.lane]).toEqual([true, 0]);
});

test("it eases when it is boxed in", () => {
  const race = rideUntil(createRace(against(2, "lead")), cruise, ({ time }) => time >= 10);
  const { rival } = race.hidden;
  Object.assign(rival, { position: race.you.position - 1.8, speed: race.you.speed + 1 });
  stepRace(race, 0.1, {});
  expect(race.rivalSide.lastInput).toMatchObject({ ease: true, gas: false });
});

test("with less W′ it sprints later", () => {
  const [fresh, tired] = [20_000, 5000].map((wPrimeLeft) => {
    const race = rideUntil(createRace(against(4, "follow")), cruise, ({ you }) => you.distanceLeft < 300);
    race.hidden.rival.wPrimeLeft = wPrimeLeft;
    return rideUntil(race, cruise, ({ hidden }) => hidden.mind.state === "sprint").hidden.rival.distanceLeft;
  });
  expect(fresh).toBeGreaterThan(215);
  expect(tired).toBeLessThan(fresh - 40);
});
