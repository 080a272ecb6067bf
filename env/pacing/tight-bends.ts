import type { Rider } from "./rider.ts";
import { type Road, SPACING_M, TIGHT_RADIUS_M } from "./road.ts";

export interface TightBend {
  /** Where it is tightest. */
  atM: number;
  /** The highest speed there, in m/s. */
  speed: number;
  /** The road falls into it, so the rider arrives coasting. */
  isDownhill: boolean;
}

/** Tight places this close together are one bend to a rider. */
const SAME_BEND_M = 40;

/** The road's tight bends in order. There are none unless corners limit the speed. */
export function tightBends(road: Road | null, { cornering }: Rider): TightBend[] {
  if (!road?.curvature || cornering === undefined) return [];
  const bends: TightBend[] = [];
  let lastTightM = -Infinity;
  for (const [i, curvature] of road.curvature.entries()) {
    if (curvature * TIGHT_RADIUS_M <= 1) continue;
    const here = { atM: i * SPACING_M, speed: Math.sqrt(cornering / curvature), isDownhill: road.coasts?.[i] === 1 };
    if (here.atM - lastTightM > SAME_BEND_M) bends.push(here);
    const bend = bends[bends.length - 1];
    if (here.speed < bend.speed) [bend.atM, bend.speed] = [here.atM, here.speed];
    bend.isDownhill ||= here.isDownhill;
    lastTightM = here.atM;
  }
  return bends;
}
