import type { RecordedRide } from "../../env/course/recorded-ride.ts";
import { loadRide } from "../../experiments/games/pacing/load-ride.ts";

export const RIDE_FORMATS = "FIT, TCX, GPX or CSV";

/** Reads each file in turn. Each warning names its file. */
export async function loadRides(paths: readonly string[]): Promise<{ rides: RecordedRide[]; warnings: string[] }> {
  const rides: RecordedRide[] = [];
  const warnings: string[] = [];
  for (const path of paths) {
    const loaded = await loadRide(path);
    rides.push(loaded.ride);
    warnings.push(...loaded.warnings.map((warning) => `${loaded.ride.name}: ${warning}`));
  }
  return { rides, warnings };
}
