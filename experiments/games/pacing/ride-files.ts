import { join } from "node:path";
import { challengeJson } from "../../../env/pacing/challenge.ts";
import { rideCues } from "../../../env/pacing/cues.ts";
import type { Plan } from "../../../env/pacing/plan.ts";
import { RideState } from "../../../env/pacing/state.ts";
import { recordTelemetry, telemetryCsv } from "../../../env/pacing/telemetry.ts";
import type { Run } from "../../runner/run.ts";
import { writeWhole } from "../../store/files.ts";
import { bestTrial, rideSettingOf } from "../../store/records.ts";
import { fitWorkout, MAX_FIT_STEPS, zwoWorkout } from "./workouts.ts";

function planCsv(plan: Plan): string {
  const rows = plan.map(({ untilM, watts }, i) => [(plan[i - 1]?.untilM ?? 0).toFixed(1), untilM.toFixed(1), watts]);
  return `${["from_m,until_m,watts", ...rows].join("\n")}\n`;
}

/** The best plan of a pacing run, in the forms that a rider uses. They follow from the result, outside the digest. */
export function writeRideFiles({ dir, spec, result, digest }: Run): void {
  const best = bestTrial(result);
  if (best.test.kind !== "ride") return;
  const challenge = { ...rideSettingOf(spec, best), plan: best.test.plan };
  const { course, rider, plan } = challenge;
  const ride = new RideState(course, rider);
  const telemetry = recordTelemetry(ride);
  const cues = rideCues(ride, plan);
  writeWhole(join(dir, "challenge.json"), challengeJson(challenge));
  writeWhole(join(dir, "plan.csv"), planCsv(plan));
  writeWhole(join(dir, "telemetry.csv"), telemetryCsv(telemetry));
  if (cues.length <= MAX_FIT_STEPS) writeWhole(join(dir, "workout.fit"), fitWorkout(course.name, cues, digest));
  writeWhole(join(dir, "workout.zwo"), zwoWorkout(course.name, cues, rider.cp));
}
