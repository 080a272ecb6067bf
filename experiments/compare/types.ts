import type { Estimate } from "../../env/core/statistics.ts";

/** A metric's interquartile mean across seeds at each of `steps`, with its 95% interval. */
export interface Curve {
  steps: number[];
  value: number[];
  low: number[];
  high: number[];
}

/** The seeds of one run, or of one point of a grid. */
export interface ComparedGroup {
  /** No other group has it. */
  name: string;
  /** The run folders that its seeds come from. None is an absolute path. */
  dirs: string[];
  /** Its value for each field of its grid. */
  variant: Record<string, unknown>;
  /** The environment's id. */
  environmentId: string;
  /** The id, and any options that tell it from the others. Only groups that share this are ranked together. */
  environment: string;
  /** The budget of each seed. */
  steps: number;
  seeds: number[];
  /** The test score of each seed. Higher is better. */
  scores: number[];
  /** The interquartile mean of the scores, with its 95% interval. One seed gives its score for all three. */
  iqm: Estimate;
  /** Whether it has so few seeds that its intervals hold the truth less than 95% of the time. */
  tooFewSeeds: boolean;
  /** Only if the test is one ride. */
  ride?: {
    /** The interquartile mean of the finish times, in seconds. Null if that takes in a ride that did not finish. */
    time: number | null;
    /** How many seeds did not finish. */
    unfinished: number;
  };
  /** By the name of the metric. */
  curves: Record<string, Curve>;
}

/** Two groups on one environment, by name. `a` is ranked above `b`. */
export interface ComparedPair {
  a: string;
  b: string;
  /** The chance that a seed of `a` scores above a seed of `b`, with its 95% interval. A tie counts as half. */
  probabilityOfImprovement: Estimate;
}

export interface Comparison {
  version: 1;
  /** Environment by environment, and best first within each. */
  groups: ComparedGroup[];
  pairs: ComparedPair[];
  /** What was left out, and what limits the comparison. */
  warnings: string[];
}
