import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Benchmark, CLI, inScratchFolder } from "./measure.ts";

const RIDE_S = 6 * 3600;
const MOST_SECONDS = 5;
const DEGREE_M = 111_195;
const RADIUS_M = 3000;

/** A point of a hilly circle, ridden at 10 m/s with the watts that this takes in still air. */
function trackpoint(second: number): string {
  const metres = 10 * second;
  const [north, east] = [Math.sin, Math.cos].map((part) => (RADIUS_M * part(metres / RADIUS_M)) / DEGREE_M);
  const watts = Math.round(220 + 100 * Math.cos(metres / 800));
  return `<Trackpoint><Time>${new Date(1000 * second).toISOString()}</Time>
<Position><LatitudeDegrees>${1 + north}</LatitudeDegrees><LongitudeDegrees>${6 + east}</LongitudeDegrees></Position>
<AltitudeMeters>${100 + 10 * Math.sin(metres / 800)}</AltitudeMeters><DistanceMeters>${metres}</DistanceMeters>
<Extensions><TPX><Speed>10</Speed><Watts>${watts}</Watts></TPX></Extensions></Trackpoint>`;
}

export const rides: Benchmark = () =>
  inScratchFolder((dir) => {
    const file = join(dir, "long.tcx");
    const track = Array.from({ length: RIDE_S }, (_, second) => trackpoint(second)).join("\n");
    const activity = `<Activity Sport="Biking"><Lap><Track>${track}</Track></Lap></Activity>`;
    writeFileSync(file, `<TrainingCenterDatabase><Activities>${activity}</Activities></TrainingCenterDatabase>`);
    const startedMs = performance.now();
    const command = [CLI, "fit", file, "--mass", "80", "--json"];
    const { cda } = JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8", stdio: "pipe" }));
    const seconds = (performance.now() - startedMs) / 1000;
    return [
      {
        what: "derny fit on six hours of TCX, one sample a second",
        measured: `${seconds.toFixed(1)} s, for a CdA of ${cda}`,
        target: `at most ${MOST_SECONDS} s`,
        met: cda !== null && seconds <= MOST_SECONDS,
      },
    ];
  });
