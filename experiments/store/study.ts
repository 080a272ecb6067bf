import { z } from "zod";

const rangeSchema = z
  .strictObject({
    low: z.number(),
    high: z.number(),
    log: z.boolean().optional().describe("Gives each factor of ten the same room"),
    integer: z.boolean().optional().describe("Only whole numbers"),
  })
  .refine(({ low, high }) => low < high, { path: ["high"], error: "must be above low" })
  .refine(({ low, high }) => Number.isFinite(high - low), { path: ["high"], error: "is too far from low" })
  .refine(({ low, log }) => !log || low > 0, { path: ["low"], error: "must be above 0 on a log axis" })
  .refine(({ low, high, integer }) => !integer || (Number.isSafeInteger(low) && Number.isSafeInteger(high)), {
    path: ["integer"],
    error: "needs whole numbers for low and high",
  });

export const axisSchema = z.union([z.array(z.unknown()).min(1), rangeSchema]);

export type Range = z.output<typeof rangeSchema>;

/** A list of choices, or a range that includes both its ends. */
export type Axis = z.output<typeof axisSchema>;

const MOST_TRIALS = 2000;

export const studySchema = z.strictObject({
  trials: z.int().min(1).max(MOST_TRIALS).describe("How many settings to try"),
  space: z
    .record(z.string(), axisSchema)
    .refine((space) => Object.keys(space).length > 0, "needs at least one field to search")
    .describe('A range or a list of choices for each field, named by its path, such as "agent.learningRate"'),
  sampler: z.enum(["tpe", "random"]).default("tpe").describe("A tree-structured Parzen estimator, or random draws"),
  stages: z
    .array(z.number().gt(0).lt(1))
    .refine((shares) => shares.every((share, i) => i === 0 || share > shares[i - 1]), "must rise")
    .default([0.125, 0.25, 0.5])
    .describe("The shares of the budget at which a trial stops if it is behind the median; [] stops none"),
  batch: z
    .int()
    .min(1)
    .max(MOST_TRIALS)
    .default(4)
    .describe("Settings sampled at once, and so the workers that the search can use. It changes the result"),
  finalists: z.int().min(1).max(100).default(3).describe("The best settings, trained again before one is chosen"),
  repeats: z
    .int()
    .min(0)
    .max(100)
    .default(2)
    .describe("Further training seeds for each finalist; 0 takes the best single trial"),
  seed: z.int().min(0).optional().describe("Of the sampler and the search's trials; by default the first of seeds"),
});

export type StudyPlan = z.output<typeof studySchema>;

/** Values by their field's path. */
export type Settings = Record<string, unknown>;

/** A trial stops if its score is below `cutoff` after this share of its budget. */
export interface Stage {
  share: number;
  cutoff: number | null;
}

export interface Attempt {
  /** Its place among all the search's trials. */
  index: number;
  /** The index of the first trial of these settings. */
  candidate: number;
  settings: Settings;
  seed: number;
  stages: Stage[];
}

export interface AttemptResult {
  ending: "finished" | "stopped" | "failed";
  steps: number;
  /** At each stage that it reached, and at the end if it finished. A trial that failed has none. */
  scores: number[];
}

export type SearchTrial = Omit<Attempt, "index" | "stages"> & AttemptResult;

export interface Search {
  /** Undefined if no trial gave a score. */
  best?: Settings;
  /** The settings that were trained again, best first, each with its mean score; null if a trial did not finish. */
  finalists: { candidate: number; score: number | null }[];
  /** One for each setting, and then the finalists' further trials. */
  trials: SearchTrial[];
}

/** A search that found settings. */
export type Study = Search & { best: Settings };
