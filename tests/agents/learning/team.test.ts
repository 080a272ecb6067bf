import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { openPpoTrainer } from "../../../dist/agents/learning/ppo.js";
import { shardCount } from "../../../dist/agents/learning/shards.js";
import { randomWeights, stateOf } from "../../../dist/agents/networks/network.js";
import { agentOf } from "../../../dist/agents/registry.js";
import { gather, gatherColumns, partsOf, shareOf } from "../../../dist/agents/team.js";
import { createStream, discrete } from "../../../dist/env/index.js";
import { trialsOf } from "../../../dist/experiments/run/spec/trials.js";
import { taskOf } from "../../../dist/experiments/run/task.js";
import { parseSpec } from "../../../dist/experiments/store/spec.js";
import { farthest } from "./support.ts";

function createQueue() {
  const [messages, readers] = [[], []];
  return {
    put: (message) => (readers.shift() ?? ((copy) => messages.push(copy)))(structuredClone(message)),
    take: async () => (messages.length > 0 ? messages.shift() : new Promise((resolve) => readers.push(resolve))),
  };
}

/** Runs `work` for each member of a team, all in this thread. */
function asTeam(size, work) {
  const queues = Array.from({ length: size }, () => Array.from({ length: size }, createQueue));
  const link = (self, other) => ({ send: queues[self][other].put, receive: queues[other][self].take });
  return Promise.all(queues.map((_, self) => work(queues.map((_, i) => (i === self ? undefined : link(self, i))))));
}

test.each([1, 2, 3, 5, 7])("a team of %d does each of three parts once, and gathers them in order", async (size) => {
  const done = [];
  const gathered = await asTeam(size, (team) => {
    const share = shareOf(team, 3);
    done.push(...partsOf(share));
    return gather(share, partsOf(share));
  });
  expect(done).toEqual([0, 1, 2]);
  expect(gathered).toEqual(new Array(size).fill([0, 1, 2]));
});

test("threads that outnumber the parts form crews, up to the largest that a part can use", async () => {
  const places = await asTeam(7, (team) => {
    const { first, crew, isSpare } = shareOf(team, 2, 3);
    return isSpare ? "spare" : `${first}: ${crew.indexOf(undefined)} of ${crew.length}`;
  });
  expect(places).toEqual(["0: 0 of 3", "0: 1 of 3", "0: 2 of 3", "spare", "1: 0 of 3", "1: 1 of 3", "1: 2 of 3"]);
});

test("each thread's columns reach the others' tables", async () => {
  const whole = Float32Array.from({ length: 12 }, (_, i) => i + 1);
  const tables = await asTeam(2, async (team) => {
    const share = shareOf(team, 3);
    const table = whole.map((value, i) => (partsOf(share).includes((i >> 1) % 3) ? value : 0));
    await gatherColumns(share, [[table, 2]]);
    return table;
  });
  expect(tables).toEqual([whole, whole]);
});

const PPO = { type: "ppo", rolloutSteps: 100, epochs: 1 };
/** In each update, a minibatch has two shards and the next has one. */
const SHARDED = { hidden: [128, 64], batchSize: 512, copies: 12, rolloutSteps: 50, epochs: 1 };
const SPRINT = { id: "Sprint-v2", ticksPerDecision: 120 };

test.each([
  ["PPO on one copy", { id: "CartPole-v1" }, { ...PPO, copies: 1 }, 300, [2, 3]],
  [
    "PPO with continuous actions",
    { id: "Pacing-v1", course: "flat-4km", stepSeconds: 1 },
    { ...PPO, copies: 3 },
    600,
    [2],
  ],
  ["PPO with shards", SPRINT, { type: "ppo", ...SHARDED }, 1200, [2, 5]],
  ["self-play", SPRINT, { type: "self-play", ...SHARDED, attackerSteps: 600 }, 2400, [3, 8]],
])("%s ends in the same state in each thread of any team", async (_, environment, settings, steps, sizes) => {
  const spec = parseSpec({ name: "team", environment, agent: settings, budget: { steps } });
  const [agent, task] = [agentOf(settings.type), await taskOf(trialsOf(spec, {})[0])];
  async function trainIn(team) {
    const [state, progress] = [await agent.start(task), []];
    while (state.steps < steps) progress.push(await agent.advance(state, { ...task, team }));
    return { progress, state };
  }
  const alone = await trainIn(undefined);
  for (const size of sizes) {
    for (const result of await asTeam(size, trainIn)) expect(isDeepStrictEqual(result, alone)).toBe(true);
  }
});

test("only a minibatch with enough rows and enough work is split", () => {
  const counts = [
    [[64, 64], 512],
    [[128, 64], 256],
    [[128, 64], 512],
    [[1024, 1024], 300],
    [[256, 256], 1600],
    [[256, 256], 8192],
  ];
  expect(counts.map(([hidden, batchSize]) => shardCount(hidden, batchSize))).toEqual([1, 1, 2, 1, 4, 8]);
});

test("the gradient of unequal shards is the whole minibatch's, to rounding", async () => {
  // 700 rows, in shards of 256, 256 and 188. The plain code takes them whole.
  const settings = { backend: "simd", copies: 700, rolloutSteps: 1, batchSize: 1024, epochs: 1 };
  async function updated(usesKernels) {
    const stream = createStream(0, "shards");
    const network = (sizes) => stateOf(sizes, randomWeights(sizes, stream, 1));
    const networks = { actor: network([5, 128, 64, 3]), critic: network([5, 128, 64, 1]) };
    const rates = { discount: 0.9, lambda: 0.8, clip: 0.2, maxGradientNorm: 0.01 };
    const trainer = await openPpoTrainer(networks, discrete(3), { ...settings, ...rates }, undefined, usesKernels);
    const observe = () => Float32Array.from({ length: 700 * 5 }, stream);
    trainer.act(0, observe(), new Array(700).fill(stream));
    trainer.rollout.rewards.set(Array.from({ length: 700 }, stream));
    const result = await trainer.update(observe(), { learningRate: 0.01, entropy: 0.1, stream });
    trainer.close();
    return result;
  }
  const [sharded, whole] = [await updated(true), await updated(false)];
  for (const name of ["actor", "critic"]) {
    // After one step, Adam's first moments are a tenth of the gradient.
    const expected = whole.networks[name].firstMoments;
    const error = farthest(sharded.networks[name].firstMoments, expected) / Math.max(...expected);
    expect(error).toBeGreaterThan(0);
    expect(error).toBeLessThan(1e-5);
  }
  for (const [name, total] of Object.entries(whole.totals)) expect(sharded.totals[name]).toBeCloseTo(total, 12);
});
