// Each learner's update against a known answer. The networks have no hidden layer, so an output is w · x + b, and
// their weights run [w for each output, b for each output]. After one step, Adam's first moment is the gradient / 10.
import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../../dist/agents/export/source.js";
import { box, createStream, discrete } from "../../../dist/env/index.js";
import { farthest, taskFor, train } from "./support.ts";

/** Starts at x = `first(stream)`. `move(x, action, steps)` gives `{x, reward, terminated, truncated}`, all logged. */
function line(actions, first, move, log = []) {
  let [x, steps] = [0, 0];
  return {
    observationSpace: box({ x: [-1, 1] }),
    actionSpace: discrete(actions),
    reset({ seed }) {
      [x, steps] = [first(createStream(seed, "start")), 0];
      return { observation: Float64Array.of(x), info: {} };
    },
    step(action) {
      const { x: next, ...result } = { terminated: false, truncated: false, ...move(x, action, ++steps) };
      log.push({ x, action, next, ...result });
      x = next;
      return { observation: Float64Array.of(x), ...result, info: {} };
    },
  };
}

describe("DQN", () => {
  const LINEAR = { type: "dqn", hidden: [], duelling: false, returnSteps: 1, discount: 0.5, learningStarts: 0 };
  const GREEDY = { startEpsilon: 0, finalEpsilon: 0 };

  /** One `advance` from given weights, where every step leads from x = 0 to x = 1 and is truncated there. */
  async function advanced(settings, steps, { online, target = online, reward = 1, slices = 1 }) {
    const log = [];
    const makeEnv = () =>
      line(
        3,
        () => 0,
        () => ({ x: 1, reward, truncated: true }),
        log,
      );
    const task = taskFor({ ...LINEAR, ...settings }, steps, makeEnv);
    const state = await task.agent.start(task);
    state.online.weights.set(online);
    state.targetWeights.set(target);
    let metrics = {};
    for (let slice = 0; slice < slices; slice++) ({ metrics } = await task.agent.advance(state, task));
    return { state, metrics, actions: log.map(({ action }) => action) };
  }

  // Online: Q(0) = [0, 3, 1], so it plays action 1, and Q(1) = [0, 3, 5]. Target: Q(1) = [1, 8, 3].
  const PLAIN = { online: [0, 0, 4, 0, 3, 1], target: [1, 8, 3, 0, 0, 0] };
  // The same values as V + A − mean(A), with V as a fourth output.
  const DUELLING = { online: [0, 0, 4, 4 / 3, 0, 3, 1, 4 / 3], target: [1, 8, 3, 4, 0, 0, 0, 0] };

  test.each([
    // The target is 1 + 3 / 2, so the error is 0.5, and Huber's loss is its square over 2.
    ["double", {}, PLAIN, 0.125, [0, 0.5, 0]],
    // The target is 1 + 8 / 2. Beyond an error of 1 the loss is |error| − 1/2, and its slope is ±1.
    ["plain", { double: false }, PLAIN, 1.5, [0, -1, 0]],
    ["duelling", { duelling: true }, DUELLING, 0.125, [-1 / 6, 1 / 3, -1 / 6, 0.5]],
    ["scaled reward", { rewardScale: 2 }, PLAIN, 0.125, [0, -0.5, 0]],
    ["limited reward", { rewardScale: 9, rewardLimit: 1.25 }, PLAIN, 0.03125, [0, 0.25, 0]],
    ["clipped gradient", { maxGradientNorm: 0.1 }, PLAIN, 0.125, [0, 0.1, 0]],
  ])("one update has the loss and gradient worked out by hand: %s", async (_, settings, weights, loss, gradient) => {
    const { state, metrics } = await advanced({ ...GREEDY, trainEvery: 1, ...settings }, 1, weights);
    expect(metrics.loss).toBeCloseTo(loss, 5);
    const expected = [...gradient.map(() => 0), ...gradient].map((slope) => slope / 10);
    expect(farthest(state.online.firstMoments, expected)).toBeLessThan(1e-6);
  });

  test("takes the best action, but for a share of uniform ones that falls to finalEpsilon", async () => {
    const settings = { learningStarts: 9999, startEpsilon: 0.9, finalEpsilon: 0.3, explorationShare: 0.5 };
    const { actions } = await advanced(settings, 8000, { ...PLAIN, slices: 4 });
    const shares = (part) => [0, 1, 2].map((wanted) => part.filter((action) => action === wanted).length / part.length);
    // Epsilon's mean is 0.6 over the first half, and 0.3 over the second.
    expect(farthest(shares(actions.slice(0, 4000)), [0.2, 0.6, 0.2])).toBeLessThan(0.025);
    expect(farthest(shares(actions.slice(4000)), [0.1, 0.8, 0.1])).toBeLessThan(0.025);
  });

  test("updates when it is due, at a learning rate that falls with the budget", async () => {
    const settings = { ...GREEDY, learningStarts: 5, trainEvery: 4, learningRate: 0.1 };
    const { state } = await advanced(settings, 10, PLAIN);
    // Only step 8 updates, after 7 of 10. Adam's first step is as long as its learning rate.
    expect(state.online.updates).toBe(1);
    expect(state.online.weights[4]).toBeCloseTo(3 - 0.1 * 0.3, 5);
  });

  test("with several copies, each acts on its own, and each one's step counts towards an update", async () => {
    const settings = { copies: 8, learningStarts: 5, trainEvery: 3, learningRate: 1e-9, startEpsilon: 0.6 };
    const { state, actions } = await advanced({ ...settings, finalEpsilon: 0.6 }, 1995, PLAIN);
    // The last round is played whole, and the updates come at steps 6, 9, ... 1998.
    expect([state.replay.count, state.online.updates]).toEqual([2000, 665]);
    const sameAsNext = actions.filter((action, i) => action === actions[i + 1]).length / actions.length;
    expect(Math.abs(sameAsNext - (0.2 ** 2 + 0.6 ** 2 + 0.2 ** 2))).toBeLessThan(0.04);
  });

  test("copies the online network to the target only when that is due", async () => {
    const stateAt = async (steps) => (await advanced({ trainEvery: 1, targetEvery: 3 }, steps, PLAIN)).state;
    expect([...(await stateAt(2)).targetWeights]).toEqual(PLAIN.target);
    const { targetWeights, online } = await stateAt(3);
    expect(targetWeights).toEqual(online.weights);
  });

  test.each([false, true])("finds the optimal Q of a game of two moves (duelling: %s)", async (duelling) => {
    // From x = −1 any action leads to x = 1, where the game ends.
    const move = (x, action) => ({ x: 1, reward: (x < 0 ? [0, 1, 0.5] : [0, -1, 2])[action], terminated: x > 0 });
    const settings = { ...LINEAR, duelling, finalEpsilon: 1, trainEvery: 1, targetEvery: 50, learningRate: 0.03 };
    const task = taskFor(settings, 1500, () => line(3, () => -1, move));
    const { weights } = compilePolicy(task.agent.export(await train(task), task)).parameters.network;
    const qAt = (x) => [0, 1, 2].map((action) => weights[action] * x + weights[3 + action]);
    expect(farthest(qAt(1), [0, -1, 2])).toBeLessThan(0.02);
    // Each first reward, plus half of the best second one.
    expect(farthest(qAt(-1), [1, 2, 1.5])).toBeLessThan(0.02);
  });
});

describe("PPO", () => {
  const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
  const stateValue = ([w, b], x) => w * x + b;
  function probabilities(weights, x) {
    const odds = [0, 1, 2].map((action) => Math.exp(weights[action] * x + weights[3 + action]));
    return odds.map((odd) => odd / (3 * mean(odds)));
  }

  /** Adam as Kingma and Ba give it, on the finite differences of `loss`. */
  function descend(start, loss, learningRate, steps, maxNorm) {
    let [weights, first, second] = [start, start.map(() => 0), start.map(() => 0)];
    for (let t = 1; t <= steps; t++) {
      const slopes = weights.map((w, i) => (loss(weights.with(i, w + 1e-6)) - loss(weights.with(i, w - 1e-6))) / 2e-6);
      const gradient = slopes.map((slope) => slope * Math.min(1, maxNorm / Math.hypot(...slopes)));
      first = first.map((m, i) => 0.9 * m + 0.1 * gradient[i]);
      second = second.map((v, i) => 0.999 * v + 0.001 * gradient[i] ** 2);
      const step = (i) => first[i] / (1 - 0.9 ** t) / (Math.sqrt(second[i] / (1 - 0.999 ** t)) + 1e-7);
      weights = weights.map((w, i) => w - learningRate * step(i));
    }
    return [...weights, ...first];
  }

  test.each([100, 0.1])("follows the paper's objective, with gradients up to %d long", async (maxGradientNorm) => {
    const [discount, lambda, clip, entropy, epochs] = [0.8, 0.6, 0.1, 0.3, 4];
    const logs = [];
    const move = (x, action, steps) => ({
      x: x / 2 + (action - 1) / 4,
      reward: action * x + 1,
      terminated: action === 0 && x < 0,
      truncated: steps === 3,
    });
    const makeEnv = () => line(3, (stream) => 2 * stream() - 1, move, logs[logs.push([]) - 1]);
    const shape = { hidden: [], copies: 2, rolloutSteps: 20, batchSize: 64, learningRate: 0.2, rewardScale: 2 };
    const settings = { type: "ppo", ...shape, discount, lambda, clip, entropy, epochs, maxGradientNorm };
    const task = taskFor(settings, 400, makeEnv);
    const state = await task.agent.start(task);
    const [actor, critic] = [
      [0.5, -0.25, 0, 0, 0.25, -0.5],
      [1.5, 0.75],
    ];
    state.actor.weights.set(actor);
    state.critic.weights.set(critic);
    // A quarter of the budget is spent, which leaves 3/4 of the learning rate and of the entropy bonus.
    state.steps = 100;
    const { steps, metrics } = await task.agent.advance(state, task);
    expect(steps).toBe(140);

    // Equations 11 and 12 of Schulman et al. (2017).
    const samples = logs.flatMap((log) => {
      let advantage = 0;
      return log.toReversed().map((step) => {
        const future = step.terminated ? 0 : discount * stateValue(critic, step.next);
        const carried = step.terminated || step.truncated ? 0 : discount * lambda * advantage;
        advantage = 2 * step.reward + future - stateValue(critic, step.x) + carried;
        return { ...step, advantage };
      });
    });
    const centre = mean(samples.map(({ advantage }) => advantage));
    const spread = Math.sqrt(mean(samples.map(({ advantage }) => (advantage - centre) ** 2)));
    // Equations 7 and 9.
    const objective = (weights) => (sample) => {
      const now = probabilities(weights, sample.x);
      const ratio = now[sample.action] / probabilities(actor, sample.x)[sample.action];
      const advantage = (sample.advantage - centre) / spread;
      const clipped = Math.min(Math.max(ratio, 1 - clip), 1 + clip);
      return (
        Math.min(ratio * advantage, clipped * advantage) - 0.75 * entropy * 3 * mean(now.map((p) => p * Math.log(p)))
      );
    };
    const actorLoss = (weights) => -mean(samples.map(objective(weights)));
    const criticLoss = (weights) =>
      mean(samples.map(({ x, advantage }) => (stateValue(weights, x) - stateValue(critic, x) - advantage) ** 2 / 2));

    for (const [{ weights, firstMoments }, start, loss] of [
      [state.actor, actor, actorLoss],
      [state.critic, critic, criticLoss],
    ]) {
      const expected = descend(start, loss, 0.75 * 0.2, epochs, maxGradientNorm);
      expect(farthest([...weights, ...firstMoments], expected)).toBeLessThan(1e-4);
    }
    // The rollout must meet each case for the comparison to cover it.
    expect(metrics.clipped).toBeGreaterThan(0.1);
    expect(new Set(samples.map(({ terminated, truncated }) => `${terminated} ${truncated}`)).size).toBe(4);
  });

  test("mixes early and late steps in each minibatch", async () => {
    const move = (_x, _action, steps) => ({ x: 0, reward: steps <= 1000 ? -1 : 1 });
    const shape = { hidden: [], copies: 1, rolloutSteps: 2000, batchSize: 1000, epochs: 1 };
    const settings = { type: "ppo", ...shape, discount: 0, maxGradientNorm: 9 };
    const { critic } = await train(taskFor(settings, 1, () => line(2, () => 0, move)));
    // In order, the two gradients would be ±1, which gives a second moment of 0.002. Mixed, they are about ±0.02.
    expect(critic.updates).toBe(2);
    expect(critic.secondMoments[1]).toBeLessThan(2e-5);
  });
});

test.each([
  { type: "dqn", learningStarts: 99 },
  { type: "ppo", copies: 1, rolloutSteps: 5 },
])("$type reports the median score of its episodes, unscaled", async (agent) => {
  const rewards = [7, -100, 3, 20, 5];
  const move = () => ({ x: 0, reward: rewards.pop(), terminated: true });
  const task = taskFor({ ...agent, rewardScale: 0.1 }, 5, () => line(2, () => 0, move));
  expect((await task.agent.advance(await task.agent.start(task), task)).metrics.trainingScore).toBe(5);
});
