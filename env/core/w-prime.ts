import { exp } from "./math.ts";

export interface Battery {
  cp: number;
  wPrime: number;
  recovery: "differential" | "empirical";
  /** Multiplies the recovery time constant. */
  alpha: number;
}

/** The empirical model's time constant, this many watts under CP. */
export const empiricalSeconds = (spare: number): number => 546 * exp(-0.01 * spare) + 316;

/** 1/τ: the share of the spent W′ that returns each second at this power. Zero at CP and above. */
export function recoveryRate(battery: Battery, watts: number): number {
  const spare = battery.cp - watts;
  if (spare <= 0) return 0;
  if (battery.recovery === "differential") return spare / (battery.alpha * battery.wPrime);
  return 1 / (battery.alpha * empiricalSeconds(spare));
}

/** The balance after `seconds` at a constant power, in closed form. It is negative if the battery is overdrawn. */
export function balanceAfter(battery: Battery, balance: number, watts: number, seconds: number): number {
  if (watts >= battery.cp) return balance - (watts - battery.cp) * seconds;
  return battery.wPrime - (battery.wPrime - balance) * exp(-recoveryRate(battery, watts) * seconds);
}
