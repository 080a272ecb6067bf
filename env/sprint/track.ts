/**
 * Two straights and two semicircles. The line is at the end of a straight, so each half lap is a turn and then a
 * straight. A position is measured along the inner edge; a lane is metres up the surface from there.
 */
import { clamp, cos, hypot, radians, sin } from "../core/math.ts";
import { CONSTANTS, type SprintConstants } from "./constants.ts";

/** Metres inside the nearer end of a turn, negative on a straight, and the rate at which that grows. */
function depthInTurn(position: number, { lapLength, turnRadius }: SprintConstants): [metres: number, rate: number] {
  const halfLap = lapLength / 2;
  const halfTurn = (Math.PI * turnRadius) / 2;
  const fromApex = position - halfTurn - halfLap * Math.round((position - halfTurn) / halfLap);
  return [halfTurn - Math.abs(fromApex), -Math.sign(fromApex)];
}

export interface TrackPoint {
  /** 0 on a straight, 1 in a turn. */
  turnFactor: number;
  /** These three are for each metre of lane: height, extra path, and the change of height along the track. */
  rise: number;
  widening: number;
  riseRate: number;
}

export function trackAt(position: number, constants: SprintConstants = CONSTANTS): TrackPoint {
  const { blendLength, straightBankDeg, turnBankDeg, turnRadius } = constants;
  const [depth, depthRate] = depthInTurn(position, constants);
  const blend = clamp(0.5 + depth / blendLength, 0, 1);
  const turnFactor = blend * blend * (3 - 2 * blend);
  const bankChange = radians(turnBankDeg - straightBankDeg);
  const bank = radians(straightBankDeg) + bankChange * turnFactor;
  return {
    turnFactor,
    rise: sin(bank),
    widening: (cos(bank) * turnFactor) / turnRadius,
    riseRate: (cos(bank) * bankChange * 6 * blend * (1 - blend) * depthRate) / blendLength,
  };
}

export const turnFactor = (position: number): number => trackAt(position).turnFactor;

/** Metres of tyre for each metre of track. */
export function pathRatio(position: number, lane: number): number {
  const { widening, riseRate } = trackAt(position);
  return hypot(1 + lane * widening, lane * riseRate);
}
