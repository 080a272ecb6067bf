/**
 * The figures that a head unit shows for a ride, from its watts at one sample a second (Allen and Coggan, "Training
 * and Racing with a Power Meter"). With p̄ the mean of the last 30 seconds, in a ride of T seconds:
 *
 *   NP = mean(p̄⁴)^¼        IF = NP/FTP        TSS = 100·IF²·T/3600
 */
import { square } from "../core/math.ts";

export const ROLLING_SECONDS = 30;

export interface PowerMetrics {
  /** In watts, with coasting included. */
  averagePower: number;
  /** Coggan's, in watts. */
  normalisedPower: number;
  /** Normalised power as a share of the threshold. */
  intensityFactor: number;
  /** Training stress score: an hour at the threshold is 100. */
  trainingStress: number;
}

/** The mean of `watts`, or 0 if there are none. */
export function averagePower(watts: ArrayLike<number>): number {
  let joules = 0;
  for (let second = 0; second < watts.length; second++) joules += watts[second];
  return watts.length > 0 ? joules / watts.length : 0;
}

/**
 * Coggan's normalised power, from one sample a second. Only whole windows count, so the first ends at 30 s. A shorter
 * ride has none, and gives its average.
 */
export function cogganPower(watts: ArrayLike<number>, windowSeconds = ROLLING_SECONDS): number {
  if (watts.length < windowSeconds) return averagePower(watts);
  let windowJoules = 0;
  let fourthPowerSum = 0;
  for (let second = 0; second < watts.length; second++) {
    windowJoules += watts[second] - (second >= windowSeconds ? watts[second - windowSeconds] : 0);
    if (second >= windowSeconds - 1) fourthPowerSum += square(square(windowJoules / windowSeconds));
  }
  return Math.sqrt(Math.sqrt(fourthPowerSum / (watts.length - windowSeconds + 1)));
}

/**
 * @param watts The power in each second of the ride.
 * @param thresholdWatts The rider's FTP. derny uses CP for it.
 */
export function powerMetrics(watts: ArrayLike<number>, thresholdWatts: number): PowerMetrics {
  const normalisedPower = cogganPower(watts);
  const intensityFactor = normalisedPower / thresholdWatts;
  return {
    averagePower: averagePower(watts),
    normalisedPower,
    intensityFactor,
    trainingStress: (100 * square(intensityFactor) * watts.length) / 3600,
  };
}
