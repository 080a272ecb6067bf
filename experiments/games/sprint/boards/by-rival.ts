/** A board for each seeded rival and start, ranked by mean margin. */
import { highestThat } from "../../../../env/pacing/presets.ts";
import { STARTS } from "../../../../env/sprint/race.ts";
import { RIVALS } from "../../../../env/sprint/rival.ts";
import { type Field, ranked, type Unridden } from "../../../analysis/leaderboard/fields.ts";
import type { Play } from "../../../analysis/leaderboard/ranking.ts";
import type { Estimate, SprintBoard, SprintRow } from "../../../analysis/leaderboard/types.ts";
import { bootstrapMean, pairedDifference, wilson } from "../../../analysis/statistics.ts";
import { firstSeeds, type SeedRange, seedsIn } from "../../game.ts";
import { type Entrant, marginsOf, tally } from "../races.ts";
import { watched } from "./watched.ts";

const HANDICAP_SEEDS = 100;
/** The range of `legs` that a race accepts. */
const WEAKEST_LEGS = 0.25;
const STRONGEST_LEGS = 4;
const LEGS_TOLERANCE = 0.003;

type Contest = Unridden<SprintBoard>;

export interface RaceResults {
  margins: number[];
  handicap: number | null;
}

export function rivalContests(seeds: SeedRange): Contest[] {
  const handicapSeeds = firstSeeds(seeds, HANDICAP_SEEDS);
  return RIVALS.flatMap((rival) =>
    STARTS.map((start): Contest => {
      const id = `Sprint: ${rival} rival, you ${start}`;
      return { kind: "sprint", game: "sprint", id, rival, start, seeds, handicapSeeds };
    }),
  );
}

function handicapOf(winsHalf: (legs: number) => boolean): number | null {
  const [low, high] = winsHalf(1) ? [1, STRONGEST_LEGS] : [WEAKEST_LEGS, 1];
  const legs = highestThat(winsHalf, low, high, LEGS_TOLERANCE);
  // Bisection never tries the ends.
  if (legs === WEAKEST_LEGS && !winsHalf(legs)) return null;
  return legs >= STRONGEST_LEGS - LEGS_TOLERANCE && winsHalf(STRONGEST_LEGS) ? STRONGEST_LEGS : legs;
}

function raceAll(entrant: Entrant, board: Contest): RaceResults {
  const { rival, start } = board;
  const race = (legs: number, seeds: number[]): number[] => marginsOf(entrant, { rival, start, legs }, seeds);
  const margins = race(1, seedsIn(board.seeds));
  const winsHalf = (legs: number): boolean => {
    const { first, count } = board.handicapSeeds;
    let [wins, losses] = [0, 0];
    // Stops as soon as the rest cannot change the answer.
    while (wins < count / 2 && losses <= count / 2) {
      const index = wins + losses;
      if ((legs === 1 ? margins[index] : race(legs, [first + index])[0]) > 0) wins++;
      else losses++;
    }
    return wins >= count / 2;
  };
  return { margins, handicap: handicapOf(winsHalf) };
}

export const AGAINST_RIVAL: Play<Contest, RaceResults> = {
  name: "against-rival",
  run: (contest, [player]) => raceAll(watched(player), contest),
};

export function rivalRows(field: Field<RaceResults>, exploited: Field<Estimate>): SprintRow[] {
  return ranked(field, ({ margins }) => margins).map(([row, { margins, handicap }], i, all) => {
    const { wins, races } = tally(margins);
    const overNext = i + 1 < all.length ? pairedDifference(margins, all[i + 1][1].margins) : null;
    return {
      ...row,
      wins,
      winRate: wilson(wins, races),
      meanMargin: bootstrapMean(margins),
      overNext,
      handicap,
      exploitability: exploited.get(row.entry) ?? null,
    };
  });
}
