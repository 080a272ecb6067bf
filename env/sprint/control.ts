import { DT } from "./constants.ts";
import type { Keys } from "./input.ts";
import type { Sprinter } from "./rider.ts";

type SeenSelf = Pick<Sprinter, "lane" | "model">;

/** Per second squared on the gap, and per second on the speed: critically damped, but for the reaction time. */
const GAP_GAIN = 1;
const SPEED_GAIN = 2;

/** Follows `front` by what the rider saw at `seenTick`. */
export function holdWheel(rider: Sprinter, front: Sprinter, seenTick: number): void {
  const gap = front.positionAt(seenTick) - rider.positionAt(seenTick);
  rider.effort = "pace";
  rider.acceleration =
    GAP_GAIN * (gap - rider.model.constants.followingGap) + SPEED_GAIN * (front.speedAt(seenTick) - rider.speed);
}

export function holdSpeed(rider: Sprinter, speed: number): void {
  rider.effort = "pace";
  rider.acceleration = SPEED_GAIN * (speed - rider.speed);
}

/** Under the fair rules, even who is in front is seen late. */
const isAhead = (other: Sprinter, rider: Sprinter, seenTick: number): boolean =>
  rider.model.isFair ? other.positionAt(seenTick) > rider.positionAt(seenTick) : other.position > rider.position;

/** Gives a rider the orders that the keys stand for. */
export function obey(rider: Sprinter, keys: Keys, other: Sprinter | null, seenTick: number): void {
  rider.steer = keys.lane;
  if (keys.gas) rider.effort = "gas";
  else if (keys.ease) rider.effort = "ease";
  else if (other !== null && isAhead(other, rider, seenTick)) holdWheel(rider, other, seenTick);
  else {
    rider.effort = "pace";
    rider.acceleration = 0;
  }
}

/** The `lane` key that makes for `target`, and lets go within one step of it. */
export function steerTo({ lane, model }: SeenSelf, target: number): number {
  if (target <= 0) return lane > 0 ? -1 : 0;
  const slack = 0.6 * model.constants.laneSpeed * DT;
  return target > lane + slack ? 1 : target < lane - slack ? -1 : 0;
}

const PASSING_ROOM_M = 0.8;

/** Above the other rider, or below where there is no room. A rider already alongside keeps that side. */
export function passingLane({ lane, model }: SeenSelf, otherLane: number): number {
  const { trackWidth, riderWidth } = model.constants;
  const goesBelow = otherLane + PASSING_ROOM_M > trackWidth || lane <= otherLane - riderWidth;
  return otherLane + (goesBelow ? -PASSING_ROOM_M : PASSING_ROOM_M);
}
