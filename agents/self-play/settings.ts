import { z } from "zod";
import { closeUpSchema } from "../../env/core/selection.ts";
import { learnerFields } from "../learning/learner.ts";

const share = (fallback: number) => z.number().min(0).max(1).default(fallback);
const count = (most: number, fallback: number) => z.int().min(1).max(most).default(fallback);

const attackerSchema = z.strictObject({
  from: z
    .enum(["fresh", "warm", "continued"])
    .describe("What it starts from: random weights, the policy's, or the last attacker's"),
  actionRepeat: z
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe("Steps between its decisions; in the sprint, tenths of a second. By default, as for the policy"),
});

export const settingsSchema = z
  .strictObject({
    hidden: learnerFields.hidden,
    closeUps: z
      .array(closeUpSchema)
      .max(64)
      .optional()
      .describe("Further inputs: observations once more, each on a scale that shows a threshold"),
    copies: count(256, 64).describe("Players that a learner controls side by side"),
    rolloutSteps: count(16_384, 64).describe("Steps of each copy between updates"),
    epochs: count(100, 3).describe("Passes over each rollout"),
    batchSize: count(8192, 512).describe("Rows in an update"),
    lambda: share(0.95).describe("Of generalised advantage estimation"),
    clip: z.number().positive().default(0.2).describe("How far the probability ratio may move from 1"),
    learningRate: z.number().positive().default(1.5e-3).describe("At first; it falls in a straight line"),
    finalLearningRate: z.number().min(0).default(5e-5).describe("At the end of the budget"),
    entropy: z.number().min(0).default(0.04).describe("The weight of the entropy bonus at first"),
    finalEntropy: z.number().min(0).default(0.005).describe("Its weight at the end of the budget"),
    selfShare: share(0.25).describe("Of the copies, those that play the policy itself"),
    noisyShare: share(0.15).describe(
      "Of the copies, those in games where one player now and then holds a random action",
    ),
    rivalShare: share(0.2).describe("Of the copies, those that play fixed rivals. The rest play the attackers"),
    rewardScale: learnerFields.rewardScale,
    winBonus: z
      .number()
      .min(0)
      .default(0.5)
      .describe("Paid for a win against a fixed rival, and charged for a loss, on top of a quarter of the reward"),
    noiseSteps: count(10_000, 25).describe("The longest that a random action is held"),
    attackers: z
      .array(attackerSchema)
      .min(1)
      .default([
        { from: "warm" },
        { from: "fresh", actionRepeat: 3 },
        { from: "continued", actionRepeat: 3 },
        { from: "warm" },
        { from: "warm", actionRepeat: 3 },
      ])
      .describe("The kinds of attacker, which are trained by turns"),
    attackerSteps: z
      .int()
      .min(1)
      .max(1e9)
      .optional()
      .describe("Steps for which each attacker trains. By default, the budget holds 20 of each kind"),
    attackerLearningRate: z.number().positive().default(7e-4).describe("An attacker's at first; it falls to zero"),
    freshLearningRate: z
      .number()
      .positive()
      .default(2e-3)
      .describe("The learning rate of an attacker that starts from random weights"),
    attackerEntropy: z.number().min(0).default(0.005).describe("The weight of an attacker's entropy bonus at first"),
    changeCost: z.number().min(0).default(0).describe("What the policy pays in training for each change of action"),
    refusalCost: z
      .number()
      .min(0)
      .default(0)
      .describe("What it pays for each step in which the rules refuse its action"),
    averagedShare: share(0.15).describe(
      "In this last share of the budget, means of the weights meet every kind of attacker. The least beaten is exported",
    ),
    snapshots: z
      .array(z.number().positive().max(1))
      .max(20)
      .default([])
      .describe("Shares of the budget at which to keep the policy too, as easier opponents"),
  })
  .refine(({ selfShare, noisyShare, rivalShare }) => selfShare + noisyShare + rivalShare <= 1 + 1e-9, {
    path: ["selfShare"],
    error: "must add up with noisyShare and rivalShare to at most 1",
  });

export type Settings = z.output<typeof settingsSchema>;
