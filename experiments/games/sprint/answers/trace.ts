/** One race, noted ten times a second, and what can be read from those notes. */
import { DT, TICKS_PER_DECISION } from "../../../../env/sprint/constants.ts";
import { maxPower } from "../../../../env/sprint/formulas.ts";
import { marginOf, type Race, stepRace } from "../../../../env/sprint/race.ts";
import type { Sprinter } from "../../../../env/sprint/rider.ts";
import type { SprintPolicy } from "../../../../env/sprint/view.ts";
import { METHOD } from "./method.ts";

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

/** The riders are named for their places at the start. Each one's samples end at the line. */
export interface Trace {
  leader: Sample[];
  follower: Sample[];
  /** Seconds by which the leader won. */
  margin: number;
}

function note(samples: Sample[], rider: Sprinter, time: number): void {
  const { distanceLeft, speed, lane, sparedEnergy, power, wPrimeLeft } = rider;
  if (distanceLeft <= 0) return;
  const last = samples.at(-1);
  if (last) last.isFlatOut = power >= METHOD.flatOutShare * maxPower(wPrimeLeft);
  samples.push({ time, distanceLeft, speed, lane, sparedEnergy, isFlatOut: last?.isFlatOut ?? false });
}

/** Rides a new race in which `policy` starts in the lead, and both riders have the standard legs. */
export function traceRace(race: Race, policy: SprintPolicy): Trace {
  const [leader, follower]: Sample[][] = [[], []];
  while (!race.done) {
    if (race.tick % TICKS_PER_DECISION === 0) {
      note(leader, race.you, race.time);
      note(follower, race.hidden.rival, race.time);
    }
    stepRace(race, DT, policy(race.view));
  }
  return { leader, follower, margin: marginOf(race) };
}

/**
 * A rider who samples its keys taps the gas early and lets go of it in mid-sprint, so no one press marks its jump. The
 * sprint is the stretch in which the time spent flat out most exceeds the rest (Kadane's algorithm), and the jump is
 * its start. Gives null for a rider who never sprints.
 */
export function jumpOf(samples: readonly Sample[]): Sample | null {
  let best = { excess: 0, start: 0 };
  let [excess, start] = [0, 0];
  samples.forEach(({ isFlatOut }, i) => {
    if (excess <= 0) [excess, start] = [0, i];
    excess += isFlatOut ? 1 : -1;
    if (excess > best.excess) best = { excess, start };
  });
  return best.excess >= Math.round(METHOD.leastSprintSeconds / (TICKS_PER_DECISION * DT)) ? samples[best.start] : null;
}

/** The first sample with at most `metres` to go, or the last one if there is none. */
export const sampleAt = (samples: readonly Sample[], metres: number): Sample =>
  samples.find(({ distanceLeft }) => distanceLeft <= metres) ?? samples[samples.length - 1];
