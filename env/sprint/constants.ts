import { z } from "zod";

/** The engine's fixed step, in seconds. */
export const DT = 1 / 120;
/** A policy that decides ten times a second does so on every twelfth tick. */
export const TICKS_PER_DECISION = 12;
export const DECISION_SECONDS = TICKS_PER_DECISION * DT;
export const KMH = 1 / 3.6;
/** No reaction time or delay is longer. */
export const MAX_DELAY_SECONDS = 1;

const within = (low: number, high: number, fallback: number, meaning: string) =>
  z.number().min(low).max(high).default(fallback).describe(meaning);

/** `original` is the source's game. `fair` is the same track and legs under rules that a commissaire would accept. */
export const RULES = ["original", "fair"] as const;
export type Rules = (typeof RULES)[number];

/** The constants in which two riders may differ, each with its least and its most. */
export const LEG_RANGES = {
  peakPower: [100, 3000],
  wPrime: [1000, 100_000],
  cp: [50, 1000],
  mass: [30, 200],
  cda: [0.05, 1],
} as const;

/** In SI units, but for the bank angles. docs/sprint.md gives the origin of each. */
const constantFields = z.strictObject({
  laps: within(0.5, 20, 2, "Laps in a race"),
  lapLength: within(150, 500, 250, "Metres along the inner edge"),
  turnRadius: within(10, 70, 23, "Metres, at the inner edge"),
  straightBankDeg: within(0, 60, 13, "Degrees of banking on a straight"),
  turnBankDeg: within(0, 60, 42, "Degrees of banking in a turn"),
  blendLength: within(1, 20, 5.67, "Metres over which a straight becomes a turn"),
  trackWidth: within(2, 10, 7, "Metres up the surface"),
  mass: within(...LEG_RANGES.mass, 83, "Rider and bike, in kg"),
  cp: within(...LEG_RANGES.cp, 340, "Critical power, in W"),
  wPrime: within(...LEG_RANGES.wPrime, 20_000, "The work available above CP, in J"),
  peakPower: within(...LEG_RANGES.peakPower, 1550, "With a full W′, in W"),
  fadeExponent: within(0.5, 2, 0.6, "By which the highest power fades with W′"),
  rho: within(0.4, 1.6, 1.21, "Air density, in kg/m³"),
  cda: within(...LEG_RANGES.cda, 0.26, "Drag area, in m²"),
  crr: within(0, 0.05, 0.0028, "Rolling resistance coefficient"),
  eta: within(0.5, 1, 0.98, "Drivetrain efficiency"),
  draftShare: within(0, 0.9, 0.4, "Of the drag, what a wheel spares at no gap"),
  draftLength: within(0.5, 20, 4.48, "Metres behind at which the shelter falls to 1/e"),
  draftWidth: within(0.1, 3, 0.5735, "Metres across at which the shelter falls to 1/e"),
  laneSpeed: within(0.1, 5, 1.58, "Up or down the track, in m/s"),
  startSpeed: within(2, 25, 40 * KMH, "In m/s"),
  followingGap: within(0.6, 2, 1.1, "Metres, at the start and when holding a wheel"),
  reactionSeconds: within(0.05, MAX_DELAY_SECONDS, 0.25, "Of a rider who holds a wheel"),
  lowestSpeed: within(0.5, 10, 2, "In m/s"),
  timeLimit: within(10, 1200, 120, "Seconds, after which a race is ended"),
  riderLength: within(0.25, 0.45, 0.3, "Metres, for contact between riders"),
  riderWidth: within(0.1, 0.7, 0.5, "Metres, for contact between riders"),
  holdLineFrom: within(0, 10_000, 200, "Metres from the line at which riders must hold their lines"),
  holdLineGap: within(0, 20, 2, "Metres within which that rule applies"),
});

type Checked = Record<"cp" | "peakPower" | "lapLength" | "turnRadius" | "blendLength", number>;

const consistent = <Schema extends z.ZodType<Checked>>(schema: Schema): Schema =>
  schema
    .refine(({ cp, peakPower }) => peakPower >= cp, { path: ["peakPower"], error: "must be at least cp" })
    .refine(({ lapLength, turnRadius, blendLength }) => lapLength / 2 - Math.PI * turnRadius >= blendLength, {
      path: ["turnRadius"],
      error: "leaves no room for the straights",
    });

export const constantsSchema = consistent(constantFields);

/** What the fair rules fix. The gap is from front wheel to front wheel, and a line is held for the whole race. */
export const FAIR = {
  riderLength: 1.7,
  riderWidth: 0.5,
  followingGap: 2.2,
  reactionSeconds: 0.2,
  holdLineFrom: Infinity,
  holdLineGap: 2 * 1.7,
} as const;

/** The constants that a race under the fair rules may change. */
export const fairConstantsSchema = consistent(
  constantFields.omit({
    riderLength: true,
    riderWidth: true,
    followingGap: true,
    reactionSeconds: true,
    holdLineFrom: true,
    holdLineGap: true,
  } satisfies Record<keyof typeof FAIR, true>),
);

export type SprintConstants = z.output<typeof constantFields>;

export const CONSTANTS: Readonly<SprintConstants> = Object.freeze(constantsSchema.parse({}));
