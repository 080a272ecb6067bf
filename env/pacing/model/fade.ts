/**
 * Fading legs. With a balance B of W′ left, the highest power is CP + reach, where
 *
 *   reach = (maxPower − CP)·(B/W′)^fade,     d reach/dB = fade·reach/B
 *
 * The rider's `fade` must be set for every function here.
 */
import { pow } from "../../core/math.ts";
import type { Rider } from "../rider.ts";

type Fading = Pick<Rider, "cp" | "wPrime" | "maxPower" | "fade">;

/** The watts above CP that the legs can give with this share of W′ left. */
export function fadeReach({ cp, maxPower, fade }: Fading, shareLeft: number): number {
  return (maxPower - cp) * pow(shareLeft, fade as number);
}

/** The derivative of the reach by the balance, multiplied by `factor`, the caller's own part of the chain rule. */
export function fadeReachSlope({ fade }: Fading, reach: number, balance: number, factor: number): number {
  return (factor * (fade as number) * reach) / balance;
}

/** The most of `watts` that the legs give at this balance. */
export function fadedPower(rider: Fading, watts: number, balance: number): number {
  const { cp, maxPower, wPrime } = rider;
  const shareLeft = Math.max(balance / wPrime, 0);
  // The exponent is at most 2, so the square is a cheap lower bound, and an easy effort skips the power law.
  if (watts <= cp + (maxPower - cp) * shareLeft * shareLeft) return watts;
  return Math.min(watts, cp + fadeReach(rider, shareLeft));
}

/** The lowest balance at which the legs still give `watts`. */
export function balanceToGive({ cp, maxPower, wPrime, fade }: Fading, watts: number): number {
  return watts > cp && maxPower > cp ? wPrime * pow((watts - cp) / (maxPower - cp), 1 / (fade as number)) : 0;
}
