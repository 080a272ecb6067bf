import { expect, test } from "vitest";
import { cmaEsAgent } from "../../agents/search/cma-es-agent.ts";
import { randomSearchAgent } from "../../agents/search/random-search-agent.ts";

/** A search for one number from a start of 0. Its export is the number, and `rounds` records what it asks for. */
function toySearch(agent, cost, { settings = {}, steps = 1e6, seed = 0, ...changes } = {}) {
  const problem = {
    start: [0],
    lower: [-10],
    upper: [10],
    cost: ([x], round) => cost(x, round),
    noisy: true,
    metric: "cost",
    defaults: { populationSize: 6, diagonal: false },
    export: ([x]) => x,
    ...changes,
  };
  const game = { families: { toy: () => problem } };
  const task = { environment: { id: "Toy-v0" }, game, settings: agent.settings.parse(settings), seed, steps };
  const state = agent.start(task);
  const rounds = [];
  async function evaluate(candidates, round) {
    const costs = Float64Array.from(candidates, (candidate) => agent.cost(task)(candidate, round));
    rounds.push({ round, xs: candidates.map(([x]) => x), costs: [...costs] });
    return costs;
  }
  return {
    state,
    rounds,
    answer: () => agent.export(state, task),
    async advanceUntil(isDone) {
      for (;;) {
        const progress = await agent.advance(state, task, evaluate);
        if (isDone(progress)) return progress;
      }
    },
  };
}
const bowl = (x) => (x - 3) ** 2;
const once = () => true;

test("CMA-ES still exports what it learnt when the budget ends just after a restart", async () => {
  const { state, answer, advanceUntil } = toySearch(cmaEsAgent, bowl, { settings: { restarts: 2 }, upper: [2] });
  for (const restartsLeft of [1, 0]) {
    await advanceUntil(() => state.restartsLeft === restartsLeft);
    // The bowl's bottom is out of bounds, so the best is the bound.
    expect(answer()).toBeCloseTo(2, 4);
    await advanceUntil(once);
    expect(answer()).toBeCloseTo(2, 4);
  }
  expect(state.finishedMeans.map(([x]) => x)).toEqual([expect.closeTo(2, 4), expect.closeTo(2, 4)]);
});

test.each([0, 1, 2])("CMA-ES exports the best of its runs' means when that is mean %i, whatever the luck", (place) => {
  // One round in four favours the worse means, and a round's luck dwarfs the differences between them.
  const cost = (x, round) => (round % 4 === 0 ? -1 : 1) * bowl(x) + 1000 * round;
  const { state, answer } = toySearch(cmaEsAgent, cost);
  const [first, second, current] = [1, 2].toSpliced(place, 0, 3).map((x) => Float64Array.of(x));
  Object.assign(state, { finishedMeans: [first, second], mean: current });
  expect(answer()).toBe(3);
});

test("CMA-ES exports its mean on a noisy problem, and its best candidate on an exact one", async () => {
  const [noisy, exact] = [true, false].map((isNoisy) => toySearch(cmaEsAgent, bowl, { noisy: isNoisy }));
  const [typical, best] = [await noisy.advanceUntil(once), await exact.advanceUntil(once)];
  const ranked = exact.rounds[0].xs.toSorted((a, b) => bowl(a) - bowl(b));
  expect([exact.answer(), best.metrics.cost]).toEqual([ranked[0], bowl(ranked[0])]);
  // Hansen's weights for the best 3 of 6.
  const weights = [1, 2, 3].map((rank) => Math.log(3.5 / rank));
  const total = (values) => values.reduce((a, b) => a + b);
  expect(noisy.answer()).toBeCloseTo(total(weights.map((weight, i) => weight * ranked[i])) / total(weights), 9);
  expect(typical.metrics.cost).toBe(bowl(ranked[3]));
});

test("CMA-ES takes its settings, counts candidates, meets new episodes each round, and says when it is done", async () => {
  const { rounds, advanceUntil } = toySearch(cmaEsAgent, bowl, { settings: { populationSize: 8, sigma: 0.01 } });
  const { steps } = await advanceUntil(({ converged }) => converged);
  expect(steps).toBe(8 * rounds.length);
  expect(rounds.map(({ round }) => round)).toEqual([...rounds.keys()]);
  expect(Math.max(...rounds[0].xs.map(Math.abs))).toBeLessThan(0.05);
});

test("random search spends its budget on distinct draws in one round, and exports the best", async () => {
  const { rounds, answer, advanceUntil } = toySearch(randomSearchAgent, bowl, { steps: 95, lower: [2] });
  const { steps, metrics } = await advanceUntil((progress) => progress.steps >= 95);
  const xs = rounds.flatMap((round) => round.xs);
  expect([steps, xs.length, new Set(xs).size]).toEqual([95, 95, 95]);
  expect(new Set(rounds.map(({ round }) => round)).size).toBe(1);
  expect([Math.floor(Math.min(...xs)), Math.ceil(Math.max(...xs))]).toEqual([2, 10]);
  const [best] = xs.toSorted((a, b) => bowl(a) - bowl(b));
  expect([answer(), metrics.cost]).toEqual([best, bowl(best)]);
});

test("without bounds, random search draws around its start", async () => {
  const unbounded = { start: [50], lower: [-Infinity], upper: [Infinity] };
  const { rounds, advanceUntil } = toySearch(randomSearchAgent, bowl, unbounded);
  await advanceUntil(once);
  const farthest = Math.max(...rounds[0].xs.map((x) => Math.abs(x - 50)));
  expect(farthest).toBeGreaterThan(0.5);
  expect(farthest).toBeLessThan(4);
});

test.each([cmaEsAgent, randomSearchAgent])("another seed gives $type other candidates", async (agent) => {
  const searches = [0, 1].map((seed) => toySearch(agent, bowl, { seed }));
  for (const { advanceUntil } of searches) await advanceUntil(once);
  expect(searches[0].rounds[0].xs).not.toEqual(searches[1].rounds[0].xs);
});
