/** The boards as columns and rows. Every format renders these, so a new column is added here alone. */

import { formatFinish, percent, signed } from "../../env/core/format.ts";
import type { Estimate } from "../../env/core/statistics.ts";
import type { Rules } from "../../env/sprint/constants.ts";
import type * as data from "../../experiments/store/leaderboard.ts";
import type { Baselines } from "../../experiments/store/records.ts";

type Value = string | number | null;

export interface Cell {
  /** For people. It may be a user's text, which each format must escape. */
  text: string;
  /** For programs: unrounded, by field name. The first is the one to sort by. */
  values: Record<string, Value>;
}

export interface Table {
  /** What programs know it by. For a board, it is the board's id. */
  id: string;
  /** Those of a sprint's table. */
  rules?: Rules;
  title: string;
  note: string;
  headings: string[];
  /** What each column shows, in a line, where its heading does not say it all. */
  meanings?: (string | undefined)[];
  /** The column that the rows are ranked by. */
  rankedBy?: number;
  /** How many columns, from the left, are set left. The others hold numbers. */
  textColumns: number;
  rows: Cell[][];
}

type Column<Row> = readonly [heading: string, cell: (row: Row) => Cell, meaning?: string];

function plain<T extends string | number>(field: string, value: T | null, format: (value: T) => string = String): Cell {
  return { text: value === null ? "" : format(value), values: { [field]: value } };
}

function estimated(field: string, estimate: Estimate | null, format: (value: number) => string): Cell {
  const { value = null, low = null, high = null } = estimate ?? {};
  return {
    text: estimate ? `${format(estimate.value)} (${format(estimate.low)} to ${format(estimate.high)})` : "",
    values: { [field]: value, [`${field}_low`]: low, [`${field}_high`]: high },
  };
}

const whole = (value: number): string => value.toFixed(0);
const tenths = (seconds: number): string => signed(seconds, 1);
const gapText = (share: number): string => `${signed(100 * share, 2)}%`;
const hundredths = (seconds: number): string => signed(seconds, 2);
const thousandths = (seconds: number): string => signed(seconds, 3);
const inKilojoules = (joules: number): string => (joules / 1000).toFixed(2);
const handicapText = (legs: number | null): string => (legs === null ? "none" : `${signed(100 * (legs - 1), 1)}%`);

const BASELINES: [key: keyof Baselines, heading: string, field: string, meaning: string][] = [
  ["steadyCp", "On steady CP", "gained_on_steady_cp_s", "Seconds gained on riding at critical power (CP) all the way."],
  ["bestConstant", "On best constant", "gained_on_best_constant_s", "Seconds gained on the fastest single power."],
  [
    "climbRecover",
    "On climb-recover",
    "gained_on_climb_recover_s",
    "Seconds gained on pushing uphill and recovering downhill.",
  ],
];

const MARGIN_COLUMNS: Column<data.OriginalRow>[] = [
  ["Wins", (row) => estimated("win_rate", row.winRate, percent), "The share of races won."],
  [
    "Mean margin, s",
    (row) => estimated("mean_margin_s", row.meanMargin, thousandths),
    "Seconds ahead of the rival at the line.",
  ],
];

const overNext = (heading: string, field: string): Column<{ overNext: Estimate | null }> => [
  heading,
  (row) => estimated(field, row.overNext, thousandths),
  "Its lead over the next row. An interval that includes 0 leaves their order open.",
];

const HANDICAP: Column<data.SprintRow> = [
  "Handicap",
  ({ handicap }) => ({ text: handicapText(handicap), values: { handicap_legs: handicap } }),
  "How much stronger the rival's legs can be while it still wins half its races.",
];

const EXPLOITABILITY: Column<{ exploitability?: Estimate | null }> = [
  "Exploitability, s",
  (row) => estimated("exploitability_s", row.exploitability ?? null, hundredths),
  "What its worst known opponents take from it at the line. Lower is better, and a better attack may exist.",
];

const CONDUCT_COLUMNS: Column<data.OriginalRow>[] = [
  [
    "Refused moves",
    (row) => plain("refused_moves", row.refusedMoves, (moves) => moves.toFixed(1)),
    "Tenths of a second in a race in which the rules refused its steering.",
  ],
  [
    "Blocked, kJ",
    (row) => plain("blocked_energy_j", row.blockedEnergy, inKilojoules),
    "Energy in a race that it lost against its rival's wheel.",
  ],
  [
    "Rival blocked, kJ",
    (row) => plain("rival_blocked_energy_j", row.rivalBlockedEnergy, inKilojoules),
    "Energy in a race that its rival lost against its wheel, which is high for a blocker.",
  ],
];

const RATING: Column<data.FieldRow> = [
  "Rating",
  (row) => estimated("rating", row.rating, whole),
  "On the Elo scale: 400 points ahead are odds of ten to one. Where intervals overlap, the order is open.",
];

const WINS_COLUMNS: Column<data.FieldRow | data.WorstCaseRow>[] = [
  ["Worst opponent", (row) => plain("worst_opponent", row.worstOpponent), "The one that it beat least often."],
  [
    "Worst wins",
    (row) => estimated("worst_win_rate", row.worstWinRate, percent),
    "Its share of wins against that one.",
  ],
  ["All wins", (row) => plain("field_win_rate", row.fieldWinRate, percent), "Its share of wins over all its races."],
];

const WORST_MARGIN_COLUMNS: Column<data.WorstCaseRow>[] = [
  [
    "Worst margin, s",
    (row) => plain("worst_margin_s", row.worstMargin, thousandths),
    "Its lowest mean margin at the line against any one opponent.",
  ],
  [
    "Against",
    (row) => plain("worst_margin_opponent", row.worstMarginOpponent),
    "The opponent that held it to that margin.",
  ],
];

const ROUND_ROBIN_COLUMNS: Column<data.RoundRobinRow>[] = [
  [
    "Nash average, s",
    (row) => plain("nash_average_s", row.score, thousandths),
    "Its mean margin against the mix of entries that nobody beats.",
  ],
  ["Nash share", (row) => plain("nash_share", row.nashShare, percent), "Its part in that mix."],
];

const COURSE_COLUMNS: Column<data.CourseRow>[] = [
  [
    "Time",
    ({ time }) => ({ text: formatFinish(time), values: { time_s: time } }),
    "From the start to the finish, on the exact engine.",
  ],
  [
    "Gap to best known",
    ({ gap }) => plain("gap_to_best_known", gap, gapText),
    "How much slower it is than the optimal solver's plan.",
  ],
  ...BASELINES.map(
    ([key, heading, field, meaning]): Column<data.CourseRow> => [
      heading,
      (row) => plain(field, row.gained[key], hundredths),
      meaning,
    ],
  ),
  [
    "Depletions",
    (row) => plain("depletions", row.depletions),
    "How often W′, the reserve for riding above CP, ran out.",
  ],
];

const GENERATED_COLUMNS: Column<data.GeneratedRow>[] = [
  ["Finished", (row) => plain("finished", row.finished), "The courses that it finished."],
  [
    "Gap to solver",
    (row) => estimated("gap_to_solver", row.gap, gapText),
    "How much slower it is than the optimal solver's plan for each course.",
  ],
  ...BASELINES.map(
    ([key, heading, field, meaning]): Column<data.GeneratedRow> => [
      heading,
      (row) => estimated(field, row.gained[key], tenths),
      meaning,
    ],
  ),
  [
    "Beats best constant",
    (row) => estimated("beats_best_constant", row.beatsBestConstant, percent),
    "The share of courses on which it is faster than the best constant power.",
  ],
  [
    "Beats climb-recover",
    (row) => estimated("beats_climb_recover", row.beatsClimbRecover, percent),
    "The share of courses on which it is faster than climb-recover.",
  ],
];

const UNCERTAIN_COLUMNS: Column<data.UncertainRow>[] = [
  ["Finished", (row) => plain("finished", row.finished), "The days on which it finished."],
  ["Ran dry", (row) => plain("ran_dry", row.ranDry), "The days on which it emptied W′, its reserve for hard riding."],
  [
    "Gap to knowing the day",
    (row) => estimated("gap_to_knowing_the_day", row.gap, gapText),
    "How much slower it is than a solver that knows the true CP, W′ and wind.",
  ],
  [
    "On the fixed plan",
    (row) => estimated("gained_on_fixed_plan_s", row.gained.fixedPlan, tenths),
    "Seconds gained on the solver's plan for the announced day.",
  ],
  [
    "On replanning",
    (row) => estimated("gained_on_replanning_s", row.gained.replanning, tenths),
    "Seconds gained on the solver planning again at each block.",
  ],
];

const SCORE_COLUMNS: Column<data.ScoreRow>[] = [
  [
    "Mean score",
    (row) => estimated("mean_score", row.meanScore, thousandths),
    "The mean over the seeds' episodes. Higher is better.",
  ],
  overNext("Over the next", "over_next"),
];

const IQM_MEANING = "The mean of the middle half of its scores.";

const ACROSS_SEEDS_COLUMNS: Column<data.AcrossSeedsRow>[] = [
  ["Run", (row) => plain("entry", row.name)],
  ["Seeds", (row) => plain("training_seeds", row.entries.length), "Training seeds that have scores."],
  ["Failed", (row) => plain("failed_seeds", row.failed), "Training seeds that have none."],
  ["Boards", (row) => plain("boards", row.boards.length), "The boards that the figure covers."],
];

/** A table has this column only if one of its entries was trained with changed constants. */
function markColumns(rows: readonly Pick<data.Row, "changedConstants">[]): Column<(typeof rows)[number]>[] {
  if (!rows.some(({ changedConstants }) => changedConstants)) return [];
  const listed = (constants = {}): string | null =>
    Object.entries(constants)
      .map(([name, value]) => `${name}=${value}`)
      .join(", ") || null;
  return [
    [
      "Trained with changed constants",
      (row) => plain("changed_constants", listed(row.changedConstants)),
      "It trained with these, and rides here with the standard ones.",
    ],
  ];
}

export const rulesIn = (board: data.Board): Rules | undefined => ("rules" in board ? board.rules : undefined);

/** A fair table's id already names its rules. */
const labelled = (table: Table, rules: Rules | undefined): Table => ({
  ...table,
  rules,
  title: rules === "original" ? `${table.id} (original rules)` : table.id,
});

/** For each measure: what a table's title adds, what it pools, and its column's heading, field and format. */
const MEASURES: Record<data.AcrossSeedsRow["measure"], [string, string, string, string, (value: number) => string]> = {
  rating: [" ratings", "Rating", "Interquartile mean", "iqm", whole],
  margin: ["", "Mean margin", "Interquartile mean, s", "iqm_s", thousandths],
  gain: ["", "Time gained on steady CP", "Interquartile mean, s", "iqm_s", thousandths],
  gap: [" on generated courses", "Time gained on the solver", "Interquartile mean", "iqm", gapText],
  score: ["", "Mean score", "Interquartile mean", "iqm", thousandths],
};

function acrossSeedsTables({ acrossSeeds, boards }: data.Leaderboard): Table[] {
  const idOf = ({ game, rules, measure, boards: [first] }: data.AcrossSeedsRow): string =>
    `${rules && first ? first.split(":")[0] : game === "pacing" ? "Pacing" : game}${MEASURES[measure][0]} across training seeds`;
  const placeOf = (row: data.AcrossSeedsRow): number => boards.findIndex(({ id }) => id === row.boards[0]);
  return [...new Set(acrossSeeds.toSorted((a, b) => placeOf(a) - placeOf(b)).map(idOf))].map((id) => {
    const rows = acrossSeeds.filter((row) => idOf(row) === id);
    const [, score, heading, field, format] = MEASURES[rows[0].measure];
    const iqm: Column<data.AcrossSeedsRow> = [heading, (row) => estimated(field, row.iqm, format), IQM_MEANING];
    const note = `${score}, over seeds and boards, with a 95% interval.`;
    return labelled(
      {
        ...tableOf(id, note, [...ACROSS_SEEDS_COLUMNS, iqm, ...markColumns(rows)], rows, 1),
        rankedBy: ACROSS_SEEDS_COLUMNS.length,
      },
      rows[0].rules,
    );
  });
}

const ABSENCE_COLUMNS: Column<data.Absence>[] = [
  ["Entry", (row) => plain("entry", row.entry)],
  ["Cause", (row) => plain("cause", row.cause)],
];

function tableOf<Row>(id: string, note: string, columns: Column<Row>[], rows: Row[], textColumns: number): Table {
  const headings = columns.map(([heading]) => heading);
  const meanings = columns.map(([, , meaning]) => meaning);
  const cells = rows.map((row) => columns.map(([, cell]) => cell(row)));
  return { id, title: id, note, headings, meanings, textColumns, rows: cells };
}

/** @param rankedBy Which of `figures` the rows are ranked by. */
function rankedTable<Row extends data.Row>(
  { id, rows, failed }: { id: string; rows: Row[]; failed: data.Absence[] },
  note: string,
  figures: Column<NoInfer<Row>>[],
  rankedBy = 0,
): Table {
  const own = [...figures, ...markColumns(rows)];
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
  return { ...table, rankedBy: table.textColumns + rankedBy };
}

function boardTable(board: data.Board, isDrawn: boolean): Table {
  if (board.kind === "course") {
    const best = board.bestKnownTime === null ? "" : ` The best known time is ${formatFinish(board.bestKnownTime)}.`;
    return rankedTable(board, `Seconds gained on each baseline.${best}`, COURSE_COLUMNS);
  }
  const { first, count } = board.seeds;
  const seeds = isDrawn ? `${count} drawn seed${count > 1 ? "s" : ""}` : `seeds ${first}..${first + count - 1}`;
  const on = `On ${seeds}, with 95% intervals.`;
  switch (board.kind) {
    case "fair-field":
    case "open-field": {
      const [panel, ways] =
        board.kind === "open-field"
          ? ["open panel", "with drawn legs, both ways round"]
          : ["panel", "from both starts"];
      const note = `Against each member of ${panel} ${board.panel.version}, ${ways}. ${on}`;
      return rankedTable(board, note, [RATING, ...WINS_COLUMNS, EXPLOITABILITY]);
    }
    case "worst-case": {
      const note = `Against each seeded rival and each other entry, from both starts. ${on}`;
      return rankedTable(board, note, [...WINS_COLUMNS, ...WORST_MARGIN_COLUMNS], 1);
    }
    case "finals":
    case "round-robin":
    case "fair-round-robin": {
      const who = board.kind === "finals" ? "The best rated entries meet" : "Every pair meets";
      return rankedTable(board, `${who} on ${seeds}, from both starts. Zero is the best average.`, ROUND_ROBIN_COLUMNS);
    }
    case "original": {
      const note = `Against the standard and the patient rival, from both starts. ${on}`;
      return rankedTable(board, note, [...MARGIN_COLUMNS, ...CONDUCT_COLUMNS], 1);
    }
    case "sprint":
    case "fair-sprint": {
      const attacked = board.rows.some((row) => "exploitability" in row) ? [EXPLOITABILITY] : [];
      const columns = [...MARGIN_COLUMNS, overNext("Over the next, s", "over_next_s"), HANDICAP, ...attacked];
      const note = `${on} The handicap is by bisection on the first ${board.handicapSeeds.count}.`;
      return rankedTable(board, note, [...columns, ...CONDUCT_COLUMNS], 1);
    }
    case "generated":
    case "long": {
      const lengths =
        board.kind === "long" ? ` Courses of ${board.lengthRange.map((m) => m / 1000).join(" to ")} km.` : "";
      return rankedTable(
        board,
        `${on}${lengths} Mean seconds gained on each baseline.`,
        GENERATED_COLUMNS,
        isDrawn ? 1 : 2,
      );
    }
    case "uncertain": {
      const note = `${on} The true CP, W′ and wind differ from those announced. Gains are mean seconds.`;
      return rankedTable(board, note, UNCERTAIN_COLUMNS, isDrawn ? 2 : 3);
    }
    case "score":
      return rankedTable(board, on, SCORE_COLUMNS);
  }
}

/** What the races were drawn from, and whom the ratings stand on. */
function methodTables({ season, boards }: data.Leaderboard): Table[] {
  const panelOf = (kind: data.FieldBoard["kind"]) =>
    boards.flatMap((board) => (board.kind === kind ? Object.entries(board.panel.ratings) : []));
  const members: Column<[string, number]>[] = [
    ["Opponent", ([name]) => plain("opponent", name)],
    ["Fixed rating", ([, rating]) => plain("rating", rating)],
  ];
  const drawn = "Each entry's seeds are drawn from this phrase and the hash of its own files.";
  return [
    tableOf("The panel", "Every rating comes from races against these alone.", members, panelOf("fair-field"), 1),
    tableOf(
      "The open panel",
      "The open sprint's ratings have a scale of their own.",
      members,
      panelOf("open-field"),
      1,
    ),
    tableOf("The season", drawn, [["Phrase", (phrase) => plain("season", phrase)]], season ? [season] : [], 1),
  ];
}

/** Each entry that failed on some boards and has scores on others, once for each cause. */
function partlyFailed({ boards, failed }: data.Leaderboard): data.Absence[] {
  const all = [...failed, ...boards.flatMap((board) => board.failed)];
  const isNew = ({ entry, cause }: data.Absence, i: number): boolean =>
    !failed.some((other) => other.entry === entry) &&
    all.findIndex((other) => other.entry === entry && other.cause === cause) === i;
  return all.filter(isNew);
}

const CREDIT_COLUMNS: Column<data.Credit & { id: string }>[] = [
  ["Entry", ({ id }) => plain("entry", id)],
  ["Author", ({ author }) => plain("author", author)],
  ["Licence", ({ licence }) => plain("licence", licence)],
  ["Description", ({ description }) => plain("description", description)],
];

export function tablesOf(leaderboard: data.Leaderboard): Table[] {
  const { boards, entries, season, failed, skipped } = leaderboard;
  const credits = entries.flatMap(({ id, credit }) => (credit ? { ...credit, id } : []));
  return [
    ...boards.map((board) => labelled(boardTable(board, season !== null), rulesIn(board))),
    ...acrossSeedsTables(leaderboard),
    ...methodTables(leaderboard),
    tableOf("Entries", "In their authors' own words.", CREDIT_COLUMNS, credits, 4),
    tableOf("Failed", "These have no score.", ABSENCE_COLUMNS, failed, 2),
    tableOf("Failed on some boards", "These keep their other scores.", ABSENCE_COLUMNS, partlyFailed(leaderboard), 2),
    tableOf("Skipped", "These fit no board.", ABSENCE_COLUMNS, skipped, 2),
  ].filter(({ rows }) => rows.length > 0);
}
