import type { Task } from "../agent.ts";
import { planProblem } from "../pacing/plan-problem.ts";
import { tacticsProblem } from "../sprint/tactics.ts";
import { networkProblem } from "./network-problem.ts";
import type { ProblemSettings, SearchProblem } from "./problem.ts";

const BUILDERS = { plan: planProblem, tactics: tacticsProblem, network: networkProblem };
const USUAL: Record<string, keyof typeof BUILDERS> = { "Pacing-v1": "plan", "Sprint-v1": "tactics" };
const problems = new WeakMap<Task, SearchProblem>();

export function problemOf(task: Task<ProblemSettings>): SearchProblem {
  const family = task.settings.policy ?? USUAL[task.environment.id] ?? "network";
  const problem = problems.get(task) ?? BUILDERS[family](task);
  problems.set(task, problem);
  return problem;
}
