import { describe, expect, test } from "vitest";
import { z } from "zod";
import { compilePolicy } from "../../../dist/agents/export/source.js";
import { loadBackend } from "../../../dist/agents/networks/backends.js";
import { stateOf } from "../../../dist/agents/networks/network.js";
import {
  box,
  checkAction,
  createStream,
  discrete,
  make,
  register,
  selectObservations,
  transformReward,
  withTimeLimit,
} from "../../../dist/env/index.js";
import { runResumable } from "../../../dist/experiments/run/executor.js";
import { trialsOf } from "../../../dist/experiments/run/spec/trials.js";
import { runTrial } from "../../../dist/experiments/run/trial.js";
import { decodeCheckpoint, encodeCheckpoint } from "../../../dist/experiments/store/checkpoint.js";
import { parseSpec } from "../../../dist/experiments/store/spec.js";
import { trialStore } from "../../../dist/experiments/store/trial-store.js";
import { scratchFolder } from "../../support/cli.ts";
import { farthest, taskFor, train } from "./support.ts";

const path = scratchFolder();
const DQN = { type: "dqn", hidden: [16], batchSize: 16, replaySize: 1500 };
const PPO = { type: "ppo", hidden: [16], copies: 3, rolloutSteps: 50, epochs: 4 };

async function outputsOf(state, inputs) {
  const network = (await loadBackend("simd"))(state, 1);
  const outputs = [...network.forward(Float32Array.from(inputs), 1)];
  network.close();
  return outputs;
}
const policyOf = (state, task) => compilePolicy(task.agent.export(state, task));

/** One state that pays 1 a step for eight steps. */
function treadmill(ending) {
  const observation = () => Float64Array.of(1);
  const env = withTimeLimit(
    {
      observationSpace: box({ one: [-1, 1] }),
      actionSpace: discrete(1),
      reset: () => ({ observation: observation(), info: {} }),
      step: () => ({ observation: observation(), reward: 1, terminated: false, truncated: false, info: {} }),
    },
    8,
  );
  const asTerminal = (step) => ({ ...step, terminated: step.truncated, truncated: false });
  return ending === "truncated" ? env : { ...env, step: (action) => asTerminal(env.step(action)) };
}

/** Episodes of one step, whose best action is 15 + 3 · target. */
function aiming(bounds = [10, 20]) {
  const actionSpace = box({ aim: bounds });
  let target = 0;
  return {
    observationSpace: box({ target: [-1, 1] }),
    actionSpace,
    reset({ seed }) {
      target = 2 * createStream(seed, "target")() - 1;
      return { observation: Float64Array.of(target), info: {} };
    },
    step(action) {
      checkAction("aiming", actionSpace, action);
      const reward = -Math.abs(action[0] - 15 - 3 * target);
      return { observation: Float64Array.of(target), reward, terminated: true, truncated: false, info: {} };
    },
  };
}

test.each([
  { ...DQN, duelling: false, returnSteps: 8, learningStarts: 50, trainEvery: 2, targetEvery: 20 },
  { ...PPO, copies: 2, rolloutSteps: 16, lambda: 1 },
])("$type bootstraps at a time limit, and not at a termination", async (agent) => {
  const valueWhen = async (ending) => {
    const settings = { ...agent, discount: 0.98, learningRate: 0.02 };
    const { online, critic } = await train(taskFor(settings, 6000, () => treadmill(ending)));
    return (await outputsOf(online ?? critic, [1]))[0];
  };
  // 1 / (1 − 0.98); and no more than the eight rewards.
  expect(Math.abs((await valueWhen("truncated")) - 50)).toBeLessThan(1.5);
  expect(await valueWhen("terminated")).toBeLessThan(8);
});

test("PPO learns continuous actions, and exports its Gaussian's mean", async () => {
  const task = taskFor({ ...PPO, learningRate: 0.002 }, 12_000, aiming);
  const state = await train(task);
  for (const target of [-0.8, 0, 0.6]) {
    const [aim] = policyOf(state, task)({ observation: { target } });
    const [mean, logSpread] = await outputsOf(state.actor, [target]);
    expect(Math.abs(aim - 15 - 3 * target)).toBeLessThan(0.25);
    expect(aim).toBeCloseTo(15 + 5 * mean, 3);
    expect(Math.exp(logSpread)).toBeLessThan(0.25);
  }
});

test("an exported duelling network has the training network's Q and choices", async () => {
  const task = taskFor(DQN, 1);
  const state = await task.agent.start(task);
  const stream = createStream(0, "duelling");
  state.online.weights = state.online.weights.map(() => stream() - 0.5);
  const policy = policyOf(state, task);
  const { sizes, weights } = policy.parameters.network;
  const choices = new Set();
  for (let i = 0; i < 50; i++) {
    const [position, speed, tilt, spin] = Array.from({ length: 4 }, () => 8 * stream() - 4);
    const inputs = [position, speed, tilt, spin];
    const [left, right, value] = await outputsOf(state.online, inputs);
    const q = [value + (left - right) / 2, value + (right - left) / 2];
    expect(farthest(await outputsOf(stateOf(sizes, weights), inputs), q)).toBeLessThan(2e-3);
    const choice = policy({ observation: { position, speed, angle: tilt / 10, spin } });
    expect(choice).toBe(right > left ? 1 : 0);
    choices.add(choice);
  }
  expect(choices.size).toBe(2);
});

test("each agent refuses actions that it cannot learn", async () => {
  await expect(train(taskFor(DQN, 1, aiming))).rejects.toThrow("dqn needs discrete actions");
  await expect(train(taskFor(PPO, 1, () => aiming([0, Infinity])))).rejects.toThrow(
    'finite bounds on the action "aim"',
  );
});

test("a Gaussian that diverges is not blamed on the environment", async () => {
  const task = taskFor(PPO, 1000, aiming);
  const state = await task.agent.start(task);
  state.actor.weights.fill(3e38);
  await expect(task.agent.advance(state, task)).rejects.toThrow(/NaN: the network diverged/);
});

/** CartPole, until `sabotage.reward` is set. */
const sabotage = { reward: undefined };
register({
  id: "Sabotaged-v0",
  options: z.strictObject({}),
  create: () => transformReward(make("CartPole-v1"), (reward) => sabotage.reward ?? reward),
});

const trialOf = (agent, environment, steps) => {
  const evaluation = { checks: 2, validationEpisodes: 1, testEpisodes: 1 };
  return trialsOf(parseSpec({ name: "t", environment, agent, budget: { steps }, evaluation }), {})[0];
};

test.each([
  [DQN, { id: "CartPole-v1" }, 5000],
  [{ ...DQN, copies: 7, trainEvery: 16 }, { id: "CartPole-v1" }, 4500],
  [PPO, { id: "CartPole-v1" }, 600],
  [
    { ...PPO, rolloutSteps: 5 },
    { id: "Pacing-v1", course: "flat-4km", actions: "watts", stepSeconds: 1, blocks: 7 },
    45,
  ],
])("resuming from any checkpoint gives the same bytes: case %#", async (agent, environment, steps) => {
  const checkpointsFrom = async (resume?) => {
    const texts = [];
    const onAdvance = (state) => void texts.push(encodeCheckpoint({ ...state, seconds: 0 }));
    await runTrial(trialOf(agent, environment, steps), { resume, onAdvance });
    return texts;
  };
  const whole = await checkpointsFrom();
  expect(whole.length).toBeGreaterThan(2);
  for (const [i, text] of whole.entries()) {
    expect(await checkpointsFrom(decodeCheckpoint(text))).toEqual(whole.slice(i + 1));
  }
});

describe.each([DQN, PPO])("$type", (agent) => {
  test("starts from either agent's stored policy", async () => {
    for (const teacher of [DQN, PPO]) {
      const taught = taskFor(teacher, 1200);
      const { parameters } = policyOf(await train(taught), taught);
      const task = { ...taskFor(agent, 1, undefined, parameters), seed: 9 };
      const { network } = policyOf(await task.agent.start(task), task).parameters;
      expect(farthest(network.weights, parameters.network.weights)).toBeLessThan(1e-5);

      const wider = taskFor({ ...agent, hidden: [32] }, 1, undefined, parameters);
      await expect(train(wider)).rejects.toThrow("layers of 4, 16, 2, but this spec 4, 32, 2");
      const blinder = taskFor(agent, 1, () => selectObservations(make("CartPole-v1"), ["angle"]), parameters);
      const kept = policyOf(await blinder.agent.start(blinder), blinder).parameters.network.weights;
      const ofAngle = parameters.network.weights.filter((_, i) => i >= 4 * 16 || Math.floor(i / 16) === 2);
      expect(farthest(kept, ofAngle)).toBeLessThan(1e-5);
    }
  });

  test.each([
    [Number.NaN, /the reward NaN/],
    [1e300, /loss became (NaN|Infinity).* at step \d+: the network diverged/],
  ])("stops at a reward of %d, and goes on from the last good checkpoint", async (reward, cause) => {
    const trial = trialOf(agent, { id: "Sabotaged-v0" }, agent === DQN ? 4000 : 450);
    const store = trialStore(path(`${agent.type}-${reward}`), 0);
    const keeper = { ...store, checkpointSeconds: 0, shouldStop: () => false, onSteps() {} };
    const saveState = (state) => {
      store.saveState(state);
      sabotage.reward = reward;
    };
    const failure = await runResumable(trial, { ...keeper, saveState }).catch((error) => error);
    sabotage.reward = undefined;
    expect(failure).toMatchObject({ name: "InputError", message: expect.stringMatching(cause) });
    expect(store.loadState().steps).toBe(agent === DQN ? 2000 : 150);
    expect((await runResumable(trial, keeper)).source).toEqual((await runTrial(trial)).source);
  });

  test.each(["simd", "tfjs-wasm"])("stops when too high a learning rate overflows on %s", async (backend) => {
    const task = taskFor({ ...agent, backend, learningRate: 1e30, ...(agent === DQN && { learningStarts: 0 }) }, 600);
    await expect(train(task)).rejects.toThrow("the network diverged. Lower learningRate");
  });
});
