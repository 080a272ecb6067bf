import { InputError } from "../../env/core/errors.ts";
import type { Task } from "../agent.ts";
import { networkProblem } from "./network-problem.ts";
import type { PolicyFamily, ProblemSettings, SearchProblem } from "./problem.ts";

const problems = new WeakMap<Task, SearchProblem>();

function familyOf({ game, settings, environment }: Task<ProblemSettings>): PolicyFamily {
  const families: Record<string, PolicyFamily> = { ...game?.families, network: networkProblem };
  const names = Object.keys(families);
  const name = settings.policy ?? names[0];
  if (names.includes(name)) return families[name];
  throw new InputError(`agent.policy must be "${names.join('" or "')}" for ${environment.id}, not "${name}"`);
}

/** The search problem of the family of policies that the task asks for. It is built once for each task. */
export function problemOf(task: Task<ProblemSettings>): SearchProblem {
  const problem = problems.get(task) ?? familyOf(task)(task);
  problems.set(task, problem);
  return problem;
}
