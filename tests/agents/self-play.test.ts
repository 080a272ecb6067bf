import { expect, test } from "vitest";
import { compilePolicy } from "../../dist/agents/export/source.js";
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

async function train(settings, steps) {
  const controls = "const policy = (coin) => decide({ bias: 1 }, coin, 0);";
  const small = { hidden: [8], copies: 32, rolloutSteps: 8, batchSize: 256, epochs: 1, learningRate: 0.003 };
  const task = {
    environment: { id: "Rock-v0", options: {} },
    game: { duel: () => ({ createDuels, controls }) },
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

function sharesOf(source) {
  const policy = compilePolicy(source);
  const shares = [0, 0, 0];
  for (let i = 0; i < 4000; i++) shares[policy(i / 4000)] += 1 / 4000;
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
