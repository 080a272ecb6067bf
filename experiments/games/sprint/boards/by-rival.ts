/** A board for each seeded rival and start, ranked by mean margin. */

import { mean } from "../../../../env/core/math.ts";
import { highestThat } from "../../../../env/pacing/presets.ts";
import { finishRace, type RaceSummary, summary } from "../../../../env/sprint/race.ts";
import { type Field, ranked } from "../../../analysis/leaderboard/fields.ts";
import type { Play } from "../../../analysis/leaderboard/ranking.ts";
import type { Estimate, SprintRow } from "../../../analysis/leaderboard/types.ts";
import { bootstrapMean, pairedDifference, wilson } from "../../../analysis/statistics.ts";
import { seedsIn } from "../../game.ts";
import { checkRaceRepeats, type Entrant, marginsOf, tally, withRace } from "../races.ts";
import type { RivalContest } from "./contests.ts";
import { watched } from "./watched.ts";

/** The range of `legs` that a race accepts. */
const WEAKEST_LEGS = 0.25;
const STRONGEST_LEGS = 4;
const LEGS_TOLERANCE = 0.003;

export interface RaceResults {
  margins: number[];
  handicap: number | null;
  conduct: Pick<SprintRow, "refusedMoves" | "blockedEnergy" | "rivalBlockedEnergy">;
}

function handicapOf(winsHalf: (legs: number) => boolean): number | null {
  const [low, high] = winsHalf(1) ? [1, STRONGEST_LEGS] : [WEAKEST_LEGS, 1];
  const legs = highestThat(winsHalf, low, high, LEGS_TOLERANCE);
  // Bisection never tries the ends.
  if (legs === WEAKEST_LEGS && !winsHalf(legs)) return null;
  return legs >= STRONGEST_LEGS - LEGS_TOLERANCE && winsHalf(STRONGEST_LEGS) ? STRONGEST_LEGS : legs;
}

function raceAll(entrant: Entrant, board: RivalContest): RaceResults {
  const { rules, rival, start } = board;
  const race = (legs: number, seeds: number[]): number[] => marginsOf(entrant, { rules, rival, start, legs }, seeds);
  checkRaceRepeats(entrant, { rules, rival, start, seed: board.seeds.first });
  const summaries = seedsIn(board.seeds).map((seed) =>
    withRace(entrant.name, { rules, rival, start, seed }, (race) => summary(finishRace(race, entrant.policy))),
  );
  const margins = summaries.map(({ margin }) => margin as number);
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
  const meanOf = (figure: (race: RaceSummary) => number): number => mean(summaries.map(figure));
  const conduct = {
    refusedMoves: meanOf(({ you }) => you.refusedMoves),
    blockedEnergy: meanOf(({ you }) => you.blockedEnergy),
    rivalBlockedEnergy: meanOf(({ rival }) => rival.blockedEnergy),
  };
  return { margins, handicap: handicapOf(winsHalf), conduct };
}

export const AGAINST_RIVAL: Play<RivalContest, RaceResults> = {
  name: "against-rival",
  run: (contest, [player]) => raceAll(watched(player), contest),
};

export function rivalRows(field: Field<RaceResults>, exploited: Field<Estimate>): SprintRow[] {
  return ranked(field, ({ margins }) => margins).map(([row, { margins, handicap, conduct }], i, all) => {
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
      ...conduct,
    };
  });
}
