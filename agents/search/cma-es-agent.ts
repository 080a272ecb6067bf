import { z } from "zod";
import { sum } from "../../env/core/math.ts";
import type { Agent, Task } from "../agent.ts";
import { ask, type CmaEsState, createCmaEs, incumbent, tell } from "../cma-es/index.ts";
import { problemOf } from "./families.ts";
import { problemFields } from "./settings.ts";

const settings = z.strictObject({
  ...problemFields,
  sigma: z.number().positive().default(1).describe("The first step size; 1 suits each family of policies"),
  populationSize: z
    .int()
    .min(2)
    .max(100_000)
    .optional()
    .describe("Candidates in a generation; by default, what suits the policy"),
  diagonal: z.boolean().optional().describe("Learn no correlations, which is much cheaper"),
  restarts: z
    .int()
    .min(0)
    .default(0)
    .describe(
      "Times to begin again with twice the population. The attempts' means then meet the same 128 or more new episodes, and the best is exported",
    ),
});
type Settings = z.output<typeof settings>;

/** The means of several runs are compared on at least this many episodes. */
const COMPARISON_EPISODES = 128;

/**
 * The answer to a noisy problem: the mean of the run that does best. A restart begins again untrained, and may or may
 * not overtake the runs before it. So all the means meet the same episodes, from rounds that none has trained on.
 */
function bestMean(search: CmaEsState, task: Task<Settings>): Float64Array {
  let best = incumbent(search);
  if (!search.finishedMeans) return best;
  const { cost } = problemOf(task);
  const length = Math.ceil(COMPARISON_EPISODES / task.settings.episodes);
  const rounds = Array.from({ length }, (_, i) => search.generation + i);
  let lowestCost = Infinity;
  for (const mean of [...search.finishedMeans, best]) {
    const totalCost = sum(rounds.map((round) => cost(mean, round)));
    if (totalCost < lowestCost) [best, lowestCost] = [mean, totalCost];
  }
  return best;
}

export const cmaEsAgent: Agent<Settings, CmaEsState> = {
  type: "cma-es",
  settings,

  start(task) {
    const { start, lower, upper, defaults } = problemOf(task);
    const { sigma, restarts, populationSize = defaults.populationSize, diagonal = defaults.diagonal } = task.settings;
    return createCmaEs({ mean: start, lower, upper, sigma, restarts, populationSize, diagonal, seed: task.seed });
  },

  cost: (task) => problemOf(task).cost,

  async advance(search, task, evaluate) {
    const costs = await evaluate(ask(search), search.generation);
    tell(search, costs);
    const { metric, noisy } = problemOf(task);
    const typical = costs.slice().sort()[costs.length >> 1];
    return {
      steps: search.evaluations,
      converged: search.stopped !== null,
      metrics: { [metric]: noisy ? typical : search.best.fitness, sigma: search.sigma },
    };
  },

  export(search, task) {
    const problem = problemOf(task);
    return problem.export(problem.noisy ? bestMean(search, task) : search.best.x);
  },
};
