import { describe, expect, test } from "vitest";
import { distributionOver } from "../../../dist/agents/learning/distributions.js";
import { createEnvSlots, playerOf } from "../../../dist/agents/learning/player.js";
import { estimateAdvantages } from "../../../dist/agents/learning/ppo.js";
import {
  createMinibatch,
  createReplay,
  drawMinibatch,
  enlarged,
  playAndStore,
} from "../../../dist/agents/learning/replay.js";
import { box, createStream, discrete } from "../../../dist/env/index.js";
import { counter, farthest, taskFor } from "./support.ts";

/** Every distinct row of a large batch: [episode, step] → [episode, step], return, discount. */
function drawnRows(ending, { steps, capacity, returnSteps, larger = 0 }) {
  const task = taskFor({ type: "dqn" }, steps, () => counter([1, 2, 4, 8], ending));
  const player = playerOf(task, createEnvSlots(1));
  const replay = createReplay(capacity, 2);
  while (replay.count < steps) playAndStore(replay, player, Int32Array.of(0), task.settings);
  const batch = createMinibatch(200, 2);
  drawMinibatch(
    larger ? enlarged(replay, larger) : replay,
    batch,
    { returnSteps, discount: 0.5, copies: 1 },
    createStream(0, "batch"),
  );
  const place = (from, row) => `${from[2 * row + 1]}.${from[2 * row]}`;
  const rows = Array.from(
    batch.returns,
    (total, row) =>
      `${place(batch.observations, row)} → ${place(batch.nextObservations, row)}: ${total} + ${batch.discounts[row]}V`,
  );
  return [...new Set(rows)].sort();
}

test("3-step returns stop at a termination, with no value after it, and at the newest step", () => {
  expect(drawnRows("terminated", { steps: 6, capacity: 10, returnSteps: 3 })).toEqual([
    "0.0 → 0.3: 3 + 0.125V", // 1 + 2/2 + 4/4
    "0.1 → 0.4: 6 + 0V", // 2 + 4/2 + 8/4
    "0.2 → 0.4: 8 + 0V",
    "0.3 → 0.4: 8 + 0V",
    "1.0 → 1.2: 2 + 0.25V",
    "1.1 → 1.2: 2 + 0.5V",
  ]);
});

test("a ring that is enlarged keeps its steps in order, and one that fills a gap leads no further", () => {
  expect(drawnRows("terminated", { steps: 6, capacity: 5, returnSteps: 3, larger: 9 })).toEqual([
    "0.1 → 0.4: 6 + 0V",
    "0.2 → 0.4: 8 + 0V",
    "0.3 → 0.4: 8 + 0V",
    "1.0 → 1.2: 2 + 0.25V",
    "1.1 → 1.2: 2 + 0.5V",
  ]);
});

test("a truncated step leads to its own episode's last observation, also round the end of the ring", () => {
  expect(drawnRows("truncated", { steps: 7, capacity: 5, returnSteps: 3 })).toEqual([
    "0.2 → 0.4: 8 + 0.25V",
    "0.3 → 0.4: 8 + 0.5V",
    "1.0 → 1.3: 3 + 0.125V",
    "1.1 → 1.3: 4 + 0.25V",
    "1.2 → 1.3: 4 + 0.5V",
  ]);
});

test("a return over several steps belongs to the action of its first", () => {
  const task = taskFor({ type: "dqn" }, 4, () => counter([1, 2, 4, 8], "terminated"));
  const player = playerOf(task, createEnvSlots(1));
  const replay = createReplay(4, 2);
  const played = [1, 0, 0, 1];
  for (const action of played) playAndStore(replay, player, Int32Array.of(action), task.settings);
  const batch = createMinibatch(20, 2);
  drawMinibatch(replay, batch, { returnSteps: 2, discount: 0.5, copies: 1 }, createStream(0, "batch"));
  expect([...batch.actions]).toEqual(Array.from(batch.actions, (_, row) => played[batch.observations[2 * row]]));
});

test("advantages keep copies and episodes apart", () => {
  const rollout = { rewards: [1, 0, 2, 4, 3, 1], ended: [0, 0, 0, 1, 0, 0], values: [1, 2, 2, 1, 4, 8, 6, 2] };
  // δ = r + V′/2 − V is 1, 2, 2 for the first copy and −1.5, 3, −6 for the second. A = δ + A′/4, cut at an ending.
  const advantages = estimateAdvantages(rollout, { copies: 2, discount: 0.5, lambda: 0.5 });
  expect([...advantages]).toEqual([1.625, -0.75, 2.5, 3, 2, -6]);
});

describe.each([
  {
    name: "categorical",
    space: discrete(3),
    outputs: [1, 2, 5].map(Math.log),
    choice: [1],
    logProbability: Math.log(2 / 8),
    entropy: -[1, 2, 5].reduce((total, n) => total + (n / 8) * Math.log(n / 8), 0),
    moments: [1.5, 2.75],
  },
  {
    name: "Gaussian",
    space: box({ x: [0, 1], y: [0, 1] }),
    outputs: [0.5, -0.2, Math.log(0.5), Math.log(3)],
    choice: [1.5, 1.3],
    logProbability: -(2 ** 2 + 0.5 ** 2) / 2 - Math.log(2 * Math.PI * 0.5 * 3),
    entropy: Math.log(2 * Math.PI * Math.E * 0.5 * 3),
    moments: [0.5, 0.5],
  },
])("the $name distribution", ({ space, outputs, choice, logProbability, entropy, moments }) => {
  const at = (row) => {
    const distribution = distributionOver(space);
    distribution.load([9, ...row], 1);
    return distribution;
  };

  test("has the textbook's density and entropy", () => {
    expect(at(outputs).logProbability(choice, 0)).toBeCloseTo(logProbability, 10);
    expect(at(outputs).entropy()).toBeCloseTo(entropy, 10);
  });

  test("draws with the right mean and mean square", () => {
    const [distribution, stream, drawn] = [at(outputs), createStream(0, "draws"), new Float32Array(2)];
    const found = [0, 0];
    for (let i = 0; i < 20_000; i++) {
      distribution.draw(stream, drawn, 0);
      found[0] += drawn[0] / 20_000;
      found[1] += drawn[0] ** 2 / 20_000;
    }
    expect(farthest(found, moments)).toBeLessThan(0.04);
  });

  test("has the gradient of finite differences", () => {
    const objective = (i, change) => {
      const moved = at(outputs.with(i, outputs[i] + change));
      return 0.7 * moved.logProbability(choice, 0) - 0.3 * moved.entropy();
    };
    const gradient = [0];
    at(outputs).differentiate([9, ...choice], 1, 0.7, -0.3, gradient, 1);
    const differences = outputs.map((_, i) => (objective(i, 1e-5) - objective(i, -1e-5)) / 2e-5);
    expect(farthest(gradient.slice(1), differences)).toBeLessThan(1e-7);
  });
});

test("with several copies, a return follows its own copy round the ring", () => {
  let made = 0;
  const task = taskFor({ type: "dqn" }, 6, () => counter(made++ % 2 ? [16, 32, 64, 0] : [1, 2, 4, 0], "terminated"));
  const player = playerOf(task, createEnvSlots(2));
  const replay = createReplay(5, 2);
  while (replay.count < 6) playAndStore(replay, player, Int32Array.of(0, 0), task.settings);
  const batch = createMinibatch(200, 2);
  drawMinibatch(replay, batch, { returnSteps: 3, discount: 1, copies: 2 }, createStream(0, "batch"));
  const rows = Array.from(batch.returns, (total, row) => `${total} to step ${batch.nextObservations[2 * row]}`);
  // The ring has lost the first copy's first step.
  expect(new Set(rows)).toEqual(new Set([2 + 4, 4, 16 + 32 + 64, 32 + 64, 64].map((total) => `${total} to step 3`)));
});
