/**
 * The track from above, in metres from its centre, with y down the screen. The surface is laid flat, so that a metre
 * of lane is a metre everywhere. Riders go anticlockwise, and the home straight is at the top.
 */
import { CONSTANTS, FAIR } from "../../env/sprint/constants.ts";

const { lapLength, turnRadius, draftShare, draftLength, draftWidth } = CONSTANTS;
const TURN_M = Math.PI * turnRadius;
export const STRAIGHT_M = lapLength / 2 - TURN_M;

export type TrackPlace = [position: number, lane: number];

export interface Spot {
  x: number;
  y: number;
  /** Rotated by this, the direction of travel is left and the balustrade is up, as seen from the infield. */
  angle: number;
}

export function spotAt(position: number, lane: number): Spot {
  const halfLaps = Math.floor(position / (lapLength / 2));
  const along = position - (halfLaps * lapLength) / 2;
  const turned = Math.min(along, TURN_M) / turnRadius;
  const side = halfLaps % 2 === 0 ? 1 : -1;
  return {
    x: side * (Math.max(along - TURN_M, 0) - STRAIGHT_M / 2 - (turnRadius + lane) * Math.sin(turned)),
    y: -side * (turnRadius + lane) * Math.cos(turned),
    angle: -turned - halfLaps * Math.PI,
  };
}

/** The edge of the air in which a rider is spared at least `share` of the drag: `draftOn`, solved for the gap. */
export function slipstreamEdge(share: number): [gap: number, across: number][] {
  const lengths = Math.log(draftShare / share);
  return Array.from({ length: 41 }, (_, i) => {
    const side = i / 20 - 1;
    return [draftLength * lengths * (1 - side * side), draftWidth * Math.sqrt(lengths) * side];
  });
}

/** The same under the fair rules, whose slipstream lies further back, and fades to nothing beside the rider ahead. */
export function fairSlipstreamEdge(share: number): [gap: number, across: number][] {
  const onWheel = draftShare * Math.exp(-CONSTANTS.followingGap / draftLength);
  const [nearest, furthest] = [
    (FAIR.riderLength * share) / onWheel,
    FAIR.followingGap + draftLength * Math.log(onWheel / share),
  ];
  const side = Array.from({ length: 61 }, (_, i): [number, number] => {
    const gap = nearest + ((furthest - nearest) * (1 - Math.cos((Math.PI * i) / 60))) / 2;
    const lengths = Math.min(Math.log(gap / nearest), Math.log(onWheel / share), (furthest - gap) / draftLength);
    return [gap, draftWidth * Math.sqrt(Math.max(lengths, 0))];
  });
  return [...side, ...side.toReversed().map(([gap, across]): [number, number] => [gap, -across])];
}
