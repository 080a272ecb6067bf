import { elevationAt, slopeAt } from "../course/profile.ts";
import type { RideState } from "./state.ts";

/** What a pacing policy sees at the start of a block. A grade is the mean sine of the slope over its stretch. */
export type PacingObservation = Record<(typeof PACING_OBSERVATIONS)[number], number>;

export const PACING_OBSERVATIONS = [
  "speed", // m/s
  "wPrime", // share left
  "gap", // m ahead of the ghost
  "progress", // share of the course behind
  "distanceLeft", // m
  "blockLength", // m
  "gradeNear", // the first half of this block
  "gradeFar", // its second half
  "gradeNext", // the next block
  "gradeIn2", // the block after that
  "gradeIn3", // blocks 3 and 4 from here
  "gradeIn5", // blocks 5 to 8
  "gradeIn9", // blocks 9 to 16
  "gradeToFinish",
  "cpPerKg", // W/kg
  "cpPerCda", // W/m²
  "wPrimeSeconds", // W′ over CP
  "wind", // m/s
] as const;

export function observe(ride: RideState, blockLength: number, gap: number): PacingObservation {
  const { rider, profile, distance, length } = ride;
  // A stretch beyond the finish reads as the last metre of road.
  const grade = (fromBlocks: number, toBlocks: number): number => {
    const from = Math.min(distance + fromBlocks * blockLength, length);
    const to = Math.min(distance + toBlocks * blockLength, length);
    return to - from > 1 ? (elevationAt(profile, to) - elevationAt(profile, from)) / (to - from) : slopeAt(profile, to);
  };
  return {
    speed: ride.speed,
    wPrime: ride.wPrimeLeft / rider.wPrime,
    gap,
    progress: distance / length,
    distanceLeft: length - distance,
    blockLength,
    gradeNear: grade(0, 0.5),
    gradeFar: grade(0.5, 1),
    gradeNext: grade(1, 2),
    gradeIn2: grade(2, 3),
    gradeIn3: grade(3, 5),
    gradeIn5: grade(5, 9),
    gradeIn9: grade(9, 17),
    gradeToFinish: grade(0, Number.MAX_SAFE_INTEGER),
    cpPerKg: rider.cp / rider.mass,
    cpPerCda: rider.cp / rider.cda,
    wPrimeSeconds: rider.wPrime / rider.cp,
    wind: ride.headwind,
  };
}
