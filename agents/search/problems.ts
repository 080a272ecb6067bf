import { z } from "zod";
import type { Task } from "../agent.ts";
import { planProblem } from "../pacing/plan-problem.ts";
import type { SearchProblem } from "./problem.ts";

/** The settings that every search shares. */
export const problemFields = {
  policy: z.enum(["plan"]).default("plan").describe("The family of policies to search"),
};
export type ProblemSettings = z.output<z.ZodObject<typeof problemFields>>;

const BUILDERS = { plan: planProblem };
const problems = new WeakMap<Task, SearchProblem>();

export function problemOf(task: Task<ProblemSettings>): SearchProblem {
  const problem = problems.get(task) ?? BUILDERS[task.settings.policy](task);
  problems.set(task, problem);
  return problem;
}
