import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ask, type CmaEsState, createCmaEs, incumbent, tell } from "../cma-es/index.ts";
import { problemFields } from "./problem.ts";
import { problemOf } from "./problems.ts";

const settings = z.strictObject({
  ...problemFields,
  sigma: z.number().positive().default(1).describe("The first step size; 1 suits each family of policies"),
  populationSize: z.int().min(2).max(100_000).optional(),
  diagonal: z.boolean().optional().describe("Learn no correlations, which is much cheaper"),
  restarts: z.int().min(0).default(0),
});

export const cmaEsAgent: Agent<z.output<typeof settings>, CmaEsState> = {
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
    return problem.export(problem.noisy ? incumbent(search) : search.best.x);
  },
};
