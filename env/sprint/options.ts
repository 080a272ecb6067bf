/** The options of the sprint's environments, and the races that they stand for. */

import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { createStream, indexByWeight } from "../core/random.ts";
import {
  constantsSchema,
  FAIR,
  fairConstantsSchema,
  MAX_DELAY_SECONDS,
  type Rules,
  type SprintConstants,
  TICKS_PER_DECISION,
} from "./constants.ts";
import { ridersSchema } from "./legs.ts";
import { type RaceOptions, raceFields, rivalSchema, STARTS } from "./setup.ts";

/** How a stored spec names a policy in a file. The runner puts the function in its place. */
const policyReference = z.strictObject({ file: z.string(), sha256: z.string(), policy: z.string() });

const lineupSchema = (rules: Rules) =>
  z.strictObject({
    rival: z
      .union([rivalSchema(rules), policyReference])
      .default(rules === "fair" ? "racer" : "standard")
      .describe('A seeded rival, a script, or in a spec "policies.mjs#name"'),
    start: raceFields.start.describe("Your place at the start"),
    legs: raceFields.legs.describe("A factor on the rival's CP and peak power"),
    weight: z
      .number()
      .positive()
      .default(1)
      .describe("How often this line-up is drawn, and how much it counts in the score"),
  });

const lineupsSchema = (rules: Rules, usual: object[]) =>
  z.array(lineupSchema(rules)).min(1).prefault(usual).describe("The seed of each race draws one of these, by weight");

const rewardFields = {
  shaping: z.boolean().default(false).describe("Pays the likely margin as it changes; for a discount of 1, or near it"),
  marginScale: z
    .number()
    .positive()
    .optional()
    .describe("In seconds. Pays tanh(margin / marginScale) in place of the margin, so that a win counts most"),
};

export const sprintOptionsSchema = z.strictObject({
  rivals: lineupsSchema("original", [{}]),
  jitter: raceFields.jitter.describe("How much the seed varies the start's gap, speeds and lanes"),
  delay: raceFields.delay.describe("Seconds by which the other rider is seen late"),
  ticksPerDecision: z.int().min(1).max(240).default(TICKS_PER_DECISION).describe("Ticks of 1/120 s in a step"),
  ...rewardFields,
  constants: constantsSchema.optional().describe("Changes to the sprint's constants"),
});

export const fairOptionsSchema = z.strictObject({
  rivals: lineupsSchema(
    "fair",
    STARTS.map((start) => ({ start })),
  ),
  delay: z
    .number()
    .min(FAIR.reactionSeconds)
    .max(MAX_DELAY_SECONDS)
    .default(FAIR.reactionSeconds)
    .describe("Seconds by which the other rider is seen late"),
  ticksPerDecision: z
    .int()
    .min(TICKS_PER_DECISION)
    .max(240)
    .multipleOf(TICKS_PER_DECISION, `must be a multiple of ${TICKS_PER_DECISION}: keys are read ten times a second`)
    .default(TICKS_PER_DECISION)
    .describe("Ticks of 1/120 s in a step: a multiple of 12, since keys are read ten times a second"),
  ...rewardFields,
  constants: fairConstantsSchema
    .optional()
    .describe("Changes to the sprint's constants, but for those that the fair rules fix"),
});

export const openOptionsSchema = fairOptionsSchema.extend({
  riders: ridersSchema.default("drawn"),
  showsLegs: z.boolean().default(false).describe("Adds the other rider's legs to the observation"),
});

export type Lineup = z.output<ReturnType<typeof lineupSchema>>;

/** The options of any of them. */
export type SprintOptions = Omit<z.output<typeof sprintOptionsSchema>, "jitter" | "constants"> & {
  jitter?: number;
  constants?: Partial<SprintConstants>;
} & Pick<RaceOptions, "riders" | "showsLegs">;

export function raceOptionsOf(
  rules: Rules,
  { jitter, delay, constants, riders, showsLegs }: SprintOptions,
  { rival, start, legs }: Lineup,
): RaceOptions {
  if (typeof rival === "object") throw new InputError(`only a spec can name ${rival.file}; pass the policy itself`);
  return { rules, rival, start, legs, jitter, delay, constants, riders, showsLegs };
}

export const drawLineup = <L extends { weight: number }>({ rivals }: { rivals: L[] }, raceSeed: number): L =>
  rivals[rivals.length === 1 ? 0 : indexByWeight(createStream(raceSeed, "lineup"), rivals)];
