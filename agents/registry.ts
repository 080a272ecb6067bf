import { InputError } from "../env/core/errors.ts";
import { unknownName } from "../env/core/validate.ts";
import type { Agent } from "./agent.ts";
import { leagueAgent } from "./league/league-agent.ts";
import { dqnAgent } from "./learning/dqn.ts";
import { ppoAgent } from "./learning/ppo.ts";
import { optimalAgent } from "./optimal/optimal-agent.ts";
import { pacerAgent } from "./pacer/pacer-agent.ts";
import { cmaEsAgent } from "./search/cma-es-agent.ts";
import { randomSearchAgent } from "./search/random-search-agent.ts";
import { selfPlayAgent } from "./self-play/self-play-agent.ts";

const agents = new Map<string, Agent>();

export function registerAgent<Settings, State>(agent: Agent<Settings, State>): void {
  if (agents.has(agent.type)) throw new InputError(`the agent "${agent.type}" is already registered`);
  agents.set(agent.type, agent);
}

export const agentTypes = (): string[] => [...agents.keys()].sort();

export function agentOf(type: string): Agent {
  const agent = agents.get(type);
  if (!agent) throw unknownName("agent", type, agentTypes());
  return agent;
}

registerAgent(cmaEsAgent);
registerAgent(randomSearchAgent);
registerAgent(dqnAgent);
registerAgent(ppoAgent);
registerAgent(optimalAgent);
registerAgent(pacerAgent);
registerAgent(selfPlayAgent);
registerAgent(leagueAgent(agentOf));
