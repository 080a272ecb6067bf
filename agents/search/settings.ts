import { z } from "zod";

/** The settings of every agent that makes a fixed plan. */
export const planFields = {
  planSteps: z
    .int()
    .min(1)
    .max(200)
    .optional()
    .describe("For a plan: this many steps that follow the terrain, in place of the environment's equal blocks"),
};
export type PlanSettings = z.output<z.ZodObject<typeof planFields>>;

/** The settings that every search shares. */
export const problemFields = {
  ...planFields,
  policy: z
    .string()
    .optional()
    .describe('The family of policies: "network", or one of the game\'s own, such as "plan" or "tactics", the default'),
  episodes: z
    .int()
    .min(1)
    .max(10_000)
    .default(16)
    .describe("For each candidate. All those of a generation meet the same ones, and a plan needs only one"),
  hidden: z.array(z.int().min(1).max(256)).max(4).default([8]).describe("The sizes of a network's hidden layers"),
};
export type ProblemSettings = z.output<z.ZodObject<typeof problemFields>>;
