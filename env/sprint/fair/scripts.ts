/** Four ways to ride the fair rules that a sprinter would recognise. Each reads only the named observation. */
import { FAIR, KMH, TICKS_PER_DECISION } from "../constants.ts";
import { type Effort, type Keys, press } from "../input.ts";
import type { SprintObservation } from "../observation.ts";
import type { SprintPolicy } from "../view.ts";
import { effortFor, openLane, secondsToClear, steerFor } from "./moves.ts";

const CRUISE_SPEED = 40 * KMH;
/** A rider who sees late pulls out this long before the wheel would stop it. */
const PULL_OUT_SECONDS = 0.4;

/** In front: the low lane, as soon as the rider behind leaves it free. */
function leadingSteer({ gap, lane, across, closingSpeed }: SprintObservation): number {
  const isHeld = across > 0 && gap < FAIR.holdLineGap + Math.max(-closingSpeed, 0);
  return isHeld ? 0 : steerFor(lane, 0);
}

/** Behind: the slipstream until the last moment, and then the open side. */
function followingSteer({ gap, lane, rivalLane, closingSpeed }: SprintObservation): number {
  const passingLane = openLane(lane, rivalLane);
  const seconds = secondsToClear(rivalLane, passingLane, rivalLane) + PULL_OUT_SECONDS;
  const isArriving = -gap < FAIR.riderLength + 0.2 + seconds * closingSpeed;
  return steerFor(lane, isArriving ? passingLane : rivalLane);
}

const ride = (effort: Effort, seen: SprintObservation): Keys =>
  press(effort, seen.gap > 0 ? leadingSteer(seen) : followingSteer(seen));

/** Leads slowly, or holds the wheel. */
const cruise = (seen: SprintObservation): Keys =>
  ride(seen.gap > 0 ? effortFor(seen.speed, CRUISE_SPEED) : "hold", seen);

const sprintFrom = (metres: number) => (seen: SprintObservation) =>
  seen.distanceLeft <= metres ? ride("gas", seen) : cruise(seen);

const RUSH = { climbFromM: 370, laneM: 3, sprintFromM: 230, diveFromM: 200 };

/** Climbs the banking and lets a gap open, then dives into that gap at full power. */
function bankingRush(seen: SprintObservation): Keys {
  const { distanceLeft, lane, gap, speed, closingSpeed } = seen;
  if (distanceLeft > RUSH.climbFromM) return cruise(seen);
  if (distanceLeft <= RUSH.diveFromM) return ride("gas", seen);
  const keepingUp = gap > 0 ? CRUISE_SPEED : speed - closingSpeed + Math.max(-gap - 5, 0) / 2;
  return press(distanceLeft <= RUSH.sprintFromM ? "gas" : effortFor(speed, keepingUp), steerFor(lane, RUSH.laneM));
}

const FEINT = { fromM: 290, untilM: 270, sprintFromM: 170 };

/** A short kick, to start the other rider's sprint too soon; and the real one later. */
function feint(seen: SprintObservation): Keys {
  const isFeinting = seen.distanceLeft <= FEINT.fromM && seen.distanceLeft > FEINT.untilM;
  return isFeinting || seen.distanceLeft <= FEINT.sprintFromM ? ride("gas", seen) : cruise(seen);
}

function script(decide: (seen: SprintObservation) => Keys): SprintPolicy {
  const policy: SprintPolicy = (race) =>
    race.tick % TICKS_PER_DECISION === 0 ? decide(race.observation) : race.lastInput;
  return Object.assign(policy, { about: { environment: "Sprint-v2" } });
}

export const FAIR_POLICIES = {
  "long-sprint": script(sprintFrom(340)),
  "late-kick": script(sprintFrom(130)),
  "banking-rush": script(bankingRush),
  feint: script(feint),
};
