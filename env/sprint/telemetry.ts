import { DT, TICKS_PER_DECISION } from "./constants.ts";
import { type Race, stepRace } from "./race.ts";
import type { Sprinter } from "./rider.ts";
import type { SprintPolicy } from "./view.ts";

export type RiderSample = Pick<Sprinter, "position" | "speed" | "lane" | "power" | "draft" | "wPrimeLeft">;

export interface RaceSample {
  time: number;
  you: RiderSample;
  rival: RiderSample;
}

function sampleOf({ position, speed, lane, power, draft, wPrimeLeft }: Sprinter): RiderSample {
  return { position, speed, lane, power, draft, wPrimeLeft };
}

/** Rides what is left of the race, and samples it ten times a second and at its end. */
export function traceRace(race: Race, policy: SprintPolicy): RaceSample[] {
  const samples: RaceSample[] = [];
  for (;;) {
    if (race.done || race.tick % TICKS_PER_DECISION === 0) {
      samples.push({ time: race.time, you: sampleOf(race.you), rival: sampleOf(race.hidden.rival) });
    }
    if (race.done) return samples;
    stepRace(race, DT, policy(race.view));
  }
}

const COLUMNS: [field: keyof RiderSample, header: string, digits: number][] = [
  ["position", "position_m", 3],
  ["speed", "speed_m_s", 3],
  ["lane", "lane_m", 3],
  ["power", "power_w", 1],
  ["draft", "draft", 4],
  ["wPrimeLeft", "w_prime_j", 1],
];
const RIDERS = ["you", "rival"] as const;

export function tracesCsv(traces: readonly { seed: number; samples: RaceSample[] }[]): string {
  const header = ["seed", "time_s", ...RIDERS.flatMap((rider) => COLUMNS.map(([, name]) => `${rider}_${name}`))];
  const rows = traces.flatMap(({ seed, samples }) =>
    samples.map((sample) => {
      const cells = RIDERS.flatMap((rider) => COLUMNS.map(([field, , digits]) => sample[rider][field].toFixed(digits)));
      return `${seed},${sample.time.toFixed(3)},${cells}`;
    }),
  );
  return `${[header, ...rows].join("\n")}\n`;
}
