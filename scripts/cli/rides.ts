import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../env/core/errors.ts";
import type { RecordedRide } from "../../env/course/recorded-ride.ts";
import { loadRide } from "../../experiments/games/pacing/load-ride.ts";
import { isSystemFile } from "../../experiments/store/files.ts";

export const RIDE_FORMATS = "FIT, TCX, GPX or CSV";

export interface LoadedRides {
  rides: RecordedRide[];
  /** Each names its file. */
  warnings: string[];
}

export async function loadOneRide(path: string): Promise<LoadedRides> {
  const { ride, warnings } = await loadRide(path);
  return { rides: [ride], warnings: warnings.map((warning) => `${ride.name}: ${warning}`) };
}

const together = (loaded: LoadedRides[]): LoadedRides => ({
  rides: loaded.flatMap(({ rides }) => rides),
  warnings: loaded.flatMap(({ warnings }) => warnings),
});

/** A device's folder also holds runs, and rides without power. Each of those is left out with a warning. */
async function loadFolder(folder: string): Promise<LoadedRides> {
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && !isSystemFile(entry.name))
    .map(({ name }) => name);
  const loaded: LoadedRides[] = [];
  for (const name of names.sort()) {
    try {
      loaded.push(await loadOneRide(join(folder, name)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      loaded.push({ rides: [], warnings: [`left out ${error.message}`] });
    }
  }
  const { rides, warnings } = together(loaded);
  if (rides.length > 0) return { rides, warnings };
  throw new InputError([`${folder}: no file in this folder is a ride with power`, ...warnings.slice(0, 1)].join("; "));
}

/** Reads each file, and the files in each folder, in turn. */
export async function loadRides(paths: readonly string[]): Promise<LoadedRides> {
  const loaded: LoadedRides[] = [];
  for (const path of paths) {
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    loaded.push(await (isFolder ? loadFolder(path) : loadOneRide(path)));
  }
  return together(loaded);
}
