/** Every entry against every other, ranked by Nash averaging. */
import { nashMixture, nashRatings } from "../../../../agents/league/nash.ts";
import { mean } from "../../../../env/core/math.ts";
import { STARTS } from "../../../../env/sprint/race.ts";
import type { Entrant } from "../../../analysis/leaderboard/entrants.ts";
import type { Arena, Play } from "../../../analysis/leaderboard/ranking.ts";
import type { RoundRobinBoard } from "../../../analysis/leaderboard/types.ts";
import { firstSeeds, type SeedRange, seedsIn } from "../../game.ts";
import { JITTER } from "../exploit.ts";
import { asRival, marginsOf } from "../races.ts";
import { watched } from "./watched.ts";

const ROUND_ROBIN_SEEDS = 20;
/** Ratings are rounded to this, so that the members of the equilibrium share a rank. */
const PER_SECOND = 10_000;

/** The first player's mean margin over the second, from both starts. */
export const MEETING: Play<SeedRange, number> = {
  name: "meeting",
  run(seeds, players) {
    const [entrant, opponent] = players.map(watched);
    const options = { rival: asRival(opponent), jitter: JITTER };
    return mean(STARTS.map((start) => mean(marginsOf(entrant, { ...options, start }, seedsIn(seeds)))));
  },
};

/** Each entry meets those before it. With the baselines first in `field`, a baseline's thread runs no user's code. */
async function meetAll(
  field: readonly Entrant[],
  seeds: SeedRange,
  arena: Arena,
): Promise<{ margins: number[][]; causes: Map<number, string> }> {
  const pairs = field.flatMap((_, i) => field.slice(0, i).map((_, j) => [i, j]));
  const heats = pairs.map(([i, j]) => ({ entrants: [field[i], field[j]], terms: seeds }));
  const margins = field.map((): number[] => []);
  const causes = new Map<number, string>();
  for (const [heat, outcome] of (await arena.ride(MEETING, heats)).entries()) {
    const [i, j] = pairs[heat];
    if ("value" in outcome) margins[i][j] = outcome.value;
    else if (!causes.has(field.indexOf(outcome.culprit))) causes.set(field.indexOf(outcome.culprit), outcome.cause);
  }
  return { margins, causes };
}

export async function roundRobin(field: readonly Entrant[], arena: Arena): Promise<RoundRobinBoard> {
  const seeds = firstSeeds(arena.seeds, ROUND_ROBIN_SEEDS);
  const { margins, causes } = await meetAll(field, seeds, arena);
  const kept = [...field.keys()].filter((i) => !causes.has(i));
  const payoffs = kept.map((i) => kept.map((j) => (i > j ? margins[i][j] : i < j ? 0 - margins[j][i] : 0)));
  const mixture = nashMixture(payoffs);
  const scores = nashRatings(payoffs, mixture).map((rating) => Math.round(PER_SECOND * rating) / PER_SECOND + 0);
  const shares = mixture.map((share) => Math.round(PER_SECOND * share) / PER_SECOND);
  const order = [...kept.keys()].sort((a, b) => scores[b] - scores[a] || shares[b] - shares[a]);
  return {
    kind: "round-robin",
    game: "sprint",
    id: "Sprint: round robin",
    seeds,
    rows: order.map((i) => ({
      entry: field[kept[i]].id,
      rank: 1 + scores.filter((score) => score > scores[i]).length,
      score: scores[i],
      nashShare: shares[i],
      margins: order.map((j) => payoffs[i][j]),
    })),
    failed: [...causes].map(([i, cause]) => ({ entry: field[i].id, cause })),
  };
}
