import { elevationAt, slopeAt } from "../course/profile.ts";
import { pedalPower } from "./model/forces.ts";
import type { RideState } from "./state.ts";

/** Columns of equal length, in SI units. `power` is what the pedals gave; `grade` is the sine of the slope. */
export type Telemetry = Record<keyof typeof COLUMNS, number[]>;

const COLUMNS = {
  time: { header: "time_s", digits: 3 },
  distance: { header: "distance_m", digits: 2 },
  elevation: { header: "elevation_m", digits: 2 },
  grade: { header: "grade", digits: 4 },
  speed: { header: "speed_m_s", digits: 3 },
  target: { header: "target_w", digits: 1 },
  power: { header: "power_w", digits: 1 },
  wPrimeLeft: { header: "w_prime_j", digits: 1 },
};
const NAMES = Object.keys(COLUMNS) as (keyof Telemetry)[];

/** Calls `sample` as a ride goes: now, every `everySeconds`, at each depletion and unlock, and at the end. */
export function sampleRide(ride: RideState, everySeconds: number, sample: () => void): void {
  const last = { dueSeconds: -Infinity, wasRecovering: ride.recovering };
  ride.onStep = () => {
    if (ride.time < last.dueSeconds && !ride.done && ride.recovering === last.wasRecovering) return;
    sample();
    last.wasRecovering = ride.recovering;
    last.dueSeconds = (Math.floor(ride.time / everySeconds + 1e-6) + 1 - 1e-6) * everySeconds;
  };
  ride.onStep(ride);
}

/** Records a ride as it goes, at the moments of `sampleRide`. */
export function recordTelemetry(ride: RideState, everySeconds = 1): Telemetry {
  const telemetry = Object.fromEntries(NAMES.map((name) => [name, [] as number[]])) as Telemetry;
  sampleRide(ride, everySeconds, () => {
    telemetry.time.push(ride.time);
    telemetry.distance.push(ride.distance);
    telemetry.elevation.push(elevationAt(ride.profile, ride.distance));
    telemetry.grade.push(slopeAt(ride.profile, ride.distance));
    telemetry.speed.push(ride.speed);
    telemetry.target.push(ride.target);
    telemetry.power.push(pedalPower(ride.physique, ride.effort, ride.speed));
    telemetry.wPrimeLeft.push(ride.wPrimeLeft);
  });
  return telemetry;
}

export function telemetryCsv(telemetry: Telemetry): string {
  const header = NAMES.map((name) => COLUMNS[name].header);
  const rows = telemetry.time.map((_, i) => NAMES.map((name) => telemetry[name][i].toFixed(COLUMNS[name].digits)));
  return `${[header, ...rows].join("\n")}\n`;
}
