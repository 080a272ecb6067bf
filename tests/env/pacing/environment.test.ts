import { expect, test } from "vitest";
import { InputError } from "../../../env/core/errors.ts";
import { sum } from "../../../env/core/math.ts";
import { generateCourse } from "../../../env/course/generate.ts";
import { type Action, checkEnv, type Env, generateRider, make } from "../../../env/index.ts";
import { pacingOptionsSchema } from "../../../env/pacing/environment.ts";
import { createRide, finishRide, rideBlock } from "../../../env/pacing/ride.ts";
import { scoreRide } from "../../../env/pacing/score.ts";

function play(env: Env, act: (block: number) => Action) {
  env.reset({ seed: 0 });
  const steps = [env.step(act(0))];
  while (!steps[steps.length - 1].terminated) steps.push(env.step(act(steps.length)));
  const rewards = steps.map(({ reward }) => reward);
  return { rewards, total: sum(rewards), info: steps[steps.length - 1].info };
}

const pacing = (options: unknown = {}): Env => make("Pacing-v1", options);

test.each([
  {},
  { course: "generated", rider: "generated", actions: "watts", shaping: true, stepSeconds: 0.5 },
  { course: "climb-6km", rider: { recovery: "empirical", depletion: "coast", wind: -3 }, stepSeconds: 1 },
])("the checker passes %j", (options) => {
  expect(() => checkEnv(pacing(options))).not.toThrow();
});

test("steady CP rides the reference time and gains nothing on the ghost", () => {
  const { rewards, total, info } = play(pacing({ levels: [0, 1] }), () => 1);
  expect(rewards).toHaveLength(80);
  expect(info.summary).toMatchObject({ time: expect.closeTo(1167.898, 2), wPrimeLeft: 20_000 });
  expect(total).toBeCloseTo(0, 3);
  expect(Math.max(...rewards.map(Math.abs))).toBeLessThan(0.02);
});

test("the return is the ghost's time less the rider's, paid block by block", () => {
  const { rewards, total, info } = play(pacing({ course: "flat-4km", actions: "watts" }), () => [340]);
  const { time } = finishRide(createRide({ course: "flat-4km" }), () => ({ power: 340 }));
  expect(total).toBeCloseTo(367.913 - time, 2);
  expect(info.score).toBeCloseTo(total, 9);
  expect(rewards.every((reward) => reward > 0 && reward < 1)).toBe(true);
});

test("a ride that cannot finish terminates with its penalty, which grows with the distance left", () => {
  const env = pacing({ course: "climb-6km", actions: "watts" });
  const [early, late] = [0, 40].map((block) => play(env, (i) => [i < block ? 300 : 0]));
  const stopped = finishRide(createRide({ course: "climb-6km" }), ({ block }) => ({ power: block < 40 ? 300 : 0 }));
  expect(late.info).toMatchObject({ score: scoreRide(stopped), summary: { finished: false, time: null } });
  expect(late.total).toBeCloseTo(scoreRide(stopped), 6);
  expect(early.total).toBeLessThan(late.total);
  expect(late.total).toBeLessThan(play(env, () => [1200]).total);
});

test("shaping moves every discounted return alike, and never the score", () => {
  const discounted = (rewards: number[]): number => rewards.reduceRight((later, reward) => reward + 0.9 * later);
  for (const level of [1, 5, 10]) {
    const plain = play(pacing({ course: "flat-4km" }), () => level);
    const shaped = play(pacing({ course: "flat-4km", shaping: { discount: 0.9 } }), () => level);
    // The potential at rest with a full W′: 0.6 × 20000 J / 300 W.
    expect(discounted(shaped.rewards) - discounted(plain.rewards)).toBeCloseTo(-40, 9);
    expect(shaped.info.score).toBe(plain.info.score);
  }
});

test("raceSeed names the generated course and rider, and the plain loop sees the same numbers", () => {
  const env = pacing({ course: "generated", rider: "generated", levels: [0, 1, 1.2] });
  const ride = createRide({ course: generateCourse(7), rider: generateRider(7) });
  const named = (observation: Float64Array) =>
    Object.fromEntries(env.observationSpace.names.map((name, i) => [name, observation[i]]));
  expect(named(env.reset({ options: { raceSeed: 7 } }).observation)).toEqual(ride.observation);
  while (!ride.done) {
    rideBlock(ride, { power: 1.2 * ride.rider.cp });
    expect(named(env.step(2).observation)).toEqual(ride.observation);
  }
  expect(env.reset({ seed: 7 }).info.raceSeed).toBeGreaterThanOrEqual(2000);
});

test("resolved options survive JSON, an embedded course included", () => {
  const course = { name: "lane", distance: [0, 500], elevation: [10, 12] };
  const resolved = pacingOptionsSchema.parse({ course, rider: { cp: 250 }, blocks: 4 });
  expect(pacingOptionsSchema.parse(JSON.parse(JSON.stringify(resolved)))).toEqual(resolved);
  expect(play(pacing(resolved), () => 3).rewards).toHaveLength(4);
});

test.each([
  [{ course: "roling" }, /course must be .*"rolling-12km".*not "roling"/],
  [{ course: { name: "a", distance: [0, 50], elevation: [0] } }, /course.elevation has 1 values/],
  [{ course: { name: "a", distance: [0, 50], elevation: [0, 90] } }, /course has a slope that reaches 1/],
  [{ rider: { wPrime: 20 } }, /rider.wPrime must be from 1000/],
  [{ rider: { weight: 70 } }, /rider.weight is not a known key/],
  [{ levels: [0, 0.99, 2] }, /must include 0 and 1/],
  [{ block: 3 }, /did you mean "blocks"/],
])("the options %j are refused", (options, message) => {
  expect(() => pacing(options)).toThrow(message);
});

test("a bad action is named and leaves the ride as it was", () => {
  const [levels, watts] = [pacing({ blocks: 1 }), pacing({ actions: "watts" })];
  expect(() => levels.step(3)).toThrow("call reset() first");
  levels.reset();
  watts.reset();
  expect(() => levels.step(300)).toThrow(
    new InputError("Pacing-v1: the action must be a whole number from 0 to 10, not 300"),
  );
  expect(() => watts.step(300)).toThrow("must be an array [watts], not 300");
  for (const bad of [-1, 1201, Number.NaN]) expect(() => watts.step([bad])).toThrow(`from 0 to 1200, not ${bad}`);
  expect(levels.step(3).info.score).toBeCloseTo(0, 6);
  expect(() => levels.step(3)).toThrow("call reset() first");
});
