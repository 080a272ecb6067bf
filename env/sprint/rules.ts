/** What two riders may do to each other. The rules know only who is ahead, so swapping riders swaps the result. */
import { DT, TICKS_PER_DECISION } from "./constants.ts";
import type { Sprinter } from "./rider.ts";

const steersTowards = (rider: Sprinter, other: Sprinter): boolean =>
  (rider.nextLane - rider.lane) * (other.lane - rider.lane) > 0;

/** A key that stays down is one move for each tenth of a second in which it is refused. */
function refuseSteering(rider: Sprinter, tick: number): void {
  rider.nextLane = rider.lane;
  const firstOfTenth = tick - ((tick - 1) % TICKS_PER_DECISION);
  if (rider.refusedTick < firstOfTenth) rider.refusedMoves++;
  rider.refusedTick = tick;
}

/** Whether the rider ahead is too near to steer towards the other, given the gap and the other's closing speed. */
export function mustHoldLine({ model, distanceLeft }: Sprinter, gap: number, closingSpeed: number): boolean {
  const { holdLineFrom, holdLineGap } = model.constants;
  const clearGap = holdLineGap + model.holdLineSeconds * Math.max(closingSpeed, 0);
  return distanceLeft < holdLineFrom && gap > 0 && gap < clearGap;
}

/**
 * Under the fair rules, a leader who has come down the track on the last lap may not go up it again. Steering costs
 * nothing in this model, so a leader would otherwise weave all the way home to break the slipstream.
 */
function forbidWeaving(ahead: Sprinter, tick: number): void {
  if (ahead.distanceLeft >= ahead.model.constants.lapLength) return;
  if (ahead.nextLane < ahead.lane) ahead.hasComeDown = true;
  else if (ahead.nextLane > ahead.lane && ahead.hasComeDown) refuseSteering(ahead, tick);
}

/** Trims both riders' aims for the step that ends at `tick`. Gives true if the rider behind is against the wheel. */
export function applyRules(ahead: Sprinter, behind: Sprinter, tick: number): boolean {
  const { riderLength, riderWidth } = ahead.model.constants;
  const gap = ahead.position - behind.position;
  if (steersTowards(ahead, behind) && mustHoldLine(ahead, gap, behind.speed - ahead.speed)) refuseSteering(ahead, tick);
  if (ahead.model.isFair && gap > 0) forbidWeaving(ahead, tick);

  const nextGap = Math.abs(ahead.nextPosition - behind.nextPosition);
  if (nextGap >= ahead.model.contactGap) return false;
  if (Math.abs(ahead.nextLane - behind.nextLane) >= riderWidth) return false;
  if (Math.abs(ahead.lane - behind.lane) < riderWidth) {
    if (nextGap < riderLength) behind.nextPosition = ahead.nextPosition - riderLength;
    behind.blockedTick = tick;
    return true;
  }
  if (steersTowards(ahead, behind)) refuseSteering(ahead, tick);
  if (steersTowards(behind, ahead)) refuseSteering(behind, tick);
  return false;
}

/** Takes from a rider against a wheel any speed above `speed`, and books the energy as lost. */
export function holdBack(behind: Sprinter, speed: number): void {
  if (behind.speed <= speed) return;
  behind.blockedEnergy += 0.5 * behind.mass * (behind.speed * behind.speed - speed * speed);
  behind.speed = speed;
}

/**
 * Under the fair rules, a rider against a wheel pedals no harder than it takes to hold it. Gives the speed that does
 * so. It differs from the other's where their lanes do, since a higher lane is longer.
 */
export function easeToWheel(behind: Sprinter, ahead: Sprinter): number {
  const wheelSpeed = (ahead.speed * ahead.trackPerMetre) / behind.trackPerMetre;
  const speed = Math.max(wheelSpeed, behind.model.constants.lowestSpeed);
  const acceleration = (speed - behind.speed) / DT;
  if (behind.effort === "gas" || (behind.effort === "pace" && behind.acceleration > acceleration)) {
    behind.effort = "pace";
    behind.acceleration = acceleration;
  }
  return speed;
}
