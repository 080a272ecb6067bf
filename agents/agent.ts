import type { z } from "zod";
import type { EnvMaker } from "../env/core/batch.ts";
import type { Simulator } from "../env/core/simulator.ts";
import type { Discrete } from "../env/core/spaces.ts";
import type { Controls, PolicySource } from "./export/source.ts";
import type { ProblemSettings } from "./search/settings.ts";
import type { Team } from "./team.ts";

/**
 * @internal Two players who act at once, and whose rewards add up to zero. An entry of `active` above 1 repeats the
 * slot's actions for that many steps.
 */
export interface DuelSimulator extends Simulator {
  readonly actionSpace: Discrete;
  readonly privilegedWidth: number;
  /** Writes that many numbers that only a row's critic may know, on a scale of about ±1, from index `at` on. */
  writePrivileged(row: number, out: Float32Array, at: number): void;
  /** The steps of this game so far in which the rules refused a row's action. */
  refusalsOf(row: number): number;
}

/** @internal What self-play needs of a game. */
export interface DuelForms {
  /** Makes a slot for each entry. Where it is true, the second player is a fixed rival. */
  simulate(againstRival: readonly boolean[]): DuelSimulator;
  /** The simulator's steps between the exported policy's decisions, and in a usual game. */
  actionRepeat: number;
  usualSteps: number;
}

/** @internal What general agents need to know of a game whose policies are not plain `{ observation } → action` functions. */
export interface PolicyForms {
  networkControls?(environment: Task["environment"]): Controls;
  /** The families of policies that a search can fit, besides a network. The first is the default. */
  families?: Record<string, PolicyFamily>;
  /** For a game of two players, what self-play needs of it. */
  duel?(environment: Task["environment"]): DuelForms;
}

/** What one trial asks of an agent. */
export interface Task<Settings = unknown> {
  /** The environment's id and its resolved options. */
  environment: { id: string; options: Record<string, unknown> };
  /** A new training environment, with the spec's choice of observations and reward, and any changed options. */
  makeEnv: EnvMaker;
  settings: Settings;
  seed: number;
  /** The budget: environment steps for a learner, candidates for a search. */
  steps: number;
  /** The `parameters` of a stored policy to start from. */
  startFrom?: unknown;
  /** @internal The game that the environment belongs to. */
  game?: PolicyForms;
  /** @internal The threads that each run this trial's `advance`. Only an agent with `mostThreads` gets several. */
  team?: Team;
}

/** The cost of a candidate; lower is better. Every candidate of one round meets the same episodes. */
export type Cost = (candidate: Float64Array, round: number) => number;

/**
 * Applies the agent's `cost` to a population, on the worker pool if the trial has one. `context` is for a cost that
 * changes during the trial: each worker calls `cost` again with it whenever it differs from the last.
 */
export type Evaluate = (candidates: Float64Array[], round: number, context?: string) => Promise<Float64Array>;

export interface Progress {
  /** Of the budget, so far. */
  steps: number;
  /** Ends the trial before its budget is spent. */
  converged?: boolean;
  /** For the learning curves. They enter the digest, so no timings. */
  metrics: Record<string, number>;
}

/**
 * What the runner drives. The state is plain data (objects, arrays, numbers, typed arrays) and holds all that
 * changes: the runner may store it after any `advance` and go on from the copy in another process.
 */
export interface Agent<Settings = unknown, State = unknown> {
  /** Its name in a spec. */
  readonly type: string;
  readonly settings: z.ZodType<Settings>;
  /**
   * Makes the trial keep its last policy, and not the one that scored best on validation seeds. It is for an agent
   * that trains against itself, whose progress the environment's own rivals cannot measure.
   */
  readonly keepsLastPolicy?: boolean;
  /** @internal The smallest budget in which it learns anything. A spec with less is refused. */
  leastSteps?(settings: Settings): number;
  start(task: Task<Settings>): State | Promise<State>;
  /** Does a short slice of work, changing `state` in place. */
  advance(state: State, task: Task<Settings>, evaluate: Evaluate): Progress | Promise<Progress>;
  export(state: State, task: Task<Settings>): PolicySource;
  /** Prepares a state that has spent its budget for the larger one that `task.steps` now holds. */
  extend?(state: State, task: Task<Settings>): void;
  /** For agents that score populations. */
  cost?(task: Task<Settings>, context?: string): Cost;
  /** @internal How many threads `task.team` could keep busy. */
  mostThreads?(settings: Settings): number;
  /** @internal It never calls `makeEnv`, so a spec's `observations` and `reward` cannot reach it. */
  readonly bypassesEnv?: boolean;
  /** @internal Policies from earlier in the trial, to write beside the one that is kept. They are not scored. */
  exportEarlier?(state: State, task: Task<Settings>): { label: string; source: PolicySource }[];
  /** Anything else that the result should hold, as JSON. */
  details?(state: State): unknown;
  /** @internal Why the policy of a finished trial with these details is not to be relied on, if so. */
  doubtIn?(details: unknown): string | undefined;
}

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

export type PolicyFamily = (task: Task<ProblemSettings>) => SearchProblem;
