/** What DQN and PPO share. */
import { z } from "zod";
import { InputError } from "../../env/core/errors.ts";
import { clamp } from "../../env/core/math.ts";
import { BACKENDS } from "../networks/backends.ts";

export const learnerFields = {
  backend: z.enum(BACKENDS).default("simd").describe("What computes the networks"),
  hidden: z.array(z.int().min(1).max(1024)).max(6).default([64, 64]).describe("The sizes of the hidden layers"),
  discount: z.number().min(0).max(1).default(0.99).describe("The factor on each later step's reward"),
  batchSize: z.int().min(1).max(8192).default(64).describe("Rows in an update"),
  anneal: z.boolean().default(true).describe("Lowers the learning rate in a straight line, to zero at the budget"),
  rewardScale: z.number().positive().default(1).describe("A factor on each reward. It enters no score"),
  rewardLimit: z
    .number()
    .positive()
    .optional()
    .describe(
      "Holds each scaled reward within ± this. In pacing, keep it well above the cost of emptying W′, or the policy can learn to stop. In a sprint use marginScale, since clipped rewards no longer add up to the margin",
    ),
};
export type LearnerSettings = z.output<z.ZodObject<typeof learnerFields>>;

/** The reward that a learner trains on. */
export const scaledReward = (reward: number, { rewardScale, rewardLimit = Infinity }: LearnerSettings): number =>
  clamp(reward * rewardScale, -rewardLimit, rewardLimit);

/** The median score of some episodes, if there are any. A mean would follow rare disasters. */
export function trainingScore(episodes: readonly number[]): { trainingScore?: number } {
  const scores = episodes.toSorted((a, b) => a - b);
  return scores.length > 0 ? { trainingScore: scores[scores.length >> 1] } : {};
}

export const diverged = (symptom: string): InputError =>
  new InputError(
    `${symptom}: the network diverged. ` +
      "Lower learningRate or rewardScale, or set rewardLimit. Any earlier checkpoint is kept",
  );

/** Stops a trial before its broken weights can reach a checkpoint. */
export function checkLoss(agent: string, steps: number, loss: number, gradientNorm: number): void {
  if (Number.isFinite(loss + gradientNorm)) return;
  throw diverged(`${agent}'s loss became ${loss} and its gradient ${gradientNorm} at step ${steps}`);
}
