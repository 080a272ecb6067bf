/** Riders who differ: the five numbers that set one apart, and how a seed draws them. */
import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { pow } from "../core/math.ts";
import { createStream, type Stream, uniform } from "../core/random.ts";
import { CONSTANTS, LEG_RANGES, type SprintConstants } from "./constants.ts";

export type Legs = Pick<SprintConstants, keyof typeof LEG_RANGES>;
export const LEG_NAMES = Object.keys(LEG_RANGES) as (keyof Legs)[];

const within = (name: keyof Legs) => z.number().min(LEG_RANGES[name][0]).max(LEG_RANGES[name][1]).optional();
export const legsSchema = z.strictObject({
  peakPower: within("peakPower"),
  wPrime: within("wPrime"),
  cp: within("cp"),
  mass: within("mass"),
  cda: within("cda"),
});

export const ridersSchema = z
  .union([z.literal("drawn"), z.strictObject({ you: legsSchema.optional(), rival: legsSchema.optional() })])
  .describe('"drawn" from the seed, or the legs of `you` and `rival`. What is left out is the usual rider\'s');
export type Riders = z.output<typeof ridersSchema>;

/** Three kinds of sprinter of the usual size. The kicker has 15% more peak power and 20% less W′ than the usual one. */
export const KINDS = {
  kicker: { peakPower: 1782.5, wPrime: 16_000 },
  usual: { peakPower: CONSTANTS.peakPower, wPrime: CONSTANTS.wPrime },
  long: { peakPower: 1348.5, wPrime: 26_000 },
} as const satisfies Record<string, Partial<Legs>>;

/** A factor from 1/`most` to `most`, as likely to be below 1 as above. */
const factor = (stream: Stream, most: number): number => pow(most, uniform(stream, -1, 1));

/** Power grows with size about as fast as the drag and the mass together, so that size does not decide a race. */
function drawOne(stream: Stream, level: number): Legs {
  const kind = uniform(stream, -1.25, 1.25);
  const size = factor(stream, 1.25);
  const strength = level * pow(size, 0.82);
  return {
    peakPower: CONSTANTS.peakPower * strength * pow(1.15, kind) * factor(stream, 1.03),
    wPrime: CONSTANTS.wPrime * strength * pow(0.785, kind) * factor(stream, 1.06),
    cp: CONSTANTS.cp * strength * factor(stream, 1.08),
    mass: CONSTANTS.mass * size,
    cda: CONSTANTS.cda * pow(size, 0.66) * factor(stream, 1.03),
  };
}

/** The legs of the rider who leads and of the one who follows. They share a level, as the riders of one match do. */
export function drawLegs(seed: number): [Legs, Legs] {
  const level = factor(createStream(seed, "level"), 1.3);
  // A stream each, or a rider could work out the other's draws from its own.
  return [drawOne(createStream(seed, "legs", 0), level), drawOne(createStream(seed, "legs", 1), level)];
}

/** The constants of a race, for one rider with these legs. */
export function withLegs(constants: SprintConstants, legs: Partial<Legs> = {}): Readonly<SprintConstants> {
  const own = { ...constants };
  for (const name of LEG_NAMES) own[name] = legs[name] ?? constants[name];
  if (own.peakPower >= own.cp) return Object.freeze(own);
  throw new InputError(`a rider's peak power, ${own.peakPower} W, must be at least its CP, ${own.cp} W`);
}

/** The level that a rider's own legs suggest. In this mix of peak power and W′, its kind cancels. */
export const levelOf = ({ peakPower, wPrime, mass }: Legs): number =>
  (pow(peakPower / CONSTANTS.peakPower, 0.634) * pow(wPrime / CONSTANTS.wPrime, 0.366)) /
  pow(mass / CONSTANTS.mass, 0.82);

/** Draws `count` riders whom one with these legs might meet. */
export function drawOpponents(stream: Stream, own: Legs, count: number): Legs[] {
  const level = levelOf(own);
  return Array.from({ length: count }, () => drawOne(stream, level * factor(stream, 1.03)));
}
