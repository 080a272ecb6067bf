import { expect, test, vi } from "vitest";
import { selfPlayAgent as scheduler } from "../../agents/self-play/self-play-agent.ts";
import { train as trainOne } from "../../agents/self-play/training.ts";
import { compilePolicy } from "../../dist/agents/export/source.js";
import { layersOf } from "../../dist/agents/networks/layers.js";
import { stateOf } from "../../dist/agents/networks/network.js";
import { withDeadUnitsRenewed } from "../../dist/agents/self-play/dead-units.js";
import { Games } from "../../dist/agents/self-play/games.js";
import { selfPlayAgent } from "../../dist/agents/self-play/self-play-agent.js";
import { createStream } from "../../dist/env/core/random.js";
import { createBatchArrays } from "../../dist/env/core/simulator.js";
import { box, discrete } from "../../dist/env/index.js";

// Only `scheduler` meets this, since the build is loaded as it is.
vi.mock("../../agents/self-play/training.ts", () => ({ train: vi.fn() }));

/**
 * Rock, paper and scissors, where a win with rock pays double. Against (r, p, s) rock earns 2s − p, paper r − s and
 * scissors p − 2r. All are zero only at r = s = 1/4 and p = 1/2, which is the equilibrium.
 */
const PAYOFFS = [
  [0, -0.5, 1],
  [0.5, 0, -0.5],
  [-1, 0.5, 0],
];

/** A game of one step. `payoffOf` gives the first player's reward, and `seenIn` what both players observe. */
function oneStepGame(payoffOf = (action, other, _seed) => PAYOFFS[action][other], seenIn = (_seed) => 1) {
  return ({ length: size }) => {
    const arrays = createBatchArrays({ observationSpace: box({ bias: [-1, 1] }), actionSpace: discrete(3) }, size, 2);
    const seeds = [];
    return {
      ...arrays,
      privilegedWidth: 0,
      writePrivileged() {},
      refusalsOf: () => 0,
      reset(slot, { options }) {
        seeds[slot] = options.raceSeed;
        arrays.observations.fill(seenIn(seeds[slot]), 2 * slot, 2 * slot + 2);
      },
      step(actions) {
        for (const [slot, seed] of seeds.entries()) {
          const row = 2 * slot;
          arrays.scores[row] = arrays.rewards[row] = payoffOf(actions[row], actions[row + 1], seed);
          arrays.terminated[row] = 1;
        }
      },
    };
  };
}

async function train(settings, steps, simulate = oneStepGame()) {
  const controls = { code: "const policy = (coin, bias = 1) => decide({ bias }, coin, 0);", ticksPerDecision: 1 };
  const small = { hidden: [8], copies: 32, rolloutSteps: 8, batchSize: 256, epochs: 1, learningRate: 0.003 };
  const task = {
    environment: { id: "Rock-v0", options: {} },
    game: { duel: () => ({ simulate, actionRepeat: 1, usualSteps: 1 }), networkControls: () => controls },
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
    400_000,
  );
  const shares = sharesOf(selfPlayAgent.export(state, task));
  // Equal shares, where it starts, are 0.17 from paper's.
  for (const [i, share] of [0.25, 0.5, 0.25].entries()) expect(Math.abs(shares[i] - share)).toBeLessThan(0.05);
});

test("an attacker learns the best answer to the champion, joins the pool, and is then answered", async () => {
  const frozen = { learningRate: 1e-9, finalLearningRate: 0, attackerSteps: 20_000, freshLearningRate: 0.02 };
  const { state } = await train({ ...frozen, attackers: [{ from: "fresh" }] }, 84_000);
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
  const threshold = oneStepGame(
    (action, other, seed) => Number(action === seed % 2) - Number(other === seed % 2),
    (seed) => (seed % 2 ? 0.501 : 0.499),
  );
  async function shareRight(closeUps) {
    const { state, task } = await train({ closeUps, learningRate: 0.01 }, 40_000, threshold);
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
  [{}, 0],
  [{ averagedShare: 1 }, -100],
])("with %j, a slice of training leaves a dead unit's bias at %d", async (settings, bias) => {
  const task = { ...(await train(settings, 1)).task, steps: 100_000 };
  const state = selfPlayAgent.start(task);
  const biases = () => Object.values(state.champion).map(({ sizes, weights }) => layersOf(sizes, weights)[0].biases);
  for (const layer of biases()) layer[0] = -100;
  await selfPlayAgent.advance(state, task);
  expect(biases().map((layer) => layer[0])).toEqual([bias, bias]);
});

/** `Games`, with a function that plays one decision and gives what it wrote into the rollout. */
function openGames(simulator, kinds, options = {}) {
  const usual = {
    pool: [],
    actionRepeat: 1,
    usualDecisions: 1,
    noiseSteps: 1,
    rewardScale: 1,
    winBonus: 0,
    seed: 0,
    costs: { change: 0, refusal: 0 },
  };
  const games = new Games({ simulator, kinds, first: 0, count: kinds.length, ...usual, ...options });
  function decide(...actions) {
    const rollout = { rewards: [], ended: [], skipped: [] };
    games.step(actions, rollout, 0);
    return rollout;
  }
  return { games, decide };
}

/** A member of the pool that takes these actions by turns. */
function taking(actions, weight = 1, actionRepeat = 1) {
  let decisions = 0;
  const forward = () => new Float32Array(3).fill(-99).with(actions[decisions++ % actions.length], 0);
  return { network: { forward }, weight, actionRepeat };
}

test("a frozen opponent keeps its own rhythm, whatever the learner's", () => {
  const held = [];
  const step = ([action, other], [repeats]) => held.push(...new Array(repeats).fill(`${action}${other}`));
  const options = { pool: [taking([0, 1, 2], 1, 3)], actionRepeat: 2 };
  const { decide } = openGames({ ...oneStepGame()([false]), step }, ["pool"], options);
  for (const action of [0, 1, 0, 1]) decide(action);
  expect(held).toEqual(["00", "00", "10", "11", "01", "01", "12", "12"]);
});

const [ROCK, PAPER, SCISSORS] = [0, 1, 2];

test("against a rival it earns winBonus and a quarter of the scaled reward, and in other games the whole of that", () => {
  const options = { rewardScale: 2, winBonus: 0.125, pool: [taking([ROCK])] };
  // A rival's row is given the action 0, which here is rock.
  const { decide, games } = openGames(oneStepGame()([true, false, false]), ["rival", "self", "pool"], options);
  expect(decide(PAPER, ROCK, SCISSORS, PAPER)).toMatchObject({ rewards: [0.375, 2, -2, 1], ended: [1, 1, 1, 1] });
  expect(decide(SCISSORS, ROCK, PAPER, SCISSORS).rewards).toEqual([-0.625, -1, 1, -2]);
  expect(decide(ROCK, ROCK, ROCK, ROCK).rewards).toEqual([0, 0, 0, 0]);
  expect(games.tallies[0].againstRivals).toEqual({ games: 3, payoff: -1, score: -0.5 });
});

test.each([
  ["rival", SCISSORS, 100],
  ["rival", PAPER, 2000],
  ["pool", SCISSORS, 2000],
])("only a game lost to a rival is played again: %s, action %d", (kind, action, expected) => {
  const seeds = new Set();
  const simulator = oneStepGame(undefined, (seed) => seeds.add(seed).size)([false]);
  const { decide } = openGames(simulator, [kind], { pool: [taking([ROCK])] });
  for (let i = 0; i < 2000; i++) decide(action);
  expect(Math.abs(seeds.size - expected)).toBeLessThan(25);
});

test("a decision earns the rewards of all its steps, and a frozen opponent sees its own row", () => {
  const [simulator, seen] = [oneStepGame()([false]), []];
  simulator.step = (_actions, [repeats]) => {
    simulator.rewards[0] = 0.25 * repeats;
    simulator.observations.set([0.5, -0.5]);
  };
  const forward = (row) => Float32Array.of(seen.push(row[0]), 0, 0);
  const pool = [{ network: { forward }, weight: 1, actionRepeat: 2 }];
  expect(openGames(simulator, ["pool"], { pool, actionRepeat: 3 }).decide(ROCK).rewards).toEqual([0.75]);
  expect(seen).toEqual([1, -0.5]);
});

test("each player pays for its own changes of action and refusals", () => {
  const refusals = [0, 0];
  const simulator = { ...oneStepGame()([false]), step() {}, refusalsOf: (row) => refusals[row] };
  const { decide } = openGames(simulator, ["self"], { costs: { change: 0.25, refusal: 2 } });
  expect(decide(PAPER, ROCK).rewards).toEqual([0, 0]);
  refusals[1] = 3;
  expect(decide(SCISSORS, ROCK).rewards).toEqual([-0.25, -6]);
  refusals[0] = 1;
  expect(decide(SCISSORS, PAPER).rewards).toEqual([-2, -0.25]);
});

test("a member of the pool decides for all its games at once, each from its own row", () => {
  const simulator = oneStepGame()([false, false, false]);
  const batches = [];
  // It takes the action that it sees, less one.
  function forward(inputs, rows) {
    batches.push(rows);
    return Float32Array.from({ length: 3 * rows }, (_, i) => (i % 3 === inputs[Math.floor(i / 3)] + 1 ? 0 : -99));
  }
  const { decide } = openGames(simulator, ["pool", "pool", "pool"], {
    pool: [{ ...taking([]), network: { forward } }],
  });
  simulator.observations.set([0, 1, 0, -1, 0, 0]);
  expect(decide(ROCK, ROCK, ROCK).rewards).toEqual([1, 0, -0.5]);
  expect(batches).toEqual([3]);
});

test("the game's own rivals are asked for in the rivals' share of the slots", async () => {
  const asked = [];
  await train({ rivalShare: 0.25 }, 1, (againstRival) => {
    asked.push(againstRival.filter(Boolean).length);
    return oneStepGame()(againstRival);
  });
  expect(asked.filter((count) => count > 0)).toEqual([8]);
});

test("each member of the pool is met by its weight, and has its own tally", () => {
  const pool = [taking([ROCK], 1), taking([SCISSORS], 4)];
  const { decide, games } = openGames(oneStepGame()([false]), ["pool"], { pool });
  for (let i = 0; i < 1000; i++) decide(PAPER);
  const [rock, scissors] = games.tallies[0].againstPool;
  expect(Math.abs(rock.games - 200)).toBeLessThan(40);
  expect([rock.payoff, scissors.payoff]).toEqual([0.5 * rock.games, -0.5 * (1000 - rock.games)]);
});

test("only the second player suffers noise, and the learner skips those decisions", () => {
  const { decide, games } = openGames(oneStepGame()([false]), ["noisy"], { usualDecisions: 6 });
  const decisions = Array.from({ length: 1000 }, () => decide(ROCK, ROCK));
  expect(decisions.some(({ skipped }) => skipped[0])).toBe(false);
  const rewardsWhen = (isNoise) => decisions.filter(({ skipped }) => skipped[1] === isNoise).map((d) => d.rewards[0]);
  expect(new Set(rewardsWhen(0))).toEqual(new Set([0]));
  expect(new Set(rewardsWhen(1))).toEqual(new Set(PAYOFFS[ROCK]));
  // Two spells to every six decisions of its own.
  expect(Math.abs(rewardsWhen(1).length - 250)).toBeLessThan(40);
  expect([...games.inputs]).toEqual([1, 0, 1, 0, 0, 1, 0, -1, 0, 0]);
});

/**
 * Runs slices of 1024 steps in which nothing is played. Each adds 1 to the champion's weights and 100 to the attacker's.
 * `payoffs` are the champion's against each member of the pool, and the attacker always earns 0.2.
 * `scores` are the attacker's, slice by slice.
 */
async function runSchedule(settings, slices, payoffs = [], scores = []) {
  const jobs = [];
  const shifted = ({ actor, critic }, by) => ({
    critic,
    actor: { ...actor, weights: actor.weights.map((w) => w + by) },
  });
  const result = (job, by, payoffOf) => ({
    networks: shifted(job.networks, by),
    againstPool: job.pool.map((_, i) => ({
      games: 30,
      payoff: 30 * payoffOf(i),
      score: 30 * (scores[jobs.length - 1] ?? 3),
    })),
    againstRivals: { games: 0 },
  });
  const task = { ...(await train(settings, 1)).task, steps: 1024 * slices };
  vi.mocked(trainOne).mockImplementation(async (job) => {
    const isChampion = jobs.length === 0 || "attacker" in jobs.at(-1);
    if (isChampion) jobs.push({ champion: job });
    else jobs.at(-1).attacker = job;
    return isChampion ? result(job, 1, (i) => payoffs[i] ?? 0) : result(job, 100, () => 0.2);
  });
  const state = selfPlayAgent.start(task);
  for (let slice = 0; slice < slices; slice++) await scheduler.advance(state, task);
  return { jobs, state, task };
}
/** The last bias starts at 0, so it says what was added to an actor. */
const addedTo = ({ weights }) => weights.at(-1);

test("the champion meets most often the attackers that do best against it", async () => {
  const { jobs } = await runSchedule({ attackerSteps: 256 }, 4, [0.4, -1]);
  // Each joins at 0.2, and thirty games move it half way. The first has met the champion twice, and the second once.
  const payoffs = [(0.2 - 0.4) / 4 - 0.4 / 2, Math.min((0.2 + 1) / 2, 0.3), 0.2];
  const weights = payoffs.map((payoff) => expect.closeTo(Math.exp(payoff / 0.15) + 0.15, 9));
  expect(jobs[3].champion.pool.map(({ weight }) => weight)).toEqual(weights);
});

test("attackers take turns, start where their kind says, and train against the champion as it was", async () => {
  const attackers = [{ from: "fresh", actionRepeat: 3 }, { from: "continued" }, { from: "warm" }];
  const rates = { freshLearningRate: 0.5, attackerLearningRate: 0.25 };
  const { jobs, state } = await runSchedule({ attackers, attackerSteps: 512, ...rates }, 6);
  const ofAttacker = (pick) => jobs.map(({ attacker }) => pick(attacker));
  expect(ofAttacker(({ networks }) => addedTo(networks.actor))).toEqual([0, 100, 200, 300, 4, 104]);
  expect(ofAttacker(({ pool }) => addedTo(pool[0]))).toEqual([0, 0, 2, 2, 4, 4]);
  expect(ofAttacker(({ learningRate }) => learningRate)).toEqual([0.5, 0.25, 0.25, 0.125, 0.25, 0.125]);
  expect(ofAttacker(({ actionRepeat, pool }) => `${actionRepeat}${pool[0].actionRepeat}`).join()).toBe(
    "31,31,11,11,11,11",
  );
  expect(jobs[5].champion.pool.map((member) => [addedTo(member), member.actionRepeat]).join()).toBe("200,3,400,1");
  expect(selfPlayAgent.details(state).attacks[0]).toEqual({ from: "fresh", actionRepeat: 3, steps: 2048, score: 3 });
});

test("the champion's copies, rates and exported mean follow the settings", async () => {
  const shares = {
    copies: 32,
    selfShare: 0.375,
    noisyShare: 0.125,
    rivalShare: 0.1875,
    averagedShare: 0.5,
    changeCost: 1,
  };
  const rates = { learningRate: 1, finalLearningRate: 0.5, entropy: 0.25, finalEntropy: 0, attackerSteps: 256 };
  const { jobs, state, task } = await runSchedule({ ...shares, ...rates }, 4);
  const counts = ({ champion }) =>
    ["rival", "noisy", "self", "pool"].map((kind) => champion.kinds.filter((k) => k === kind).length);
  expect(jobs.slice(0, 2).map(counts)).toEqual([
    [6, 2, 11, 0],
    [6, 2, 6, 10],
  ]);
  expect(jobs[1].champion).toMatchObject({ learningRate: 0.875, entropy: 0.1875 });
  expect(jobs.map(({ champion }) => champion.costs.change)).toEqual([0, 0.625, 1, 1]);
  expect(jobs[3].attacker.costs).toEqual({ change: 0, refusal: 0 });
  // The mean of the last two slices, though no attacker has yet met it.
  expect(addedTo(compilePolicy(selfPlayAgent.export(state, task)).parameters.network)).toBe(3.5);
  expect(selfPlayAgent.details(state).exported).toBeNull();
});

test("it exports the candidate that gave up least to its worst attacker, and never one that met none", async () => {
  const settings = { attackers: [{ from: "warm" }, { from: "fresh" }], attackerSteps: 256, averagedShare: 1 };
  // The first round comes before any candidate. The second candidate has the worse mean, but the better worst.
  const scores = [-9, -9, 0.5, -2, 0.25, 0.125, -1, 0.375, -5];
  const { jobs, state, task } = await runSchedule(settings, 9, [], scores);
  expect(jobs.map(({ attacker }) => addedTo(attacker.pool[0]))).toEqual([0, 1, 1.5, 1.5, 3.5, 3.5, 5.5, 5.5, 7.5]);
  expect(addedTo(jobs[4].attacker.networks.actor)).toBe(3.5);
  expect(addedTo(compilePolicy(selfPlayAgent.export(state, task)).parameters.network)).toBe(3.5);
  expect(selfPlayAgent.details(state).exported).toEqual({ steps: 4096, scores: [0.25, 0.125] });
});

test("the champion gets three quarters of the budget, and twenty rounds of attackers the rest", async () => {
  const { jobs, state } = await runSchedule({}, 40);
  expect([jobs[0].champion.updates, jobs[0].attacker.updates]).toEqual([3, 1]);
  expect(state.attacks.map(({ from }) => from)).toEqual(Array(20).fill(["warm", "fresh"]).flat());
  expect(selfPlayAgent.details(state).exported.steps).toBeGreaterThan(0.85 * 40 * 1024);
});

test("it doubts weights that its attackers beat, or never met", () => {
  const doubtOf = (scores) => selfPlayAgent.doubtIn({ exported: scores && { scores } });
  expect(doubtOf([-0.5, 0.09])).toBeUndefined();
  expect(doubtOf([-0.5, 0.12, 0])).toContain("took 0.12");
  expect(doubtOf(null)).toContain("no weights met");
});

test("it refuses a game that is not for two", () => {
  const task = { environment: { id: "CartPole-v1", options: {} }, settings: selfPlayAgent.settings.parse({}) };
  expect(() => selfPlayAgent.start(task)).toThrow("self-play needs a game for two");
});
