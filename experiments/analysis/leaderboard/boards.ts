/** From raw results to ranked rows. */
import { mean } from "../../../env/core/math.ts";
import type { PresetName } from "../../../env/pacing/presets.ts";
import { tally } from "../../games/sprint/races.ts";
import type { Baselines } from "../../store/records.ts";
import { bootstrapMean, iqmAcrossSeeds, pairedDifference, wilson } from "../statistics.ts";
import { distinctNames, type Entrant } from "./entrants.ts";
import type { Contest, RaceResults, Results, RideResult } from "./rides.ts";
import type { Absence, AcrossSeedsRow, Board, CourseRow, Estimate, GeneratedRow, Row, SprintRow } from "./types.ts";

/** By entry. */
type Field<Result> = ReadonlyMap<string, Result>;

const scoresOf = (rides: readonly RideResult[]): number[] => rides.map(({ score }) => score);

function ranked<Result>(field: Field<Result>, scores: (result: Result) => number[]): [Row, Result][] {
  const scored = [...field].map(([entry, result]) => ({ entry, result, score: mean(scores(result)) }));
  scored.sort((a, b) => b.score - a.score);
  return scored.map(({ entry, result, score }) => {
    const rank = 1 + scored.findIndex((other) => other.score === score);
    return [{ entry, rank, score }, result];
  });
}

function sprintRows(field: Field<RaceResults>, exploited: Field<Estimate>): SprintRow[] {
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

export function boardOf(contest: Contest, field: Field<Results>, failed: Absence[], exploited: Field<Estimate>): Board {
  if (contest.kind === "sprint")
    return { ...contest, rows: sprintRows(field as Field<RaceResults>, exploited), failed };
  if (contest.kind === "generated") return { ...contest, rows: generatedRows(field as Field<RideResult[]>), failed };
  const { road: _samples, ...board } = contest;
  return { ...board, rows: courseRows(field as Field<RideResult[]>, board.bestKnownTime), failed };
}

function seedGroups(entrants: readonly Entrant[]): Entrant[][] {
  const groups = new Map<string, Entrant[]>();
  for (const entrant of entrants.filter(({ group }) => group !== undefined)) {
    const key = JSON.stringify([entrant.source?.path, entrant.group, entrant.game]);
    groups.set(key, [...(groups.get(key) ?? []), entrant]);
  }
  return [...groups.values()];
}

/** One row for each set of trials that differ only in their seed, over the boards that they all rode. */
export function acrossSeeds(entrants: readonly Entrant[], boards: readonly Board[]): AcrossSeedsRow[] {
  const scoreOn = (board: Board, id: string): number | undefined => board.rows.find(({ entry }) => entry === id)?.score;
  const groups = seedGroups(entrants);
  const names = distinctNames(groups.map(([{ group = "", source }]) => ({ name: group, qualifier: source?.label })));
  const rows = groups.flatMap((group, i): AcrossSeedsRow[] => {
    const { game } = group[0];
    const own = boards.filter((board) => board.game === game);
    const entries = group.map(({ id }) => id).filter((id) => own.some((board) => scoreOn(board, id) !== undefined));
    const shared = own.filter((board) => entries.every((id) => scoreOn(board, id) !== undefined));
    if (entries.length < 2 || shared.length === 0) return [];
    const iqm = iqmAcrossSeeds(shared.map((board) => entries.map((id) => scoreOn(board, id) as number)));
    const failed = group.length - entries.length;
    return [{ name: names[i], game, entries, failed, boards: shared.map(({ id }) => id), iqm }];
  });
  return rows.sort((a, b) => b.iqm.value - a.iqm.value);
}
