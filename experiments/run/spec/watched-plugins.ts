/** The parts of a plug-in, wrapped so that a hang in any of them is caught and named. Their results do not change. */
import type { Agent } from "../../../agents/agent.ts";
import type { Policy, PolicySource } from "../../../agents/export/source.ts";
import { compileFast } from "../../../agents/sprint/networks.ts";
import type { Env } from "../../../env/core/env.ts";
import { InputError } from "../../../env/core/errors.ts";
import type { EnvDefinition } from "../../../env/core/registry.ts";
import { refuseStart } from "../../../env/core/spaces.ts";
import { wrap } from "../../../env/core/wrappers.ts";
import { renewedEachEpisode } from "../../host/code.ts";
import { awaitWatched, watched } from "../../host/heartbeat.ts";

/** An episode that never ends is a hang too, though each of its steps is a sign of life. */
export const MAX_EPISODE_STEPS = 10_000_000;

/** A plug-in may give the same environment again and again, which must not gain a layer each time. */
const watchedEnvs = new WeakSet<Env>();

function watchedEnv(name: string, env: Env): Env {
  for (const method of ["reset", "step"] as const) {
    if (typeof env?.[method] !== "function") throw new InputError(`create must give an object with ${method}()`);
  }
  if (watchedEnvs.has(env)) return env;
  refuseStart(env.actionSpace);
  const [reset, step] = [watched(name, env.reset.bind(env)), watched(name, env.step.bind(env))];
  let steps = 0;
  const methods: Pick<Env, "reset" | "step"> = {
    reset(args) {
      steps = 0;
      return reset(args);
    },
    step(action) {
      if (++steps <= MAX_EPISODE_STEPS) return step(action);
      throw new InputError(
        `${name} did not end an episode in ${MAX_EPISODE_STEPS} steps, which is the limit; wrap it in withTimeLimit`,
      );
    },
  };
  // The object itself is changed where it can be, since a plug-in's own agent may use its other members.
  if (!Object.isExtensible(env)) return { ...wrap(env, () => ({})), ...methods };
  watchedEnvs.add(env);
  return Object.assign(env, methods);
}

export function watchedEnvironment(definition: EnvDefinition): EnvDefinition {
  const name = `the environment "${definition.id}"`;
  const create = watched(name, definition.create.bind(definition));
  return { id: definition.id, options: definition.options, create: (options) => watchedEnv(name, create(options)) };
}

export function watchedAgent(agent: Agent): Agent {
  const { type, settings, keepsLastPolicy } = agent;
  const name = `the agent "${type}"`;
  const costOf = agent.cost && watched(name, agent.cost.bind(agent));
  return {
    type,
    settings,
    keepsLastPolicy,
    start: (task) => awaitWatched(name, () => agent.start(task)),
    advance: (state, task, evaluate) =>
      awaitWatched(name, () =>
        // While the pool scores candidates, the agent only waits.
        agent.advance(state, task, (...population) => awaitWatched(undefined, () => evaluate(...population))),
      ),
    export: watched(name, agent.export.bind(agent)),
    extend: agent.extend && watched(name, agent.extend.bind(agent)),
    cost: costOf && ((task, context) => watched(name, costOf(task, context))),
    details: agent.details && watched(name, agent.details.bind(agent)),
  };
}

/** Compiles what an agent exported. Unless that is data, such as a network, it may be a plug-in's code. */
export function watchedExport(agentType: string, source: PolicySource): Policy {
  if (typeof source !== "string") return compileFast(source);
  const label = `the policy that the agent "${agentType}" exported`;
  const compile = watched(label, () => compileFast(source));
  return Object.assign(renewedEachEpisode(label, compile), compile());
}
