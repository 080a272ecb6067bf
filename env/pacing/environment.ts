import { z } from "zod";
import { checkAction, createEpisodeSeeder, type Env } from "../core/env.ts";
import { InputError } from "../core/errors.ts";
import { square } from "../core/math.ts";
import type { EnvDefinition } from "../core/registry.ts";
import { type Action, box, discrete, type Space, type Typical } from "../core/spaces.ts";
import { withShaping } from "../core/wrappers.ts";
import { BUILT_IN_COURSES } from "../course/built-in.ts";
import { generateCourse } from "../course/generate.ts";
import { courseSchema } from "../course/schema.ts";
import { generateRider, MAX_GENERATED_WATTS } from "./generate-rider.ts";
import { ghostTimeAt } from "./ghost.ts";
import { PACING_OBSERVATIONS, type PacingObservation } from "./observation.ts";
import { blocksSchema, createRide, type Ride, rideBlock, stepSchema, summary } from "./ride.ts";
import { riderSchema } from "./rider.ts";
import { scoreRide } from "./score.ts";

const ID = "Pacing-v1";

/** Close together just above CP, where a long climb is ridden; 3 is for the start. */
const DEFAULT_LEVELS = [0, 0.6, 0.85, 1, 1.05, 1.1, 1.2, 1.35, 1.55, 2, 3];

export const pacingOptionsSchema = z.strictObject({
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

/** The named observation's own numbers, unscaled, so that an exported policy sees what the learner saw. */
function observationVector({ observation }: Ride): Float64Array {
  return new Float64Array(PACING_OBSERVATIONS.map((name) => observation[name]));
}

/** A second's worth of CP saves about a third of a second on the flat, and nearly a whole one on a climb. */
const SECONDS_SAVED_PER_SECOND_OF_CP = 0.6;

/** Roughly the time that the rider's W′ and momentum will yet save, so that spending them costs at once. */
function storedEnergySeconds(observation: Float64Array): number {
  const read = (name: ObservationName): number => observation[PACING_OBSERVATIONS.indexOf(name)];
  const secondsOfCp = read("wPrime") * read("wPrimeSeconds") + square(read("speed")) / (2 * read("cpPerKg"));
  return SECONDS_SAVED_PER_SECOND_OF_CP * secondsOfCp;
}

function actionSpaceOf({ actions, levels, rider }: PacingOptions): Space {
  if (actions === "levels") return discrete(levels.length);
  return box({ watts: [0, rider === "generated" ? MAX_GENERATED_WATTS : rider.maxPower] });
}

function createUnshapedEnv(options: PacingOptions): Env {
  const { course, rider, blocks, levels, stepSeconds } = options;
  const actionSpace = actionSpaceOf(options);
  const nextSeed = createEpisodeSeeder();
  let ride: Ride | undefined;
  let secondsPaid = 0;

  return {
    observationSpace,
    actionSpace,
    summary: () => ride && summary(ride),

    reset(args) {
      const raceSeed = nextSeed(args);
      ride = createRide({
        course: course === "generated" ? generateCourse(raceSeed) : course,
        rider: rider === "generated" ? generateRider(raceSeed) : rider,
        blocks,
        stepSeconds,
      });
      secondsPaid = 0;
      return { observation: observationVector(ride), info: { raceSeed } };
    },

    step(action: Action) {
      if (!ride || ride.done) throw new InputError(`${ID}: no ride is under way; call reset() first`);
      checkAction(ID, actionSpace, action);
      rideBlock(ride, { power: typeof action === "number" ? levels[action] * ride.rider.cp : action[0] });
      const secondsGained = ride.done ? scoreRide(ride) : ghostTimeAt(ride.ghost, ride.distance) - ride.time;
      const reward = secondsGained - secondsPaid;
      secondsPaid = secondsGained;
      const info = ride.done ? { score: secondsGained, summary: summary(ride) } : {};
      return { observation: observationVector(ride), reward, terminated: ride.done, truncated: false, info };
    },
  };
}

export const PACING_V1: EnvDefinition<typeof pacingOptionsSchema> = {
  id: ID,
  options: pacingOptionsSchema,
  create(options) {
    const { shaping } = options;
    const env = createUnshapedEnv(options);
    return shaping ? withShaping(env, storedEnergySeconds, shaping === true ? 1 : shaping.discount) : env;
  },
};
