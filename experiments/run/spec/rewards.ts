/** The rewards that a spec may train on in place of an environment's own. Scores never come from them. */

import { z } from "zod";
import { InputError } from "../../../env/core/errors.ts";
import { under, unknownName, validate } from "../../../env/core/validate.ts";
import { wrap } from "../../../env/core/wrappers.ts";
import type { Action, Env, StepResult } from "../../../env/index.ts";
import { watched } from "../../host/heartbeat.ts";
import type { rewardChoiceSchema } from "../../store/spec.ts";

/** A reward that needs only the step's result. */
export type Reward = (step: StepResult) => number;

/** A reward's second argument. `Summary` is the game's `RaceSummary` or `RideSummary`. */
export interface RewardContext<Settings = Record<string, unknown>, Summary = unknown> {
  /** The action that led to this step. */
  readonly action: Action;
  /** What the spec wrote beside the reward's name, after the reward's schema has checked it. */
  readonly settings: Settings;
  /** The ledger up to the end of this step. It is computed when it is read. */
  readonly summary: Summary;
  /** Empty at the start of each episode, for the reward to keep what it needs from one step to the next. */
  readonly memory: Record<string, unknown>;
}

/** A reward with a schema for its settings. */
export interface RewardDefinition<Settings = unknown, Summary = unknown> {
  settings?: z.ZodType<Settings>;
  /** Gives the training reward of a step. */
  reward(step: StepResult, context: RewardContext<Settings, Summary>): number;
}

type RewardChoice = z.output<typeof rewardChoiceSchema>;

const winOrLoss: Reward = ({ terminated, info }) => (terminated ? ((info.score ?? 0) > 0 ? 1 : -1) : 0);

const definitions = new Map<string, RewardDefinition>([
  ["win-loss", { settings: z.strictObject({}), reward: winOrLoss }],
]);

export function registerReward(name: string, given: RewardDefinition | RewardDefinition["reward"]): void {
  if (definitions.has(name)) throw new InputError(`the reward "${name}" is already registered`);
  const definition = typeof given === "function" ? { reward: given } : given;
  if (typeof definition?.reward !== "function") {
    throw new InputError(`the reward "${name}" must be a function, or { settings, reward } with one as its reward`);
  }
  if (definition.settings !== undefined && typeof definition.settings?.safeParse !== "function") {
    throw new InputError(`the settings of the reward "${name}" must be a zod schema`);
  }
  const reward = watched(`the reward "${name}"`, definition.reward.bind(definition));
  definitions.set(name, { settings: definition.settings, reward });
}

/** The reward that a spec names, with its settings checked and their defaults filled in. */
export function rewardOf(choice: RewardChoice): { name: string; definition: RewardDefinition; settings: unknown } {
  const { name, ...written } = typeof choice === "string" ? { name: choice } : choice;
  const definition = definitions.get(name);
  if (!definition) throw unknownName("reward", name, [...definitions.keys()]);
  const settings = definition.settings ? validate(definition.settings, written, under("reward")) : written;
  return { name, definition, settings };
}

export function withReward(plain: Env, choice: RewardChoice): Env {
  const { name, definition, settings } = rewardOf(choice);
  function changesTo(env: Env, own: { memory: RewardContext["memory"] }): Partial<Env> {
    // One context serves every step, so that a reward that ignores it costs nothing.
    const context = {
      action: 0 as Action,
      settings,
      memory: own.memory,
      get summary() {
        if (!env.summary)
          throw new InputError(`the reward "${name}" reads summary, which this environment does not keep`);
        return env.summary();
      },
    };
    return {
      reset(args) {
        own.memory = {};
        return env.reset(args);
      },
      step(action) {
        const step = env.step(action);
        context.action = action;
        context.memory = own.memory;
        const value = definition.reward(step, context);
        if (!Number.isFinite(value)) throw new InputError(`the reward "${name}" gave ${value}, not a finite number`);
        return { ...step, reward: value };
      },
    };
  }
  return wrap(plain, changesTo, { memory: {} });
}
