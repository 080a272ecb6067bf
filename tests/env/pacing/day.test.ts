import { expect, test } from "vitest";
import { checkEnv, make } from "../../../env/index.ts";
import { pacingOptionsSchema } from "../../../env/pacing/environment.ts";
import { createRide, Ride, rideBlock } from "../../../env/pacing/ride.ts";
import { drawSetting } from "../../../env/pacing/setting.ts";

const LEVEL = { name: "level", distance: [0, 4000], elevation: [0, 0] };
const settingOf = (options, seed) => drawSetting(pacingOptionsSchema.parse(options), seed);
const rideOn = (setting, blocks = 4) => new Ride({ ...setting, blocks, stepSeconds: 0.25 });
const seeds = Array.from({ length: 200 }, (_, seed) => seed);

test("the checker passes an uncertain day on courses of chosen lengths", () => {
  const options = { course: "generated", lengthRange: [500, 900], uncertainty: true, blocks: 5, stepSeconds: 1 };
  expect(() => checkEnv(make("Pacing-v1", options))).not.toThrow();
});

test("days fill their spreads, and stay within them", () => {
  const uncertainty = { cp: 0.1, wPrime: 0.25, wind: 3, windShift: 0 };
  const days = seeds.map((seed) => settingOf({ course: LEVEL, uncertainty }, seed).rider);
  const span = (values) => [Math.min(...values), Math.max(...values)];
  const near = (value, within) => expect.toSatisfy((drawn) => Math.abs(drawn - value) <= within);
  expect(span(days.map(({ cp }) => cp))).toEqual([near(271, 1), near(329, 1)]);
  expect(span(days.map(({ wPrime }) => wPrime))).toEqual([near(15_200, 200), near(24_800, 200)]);
  expect(span(days.flatMap(({ extraHeadwind }) => extraHeadwind))).toEqual([near(-2.9, 0.1), near(2.9, 0.1)]);
});

test("a day with no shift rides as an ordinary ride of its true rider and wind", () => {
  const setting = settingOf({ course: LEVEL, rider: { wind: 1 }, uncertainty: { windShift: 0 } }, 3);
  const { cp, wPrime, extraHeadwind } = setting.rider;
  const rider = { cp, wPrime, wind: 1 + extraHeadwind[0] };
  const rides = [rideOn(setting), createRide({ course: LEVEL, rider, blocks: 4, stepSeconds: 0.25 })];
  for (const ride of rides) for (const power of [380, 200, 340, 300]) rideBlock(ride, { power });
  expect(rides[0].time).toBeCloseTo(rides[1].time, 8);
  expect(rides[0].wPrimeLeft).toBeCloseTo(rides[1].wPrimeLeft, 6);
});

test("the wind shifts on the way, and is felt where the rider is", () => {
  const setting = settingOf({ course: LEVEL, uncertainty: { windShift: 8 } }, 0);
  const [atStart, at2Km] = setting.rider.extraHeadwind;
  const ride = rideOn(setting);
  expect(ride.observation.wind).toBe(atStart);
  rideBlock(ride, { power: 250 });
  expect(Math.abs(at2Km - atStart)).toBeGreaterThan(0.5);
  expect(ride.observation.wind).toBeCloseTo((atStart + at2Km) / 2, 1);
});

test("at the start, nothing but the wind tells a policy one day from another", () => {
  const [first, second] = [0, 1].map((seed) =>
    rideOn(settingOf({ course: LEVEL, uncertainty: { wind: 0, windShift: 0 } }, seed)),
  );
  expect(first.rider.cp).not.toBe(second.rider.cp);
  const shown = ({ view }) => JSON.stringify(view);
  expect(shown(first)).toBe(shown(second));
  expect(first.view.rider).toMatchObject({ cp: 300, wPrime: 20_000 });
});

test("a policy feels the true share of W′, as that share of the announced joules", () => {
  const ride = rideOn(settingOf({ course: LEVEL, uncertainty: true }, 1));
  rideBlock(ride, { power: 400 });
  expect(ride.view.observation.wPrime).toBe(ride.wPrimeLeft / ride.rider.wPrime);
  expect(ride.view.wPrimeLeft).toBeCloseTo(20_000 * ride.view.observation.wPrime, 8);
  expect(ride.view.lowestWPrime).toBe(ride.view.wPrimeLeft);
});

test("a level is a multiple of the announced CP", () => {
  const env = make("Pacing-v1", { course: LEVEL, uncertainty: true, levels: [0, 1, 0.8], blocks: 1, stepSeconds: 1 });
  env.reset({ seed: 0 });
  const { work, time } = env.step(2).info.summary;
  expect(work / time).toBeCloseTo(240, 0);
});

test("lengths are even in their logarithm", () => {
  const lengths = seeds.map((seed) =>
    settingOf({ course: "generated", lengthRange: [100, 1600] }, seed).course.distance.at(-1),
  );
  expect(lengths.every((metres) => metres >= 100 && metres <= 1600)).toBe(true);
  expect(lengths.filter((metres) => metres < 400).length / 200).toBeCloseTo(0.5, 0.7);
});

test.each([
  [{ lengthRange: [2000, 9000] }, /lengthRange.*needs "course": "generated"/],
  [{ course: "generated", lengthRange: [9000, 2000] }, /lengthRange.*shortest/],
  [{ course: "generated", lengthRange: [2, 60] }, /lengthRange/],
  [{ uncertainty: { cp: 5 } }, /uncertainty\.cp/],
])("%j is refused", (options, message) => {
  expect(() => make("Pacing-v1", options)).toThrow(message);
});
