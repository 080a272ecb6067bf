/**
 * How CP falls with altitude. At h km, an acclimatised athlete keeps this percentage of their aerobic power at sea level:
 *
 *   99.921 − 1.8991·h − 1.122·h²
 *
 * The rule is from Bassett, Kyle, Passfield, Broker and Burke (1999), "Comparing cycling world hour records, 1967–1996:
 * modeling with empirical data". W′ is left as it is.
 */
import { clamp } from "../../core/math.ts";

/** The rule is not carried below the sea, or above any road that people race on. */
const HIGHEST_KM = 6;

function aerobicPercent(elevationM: number): number {
  const km = clamp(elevationM / 1000, 0, HIGHEST_KM);
  return 99.921 - 1.8991 * km - 1.122 * km * km;
}

/** The share of a CP measured at `measuredAtM` that the rider has at `elevationM`. */
export const altitudeShare = (elevationM: number, measuredAtM: number): number =>
  aerobicPercent(elevationM) / aerobicPercent(measuredAtM);
