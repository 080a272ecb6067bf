/** The boards as columns and rows. Every format renders these, so a new column is added here alone. */

import type * as data from "../../experiments/analysis/leaderboard/types.ts";
import type { SeedRange } from "../../experiments/games/game.ts";
import type { Baselines } from "../../experiments/store/records.ts";
import { formatFinish, percent, signed } from "../format.ts";

type Value = string | number | null;

export interface Cell {
  /** For people. It may be a user's text, which each format must escape. */
  text: string;
  /** For programs: unrounded, by field name. The first is the one to sort by. */
  values: Record<string, Value>;
}

export interface Table {
  title: string;
  note: string;
  headings: string[];
  /** How many columns, from the left, are set left. The others hold numbers. */
  textColumns: number;
  rows: Cell[][];
}

type Column<Row> = readonly [heading: string, cell: (row: Row) => Cell];

function plain<T extends string | number>(field: string, value: T | null, format: (value: T) => string = String): Cell {
  return { text: value === null ? "" : format(value), values: { [field]: value } };
}

function estimated(field: string, estimate: data.Estimate | null, format: (value: number) => string): Cell {
  const { value = null, low = null, high = null } = estimate ?? {};
  return {
    text: estimate ? `${format(estimate.value)} (${format(estimate.low)} to ${format(estimate.high)})` : "",
    values: { [field]: value, [`${field}_low`]: low, [`${field}_high`]: high },
  };
}

const hundredths = (seconds: number): string => signed(seconds, 2);
const thousandths = (seconds: number): string => signed(seconds, 3);
const seedsText = ({ first, count }: SeedRange): string => `${first}..${first + count - 1}`;
const handicapText = (legs: number | null): string => (legs === null ? "none" : `${signed(100 * (legs - 1), 1)}%`);

const BASELINES: [key: keyof Baselines, heading: string, field: string][] = [
  ["steadyCp", "On steady CP", "gained_on_steady_cp_s"],
  ["bestConstant", "On best constant", "gained_on_best_constant_s"],
  ["climbRecover", "On climb-recover", "gained_on_climb_recover_s"],
];

const SPRINT_COLUMNS: Column<data.SprintRow>[] = [
  ["Wins", (row) => estimated("win_rate", row.winRate, percent)],
  ["Mean margin, s", (row) => estimated("mean_margin_s", row.meanMargin, thousandths)],
  ["Over the next, s", (row) => estimated("over_next_s", row.overNext, thousandths)],
  ["Handicap", ({ handicap }) => ({ text: handicapText(handicap), values: { handicap_legs: handicap } })],
  ["Exploitability, s", (row) => estimated("exploitability_s", row.exploitability, hundredths)],
];

const ROUND_ROBIN_COLUMNS: Column<data.RoundRobinRow>[] = [
  ["Nash average, s", (row) => plain("nash_average_s", row.score, thousandths)],
  ["Nash share", (row) => plain("nash_share", row.nashShare, percent)],
];

const COURSE_COLUMNS: Column<data.CourseRow>[] = [
  ["Time", ({ time }) => ({ text: formatFinish(time), values: { time_s: time } })],
  ["Gap to best known", ({ gap }) => plain("gap_to_best_known", gap, (share) => `${signed(100 * share, 2)}%`)],
  ...BASELINES.map(
    ([key, heading, field]): Column<data.CourseRow> => [heading, (row) => plain(field, row.gained[key], hundredths)],
  ),
  ["Depletions", (row) => plain("depletions", row.depletions)],
];

const GENERATED_COLUMNS: Column<data.GeneratedRow>[] = [
  ["Finished", (row) => plain("finished", row.finished)],
  ...BASELINES.map(
    ([key, heading, field]): Column<data.GeneratedRow> => [
      heading,
      (row) => estimated(field, row.gained[key], (seconds) => signed(seconds, 1)),
    ],
  ),
  ["Beats best constant", (row) => estimated("beats_best_constant", row.beatsBestConstant, percent)],
];

const SCORE_COLUMNS: Column<data.ScoreRow>[] = [
  ["Mean score", (row) => estimated("mean_score", row.meanScore, thousandths)],
  ["Over the next", (row) => estimated("over_next", row.overNext, thousandths)],
];

const ACROSS_SEEDS_COLUMNS: Column<data.AcrossSeedsRow>[] = [
  ["Run", (row) => plain("entry", row.name)],
  ["Seeds", (row) => plain("training_seeds", row.entries.length)],
  ["Failed", (row) => plain("failed_seeds", row.failed)],
  ["Boards", (row) => plain("boards", row.boards.length)],
];

/** What derny's own games call their table across seeds, and its score. A plug-in's score has no known unit. */
const ACROSS_SEEDS_WORDS = new Map([
  ["sprint", { title: "Sprint", score: "Mean margin" }],
  ["pacing", { title: "Pacing", score: "Time gained on steady CP" }],
]);

function acrossSeedsTable(game: data.GameName, rows: data.AcrossSeedsRow[]): Table {
  const own = ACROSS_SEEDS_WORDS.get(game);
  const iqm: Column<data.AcrossSeedsRow> = own
    ? ["Interquartile mean, s", (row) => estimated("iqm_s", row.iqm, thousandths)]
    : ["Interquartile mean", (row) => estimated("iqm", row.iqm, thousandths)];
  const note = `${own?.score ?? "Mean score"}, over seeds and boards, with a 95% interval.`;
  return tableOf(`${own?.title ?? game} across training seeds`, note, [...ACROSS_SEEDS_COLUMNS, iqm], rows, 1);
}

const ABSENCE_COLUMNS: Column<data.Absence>[] = [
  ["Entry", (row) => plain("entry", row.entry)],
  ["Cause", (row) => plain("cause", row.cause)],
];

function tableOf<Row>(title: string, note: string, columns: Column<Row>[], rows: Row[], textColumns: number): Table {
  const headings = columns.map(([heading]) => heading);
  return { title, note, headings, textColumns, rows: rows.map((row) => columns.map(([, cell]) => cell(row))) };
}

function rankedTable<Row extends data.Row>(
  { id, rows, failed }: { id: string; rows: Row[]; failed: data.Absence[] },
  note: string,
  own: Column<Row>[],
): Table {
  const table = tableOf<Row>(
    id,
    note,
    [["Rank", (row) => plain("rank", row.rank)], ["Entry", (row) => plain("entry", row.entry)], ...own],
    rows,
    2,
  );
  for (const { entry, cause } of failed) {
    const blanks = own.map(() => ({ text: "", values: {} }));
    table.rows.push([{ text: "failed", values: { rank: null, cause } }, plain("entry", entry), ...blanks]);
  }
  return table;
}

export function boardTable(board: data.Board): Table {
  if (board.kind === "course") {
    const best = board.bestKnownTime === null ? "" : ` The best known time is ${formatFinish(board.bestKnownTime)}.`;
    return rankedTable(board, `Seconds gained on each baseline.${best}`, COURSE_COLUMNS);
  }
  if (board.kind === "round-robin") {
    const note = `Every pair on seeds ${seedsText(board.seeds)}, from both starts, with jitter. Zero is the best average.`;
    return rankedTable(board, note, ROUND_ROBIN_COLUMNS);
  }
  const seeds = `Seeds ${seedsText(board.seeds)}, with 95% intervals.`;
  if (board.kind === "score") return rankedTable(board, seeds, SCORE_COLUMNS);
  if (board.kind === "generated") {
    return rankedTable(board, `${seeds} Mean seconds gained on each baseline.`, GENERATED_COLUMNS);
  }
  const handicap = `The handicap is by bisection on seeds ${seedsText(board.handicapSeeds)}.`;
  return rankedTable(board, `${seeds} ${handicap} Exploitability is a lower bound.`, SPRINT_COLUMNS);
}

export function tablesOf({ boards, acrossSeeds, failed, skipped }: data.Leaderboard): Table[] {
  const games = [...new Set(boards.map(({ game }) => game))];
  return [
    ...boards.map(boardTable),
    ...games.map((game) =>
      acrossSeedsTable(
        game,
        acrossSeeds.filter((row) => row.game === game),
      ),
    ),
    tableOf("Failed", "These have no score.", ABSENCE_COLUMNS, failed, 2),
    tableOf("Skipped", "These fit no board.", ABSENCE_COLUMNS, skipped, 2),
  ].filter(({ rows }) => rows.length > 0);
}
