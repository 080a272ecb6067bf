import { expect, test } from "vitest";
import * as kit from "../../dist/library/agent.js";
import { box, make } from "../../dist/library/env.js";
import { counter, farthest, taskFor } from "./learning/support.ts";

test("a player made from a copy of the slots stands where the first one does", () => {
  const task = taskFor({ type: "ppo" }, 1);
  const envSlots = kit.createEnvSlots(3);
  const player = kit.playerOf(task, envSlots);
  for (let step = 0; step < 25; step++) player.step([0, step % 2, Number(step % 3 > 0)]);
  expect(new Set(envSlots.map(({ actions }) => actions.length)).size).toBe(3);
  expect(kit.playerOf(task, envSlots)).toBe(player);
  expect(kit.playerOf(task, structuredClone(envSlots)).observations).toEqual(player.observations);
});

test("a player keeps each episode's last observation and score, and names a NaN", () => {
  const player = kit.playerOf(
    taskFor({ type: "ppo" }, 1, () => counter([1, 2], "truncated")),
    kit.createEnvSlots(2),
  );
  player.step([0, 0]);
  player.step([0, 0]);
  expect([...player.nextObservations, ...player.observations]).toEqual([2, 0, 2, 0, 0, 1, 0, 1]);
  expect([player.takeScores(), player.takeScores()]).toEqual([[3, 3], []]);
  const blind = () => ({ ...make("CartPole-v1"), reset: () => ({ observation: [0, Number.NaN, 0, 0], info: {} }) });
  expect(() => kit.playerOf(taskFor({ type: "ppo" }, 1, blind), kit.createEnvSlots(1))).toThrow(
    'NaN as its observation "speed"',
  );
});

test("a network keeps its learning as its batches grow, and leaves its first state alone", async () => {
  const state = kit.createNetwork([1, 1], kit.createStream(0, "weights"));
  state.weights.set([2, 1]);
  const network = await kit.openNetwork(state);
  const kept = network.forward([3]);
  expect(network.learn([4], 0.5)).toBeCloseTo(Math.hypot(12, 4), 5);
  // Adam's first step moves each weight by the learning rate.
  expect(farthest(network.forward([0, 1, 2]), [0.5, 2, 3.5])).toBeLessThan(1e-5);
  expect([network.save().updates, ...kept, ...state.weights]).toEqual([1, 7, 2, 1]);
  network.close();
});

test("the categorical distribution and the scaling have the textbook's values", () => {
  const shares = [1 / 8, 2 / 8, 5 / 8];
  const distribution = kit.categorical([1, 2, 5].map(Math.log));
  const entropy = -shares.reduce((total, p) => total + p * Math.log(p), 0);
  expect(farthest([distribution.logProbability(1), distribution.entropy()], [Math.log(2 / 8), entropy])).toBeLessThan(
    1e-12,
  );
  expect(farthest(distribution.logProbabilityGradient(1), [-1 / 8, 6 / 8, -5 / 8])).toBeLessThan(1e-6);
  expect(
    farthest(
      distribution.entropyGradient(),
      shares.map((p) => -p * (Math.log(p) + entropy)),
    ),
  ).toBeLessThan(1e-6);
  expect([0.12, 0.13, 0.37, 0.38].map((draw) => distribution.sample(() => draw))).toEqual([0, 1, 1, 2]);
  expect(kit.categorical([1000, 1000]).logProbability(0)).toBeCloseTo(Math.log(1 / 2), 12);
  expect([...kit.scaleObservation(box({ a: [10, 20], b: [0, 2] }), [12.5, 99])]).toEqual([-0.5, 5]);
});

test("misuse of the kit is named", async () => {
  const stream = kit.createStream(0, "weights");
  expect(() => kit.createNetwork([4, undefined], stream)).toThrow("two or more whole numbers");
  expect(() => kit.createEnvSlots(0)).toThrow("at least 1, not 0");
  expect(() => kit.categorical([0, Number.NaN])).toThrow("logits must be finite");
  expect(() => kit.categorical([0, 0]).logProbability(2)).toThrow("from 0 to 1, not 2");
  const state = kit.createNetwork([2, 3], stream);
  expect(() => kit.exportNetwork(taskFor({ type: "ppo" }, 1), state)).toThrow("4 inputs and 2 outputs, not 2 and 3");
  const network = await kit.openNetwork(state);
  expect(() => network.learn([0, 0, 0], 0.1)).toThrow("call forward before each learn");
  expect(() => network.forward([1, 2, 3])).toThrow("rows of 2 inputs, not 3 numbers");
  network.forward([1, 2]);
  expect(() => network.learn([0], 0.1)).toThrow("1 × 3 gradients");
  expect(() => network.learn([0, 0, 0])).toThrow("learningRate must be 0 or more, not undefined");
  expect(() => network.learn([0, 0, Number.NaN], 0.1)).toThrow("gradient became NaN");
  network.close();
  expect(() => network.forward([1, 2])).toThrow("closed");
});
