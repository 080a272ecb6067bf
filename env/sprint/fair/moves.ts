/** The moves that the fair rules' rivals and scripts share. They press keys ten times a second, as a person would. */
import { CONSTANTS, FAIR } from "../constants.ts";
import type { Effort } from "../input.ts";

/** A press of a steering key moves a rider 0.16 m, so a lane can be held to half of that. */
const LANE_SLACK_M = 0.08;
/** A bike's width, with room for that slack. */
export const PASSING_ROOM_M = FAIR.riderWidth + 0.12;
const SPEED_SLACK = 0.15;

/** The steering key that makes for a lane. */
export function steerFor(lane: number, target: number): number {
  if (target <= 0) return lane > 0 ? -1 : 0;
  return target > lane + LANE_SLACK_M ? 1 : target < lane - LANE_SLACK_M ? -1 : 0;
}

/** The effort that makes for a speed. */
export function effortFor(speed: number, target: number): Effort {
  return speed < target - SPEED_SLACK ? "gas" : speed > target + SPEED_SLACK ? "ease" : "hold";
}

/** The lane to pass in: the short way below the other rider if that side is open, and otherwise above. */
export function openLane(lane: number, otherLane: number, trackWidth = CONSTANTS.trackWidth): number {
  const above = otherLane + PASSING_ROOM_M;
  const isOpenBelow = otherLane >= FAIR.riderWidth && lane < otherLane + FAIR.riderWidth / 2;
  return isOpenBelow || above > trackWidth ? 0 : above;
}

/** The seconds that it takes to steer from `lane` towards `target` until clear of the other rider's wheel. */
export function secondsToClear(
  lane: number,
  target: number,
  otherLane: number,
  laneSpeed = CONSTANTS.laneSpeed,
): number {
  const towardsTarget = Math.sign(target - otherLane) * (lane - otherLane);
  return Math.max(FAIR.riderWidth - towardsTarget, 0) / laneSpeed;
}
