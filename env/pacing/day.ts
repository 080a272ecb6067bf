/** A day that is not as forecast: the rider's true CP, W′ and wind differ from those announced. */
import { z } from "zod";
import { createStream, uniform } from "../core/random.ts";
import type { Rider } from "./rider.ts";
import { type RiderOnTheDay, WIND_SHIFT_SPACING_M } from "./road.ts";

/** Each true value is drawn evenly from this far below the announced one to this far above. The defaults are chosen. */
const spreadsSchema = z.strictObject({
  cp: z.number().min(0).max(0.3).default(0.05).describe("Share of CP"),
  wPrime: z.number().min(0).max(0.5).default(0.2).describe("Share of W′"),
  wind: z.number().min(0).max(10).default(2).describe("Headwind for the whole ride, in m/s"),
  windShift: z.number().min(0).max(10).default(2).describe("Further headwind that changes on the way, in m/s"),
});

export const uncertaintySchema = z.union([z.boolean(), spreadsSchema]);
export type Uncertainty = z.output<typeof uncertaintySchema>;

const DEFAULT_SPREADS = spreadsSchema.parse({});

export const spreadsOf = (uncertainty: Exclude<Uncertainty, false>): z.output<typeof spreadsSchema> =>
  uncertainty === true ? DEFAULT_SPREADS : uncertainty;

/**
 * Draws one day.
 *
 * @param announced The rider and the wind as forecast.
 * @param lengthM The length of the course, along all of which the wind shifts.
 * @param uncertainty How far the day may differ, or `true` for the defaults.
 * @returns The rider that the engine moves.
 */
export function drawDay(
  seed: number,
  announced: Rider,
  lengthM: number,
  uncertainty: Exclude<Uncertainty, false>,
): RiderOnTheDay {
  const spreads = spreadsOf(uncertainty);
  const stream = createStream(seed, "day");
  const within = (spread: number): number => uniform(stream, -spread, spread);
  const cp = Math.min(announced.cp * (1 + within(spreads.cp)), announced.maxPower);
  const wPrime = announced.wPrime * (1 + within(spreads.wPrime));
  const wind = within(spreads.wind);
  const places = Math.ceil(lengthM / WIND_SHIFT_SPACING_M) + 1;
  const extraHeadwind = Array.from({ length: places }, () => wind + within(spreads.windShift));
  return { ...announced, cp, wPrime, extraHeadwind };
}
