/** The boards against seeded rivals, ranked by mean margin: the source's game, and one for each rival and start. */
import { mean } from "../../../../env/core/math.ts";
import { seedsIn } from "../../../../env/core/random.ts";
import { bootstrapMean, pairedDifference, wilson } from "../../../../env/core/statistics.ts";
import { type RaceSummary, summary } from "../../../../env/sprint/race.ts";
import { RIVALS } from "../../../../env/sprint/rival.ts";
import { STARTS } from "../../../../env/sprint/setup.ts";
import type { FairSprintBoard, OriginalBoard, OriginalRow, Row, SprintBoard } from "../../../store/leaderboard.ts";
import { type Ride, ranked, type Unridden } from "../../contests.ts";
import type { MatchKind, Player } from "../../ranking.ts";
import { checkRaceRepeats, withRace } from "../races.ts";
import { handicapOf } from "./handicap.ts";
import { coinsOf, riderOf, rideToEnd, rideToVerdict } from "./riding.ts";

export type RivalContest = Unridden<OriginalBoard | SprintBoard | FairSprintBoard>;

export interface RaceResults
  extends Pick<OriginalRow, "wins" | "winRate" | "refusedMoves" | "blockedEnergy" | "rivalBlockedEnergy"> {
  /** The mean on each seed. */
  margins: number[];
  /** Only against one rival from one start. */
  handicap?: number | null;
}

function raceAll(board: RivalContest, [player]: Player[]): RaceResults {
  const { rules, seeds } = board;
  const lineups = "rival" in board ? [board] : RIVALS.flatMap((rival) => STARTS.map((start) => ({ rival, start })));
  const raceOn = (seed: number, { rival, start } = lineups[0]) => ({ rules, rival, start, seed, coins: coinsOf(seed) });
  const rider = riderOf(player, rules);
  if (!player.isBaseline) checkRaceRepeats(rider, raceOn(seeds.first));
  const bySeed = seedsIn(seeds).map((seed) =>
    lineups.map((lineup) => withRace(rider.name, raceOn(seed, lineup), (race) => summary(rideToEnd(race, rider)))),
  );
  const races = bySeed.flat();
  const margins = bySeed.map((own) => mean(own.map(({ margin }) => margin as number)));
  const wins = races.filter(({ won }) => won).length;
  const meanOf = (figure: (race: RaceSummary) => number): number => mean(races.map(figure));
  const marginAt = (legs: number, index: number): number =>
    withRace(rider.name, { ...raceOn(seeds.first + index), legs }, (race) => rideToVerdict(race, rider));
  return {
    margins,
    wins,
    winRate: wilson(wins, races.length),
    ...("rival" in board && { handicap: handicapOf(margins.slice(0, board.handicapSeeds.count), marginAt) }),
    refusedMoves: meanOf(({ you }) => you.refusedMoves),
    blockedEnergy: meanOf(({ you }) => you.blockedEnergy),
    rivalBlockedEnergy: meanOf(({ rival }) => rival.blockedEnergy),
  };
}

export const AGAINST_RIVALS: MatchKind<RivalContest, RaceResults> = { name: "against-rivals", run: raceAll };

/** No board that has a handicap is published, so each row of such a board has the next one's margins. */
export function rivalRows(rides: readonly Ride<RaceResults>[], shipped: readonly Row[]): Row[] {
  const scored = ranked(rides.map(({ result, ...row }) => ({ ...row, score: mean(result.margins), ...result })));
  const rows = scored.map(({ margins, ...row }, i) => {
    const next = scored[i + 1];
    const lead = "handicap" in row && { overNext: next ? pairedDifference(margins, next.margins) : null };
    return { ...row, meanMargin: bootstrapMean(margins), ...lead };
  });
  return ranked([...rows, ...shipped]);
}
