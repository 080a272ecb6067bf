/** The options of one race, and their checks. */

import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { validate } from "../core/validate.ts";
import { FAIR, MAX_DELAY_SECONDS, RULES, type Rules, type SprintConstants } from "./constants.ts";
import { type Riders, ridersSchema } from "./legs.ts";
import { modelOf, type SprintModel } from "./model.ts";
import { SCRIPTS, type ScriptName } from "./policies.ts";
import { SEEDED_RIVALS, type SeededRival } from "./seeded.ts";
import type { SprintPolicy } from "./view.ts";

export const STARTS = ["lead", "follow"] as const;

export type Start = (typeof STARTS)[number];

export interface RaceOptions {
  seed?: number;
  /** By default the original ones, or the fair ones with `riders`. */
  rules?: Rules;
  /** A seeded rival, a scripted policy's name, or any policy. */
  rival?: SeededRival | ScriptName | SprintPolicy;
  /** Your place at the start. */
  start?: Start;
  /** A factor on the rival's CP and peak power. */
  legs?: number;
  /** From 0 to 1: how much the seed varies the gap, speeds and lanes of the start. The fair rules make it 1. */
  jitter?: number;
  /** Seconds by which policies see the other rider late. The fair rules make it at least 0.2. */
  delay?: number;
  constants?: Partial<SprintConstants>;
  /** Riders who differ, as in `OpenSprint-v1`. Each then also observes its own legs, and what the other has done. */
  riders?: Riders;
  /** With `riders`: each is shown the other's legs too. */
  showsLegs?: boolean;
  /** The coins of the rider who leads and of the one who follows. The seed's own can be worked out from each other. */
  coins?: [number, number];
}

/** A rival that can ride under these rules. */
export const rivalSchema = (rules: Rules) =>
  z.union([
    z.enum([...SEEDED_RIVALS[rules], ...SCRIPTS[rules]]),
    z.custom<SprintPolicy>((rival) => typeof rival === "function", "must be a rival's name or a policy"),
  ]);

export const raceFields = {
  rival: rivalSchema("fair").default("standard"),
  start: z.enum(STARTS).default("lead"),
  legs: z.number().min(0.25).max(4).default(1),
  jitter: z.number().min(0).max(1).default(0),
  delay: z.number().min(0).max(MAX_DELAY_SECONDS).default(0),
};

const coinSchema = z.number().min(0).lt(1);
export const coinsSchema = z.tuple([coinSchema, coinSchema]);

const optionsSchema = z.strictObject({
  seed: z.int().min(0).default(0),
  ...raceFields,
  rules: z.enum(RULES).optional(),
  riders: ridersSchema.optional(),
  showsLegs: z.boolean().optional(),
  constants: z.any().optional(),
  coins: coinsSchema.optional(),
});

type Optional = "coins" | "riders" | "showsLegs";

/** A race's options, checked and complete. */
export interface RaceSetup
  extends Required<Omit<RaceOptions, "constants" | "rival" | Optional>>,
    Pick<RaceOptions, Optional> {
  /** Null for a rider whose keys the caller sets. */
  rival: NonNullable<RaceOptions["rival"]> | null;
  model: SprintModel;
  /** The rival's own delay. `delay` is then yours alone. */
  rivalDelay?: number;
  /** Yours and the rival's, in place of those that `riders` would give. */
  riderConstants?: Readonly<SprintConstants>[];
}

/** Checks `options` once, for a caller that starts many races with them. */
export function setUpRace(options: RaceOptions): RaceSetup {
  const { constants, ...given } = validate(optionsSchema, options);
  const { riders, rules = riders ? "fair" : "original", rival, delay } = given;
  if (riders && rules !== "fair") throw new InputError("riders who differ ride only the fair rules");
  if (given.showsLegs && !riders) throw new InputError("showsLegs needs riders");
  const setup = { ...given, rules };
  const model = modelOf(constants, rules);
  if (rules === "fair") return { ...setup, model, jitter: 1, delay: Math.max(delay, FAIR.reactionSeconds) };
  if (typeof rival === "string" && ![...SEEDED_RIVALS.original, ...SCRIPTS.original].includes(rival)) {
    throw new InputError(`the rival "${rival}" rides only the fair rules`);
  }
  return { ...setup, model };
}
