/** What the page hands to a worker. Each job takes and gives plain data. */
import { readingFrom } from "../../env/core/errors.ts";
import { checkFileSize } from "../../env/course/limits.ts";
import { readRide } from "../../env/course/read.ts";
import type { RecordedRide } from "../../env/course/recorded-ride.ts";
import { type FitOptions, fitRider } from "../../planning/fit/fit-rider.ts";
import { type PlanProgress, planRace, type RaceRequest } from "../../planning/plan-race.ts";

function optimise(request: RaceRequest, onProgress: (progress: PlanProgress) => void) {
  const { challenge, warnings, fullPlan, goalSeconds } = planRace(request, onProgress);
  return {
    plan: challenge.plan,
    warnings,
    fullPlan,
    goal: goalSeconds ? { seconds: goalSeconds, maxNp: challenge.rider.maxNp } : undefined,
  };
}

async function fit({ files, options }: { files: File[]; options: FitOptions }) {
  const rides: RecordedRide[] = [];
  const repairs: string[] = [];
  for (const file of files) {
    readingFrom(file.name, () => checkFileSize(file.size));
    const bytes = new Uint8Array(await file.arrayBuffer());
    const { ride, warnings } = readingFrom(file.name, () => readRide(bytes, file.name));
    rides.push(ride);
    repairs.push(...warnings.map((warning) => `${file.name}: ${warning}`));
  }
  const fitted = fitRider(rides, options);
  return { ...fitted, warnings: [...repairs, ...fitted.warnings] };
}

export const JOBS = { optimise, fit };
