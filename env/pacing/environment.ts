import { z } from "zod";
import { clamp, square } from "../core/math.ts";
import { defineSimulator } from "../core/registry.ts";
import { checkNumber, createBatchArrays, raceSeedOf, type Simulator } from "../core/simulator.ts";
import { box, discrete, type Space, type Typical } from "../core/spaces.ts";
import { BUILT_IN_COURSES } from "../course/built-in.ts";
import { MAX_COURSE_M, MIN_COURSE_M } from "../course/limits.ts";
import { courseSchema } from "../course/schema.ts";
import { uncertaintySchema } from "./day.ts";
import { rideTo } from "./engine.ts";
import { MAX_GENERATED_WATTS } from "./generate-rider.ts";
import { ghostTimeAt } from "./ghost.ts";
import { PACING_OBSERVATIONS, type PacingObservation, writeObservation } from "./observation.ts";
import { blocksSchema, cloneRide, Ride, stepSchema, summary } from "./ride.ts";
import { riderSchema } from "./rider.ts";
import { scoreRide } from "./score.ts";
import { drawSetting } from "./setting.ts";

const ID = "Pacing-v1";

/** Close together just above CP, where a long climb is ridden; 3 is for the start. */
const DEFAULT_LEVELS = [0, 0.6, 0.85, 1, 1.05, 1.1, 1.2, 1.35, 1.55, 2, 3];

const lengthSchema = z.number().min(MIN_COURSE_M).max(MAX_COURSE_M);

export const pacingOptionsSchema = z
  .strictObject({
    course: z
      .union([z.enum([...BUILT_IN_COURSES, "generated"]), courseSchema])
      .default("rolling-12km")
      .describe(
        'A built-in name, a course, or "generated" for a new road each episode. In a spec, also a file, or {file, smooth, track, from, to, outAndBack, laps}',
      ),
    rider: z
      .union([z.literal("generated"), riderSchema])
      .prefault({})
      .describe('The fields that differ from the default rider, or "generated" for a new rider each episode'),
    blocks: blocksSchema.describe("Equal blocks of road, each ridden at one power"),
    actions: z
      .enum(["levels", "watts"])
      .default("levels")
      .describe("An index into levels, or [watts] up to the rider's maxPower (1800 for generated riders)"),
    levels: z
      .array(z.number().min(0).max(10))
      .refine((levels) => levels.includes(0) && levels.includes(1), "are multiples of CP, and must include 0 and 1")
      .prefault(DEFAULT_LEVELS)
      .describe("Multiples of CP, which must include 0 and 1"),
    stepSeconds: stepSchema.describe(
      "The engine's step. Coarser steps are for training; reported results use the default",
    ),
    shaping: z
      .union([z.boolean(), z.strictObject({ discount: z.number().positive().max(1) })])
      .default(false)
      .describe(
        "Pays the change in 0.6 × (W′ left + kinetic energy) / CP. Give {discount} for a learner that discounts",
      ),
    lengthRange: z
      .tuple([lengthSchema, lengthSchema])
      .refine(([shortest, longest]) => shortest <= longest, "is the shortest length in metres, and then the longest")
      .optional()
      .describe("Of generated courses: [shortest, longest] in metres, even in their logarithm. By default 4 to 15 km"),
    uncertainty: uncertaintySchema
      .optional()
      .describe("Makes the rider a forecast, around which each seed draws the true day: true, or spreads of your own"),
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

/** A second's worth of CP saves about a third of a second on the flat, and nearly a whole one on a climb. */
const SECONDS_SAVED_PER_SECOND_OF_CP = 0.6;

const [W_PRIME, W_PRIME_SECONDS, SPEED, CP_PER_KG] = (["wPrime", "wPrimeSeconds", "speed", "cpPerKg"] as const).map(
  (name) => PACING_OBSERVATIONS.indexOf(name),
);

/** Roughly the time that the rider's W′ and momentum will yet save, so that spending them costs at once. */
function storedEnergySeconds(rows: Float64Array, at: number): number {
  const secondsOfCp =
    rows[at + W_PRIME] * rows[at + W_PRIME_SECONDS] + square(rows[at + SPEED]) / (2 * rows[at + CP_PER_KG]);
  return SECONDS_SAVED_PER_SECOND_OF_CP * secondsOfCp;
}

/** Its shaping is that of `withShaping`, with the stored energy as Φ. */
function simulate(options: PacingOptions, size: number, rides: Ride[] = [], books?: Float64Array[]): Simulator {
  const { blocks, stepSeconds, levels, shaping } = options;
  const arrays = createBatchArrays({ observationSpace, actionSpace: actionSpaceOf(options) }, size);
  const { actionSpace, observations, rewards, terminated, scores } = arrays;
  const width = PACING_OBSERVATIONS.length;
  const [raceSeeds, secondsGained, potentials] = [0, 1, 2].map((i) => books?.[i].slice() ?? new Float64Array(size));

  function rideBlock(slot: number, action: number): void {
    const ride = rides[slot];
    const watts = actionSpace.kind === "discrete" ? levels[action] * ride.announced.cp : action;
    rideTo(ride, clamp(watts, 0, ride.rider.maxPower), ride.edges[ride.block]);
    writeObservation(ride, observations, slot * width);
    const gained = ride.done ? scoreRide(ride) : ghostTimeAt(ride.ghost, ride.distance) - ride.time;
    rewards[slot] = gained - secondsGained[slot];
    secondsGained[slot] = gained;
    terminated[slot] = ride.done ? 1 : 0;
    if (ride.done) scores[slot] = gained;
    if (!shaping) return;
    const potential = ride.done ? 0 : storedEnergySeconds(observations, slot * width);
    rewards[slot] = rewards[slot] + (shaping === true ? 1 : shaping.discount) * potential - potentials[slot];
    potentials[slot] = potential;
  }

  return {
    ...arrays,
    summaryOf: (slot) => rides[slot] && summary(rides[slot]),
    copy: () => simulate(options, size, rides.map(cloneRide), [raceSeeds, secondsGained, potentials]),

    infoOf(slot) {
      if (rides[slot].done) return { score: scores[slot], summary: summary(rides[slot]) };
      return rides[slot].time === 0 ? { raceSeed: raceSeeds[slot] } : {};
    },

    reset(slot, args) {
      raceSeeds[slot] = raceSeedOf(args);
      rides[slot] = new Ride({ ...drawSetting(options, raceSeeds[slot]), blocks, stepSeconds });
      writeObservation(rides[slot], observations, slot * width);
      secondsGained[slot] = 0;
      potentials[slot] = storedEnergySeconds(observations, slot * width);
    },

    step(actions, active) {
      for (let slot = 0; slot < size; slot++) {
        if (!active[slot]) continue;
        checkNumber(ID, actionSpace, actions[slot]);
        rideBlock(slot, actions[slot]);
      }
    },
  };
}

export const PACING_V1 = defineSimulator(ID, pacingOptionsSchema, simulate);
