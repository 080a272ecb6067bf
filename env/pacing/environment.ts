import { z } from "zod";
import { checkAction, createEpisodeSeeder, type Env } from "../core/env.ts";
import { simulateEpisodes } from "../core/episode.ts";
import { InputError } from "../core/errors.ts";
import type { EnvDefinition } from "../core/registry.ts";
import { type Action, box, discrete, type Space, type Typical } from "../core/spaces.ts";
import { BUILT_IN_COURSES } from "../course/built-in.ts";
import { MAX_COURSE_M, MIN_COURSE_M } from "../course/limits.ts";
import { courseSchema } from "../course/schema.ts";
import { uncertaintySchema } from "./day.ts";
import { PacingEpisode } from "./episode.ts";
import { MAX_GENERATED_WATTS } from "./generate-rider.ts";
import { PACING_OBSERVATIONS, type PacingObservation } from "./observation.ts";
import { blocksSchema, stepSchema, summary } from "./ride.ts";
import { riderSchema } from "./rider.ts";

const ID = "Pacing-v1";

/** Close together just above CP, where a long climb is ridden; 3 is for the start. */
const DEFAULT_LEVELS = [0, 0.6, 0.85, 1, 1.05, 1.1, 1.2, 1.35, 1.55, 2, 3];

const lengthSchema = z.number().min(MIN_COURSE_M).max(MAX_COURSE_M);

export const pacingOptionsSchema = z
  .strictObject({
    course: z.union([z.enum([...BUILT_IN_COURSES, "generated"]), courseSchema]).default("rolling-12km"),
    rider: z.union([z.literal("generated"), riderSchema]).prefault({}),
    blocks: blocksSchema,
    actions: z.enum(["levels", "watts"]).default("levels"),
    levels: z
      .array(z.number().min(0).max(10))
      .refine((levels) => levels.includes(0) && levels.includes(1), "are multiples of CP, and must include 0 and 1")
      .prefault(DEFAULT_LEVELS),
    stepSeconds: stepSchema,
    shaping: z.union([z.boolean(), z.strictObject({ discount: z.number().positive().max(1) })]).default(false),
    lengthRange: z
      .tuple([lengthSchema, lengthSchema])
      .refine(([shortest, longest]) => shortest <= longest, "is the shortest length in metres, and then the longest")
      .optional(),
    uncertainty: uncertaintySchema.optional(),
  })
  .refine(({ course, lengthRange }) => course === "generated" || !lengthRange, {
    path: ["lengthRange"],
    message: 'needs "course": "generated"',
  });

export type PacingOptions = z.output<typeof pacingOptionsSchema>;

type ObservationName = keyof PacingObservation;

function boundsOf(name: ObservationName): [low: number, high: number] {
  if (name.startsWith("grade")) return [-1, 1];
  if (name === "wPrime" || name === "progress") return [0, 1];
  return [name === "gap" || name === "wind" ? -Infinity : 0, Infinity];
}

const TYPICAL: Partial<Record<ObservationName, Typical>> = {
  speed: [10, 3],
  wPrime: [0.4, 0.25],
  gap: [200, 400],
  progress: [0.5, 0.25],
  distanceLeft: [6000, 5000],
  blockLength: [150, 80],
  cpPerKg: [3.75, 0.8],
  cpPerCda: [1000, 350],
  wPrimeSeconds: [65, 18],
  wind: [0, 3],
};
const TYPICAL_GRADE: Typical = [0, 0.035];

const forEachName = <T>(entryFor: (name: ObservationName) => T): Record<string, T> =>
  Object.fromEntries(PACING_OBSERVATIONS.map((name) => [name, entryFor(name)]));
const observationSpace = box(
  forEachName(boundsOf),
  forEachName((name) => TYPICAL[name] ?? TYPICAL_GRADE),
);

function actionSpaceOf({ actions, levels, rider }: PacingOptions): Space {
  if (actions === "levels") return discrete(levels.length);
  return box({ watts: [0, rider === "generated" ? MAX_GENERATED_WATTS : rider.maxPower] });
}

function createEnv(options: PacingOptions): Env {
  const actionSpace = actionSpaceOf(options);
  const nextSeed = createEpisodeSeeder();
  const episode = new PacingEpisode(options);

  return {
    observationSpace,
    actionSpace,
    summary: () => episode.ride && summary(episode.ride),

    reset(args) {
      const raceSeed = nextSeed(args);
      const observation = new Float64Array(PACING_OBSERVATIONS.length);
      episode.start(raceSeed, observation, 0);
      return { observation, info: { raceSeed } };
    },

    step(action: Action) {
      const { ride } = episode;
      if (!ride || ride.done) throw new InputError(`${ID}: no ride is under way; call reset() first`);
      checkAction(ID, actionSpace, action);
      const observation = new Float64Array(PACING_OBSERVATIONS.length);
      episode.step(typeof action === "number" ? action : action[0], observation, 0);
      const info = ride.done ? { score: episode.score, summary: summary(ride) } : {};
      return { observation, reward: episode.reward, terminated: ride.done, truncated: false, info };
    },
  };
}

export const PACING_V1: EnvDefinition<typeof pacingOptionsSchema> = {
  id: ID,
  options: pacingOptionsSchema,
  create: createEnv,
  simulate: (options, size) =>
    simulateEpisodes(
      ID,
      { observationSpace, actionSpace: actionSpaceOf(options) },
      size,
      () => new PacingEpisode(options),
    ),
};
