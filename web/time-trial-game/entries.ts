import { BASELINES } from "../../agents/baselines.ts";
import type { PolicyAbout } from "../../agents/export/source.ts";
import { unknownName } from "../../env/core/validate.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import { createRide, type PacingPolicy, rideBlock } from "../../env/pacing/ride.ts";
import { riderSchema } from "../../env/pacing/rider.ts";
import { recordTelemetry } from "../../env/pacing/telemetry.ts";
import { loadContender } from "../browser/page.ts";
import type { GameData } from "../site/game-data.ts";
import { type Game, type Recording, settingKey } from "./game.ts";
import type { Setting } from "./setup.ts";

const BASELINE_IDS = Object.keys(BASELINES.pacing);

function isMeantFor(game: Game, about: PolicyAbout | undefined): boolean {
  if (!about?.course) return true;
  const { data: rider } = riderSchema.safeParse(about.rider ?? {});
  return rider !== undefined && settingKey(about.course.fingerprint, rider) === game.key;
}

/** A fixed plan is offered only on its own course, to its own rider. */
export const entriesFor = (game: Game, { contenders }: GameData): string[] => [
  ...contenders.filter(({ about }) => isMeantFor(game, about)).map(({ id }) => id),
  ...BASELINE_IDS,
];

export async function loadEntry(data: GameData, id: string): Promise<PacingPolicy> {
  if (BASELINE_IDS.includes(id)) return BASELINES.pacing[id] as PacingPolicy;
  const contender = data.contenders.find((other) => other.id === id);
  if (!contender) throw unknownName("entry", id, [...data.contenders.map((other) => other.id), ...BASELINE_IDS]);
  return (await loadContender(data, contender)) as PacingPolicy;
}

export function recordRide(name: string, policy: PacingPolicy, { course, rider }: Setting): Recording {
  const ride = createRide({ course, rider });
  const trace = recordTelemetry(ride);
  const plan: Plan = [];
  while (!ride.done) {
    rideBlock(ride, policy(ride.view));
    plan.push({ untilM: ride.done ? ride.length : ride.distance, watts: ride.target });
  }
  return { name, plan, trace, finished: ride.finished, seconds: ride.time };
}
