import { describe, expect, test } from "vitest";
import { ALONE } from "../../dist/agents/team.js";
import { make } from "../../dist/env/index.js";
import { EPISODES } from "../../dist/experiments/boards/score-boards.js";
import { checkEpisodeRepeats, episodesScorer } from "../../dist/experiments/games/episodes.js";
import { scorerOf } from "../../dist/experiments/games/index.js";
import { RIDES } from "../../dist/experiments/games/pacing/boards/rides.js";
import { checkRaceRepeats } from "../../dist/experiments/games/sprint/races.js";
import { DEFAULT_RIDER as rider } from "../../dist/library/pacing.js";

const TOLD = /twice.*keeps state.*Math\.random/;
const SEEDS = { first: 7, count: 1 };
const course = { name: "flat", distance: [0, 300], elevation: [0, 0] };
const rivals = [{ rival: "standard", start: "lead", legs: 1, weight: 1 }];

describe.each([
  ["Sprint-v1", { rivals }, (hard) => ({ gas: hard }), (race) => race.tick === 0],
  ["Sprint-v2", { rivals }, (hard) => ({ gas: hard }), (race) => race.tick === 0],
  ["Pacing-v1", { course, rider, blocks: 4 }, (hard) => ({ power: hard ? 400 : 200 }), (ride) => ride.distance === 0],
  ["CartPole-v1", {}, Number, ({ observation }) => Object.values(observation).every((x) => Math.abs(x) < 0.05)],
])("a run in %s", (id, options, input, isStart) => {
  const score = (policy) => scorerOf({ id, options }, "mine").score(policy, SEEDS, ALONE);

  test("refuses a policy that remembers its last episode", async () => {
    let calls = 0;
    await expect(score(() => input(++calls > 2))).rejects.toThrow(TOLD);
  });

  test("refuses a policy that tosses one coin an episode, and leaves Math.random as it was", async () => {
    const { random } = Math;
    let isHard = false;
    const policy = (view) => {
      if (isStart(view)) isHard = Math.random() < 0.5;
      return input(isHard);
    };
    await expect(score(policy)).rejects.toThrow(TOLD);
    expect(Math.random).toBe(random);
  });

  test("takes a policy that resets its state at the start", async () => {
    let calls = 0;
    const policy = (view) => {
      calls = isStart(view) ? 0 : calls + 1;
      return input(calls > 2);
    };
    expect(await score(policy)).toEqual(expect.any(Number));
  });
});

test("of two riders, the one whose keys differ first is blamed", () => {
  const dice = () => ({ gas: Math.random() < 0.5 });
  const follower = { name: "follower", policy: ({ you, rival }) => ({ gas: rival.speed > you.speed }) };
  expect(() => checkRaceRepeats(follower, { rival: dice, seed: 0 })).toThrow(/^the rival "dice" rode seed 0 twice/);
});

test("an environment that does not repeat itself is not the policy's fault", () => {
  let seed = 0;
  const restless = () => {
    const env = make("CartPole-v1");
    return { ...env, reset: () => env.reset({ seed: seed++ }) };
  };
  const policy = ({ observation }) => Number(Object.values(observation)[2] > 0);
  expect(() => checkEpisodeRepeats(restless, policy, 0)).not.toThrow();
});

test("the boards of a plug-in's game and of pacing refuse a policy that draws from Math.random", () => {
  const player = (policy) => [{ name: "dice", policy }];
  const pole = { environment: { id: "CartPole-v1" }, seeds: SEEDS };
  expect(() =>
    EPISODES.run(
      pole,
      player(() => Number(Math.random() < 0.5)),
    ),
  ).toThrow(TOLD);
  const road = { kind: "course", road: course, rider };
  expect(() =>
    RIDES.run(
      road,
      player(() => ({ power: 300 + Math.random() })),
    ),
  ).toThrow(TOLD);
});

test("a test score that is not finite fails the policy", async () => {
  const spoilt = () => {
    const env = make("CartPole-v1");
    return { ...env, step: (action) => ({ ...env.step(action), reward: Number.NaN, info: {} }) };
  };
  await expect(episodesScorer(spoilt).test(() => 0, SEEDS, ALONE)).rejects.toThrow(
    /mean score on the test seeds is NaN/,
  );
});
