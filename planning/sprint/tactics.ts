/** How a rider raced, read from the telemetry: the first lap's speed, the height and the jump. */
import { CONSTANTS, DECISION_SECONDS, KMH } from "../../env/sprint/constants.ts";
import { maxPower } from "../../env/sprint/formulas.ts";
import type { Race } from "../../env/sprint/race.ts";
import type { RaceSample } from "../../env/sprint/telemetry.ts";

export const RACE_M = CONSTANTS.laps * CONSTANTS.lapLength;
export const BELL_M = CONSTANTS.lapLength;
/** Metres to go where the last turn begins. */
export const LAST_TURN_M = 125;
/** A rider is flat out at this share of the power that its W′ still allows. */
export const FLAT_OUT_SHARE = 0.9;
/** A sprint has at least this many more seconds flat out than not. */
export const LEAST_SPRINT_SECONDS = 2;

/** A rider at the start of a tenth of a second. */
export interface Sample {
  time: number;
  distanceLeft: number;
  speed: number;
  lane: number;
  /** Joules of drag that the slipstream has spared so far. */
  sparedEnergy: number;
  /** Of the tenth of a second that follows. */
  isFlatOut: boolean;
}

/** One rider's part of a race's telemetry, as far as the line. */
export function rideOf(race: Race, samples: readonly RaceSample[], rider: "you" | "rival"): Sample[] {
  const { constants, finishLine } = rider === "you" ? race.you : race.hidden.rival;
  const underWay = samples.filter((sample) => sample[rider].position < finishLine);
  return underWay.map(({ time, [rider]: { position, speed, lane, sparedEnergy } }, i) => {
    const { power, wPrimeLeft } = (underWay[i + 1] ?? underWay[i])[rider];
    const isFlatOut = power >= FLAT_OUT_SHARE * maxPower(wPrimeLeft, constants);
    return { time, distanceLeft: finishLine - position, speed, lane, sparedEnergy, isFlatOut };
  });
}

/**
 * A rider who samples its keys taps the gas early and lets go of it in mid-sprint, so no one press marks its jump. The
 * sprint is the stretch in which the time spent flat out most exceeds the rest (Kadane's algorithm), and the jump is
 * its start. Gives null for a rider who never sprints.
 */
export function jumpOf(ride: readonly Sample[]): Sample | null {
  let best = { excess: 0, start: 0 };
  let [excess, start] = [0, 0];
  ride.forEach(({ isFlatOut }, i) => {
    if (excess <= 0) [excess, start] = [0, i];
    excess += isFlatOut ? 1 : -1;
    if (excess > best.excess) best = { excess, start };
  });
  return best.excess >= Math.round(LEAST_SPRINT_SECONDS / DECISION_SECONDS) ? ride[best.start] : null;
}

/** The first sample with at most `metres` to go, or the last one if there is none. */
export const sampleAt = (ride: readonly Sample[], metres: number): Sample =>
  ride.find(({ distanceLeft }) => distanceLeft <= metres) ?? ride[ride.length - 1];

/** The mean speed round the track, from the start to this sample. */
export const kmhUpTo = (ride: readonly Sample[], { distanceLeft, time }: Sample): number =>
  (ride[0].distanceLeft - distanceLeft) / time / KMH;

export interface Tactics {
  firstLapKmh: number;
  /** In metres up the track, before the last turn. */
  highestLane: number;
  /** Metres to go; null for a rider who never sprints. */
  jumpM: number | null;
}

export const tacticsOf = (ride: readonly Sample[]): Tactics => ({
  firstLapKmh: kmhUpTo(ride, sampleAt(ride, BELL_M)),
  highestLane: Math.max(...ride.filter(({ distanceLeft }) => distanceLeft >= LAST_TURN_M).map(({ lane }) => lane)),
  jumpM: jumpOf(ride)?.distanceLeft ?? null,
});
