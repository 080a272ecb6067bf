import { z } from "zod";
import { validate } from "../core/validate.ts";

export const GRAVITY = 9.81;

/** The limits are wide: they catch a wrong unit or a slipped decimal point, not an unusual rider. */
function quantity(fallback: number, low: number, high: number, unit: string, meaning: string) {
  const error = (issue: { input?: unknown }): string =>
    `must be from ${low} to ${high}${unit && ` ${unit}`}, not ${issue.input}`;
  return z
    .number()
    .min(low, { error })
    .max(high, { error })
    .default(fallback)
    .describe(unit ? `${meaning}, in ${unit}` : meaning);
}

export const riderFields = z.strictObject({
  mass: quantity(80, 20, 400, "kg", "Mass of rider and bike"),
  cda: quantity(0.32, 0.02, 2, "m²", "Drag area"),
  crr: quantity(0.004, 0, 0.1, "", "Rolling resistance coefficient"),
  rho: quantity(1.2, 0.4, 1.6, "kg/m³", "Air density"),
  cp: quantity(300, 30, 1000, "W", "Critical power"),
  wPrime: quantity(20_000, 1000, 100_000, "J (20 kJ is 20000)", "W′, the work available above CP"),
  maxPower: quantity(1200, 30, 3000, "W", "Highest power target"),
  eta: quantity(1, 0.5, 1, "", "Drivetrain efficiency"),
  maxForce: quantity(600, 50, 3000, "N", "Highest drive force"),
  wind: quantity(0, -30, 30, "m/s", "Headwind (negative for a tailwind)"),
  recovery: z.enum(["differential", "empirical"]).default("differential").describe("W′ recovery model"),
  alpha: quantity(1, 0.1, 10, "", "Factor on the recovery time constant"),
  depletion: z.enum(["stop", "coast"]).default("stop").describe("What an empty W′ does"),
  unlock: quantity(0.2, 0.05, 0.95, "", "Share of W′ at which pedalling resumes"),
});

export const riderSchema = riderFields.refine((rider) => rider.maxPower >= rider.cp, {
  path: ["maxPower"],
  error: "must be at least the critical power",
});

/** The rider, the bike, the weather and the rules of a time trial. */
export type Rider = z.output<typeof riderSchema>;

export const DEFAULT_RIDER: Readonly<Rider> = Object.freeze(riderSchema.parse({}));

export function resolveRider(rider: Partial<Rider> = {}): Rider {
  return validate(riderSchema, rider, (path) => ["rider", ...path].join("."));
}
