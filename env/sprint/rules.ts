/** What two riders may do to each other. The rules know only who is ahead, so swapping riders swaps the result. */
import type { Sprinter } from "./rider.ts";

const steersTowards = (rider: Sprinter, other: Sprinter): boolean =>
  (rider.nextLane - rider.lane) * (other.lane - rider.lane) > 0;

/** Trims both riders' aims. Gives true if the rider behind has run into the other's wheel. */
export function applyRules(ahead: Sprinter, behind: Sprinter): boolean {
  const { holdLineFrom, holdLineGap, riderLength, riderWidth } = ahead.model.constants;
  const gap = ahead.position - behind.position;
  if (ahead.distanceLeft < holdLineFrom && gap > 0 && gap < holdLineGap && steersTowards(ahead, behind)) {
    ahead.nextLane = ahead.lane;
  }

  if (Math.abs(ahead.nextPosition - behind.nextPosition) >= riderLength) return false;
  if (Math.abs(ahead.nextLane - behind.nextLane) >= riderWidth) return false;
  if (Math.abs(ahead.lane - behind.lane) < riderWidth) {
    behind.nextPosition = ahead.nextPosition - riderLength;
    return true;
  }
  if (steersTowards(ahead, behind)) ahead.nextLane = ahead.lane;
  if (steersTowards(behind, ahead)) behind.nextLane = behind.lane;
  return false;
}

export function holdBack(behind: Sprinter, ahead: Sprinter): void {
  if (behind.speed <= ahead.speed) return;
  behind.blockedEnergy += 0.5 * behind.model.constants.mass * (behind.speed * behind.speed - ahead.speed * ahead.speed);
  behind.speed = ahead.speed;
}
