import { expect, test } from "vitest";
import { scaleObservation } from "../../../dist/agents/networks/scaling.js";
import { checkEnv } from "../../../env/core/checker.ts";
import type { Env, StepResult } from "../../../env/core/env.ts";
import { box } from "../../../env/core/spaces.ts";
import {
  clipActions,
  rescaleActions,
  selectObservations,
  transformReward,
  withEpisodeStatistics,
  withShaping,
  withTimeLimit,
} from "../../../env/core/wrappers.ts";
import { createCounter } from "./toy-env.ts";

function episode(env: Env<number>): StepResult[] {
  env.reset({ seed: 0 });
  const steps: StepResult[] = [];
  while (!steps.at(-1)?.terminated && !steps.at(-1)?.truncated) steps.push(env.step(0));
  return steps;
}

test("a time limit truncates, so a learner that bootstraps finds the endless value", () => {
  const env = withTimeLimit(createCounter(Infinity), 8);
  let value = 0;
  for (let i = 0; i < 200; i++) {
    for (const { reward, terminated } of episode(env)) value = reward + (terminated ? 0 : 0.98 * value);
  }
  expect(value).toBeCloseTo(1 / (1 - 0.98), 6);
  expect(episode(env)).toHaveLength(8);
  expect(() => env.step(0)).toThrow("call reset()");
});

test("an episode that ends on its last allowed step is terminated", () => {
  expect(episode(withTimeLimit(createCounter(3), 3))[2]).toMatchObject({ terminated: true, truncated: false });
});

test("statistics count transformed rewards afresh each episode, and leave the score alone", () => {
  const env = withEpisodeStatistics(transformReward(createCounter(3), (reward) => reward / 2));
  for (const steps of [episode(env), episode(env)]) {
    expect(steps.map(({ info }) => info)).toEqual([{}, {}, { score: 3, episode: { return: 1.5, length: 3 } }]);
  }
});

test("observations are selected by name, in the order given", () => {
  const env = selectObservations(createCounter(3), ["luck", "steps"]);
  expect(env.observationSpace).toEqual(box({ luck: [0, 1], steps: [0, 3] }));
  expect(episode(env)[1].observation).toEqual(episode(createCounter(3))[1].observation.toReversed());
  expect(() => selectObservations(env, ["speed"])).toThrow('unknown observation "speed"; choose from luck, steps');
  expect(() => selectObservations(env, ["luck", "luck"])).toThrow("twice");
});

test("a close-up repeats an entry on its own scale, and leaves the others' scales alone", () => {
  const closeUp = { name: "steps", centre: 1.5, spread: 0.01 };
  const env = selectObservations(createCounter(4), ["steps", closeUp]);
  expect(env.observationSpace).toMatchObject({ names: ["steps", "steps"], low: [0, 0], high: [4, 4] });
  env.reset({ seed: 0 });
  const seen = [1, 2].map(() => env.step(0).observation);
  expect(seen.map((observation) => [...observation])).toEqual([
    [1, 1],
    [2, 2],
  ]);
  // The bounds 0 and 4 map to ±1, and the close-up clips at ±5.
  expect(seen.map((observation) => [...scaleObservation(env.observationSpace, observation)])).toEqual([
    [-0.5, -5],
    [0, 5],
  ]);
  expect(() => selectObservations(env, [{ ...closeUp, spread: 0 }])).toThrow("observations[0].spread");
  expect(() => selectObservations(env, [{ ...closeUp, name: "step" }])).toThrow('unknown observation "step"');
});

test("shaping takes the potential as zero at termination, but not at truncation", () => {
  const rewards = (env: Env<number>) => episode(withShaping(env, ([steps]) => 10 + steps, 0.5)).map((s) => s.reward);
  expect(rewards(createCounter(2))).toEqual([1 + 5.5 - 10, 1 - 11]);
  expect(rewards(withTimeLimit(createCounter(9), 2))).toEqual([1 + 5.5 - 10, 1 + 6 - 11]);
});

/** Its reward is the action that reached it. */
class Echo implements Env<ArrayLike<number>> {
  observationSpace = box({ zero: [0, 0] });
  actionSpace = box({ watts: [100, 500] });
  reset() {
    return { observation: new Float64Array(1), info: {} };
  }
  step(action: ArrayLike<number>) {
    return { ...this.reset(), reward: action[0], terminated: true, truncated: false };
  }
}

test("continuous actions are rescaled and clipped", () => {
  const env = clipActions(rescaleActions(new Echo()));
  expect([-9, -1, 0, 0.5, 1, 9].map((action) => env.step([action]).reward)).toEqual([100, 100, 300, 400, 500, 500]);
  expect(() => env.step([Number.NaN])).toThrow('finite "watts"');
  expect(() => rescaleActions(new Echo()).step([2])).toThrow("from -1 to 1, not 2");
  expect(() => rescaleActions(env)).toThrow("rescale first");
  expect(() => clipActions(createCounter() as Env)).toThrow("discrete");
  checkEnv(env);
});
