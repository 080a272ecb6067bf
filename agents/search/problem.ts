import type { Cost } from "../agent.ts";
import type { PolicySource } from "../export/source.ts";

/** A family of policies as a box of numbers, scaled so that 1 is a good first step in every direction. */
export interface SearchProblem {
  start: number[];
  lower: number[];
  upper: number[];
  cost: Cost;
  /** The cost changes from round to round, so the best candidate seen was partly lucky. */
  noisy: boolean;
  /** The name of the cost in the metrics. */
  metric: string;
  /** What CMA-ES uses where the spec is silent. */
  defaults: { populationSize: number; diagonal: boolean };
  export(candidate: ArrayLike<number>): PolicySource;
}
