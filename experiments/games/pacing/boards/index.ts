import type { PresetName } from "../../../../env/pacing/presets.ts";
import { createRide, type PacingPolicy, rideBlock } from "../../../../env/pacing/ride.ts";
import { remembered } from "../../../analysis/leaderboard/cache.ts";
import { type Field, ranked, rideContests } from "../../../analysis/leaderboard/fields.ts";
import type { Ranking } from "../../../analysis/leaderboard/ranking.ts";
import type { Board, CourseRow, GeneratedRow } from "../../../analysis/leaderboard/types.ts";
import { pairedDifference, wilson } from "../../../analysis/statistics.ts";
import type { Baselines } from "../../../store/records.ts";
import { bestKnownTime, contestsFor, onlyFor, takesPart } from "./contests.ts";
import { RIDES, type RideResult } from "./rides.ts";

const scoresOf = (rides: readonly RideResult[]): number[] => rides.map(({ score }) => score);

function againstBaselines<T>(
  field: Field<RideResult[]>,
  compare: (rides: RideResult[]) => T,
): Record<keyof Baselines, T> {
  const against = (name: PresetName): T => compare(field.get(name) as RideResult[]);
  return {
    steadyCp: against("steady-cp"),
    bestConstant: against("best-constant"),
    climbRecover: against("climb-recover"),
  };
}

function courseRows(field: Field<RideResult[]>, bestKnownTime: number | null): CourseRow[] {
  return ranked(field, scoresOf).map(([row, [{ time, depletions }]]) => ({
    ...row,
    time,
    depletions,
    gap: time === null || bestKnownTime === null ? null : time / bestKnownTime - 1,
    gained: againstBaselines(field, ([other]) => (time === null || other.time === null ? null : other.time - time)),
  }));
}

function generatedRows(field: Field<RideResult[]>): GeneratedRow[] {
  return ranked(field, scoresOf).map(([row, rides]) => {
    const wins = againstBaselines(field, (others) => rides.filter(({ score }, i) => score > others[i].score).length);
    return {
      ...row,
      finished: rides.filter(({ time }) => time !== null).length,
      gained: againstBaselines(field, (others) => pairedDifference(scoresOf(rides), scoresOf(others))),
      beatsBestConstant: wilson(wins.bestConstant, rides.length),
    };
  });
}

export const PACING_RANKING: Ranking = {
  playsModule: new URL("./plays.js", import.meta.url).href,

  boardsFor: contestsFor,

  async rank(entrants, arena) {
    const ridden = await rideContests(arena, RIDES, entrants, contestsFor(entrants, arena.seeds), takesPart);
    const boards = ridden.contests.map(({ contest, field, failed }): Board => {
      if (contest.kind === "generated") return { ...contest, rows: generatedRows(field), failed };
      const { road, ...board } = contest;
      const best = remembered(arena.cache, ["best time", road, board.rider], () => bestKnownTime(road, board.rider));
      return { ...board, bestKnownTime: best, rows: courseRows(field, best), failed };
    });
    const skipped = ridden.boardless.map((plan) => ({
      entry: plan.id,
      cause: `it is a plan for "${onlyFor(plan)?.name}", and no run holds that course`,
    }));
    return { boards, entered: ridden.entered, failed: ridden.failed, skipped };
  },

  tryFirstMove(policy) {
    const ride = createRide({ course: "flat-4km" });
    rideBlock(ride, (policy as PacingPolicy)(ride.view));
    return "Pacing-v1";
  },
};
