import { register as registerHooks } from "node:module";
import type { Agent } from "../../agents/agent.ts";
import { registerAgent } from "../../agents/registry.ts";
import { InputError, readingFrom } from "../../env/core/errors.ts";
import { unknownName } from "../../env/core/validate.ts";
import { type Env, type EnvDefinition, register, type StepResult } from "../../env/index.ts";
import { type CodeFile, type CodePaths, importFile } from "./code.ts";

/** The training reward of a step, in place of the environment's own. Scores never come from it. */
export type Reward = (step: StepResult) => number;

/** What a plug-in's module may export. */
export interface Plugin {
  agents?: Agent[];
  environments?: EnvDefinition[];
  rewards?: Record<string, Reward>;
}

const rewards = new Map<string, Reward>([
  ["win-loss", ({ terminated, info }) => (terminated ? ((info.score ?? 0) > 0 ? 1 : -1) : 0)],
]);

export function rewardOf(name: string): Reward {
  const reward = rewards.get(name);
  if (!reward) throw unknownName("reward", name, [...rewards.keys()]);
  return reward;
}

export function withReward(env: Env, name: string): Env {
  const reward = rewardOf(name);
  return {
    observationSpace: env.observationSpace,
    actionSpace: env.actionSpace,
    reset: (args) => env.reset(args),
    step(action) {
      const step = env.step(action);
      const value = reward(step);
      if (!Number.isFinite(value)) throw new InputError(`the reward "${name}" gave ${value}, not a finite number`);
      return { ...step, reward: value };
    },
  };
}

function requireParts(kind: string, part: unknown, types: Record<string, string>): void {
  for (const [name, type] of Object.entries(types)) {
    if (typeof (part as Record<string, unknown> | null)?.[name] !== type)
      throw new InputError(`${kind} needs "${name}"`);
  }
}

function install({ agents = [], environments = [], rewards: own = {} }: Plugin): void {
  if (!Array.isArray(agents) || !Array.isArray(environments)) {
    throw new InputError("its agents and environments must be arrays");
  }
  if (agents.length + environments.length + Object.keys(own).length === 0) {
    throw new InputError("a plug-in must export agents, environments or rewards");
  }
  for (const agent of agents) {
    const steps = { start: "function", advance: "function", export: "function" };
    requireParts("an agent", agent, { type: "string", settings: "object", ...steps });
    registerAgent(agent);
  }
  for (const environment of environments) {
    requireParts("an environment", environment, { id: "string", options: "object", create: "function" });
    register(environment);
  }
  for (const [name, reward] of Object.entries(own)) {
    if (rewards.has(name)) throw new InputError(`the reward "${name}" is already registered`);
    if (typeof reward !== "function") throw new InputError(`the reward "${name}" must be a function`);
    rewards.set(name, reward);
  }
}

const installed = new Set<string>();

/** Registers what the plug-ins export, once in each thread. */
export async function loadPlugins(plugins: readonly CodeFile[], code: CodePaths): Promise<void> {
  for (const { file, sha256 } of plugins) {
    if (installed.has(sha256)) continue;
    if (installed.size === 0) registerHooks("./plugin-hooks.js", import.meta.url);
    const plugin = await importFile(code[sha256], sha256);
    if (!installed.has(sha256)) readingFrom(file, () => install(plugin));
    installed.add(sha256);
  }
}
