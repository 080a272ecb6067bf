import { join } from "node:path";
import { challengeJson } from "../env/pacing/challenge.ts";
import type { Plan } from "../env/pacing/plan.ts";
import { telemetryOf } from "../env/pacing/ride.ts";
import { telemetryCsv } from "../env/pacing/telemetry.ts";
import { writeWhole } from "./files.ts";
import { bestTrial, rideSettingOf } from "./records.ts";
import type { Run } from "./run.ts";

function planCsv(plan: Plan): string {
  const rows = plan.map(({ untilM, watts }, i) => [(plan[i - 1]?.untilM ?? 0).toFixed(1), untilM.toFixed(1), watts]);
  return `${["from_m,until_m,watts", ...rows].join("\n")}\n`;
}

/** The best plan of a pacing run, in the forms that a rider uses. They follow from the result, outside the digest. */
export function writeRideFiles({ dir, spec, result }: Run): void {
  const best = bestTrial(result);
  if (best.test.kind !== "ride") return;
  const challenge = { ...rideSettingOf(spec, best), plan: best.test.plan };
  writeWhole(join(dir, "challenge.json"), challengeJson(challenge));
  writeWhole(join(dir, "plan.csv"), planCsv(challenge.plan));
  writeWhole(join(dir, "telemetry.csv"), telemetryCsv(telemetryOf(challenge)));
}
