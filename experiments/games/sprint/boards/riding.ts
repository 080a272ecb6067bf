/** A player as a rider. Its policy is not called on the ticks at which it is known to change nothing. */
import { DT, type Rules, TICKS_PER_DECISION } from "../../../../env/sprint/constants.ts";
import { marginOf, type Race, stepRace, tickRace } from "../../../../env/sprint/race.ts";
import { rowPolicyOf, setRowPolicy } from "../../../../env/sprint/row-policy.ts";
import type { SprintPolicy } from "../../../../env/sprint/view.ts";
import { sha256 } from "../../../store/files.ts";
import type { Player } from "../../ranking.ts";
import type { NamedPolicy } from "../races.ts";

/** A user's policy may count or smooth on every tick, even under rules that ignore what it then returns. */
function ticksPerCallOf({ policy, isBaseline }: Player, rules: Rules): number {
  if (isBaseline) return rules === "fair" ? TICKS_PER_DECISION : 1;
  return rowPolicyOf(policy as SprintPolicy)?.ticksPerDecision ?? 1;
}

export interface Rider extends NamedPolicy {
  /** The policy itself. `policy` calls it only on the ticks that need it. */
  decide: SprintPolicy;
  ticksPerCall: number;
}

export function riderOf(player: Player, rules: Rules): Rider {
  const decide = player.policy as SprintPolicy;
  const ticksPerCall = ticksPerCallOf(player, rules);
  const whenDue: SprintPolicy = (race) => (race.tick % ticksPerCall === 0 ? decide(race) : race.lastInput);
  const rowPolicy = rowPolicyOf(decide);
  if (rowPolicy) setRowPolicy(whenDue, rowPolicy);
  return { name: player.name, policy: ticksPerCall === 1 ? decide : whenDue, decide, ticksPerCall };
}

/** The coins of a board's race, by place at the start. Neither tells of the other, as those of the seed alone do. */
export function coinsOf(seed: number): [number, number] {
  const hash = sha256(`coins/${seed}`);
  const coinAt = (digit: number): number => Number.parseInt(hash.slice(digit, digit + 8), 16) / 0x100000000;
  return [coinAt(0), coinAt(8)];
}

/** Holds the rider's next keys until its next call. */
function rideOn(race: Race, { decide, ticksPerCall }: Rider): void {
  stepRace(race, DT, decide(race.view));
  tickRace(race, ticksPerCall - 1);
}

/** Gives what `finishRace` does, from the start of a race. */
export function rideToEnd(race: Race, rider: Rider): Race {
  while (!race.done) rideOn(race, rider);
  return race;
}

/** Stops at the first rider's finish. Gives the margin, or else an estimate of it that has the same sign. */
export function rideToVerdict(race: Race, rider: Rider): number {
  const {
    you,
    hidden: { rival },
  } = race;
  while (you.ledger === null && rival.ledger === null) rideOn(race, rider);
  if (race.done) return marginOf(race);
  return you.ledger ? rival.distanceLeft / rival.speed : -you.distanceLeft / you.speed;
}
