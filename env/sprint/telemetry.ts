import { DT, TICKS_PER_DECISION } from "./constants.ts";
import type { Keys } from "./input.ts";
import { holdKeys, type Race, stepRace } from "./race.ts";
import type { Sprinter } from "./rider.ts";
import { rowPolicyKeys, rowPolicyOf } from "./row-policy.ts";
import type { SprintPolicy } from "./view.ts";

/** The last four are as the observations of those names: the keys held, and what the rules did in the last tenth. */
export interface RiderSample
  extends Pick<Sprinter, "position" | "speed" | "lane" | "power" | "draft" | "wPrimeLeft" | "sparedEnergy"> {
  effort: number;
  steer: number;
  refused: number;
  blocked: number;
}

export interface RaceSample {
  time: number;
  you: RiderSample;
  rival: RiderSample;
}

function sampleRider(rider: Sprinter, keys: Keys, tick: number): RiderSample {
  const { position, speed, lane, power, draft, wPrimeLeft, sparedEnergy } = rider;
  const effort = keys.gas ? 1 : keys.ease ? -1 : 0;
  const refused = Number(tick - rider.refusedTick < TICKS_PER_DECISION);
  const blocked = Number(tick - rider.blockedTick < TICKS_PER_DECISION);
  return { position, speed, lane, power, draft, wPrimeLeft, sparedEnergy, effort, steer: keys.lane, refused, blocked };
}

export function sampleRace({
  time,
  tick,
  rules,
  you,
  lastInput,
  rivalSide,
  hidden: { rival, mind },
}: Race): RaceSample {
  // The original rules' seeded rivals press no keys, so their orders stand for them.
  const rivalKeys =
    mind && rules === "original"
      ? { gas: rival.effort === "gas", ease: rival.effort === "ease", lane: Math.sign(rival.steer) }
      : rivalSide.lastInput;
  return { time, you: sampleRider(you, lastInput, tick), rival: sampleRider(rival, rivalKeys, tick) };
}

/** Rides what is left of the race, and samples it ten times a second and at its end. */
export function traceRace(race: Race, policy: SprintPolicy): RaceSample[] {
  const samples: RaceSample[] = [];
  const rowPolicy = rowPolicyOf(policy, race.yourSide.width);
  for (;;) {
    const isTenth = race.tick % TICKS_PER_DECISION === 0;
    if (race.done || isTenth) samples.push(sampleRace(race));
    if (race.done) return samples;
    if (isTenth && rowPolicy && rowPolicy.ticksPerDecision % TICKS_PER_DECISION === 0) {
      holdKeys(race, rowPolicyKeys(rowPolicy, race.yourSide), TICKS_PER_DECISION);
    } else stepRace(race, DT, policy(race.view));
  }
}

type Column = [field: keyof RiderSample, header: string, digits: number];
const MOTION: Column[] = [
  ["position", "position_m", 3],
  ["speed", "speed_m_s", 3],
  ["lane", "lane_m", 3],
  ["power", "power_w", 1],
  ["draft", "draft", 4],
  ["wPrimeLeft", "w_prime_j", 1],
];
const CONDUCT = (["effort", "steer", "refused", "blocked"] as const).map((field): Column => [field, field, 0]);
const COLUMNS = [MOTION, CONDUCT].flatMap((columns) =>
  (["you", "rival"] as const).flatMap((rider) => columns.map((column) => [rider, ...column] as const)),
);

export interface RaceTrace {
  seed: number;
  samples: RaceSample[];
}

/** The last column, `you_start`, is 1 where you led at the start and 2 where you followed. */
export function tracesCsv(traces: readonly RaceTrace[]): string {
  const header = ["seed", "time_s", ...COLUMNS.map(([rider, , name]) => `${rider}_${name}`), "you_start"];
  const rows = traces.flatMap(({ seed, samples }) => {
    const place = samples[0].you.position > samples[0].rival.position ? 1 : 2;
    return samples.map((sample) => {
      const cells = COLUMNS.map(([rider, field, , digits]) => sample[rider][field].toFixed(digits));
      return `${seed},${sample.time.toFixed(3)},${cells},${place}`;
    });
  });
  return `${[header, ...rows].join("\n")}\n`;
}
