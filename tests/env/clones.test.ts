import { describe, expect, test } from "vitest";
import { integer } from "../../env/core/random.ts";
import {
  clipActions,
  createDuel,
  createStream,
  environmentIds,
  make,
  rescaleActions,
  sampleSpace,
  selectObservations,
  transformReward,
  withEpisodeStatistics,
  withReplay,
  withShaping,
  withTimeLimit,
} from "../../env/index.ts";
import { realisticRider } from "../../env/pacing/realism.ts";
import { cloneRide, createRide, rideBlock, summary as rideSummary, stepRide } from "../../env/pacing/ride.ts";
import { cloneRace, createRace, DT, KEYS, POLICIES, stepRace, summary } from "../../env/sprint/index.ts";
import { SCRIPTS } from "../../env/sprint/policies.ts";
import { SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import { createCounter } from "./core/toy-env.ts";
import { randomKeys, rideUntil, seeds } from "./sprint/support.ts";

/** Rides to the line, and gives all that was seen on the way. */
function rideOut(race, policy) {
  const seen = [];
  while (!race.done) {
    stepRace(race, 0.11, policy(race.view));
    seen.push(Object.values(race.observation), Object.values(race.rivalSide.observation));
  }
  return JSON.stringify([seen, summary(race)]);
}

const byCoin = (race) => KEYS[Math.floor(race.coin * 1000 + race.tick / 200) % 6];

describe("a race's clone", () => {
  const games = [{ rules: "original", delay: 0.1 }, { rules: "fair", legs: 1.1 }, { riders: "drawn" }];
  const cases = games.flatMap((game) => {
    const rules = game.rules ?? "fair";
    return [...SEEDED_RIVALS[rules], ...SCRIPTS[rules], byCoin].map((rival) => ({ ...game, rival }));
  });

  test("rides on to the same bits from any tick, against every rival, whatever another clone does", () => {
    for (const [seed, options] of [...cases, ...cases].entries()) {
      const race = createRace({ ...options, seed, start: seed < cases.length ? "lead" : "follow" });
      const keys = (view) => (view.tick % 700 < 500 ? POLICIES["lead-and-jump"](view) : randomKeys(seed, 50)(view));
      const tick = integer(createStream(seed, "tick"), 4500);
      while (race.tick < tick && !race.done) stepRace(race, 1.7 * DT, KEYS[(race.tick >> 7) % 6]);
      const [clone, other] = [cloneRace(race), cloneRace(race)];
      stepRace(other, 3, KEYS[8]);
      expect(rideOut(clone, keys) === rideOut(race, keys), JSON.stringify({ ...options, seed, tick })).toBe(true);
    }
  });

  test("is refused to a policy, which has only a view", () => {
    expect(() => cloneRace(createRace().view)).toThrow("not a policy's view");
    expect(() => cloneRace(createRace(), { redraw: true })).toThrow("redraw is a seed");
  });
});

describe("a redrawn clone", () => {
  const lead = POLICIES["long-sprint"];

  test.each([
    { rules: "fair", rival: "racer" },
    { rules: "fair", rival: "late-kick", delay: 0.9 },
    { rules: "original", rival: "patient", delay: 0.3 },
    { riders: "drawn", rival: "racer" },
    { riders: "drawn", rival: byCoin },
  ])("is the same whatever is hidden: %j", (options) => {
    const race = rideUntil(createRace({ ...options, seed: 4 }), lead, ({ tick }) => tick === 1813);
    const other = cloneRace(race);
    const { rival, mind } = other.hidden;
    Object.assign(rival, { wPrimeLeft: 777, position: 3, speed: 4, lane: 5, effort: "ease", hasComeDown: true });
    for (let ticks = 0; ticks < (options.delay ?? 0.2) / DT - 0.5; ticks++) rival.remember(race.tick - ticks);
    other.trail.fill(9, -3);
    if (options.riders) Object.assign(rival, { constants: { ...rival.constants, peakPower: 900 }, peakPower: 900 });
    if (mind) Object.assign(mind, { personality: { ...mind.personality, jumpAtM: 1 }, state: "sprint" });
    Object.assign(other.rivalSide, { coin: 0.123, lastInput: KEYS[8] });
    Object.assign(other, { setup: { ...other.setup, seed: 99 }, hidden: { ...other.hidden, seed: 99 } });

    const clone = cloneRace(race, { redraw: 1 });
    expect(clone.observation).toEqual(race.observation);
    const ridden = rideOut(clone, lead);
    expect(rideOut(cloneRace(other, { redraw: 1 }), lead) === ridden).toBe(true);
    if (options.rival !== "late-kick") expect(rideOut(cloneRace(race, { redraw: 2 }), lead) === ridden).toBe(false);
  });

  const nearTheLine = (options) =>
    rideUntil(createRace({ rival: "feint", ...options }), lead, ({ you }) => you.distanceLeft < 80);

  test("works out the W′ of equal legs, and where the rival has got to", () => {
    for (const seed of seeds(4)) {
      const race = nearTheLine({ rules: "fair", seed, start: seed % 2 ? "lead" : "follow" });
      const [truth, guess] = [race, cloneRace(race, { redraw: seed })].map(({ hidden }) => hidden.rival);
      expect(truth.wPrimeLeft).toBeLessThan(15_000);
      expect(Math.abs(guess.wPrimeLeft - truth.wPrimeLeft)).toBeLessThan(150);
      expect(Math.abs(guess.position - truth.position)).toBeLessThan(0.03);
    }
  });

  test.each([0, 7, 30, 1200, 1813, 3000])("leaves the rival seeing you as it did, at tick %i", (tick) => {
    const options = { riders: { you: { wPrime: 30_000 }, rival: { wPrime: 9000, mass: 70 } }, rival: "feint", seed: 2 };
    const race = rideUntil(createRace(options), POLICIES["from-the-gun"], (now) => now.tick === tick);
    const [truth, guess] = [race, cloneRace(race, { redraw: 0 })].map((each) => {
      stepRace(each, 0.2, KEYS[3]);
      return each.rivalSide.observation;
    });
    for (const name of ["rivalPower", "rivalPeakPower", "rivalWPrime"]) expect(guess[name]).toBeCloseTo(truth[name], 1);
  });

  test("judges drawn legs far better once they have sprinted", () => {
    const errorOf = (race) => {
      const [truth, guess] = [race, cloneRace(race, { redraw: 0 })].map(({ hidden }) => hidden.rival);
      return Math.abs(Math.log(guess.peakPower / guess.mass / (truth.peakPower / truth.mass))) / 12;
    };
    const meanError = (raceOf) => seeds(12).reduce((sum, seed) => sum + errorOf(raceOf({ riders: "drawn", seed })), 0);
    expect(meanError(createRace)).toBeGreaterThan(0.07);
    expect(meanError(nearTheLine)).toBeLessThan(0.025);
  });
});

test("a ride's clone rides on to the same bits from any step, whatever another clone does", () => {
  for (const seed of seeds(6)) {
    const stream = createStream(seed, "ride");
    const rider = seed % 2 ? realisticRider("flat-4km", { cp: 250, mass: 80, npWindow: 30 }) : {};
    const ride = createRide({ course: "flat-4km", rider, blocks: 7, stepSeconds: 0.1 });
    stepRide(ride, 250 * stream(), { power: 300 + 200 * stream() });
    const [clone, other] = [cloneRide(ride), cloneRide(ride)];
    stepRide(other, 40, { power: 900 });
    const [copied, original] = [clone, ride].map((each) => {
      stepRide(each, 1.23, { power: 380 });
      while (!each.done) rideBlock(each, { power: 200 + 40 * each.block + each.gap / 100 });
      return rideSummary(each);
    });
    expect(copied).toEqual(original);
  }
  expect(() => cloneRide(createRide({ course: "flat-4km" }).view)).toThrow("not a policy's view");
});

/** It sprints from the first time that it is 3 m behind, and remembers that for each race, as a policy's file does. */
const provoked = new WeakSet();
function grudge(view) {
  if (view.observation.gap < -3) provoked.add(view);
  return KEYS[provoked.has(view) ? 5 : 0];
}

const PACING = { course: "generated", lengthRange: [1000, 1500], blocks: 30, stepSeconds: 0.25 };
const SPRINT = { shaping: true, marginScale: 0.5, ticksPerDecision: 60 };
const MAKERS = {
  "CartPole-v1": () => make("CartPole-v1"),
  "Pacing-v1": () => make("Pacing-v1", { ...PACING, actions: "watts", uncertainty: true, shaping: true }),
  "Sprint-v1": () => make("Sprint-v1", { ...SPRINT, jitter: 1, rivals: [{}, { rival: "late-jump" }] }),
  "Sprint-v2": () => make("Sprint-v2", SPRINT),
  "OpenSprint-v1": () => make("OpenSprint-v1", SPRINT),
  "a rival with a memory": () => make("Sprint-v2", { ...SPRINT, rivals: [{ rival: grudge }] }),
  "every wrapper": () => {
    const watts = clipActions(rescaleActions(make("Pacing-v1", { ...PACING, actions: "watts" })));
    const shaped = withShaping(selectObservations(watts, ["wPrime", "speed"]), ([wPrime]) => 7 * wPrime);
    return withEpisodeStatistics(withTimeLimit(transformReward(shaped, Math.cbrt), 25));
  },
  "a plug-in": () => withEpisodeStatistics(withReplay(() => createCounter(30))),
  "the duel": () => createDuel({ ...SPRINT, riders: "drawn" }),
};

/** Plays random actions, and starts the next episode where one ends. */
function play(env, seed, steps) {
  const stream = createStream(seed, "actions");
  const space = env.actionSpace.low?.[0] === -Infinity ? { ...env.actionSpace, low: [-2], high: [2] } : env.actionSpace;
  const draw = () => sampleSpace(space, stream);
  return seeds(steps).flatMap(() => {
    const step = env.step(env.agents ? { rider_0: draw(), rider_1: draw() } : draw());
    return step.terminated || step.truncated || step.terminations?.rider_0 ? [step, env.reset()] : [step];
  });
}

describe("an environment", () => {
  test("of each built-in kind is tried", () =>
    expect(Object.keys(MAKERS)).toEqual(expect.arrayContaining(environmentIds())));

  test.each(Object.entries(MAKERS))("goes on to the same bits in a clone, and from JSON: %s", (_name, create) => {
    for (const seed of seeds(3)) {
      const [env, restored] = [create(), create()];
      env.reset({ seed });
      play(env, seed, integer(createStream(seed, "step"), 120));
      const [clone, other, stored] = [env.clone(), env.clone(), JSON.stringify(env.getState())];
      play(other, 50, 9);
      const expected = play(env, 60, 110);
      restored.setState(JSON.parse(stored));
      expect(play(clone, 60, 110)).toEqual(expected);
      expect(play(restored, 60, 110)).toEqual(expected);
    }
  });

  test("refuses a state that is not its own, and stays as it was", () => {
    const [env, other] = [make("Sprint-v2"), make("Sprint-v2", { ticksPerDecision: 24 })];
    for (const each of [env, other]) each.reset({ seed: 1 });
    other.step(3);
    const before = env.getState();
    expect(() => env.setState(other.getState())).toThrow("other options");
    expect(() => env.setState(make("Sprint-v1").getState())).toThrow("that of Sprint-v1");
    expect(() => env.setState({ ...before, actions: [9] })).toThrow("the action");
    expect(() => env.setState("{}")).toThrow("state");
    expect(() => withTimeLimit(env, 5).setState(before)).toThrow("state");
    expect(env.getState()).toEqual(before);
  });
});
