import type { Cost, Evaluate, Task } from "../../agents/agent.ts";
import type { Policy, PolicySource } from "../../agents/export/source.ts";
import { agentOf } from "../../agents/registry.ts";
import { compileFast } from "../../agents/sprint/networks.ts";
import { ALONE, type Team } from "../../agents/team.ts";
import { InputError } from "../../env/core/errors.ts";
import { TEST_SEEDS, VALIDATION_SEEDS } from "../../env/index.ts";
import { scorerOf } from "../games/index.ts";
import { chooseKernels } from "../host/accelerator.ts";
import type { MetricsRow } from "../store/records.ts";
import type { TrialOutcome, TrialState } from "../store/trial-store.ts";
import type { Trial } from "./spec/trials.ts";
import { watchedExport } from "./spec/watched-plugins.ts";
import { scoringEnvironmentOf, taskOf } from "./task.ts";

/** A trial's curves have about this many points, however long it runs. */
const METRIC_ROWS = 100;

export interface TrialHost {
  /** The state to go on from. */
  resume?: TrialState;
  /** Scores populations. Without it they are scored in this thread. */
  evaluate?: Evaluate;
  /** Starts other threads from the same state, to run the trial with this one. */
  startTeam?(resume?: TrialState): Team;
  /** Called after each slice of work. It may store the state, or throw to stop the trial. */
  onAdvance?(state: TrialState): void | Promise<void>;
}

/** Gives the agent's cost for a context, building it only when the context is new. */
export function costsOf(trial: Trial, task: Task): (context?: string) => Cost {
  let last: { context?: string; cost: Cost } | undefined;
  return (context) => {
    if (last && last.context === context) return last.cost;
    const cost = agentOf(trial.spec.agent.type).cost?.(task, context);
    if (!cost) throw new Error(`the agent "${trial.spec.agent.type}" evaluates candidates, but has no cost()`);
    last = { context, cost };
    return cost;
  };
}

function localEvaluator(trial: Trial, task: Task): Evaluate {
  const costFor = costsOf(trial, task);
  return async (candidates, round, context) => {
    const cost = costFor(context);
    return Float64Array.from(candidates, (candidate) => cost(candidate, round));
  };
}

/** JSON would store such a score as null. A later check may still beat an infinite one, but nothing beats NaN. */
function checkKeptScore({ best, spent }: TrialState, environmentId: string): void {
  const validation = best?.validation;
  if (Number.isFinite(validation) || !(spent || Number.isNaN(validation))) return;
  throw new InputError(
    `the policy's mean score on the validation seeds is ${validation}. ` +
      `Each reward and info.score of ${environmentId} must be a finite number`,
  );
}

/** Sees the state after each slice of work, and may end the trial. `validate` scores the policy as it is now. */
export type Referee = (state: TrialState, validate: () => number | Promise<number>) => Promise<void>;

/**
 * Trains, and keeps the policy that does best on validation seeds (or the last, if the agent asks for that). Gives the
 * last state, and a function that scores the kept policy on test seeds.
 */
export async function train(trial: Trial, given: Task, host: TrialHost, referee?: Referee) {
  const { evaluation, budget } = trial.spec;
  const kernelsInUse = chooseKernels();
  const team = host.startTeam?.(host.resume) ?? ALONE;
  /** The budget that is under way after so many steps. */
  const budgetAt = (steps: number): number =>
    Math.min(...(budget.earlier ?? []).filter((earlier) => earlier > steps), budget.steps);
  const task = { ...given, team, steps: budgetAt(host.resume?.steps ?? 0) };
  const agent = agentOf(trial.spec.agent.type);
  const scorer = scorerOf(await scoringEnvironmentOf(trial, task), trial.name);
  const evaluate = host.evaluate ?? localEvaluator(trial, given);
  let compiled: { source: PolicySource; policy: Policy } | undefined;
  /** The last policy is kept, so that a scorer knows it again. */
  const compile = (source: PolicySource): Policy => {
    if (compiled?.source !== source) {
      const policy = trial.spec.plugins.length > 0 ? watchedExport(agent.type, source) : compileFast(source);
      compiled = { source, policy };
    }
    return compiled.policy;
  };
  const validate = (source: PolicySource): Promise<number> =>
    scorer.score(compile(source), { ...VALIDATION_SEEDS, count: evaluation.validationEpisodes }, team);
  const startedMs = performance.now() - 1000 * (host.resume?.seconds ?? 0);
  const elapsedSeconds = (): number => (performance.now() - startedMs) / 1000;
  const state: TrialState = host.resume ?? {
    agent: await agent.start(task),
    steps: 0,
    spent: false,
    metrics: [],
    best: null,
    seconds: 0,
  };

  /** Scores the policy as it is now, and keeps it if it is the best so far. A tie goes to the later, but not over the start. */
  const check = async (): Promise<number> => {
    const source = agent.export(state.agent, task);
    const validation = await validate(source);
    const { best, steps } = state;
    const isBest = !best || validation > best.validation || (validation === best.validation && best.steps > 0);
    if (isBest || agent.keepsLastPolicy)
      state.best = { steps, validation, source, details: structuredClone(agent.details?.(state.agent)) };
    checkKeptScore(state, task.environment.id);
    return validation;
  };

  if (trial.spec.startFrom && !host.resume)
    state.metrics.push({ trial: trial.index, steps: 0, validation: await check() });
  while (!state.spent || (state.canGoOn && state.steps < budget.steps)) {
    const before = state.steps;
    if (state.spent) {
      // A copy, as from a checkpoint, so that nothing that an agent cached for the smaller budget is found again.
      state.agent = structuredClone(state.agent);
      task.steps = budgetAt(before);
      agent.extend?.(state.agent, task);
    }
    const { steps, converged = false, metrics } = await agent.advance(state.agent, task, evaluate);
    if (!(steps > before || converged))
      throw new Error(`the agent "${agent.type}" did not advance beyond step ${before}`);
    state.steps = steps;
    state.canGoOn = !converged && steps >= task.steps;
    state.spent = converged || state.canGoOn;
    const isDue = (times: number): boolean =>
      state.spent || Math.floor((steps * times) / task.steps) > Math.floor((before * times) / task.steps);
    const row: MetricsRow = { trial: trial.index, steps, ...metrics };
    if (isDue(evaluation.checks)) row.validation = await check();
    if (isDue(METRIC_ROWS) || "validation" in row) state.metrics.push(row);
    await referee?.(state, () => row.validation ?? validate(agent.export(state.agent, task)));
    state.seconds = elapsedSeconds();
    await host.onAdvance?.(state);
  }

  const finish = async (): Promise<TrialOutcome> => {
    const { source, details, ...chosen } = state.best as NonNullable<TrialState["best"]>;
    const test = await scorer.test(compile(source), { ...TEST_SEEDS, count: evaluation.testEpisodes }, team);
    const { name, seed, variant } = trial;
    const result = { name, seed, variant, steps: state.steps, chosen, test, ...(details !== undefined && { details }) };
    const earlier = agent
      .exportEarlier?.(state.agent, task)
      .map(({ label, source }) => ({ name: `${name} ${label}`, source }));
    const kernels = kernelsInUse();
    return { result, metrics: state.metrics, source, ...(earlier && { earlier }), seconds: elapsedSeconds(), kernels };
  };
  return { state, finish };
}

/** Trains, and scores the kept policy on test seeds. */
export const runTrial = async (trial: Trial, host: TrialHost = {}): Promise<TrialOutcome> =>
  (await train(trial, await taskOf(trial), host)).finish();
