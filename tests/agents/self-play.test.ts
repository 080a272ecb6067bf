import { expect, test } from "vitest";
import { compilePolicy } from "../../dist/agents/export/source.js";
import { layersOf } from "../../dist/agents/networks/layers.js";
import { stateOf } from "../../dist/agents/networks/network.js";
import { withDeadUnitsRenewed } from "../../dist/agents/self-play/dead-units.js";
import { selfPlayAgent } from "../../dist/agents/self-play/self-play-agent.js";
import { Tables } from "../../dist/agents/self-play/tables.js";
import { createStream } from "../../dist/env/core/random.js";
import { box, discrete } from "../../dist/env/index.js";

/**
 * Rock, paper and scissors, where a win with rock pays double. Against (r, p, s) rock earns 2s − p, paper r − s and
 * scissors p − 2r. All are zero only at r = s = 1/4 and p = 1/2, which is the equilibrium.
 */
const PAYOFFS = [
  [0, -0.5, 1],
  [0.5, 0, -0.5],
  [-1, 0.5, 0],
];

function createDuels(tables) {
  const payoffs = new Array(tables).fill(null);
  return {
    observationSpace: box({ bias: [-1, 1] }),
    actionSpace: discrete(3),
    secretWidth: 0,
    beatsPerDecision: 1,
    usualBeats: 1,
    start: (table) => payoffs.splice(table, 1, null),
    step: (table, action, other) => payoffs.splice(table, 1, PAYOFFS[action][other]),
    observe: (_table, _seat, out) => out.fill(1),
    reveal() {},
    isOver: (table) => payoffs[table] !== null,
    earned: (table) => payoffs[table],
    score: (table) => payoffs[table],
  };
}

async function train(settings, steps, duels = createDuels) {
  const controls = "const policy = (coin, bias = 1) => decide({ bias }, coin, 0);";
  const small = { hidden: [8], copies: 32, rolloutSteps: 8, batchSize: 256, epochs: 1, learningRate: 0.003 };
  const task = {
    environment: { id: "Rock-v0", options: {} },
    game: { duel: () => ({ createDuels: duels, controls }) },
    settings: selfPlayAgent.settings.parse({
      ...small,
      selfShare: 0.3,
      rivalShare: 0,
      attackers: [{ from: "warm" }, { from: "fresh" }],
      attackerEntropy: 0.01,
      noiseSteps: 1,
      ...settings,
    }),
    seed: 1,
    steps,
  };
  const state = selfPlayAgent.start(task);
  while ((await selfPlayAgent.advance(state, task)).steps < steps);
  return { state, task };
}

function sharesOf(source, bias = 1) {
  const policy = compilePolicy(source);
  const shares = [0, 0, 0];
  for (let i = 0; i < 4000; i++) shares[policy(i / 4000, bias)] += 1 / 4000;
  return shares;
}

test("it comes close to a known mixed equilibrium", async () => {
  // Large steps circle an equilibrium for ever. Small ones, with an entropy bonus, spiral into it.
  const champion = { learningRate: 0.0006, entropy: 0.15, finalEntropy: 0.08, averagedShare: 0.3 };
  const { state, task } = await train(
    { ...champion, attackerSteps: 3000, attackerLearningRate: 0.03, freshLearningRate: 0.03 },
    200_000,
  );
  const shares = sharesOf(selfPlayAgent.export(state, task));
  // Equal shares, where it starts, are 0.17 from paper's.
  for (const [i, share] of [0.25, 0.5, 0.25].entries()) expect(Math.abs(shares[i] - share)).toBeLessThan(0.05);
});

test("an attacker learns the best answer to the champion, joins the pool, and is then answered", async () => {
  const frozen = { learningRate: 1e-9, finalLearningRate: 0, attackerSteps: 20_000, freshLearningRate: 0.02 };
  const { state } = await train({ ...frozen, attackers: [{ from: "fresh" }] }, 42_000);
  // Rock earns (1 − 0.5)/3 from equal shares.
  expect(selfPlayAgent.details(state).attacks[0].score).toBeCloseTo(1 / 6, 0.8);

  const onlyPool = {
    selfShare: 0,
    noisyShare: 0,
    entropy: 0,
    finalEntropy: 0,
    learningRate: 0.02,
    finalLearningRate: 0.02,
    snapshots: [1],
  };
  const task = { ...(await train({ ...onlyPool, attackerSteps: 1e9 }, 1)).task, steps: state.steps + 20_000 };
  while ((await selfPlayAgent.advance(state, task)).steps < task.steps);
  const [{ label, source }] = selfPlayAgent.exportEarlier(state, task);
  expect(label).toBe("at 100%");
  expect(sharesOf(source)[1]).toBeGreaterThan(0.8);
});

test("a close-up lets it learn a threshold that is too fine for the usual scale", async () => {
  // The observation is 0.499 or 0.501. Action 0 scores below a half, and action 1 above it.
  function thresholdDuels(tables) {
    const [isAbove, payoffs] = [[], []];
    return {
      ...createDuels(tables),
      start(table, seed) {
        isAbove[table] = seed % 2;
        payoffs[table] = null;
      },
      step(table, action, other) {
        payoffs[table] = Number(action === isAbove[table]) - Number(other === isAbove[table]);
      },
      observe: (table, _seat, out) => out.fill(isAbove[table] ? 0.501 : 0.499, 0, 1),
      isOver: (table) => payoffs[table] !== null,
      earned: (table) => payoffs[table],
      score: (table) => payoffs[table],
    };
  }
  async function shareRight(closeUps) {
    const { state, task } = await train({ closeUps, learningRate: 0.01 }, 40_000, thresholdDuels);
    const source = selfPlayAgent.export(state, task);
    return (sharesOf(source, 0.499)[0] + sharesOf(source, 0.501)[1]) / 2;
  }
  expect(await shareRight(undefined)).toBeLessThan(0.55);
  expect(await shareRight([{ name: "bias", centre: 0.5, spread: 0.001 }])).toBeGreaterThan(0.95);
});

test("a dead unit is renewed without changing the outputs, and the living ones are left alone", () => {
  // One input, two hidden units and one output. The second unit's bias keeps it off.
  const network = stateOf([1, 2, 1], [1, 2, 0.5, -100, 3, 4, 0.25]);
  network.firstMoments.fill(1);
  network.secondMoments.set([1, 1, 1, 1e-6, 1, 1, 1]);
  const { weights, firstMoments } = withDeadUnitsRenewed(network, createStream(0, "test"));
  expect([...weights]).toEqual([1, expect.any(Number), 0.5, 0, 3, 0, 0.25]);
  expect([0, 2]).not.toContain(weights[1]);
  expect([...firstMoments]).toEqual([1, 0, 1, 0, 1, 0, 1]);
  expect(network.weights[3]).toBe(-100);
});

test.each([
  [{}, -100],
  [{ renewDeadUnits: true }, 0],
  [{ renewDeadUnits: true, averagedShare: 1 }, -100],
])("with %j, a slice of training leaves a dead unit's bias at %d", async (settings, bias) => {
  const task = { ...(await train(settings, 1)).task, steps: 100_000 };
  const state = selfPlayAgent.start(task);
  const biases = () => Object.values(state.champion).map(({ sizes, weights }) => layersOf(sizes, weights)[0].biases);
  for (const layer of biases()) layer[0] = -100;
  await selfPlayAgent.advance(state, task);
  expect(biases().map((layer) => layer[0])).toEqual([bias, bias]);
});

test("a frozen opponent keeps its own rhythm, whatever the learner's", () => {
  const held = [];
  const duels = {
    ...createDuels(1),
    isOver: () => false,
    step: (_table, action, other, beats) => held.push(...new Array(beats).fill(`${action}${other}`)),
  };
  let decisions = 0;
  const forward = () => new Float32Array(3).fill(-99).fill(0, decisions, ++decisions);
  const opponents = [{ network: { forward }, weight: 1, beats: 3 }];
  const stream = createStream(0, "test");
  const tables = new Tables({
    duels,
    kinds: ["pool"],
    opponents,
    beats: 2,
    noiseSteps: 1,
    winBonus: 0,
    seed: 0,
    stream,
  });
  for (const action of [0, 1, 0, 1]) tables.step([action], { rewards: [], ended: [], skipped: [] }, 0);
  expect(held).toEqual(["00", "00", "10", "11", "01", "01", "12", "12"]);
});

test("it refuses a game that is not for two", () => {
  const task = { environment: { id: "CartPole-v1", options: {} }, settings: selfPlayAgent.settings.parse({}) };
  expect(() => selfPlayAgent.start(task)).toThrow("self-play needs a game for two");
});
