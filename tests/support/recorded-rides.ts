/** Rides with known answers, as a head unit would record them. The physics is written out here, apart from derny's. */
import { readRide } from "../../env/course/read.ts";

const DEGREE_M = 111_195.08;
const STEPS_A_SECOND = 20;

const KNOWN = {
  mass: 78,
  cda: 0.26,
  crr: 0.005,
  eta: 0.976,
  celsius: 15,
  wind: 0,
  windFrom: 0,
  seconds: 1200,
  startSpeed: 8,
  /** The rider brakes to stay under this speed, and does not pedal near it. */
  topSpeed: Infinity,
  /** Metres of noise in the heights. */
  noiseM: 0.1,
  watts: (second: number) => 230 + 40 * Math.sin(second / 50),
  height: (metres: number) => 50 + 6 * Math.sin(metres / 400),
  /** Radians from north: a circle of 3 km. */
  heading: (metres: number) => (2 * Math.PI * metres) / 3000,
};
export type Known = Partial<typeof KNOWN>;

export function simulatedCsv(known: Known = {}): string {
  const { mass, cda, crr, eta, celsius, wind, windFrom, seconds, topSpeed, noiseM, watts, height, heading } = {
    ...KNOWN,
    ...known,
  };
  const rows = ["time_s,power_w,distance_m,speed_mps,elevation_m,lat,lon,temperature_c"];
  let [metres, speed, east, north, seed] = [0, known.startSpeed ?? KNOWN.startSpeed, 0, 0, 1];
  for (let second = 1; second <= seconds; second++) {
    const power = speed > topSpeed - 1 ? 0 : watts(second);
    const density = (101_325 * (1 - 2.25577e-5 * height(metres)) ** 5.25588) / (287.05 * (celsius + 273.15));
    for (let step = 0; step < STEPS_A_SECOND; step++) {
      const grade = height(metres + 0.5) - height(metres - 0.5);
      const angle = heading(metres) - (windFrom * Math.PI) / 180;
      const ahead = speed + wind * Math.cos(angle);
      const drag = 0.5 * density * cda * ahead * Math.hypot(ahead, wind * Math.sin(angle));
      const force =
        Math.min((eta * power) / speed, 600) - drag - mass * 9.81 * (grade + crr * Math.sqrt(1 - grade ** 2));
      speed = Math.min(speed + force / mass / STEPS_A_SECOND, topSpeed);
      east += (speed / STEPS_A_SECOND) * Math.sin(heading(metres));
      north += (speed / STEPS_A_SECOND) * Math.cos(heading(metres));
      metres += speed / STEPS_A_SECOND;
    }
    seed = (seed * 48_271) % 2_147_483_647;
    const read = height(metres) + noiseM * (seed / 1_073_741_824 - 1);
    const position = [(1 + north / DEGREE_M).toFixed(7), (6 + east / DEGREE_M).toFixed(7)];
    rows.push(
      [second, Math.round(power), metres.toFixed(2), speed.toFixed(4), read.toFixed(2), ...position, celsius].join(),
    );
  }
  return rows.join("\n");
}

/** A ride on a trainer. A spell without watts is a stop of the timer. */
export function effortsCsv(...spells: [seconds: number, watts?: number][]): string {
  const watts = spells.flatMap(([seconds, power]) => Array.from({ length: seconds }, () => power));
  return ["time_s,power_w", ...watts.flatMap((power, i) => (power === undefined ? [] : `${i + 1},${power}`))].join(
    "\n",
  );
}

export const rideFrom = (csv: string, name = "ride.csv") => readRide(new TextEncoder().encode(csv), name).ride;
