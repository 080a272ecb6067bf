import type { Policy } from "../../agents/export/source.ts";
import type { TestResult } from "../store/records.ts";

export interface SeedRange {
  first: number;
  count: number;
}

/** How a policy is scored in one environment, in the plain loop and on the exact engine. Higher is better. */
export interface Game {
  score(policy: Policy, seeds: SeedRange): number;
  test(policy: Policy, seeds: SeedRange): TestResult;
}

export const seedsIn = ({ first, count }: SeedRange): number[] => Array.from({ length: count }, (_, i) => first + i);
