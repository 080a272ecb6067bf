/** The shape of `leaderboard.json`. Nothing here exists at run time, so a page can import it. */

import type { SeedRange } from "../../env/core/random.ts";
import type { Estimate } from "../../env/core/statistics.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import type { Rules } from "../../env/sprint/constants.ts";
import type { RivalName } from "../../env/sprint/rival.ts";
import type { SeededRival } from "../../env/sprint/seeded.ts";
import type { Start } from "../../env/sprint/setup.ts";
import type { Baselines } from "./records.ts";

/** One of derny's own games, or the name of a plug-in's. */
export type GameName = "sprint" | "pacing" | (string & {});

/** The trial that made a policy. Its `spec.json` lies beside the policy's file. */
export interface EntryRun {
  name: string;
  agent: string;
  seed: number;
  /** Its number in the run, as in `metrics.jsonl`. */
  trial: number;
}

export interface EntryOrigin {
  /** Which of the given paths holds it, from 0. */
  pathIndex: number;
  /** Relative to that folder, with forward slashes; for a path that is a file, its name. */
  file: string;
  /** Of that file with all that it imports, as it was ridden. */
  sha256?: string;
  run: EntryRun | null;
}

interface Marked {
  /** Present if its run trained with other constants than the boards ride with: those, by name. */
  changedConstants?: Record<string, number>;
  /** Present if it is one of derny's published entries, which joined those that were given. */
  published?: true;
}

/** What an entry says of itself. It is text, and nobody has checked it. */
export interface Credit {
  author: string;
  licence: string;
  description: string;
}

export interface Entry extends Marked {
  /** Its name on the boards, unique within its game. Rows refer to it by this. */
  id: string;
  game: GameName;
  /** Its key in `POLICIES`. */
  policy: string;
  /** Null for a baseline, and for a published entry that was not given. */
  origin: EntryOrigin | null;
  credit?: Credit;
}

/** A policy, or a whole file or folder, that has no score. */
export interface Absence {
  entry: string;
  cause: string;
}

export interface Row extends Marked {
  entry: string;
  /** Equal scores share a rank. */
  rank: number;
  /** What the board ranks by, such as the rating or the mean margin. Higher is better. */
  score: number;
  /** The seeds that were drawn for it, where it rides alone. The board's `seeds` say how many, and from which offset. */
  seeds?: SeedRange;
}

interface BoardOf<Kind extends string, Game extends GameName, OwnRow extends Row> {
  kind: Kind;
  game: Game;
  /** Unique, and fit to be a title. */
  id: string;
  /** The best first. */
  rows: OwnRow[];
  failed: Absence[];
}

/** Against seeded rivals. Its `score` is its mean margin. */
export interface OriginalRow extends Row {
  wins: number;
  winRate: Estimate;
  meanMargin: Estimate;
  /** The mean tenths of a second in a race in which the rules refused its steering. */
  refusedMoves: number;
  /** The mean joules in a race that it lost against its rival's wheel. */
  blockedEnergy: number;
  /** The same for its rival, which is high against an entry that blocks. */
  rivalBlockedEnergy: number;
}

export interface SprintRow extends OriginalRow {
  /** This margin less that of the next row. */
  overNext: Estimate | null;
  /** The highest factor on the rival's legs at which it wins half its races. Null if even the lowest is too much. */
  handicap: number | null;
  /** Only in stored boards that have no ratings. */
  exploitability?: Estimate | null;
}

interface SprintBoardOf<Kind extends string, OwnRules extends Rules, OwnRow extends Row>
  extends BoardOf<Kind, "sprint", OwnRow> {
  rules: OwnRules;
  seeds: SeedRange;
}

interface AgainstRival<Rival extends string> {
  rival: Rival;
  start: Start;
  handicapSeeds: SeedRange;
}

/** Against one seeded rival from one start, under the original rules. */
export interface SprintBoard extends SprintBoardOf<"sprint", "original", SprintRow>, AgainstRival<RivalName> {}

/** Against one seeded rival from one start, under the fair rules. */
export interface FairSprintBoard extends SprintBoardOf<"fair-sprint", "fair", SprintRow>, AgainstRival<SeededRival> {}

/** The source's game: both of its rivals, from both starts, under the original rules. */
export interface OriginalBoard extends SprintBoardOf<"original", "original", OriginalRow> {}

interface WorstCase extends Row {
  /** Its lowest share of wins against any one opponent, over both starts. */
  worstWinRate: Estimate;
  /** The opponent that held it to that share. Of several, the one against which its margin is worst. */
  worstOpponent: string;
  /** Its share of wins in all its races. */
  fieldWinRate: number;
}

/** An entry's races against one member of the panel: each seed, from both starts. */
export interface PanelMeeting {
  opponent: string;
  seeds: SeedRange;
  wins: number;
  meanMargin: number;
}

/** Its `score` is its rating. */
export interface FieldRow extends WorstCase {
  /** On the Elo scale, from 0 to 4000. An interval that reaches an end is open on that side. */
  rating: Estimate;
  /** The mean seconds that its worst known opponent from each start takes from it: a lower bound. */
  exploitability: Estimate;
  meetings: PanelMeeting[];
}

/** The main board: each entry against a frozen panel, under the fair rules. The open one draws the riders' legs. */
export interface FieldBoard extends SprintBoardOf<"fair-field" | "open-field", "fair", FieldRow> {
  panel: { version: number; ratings: Record<string, number> };
}

export interface WorstCaseRow extends WorstCase {
  /** Its lowest mean margin against any one opponent, in seconds. */
  worstMargin: number;
  worstMarginOpponent: string;
}

/** The main board of stored files that have no ratings: each entry against every other, ranked by its worst case. */
export interface WorstCaseBoard extends SprintBoardOf<"worst-case", "fair", WorstCaseRow> {}

export interface CourseRow extends Row {
  /** In seconds; null unless it finished. */
  time: number | null;
  depletions: number;
  /** Seconds; null unless both finished. */
  gained: Baselines;
  /** Its time over the best known, less one. A plan of more blocks can be below zero. */
  gap: number | null;
}

export interface CourseBoard extends BoardOf<"course", "pacing", CourseRow> {
  /** `entry` names one whose spec holds the course. It is null for a built-in course. */
  course: { name: string; fingerprint: string; entry: string | null };
  rider: Rider;
  /** Of the optimal solver's plan of 80 blocks. Null if it finds none. */
  bestKnownTime: number | null;
}

/** Its `score` is its mean gap, negated, in which a ride that does not finish counts with the penalty. */
export interface GeneratedRow extends Row {
  finished: number;
  /** Mean seconds. A ride that does not finish counts with the environment's penalty. */
  gained: Record<keyof Baselines, Estimate>;
  /** The share of courses. */
  beatsBestConstant: Estimate;
  beatsClimbRecover: Estimate;
  /** The mean of its time over the solver's, less one. Null if either left a course unfinished. */
  gap: Estimate | null;
}

/** One generated course and rider for each seed. */
export interface GeneratedBoard extends BoardOf<"generated", "pacing", GeneratedRow> {
  seeds: SeedRange;
}

/** The same on longer courses. */
export interface LongBoard extends BoardOf<"long", "pacing", GeneratedRow> {
  seeds: SeedRange;
  /** The shortest and the longest, in metres. */
  lengthRange: [number, number];
}

export interface UncertainRow extends Row {
  finished: number;
  /** The days on which it emptied its W′. */
  ranDry: number;
  /** The mean of its time over that of the solver that knows the day, less one. */
  gap: Estimate | null;
  /** Mean seconds on the solver's fixed plan, and on the solver planning again at each block. Null if that one failed. */
  gained: Record<"fixedPlan" | "replanning", Estimate | null>;
}

/** One generated course and rider for each seed, on a day that is not as forecast. */
export interface UncertainBoard extends BoardOf<"uncertain", "pacing", UncertainRow> {
  seeds: SeedRange;
}

/** Its `score` is its Nash average: the mean margin over the equilibrium mixture, which is zero at best. */
export interface RoundRobinRow extends Row {
  nashShare: number;
  /** Over each row's entry, in the board's order, from both starts. */
  margins: number[];
  /** The seeds that were drawn for each of those pairs. */
  pairSeeds?: SeedRange[];
}

export interface RoundRobinBoard extends SprintBoardOf<"round-robin", "original", RoundRobinRow> {}

export interface FairRoundRobinBoard extends SprintBoardOf<"fair-round-robin", "fair", RoundRobinRow> {}

/** The best rated entries against each other. */
export interface FinalsBoard extends SprintBoardOf<"finals", "fair", RoundRobinRow> {}

export interface ScoreRow extends Row {
  meanScore: Estimate;
  /** This score less that of the next row. */
  overNext: Estimate | null;
}

/** A board of a plug-in's game. */
export interface ScoreBoard extends BoardOf<"score", GameName, ScoreRow> {
  environment: { id: string; [option: string]: unknown };
  seeds: SeedRange;
}

export type Board =
  | FieldBoard
  | FinalsBoard
  | OriginalBoard
  | WorstCaseBoard
  | FairRoundRobinBoard
  | FairSprintBoard
  | SprintBoard
  | RoundRobinBoard
  | CourseBoard
  | GeneratedBoard
  | LongBoard
  | UncertainBoard
  | ScoreBoard;

/** The trials of one run that differ only in their training seed. */
export interface AcrossSeedsRow extends Marked {
  name: string;
  game: GameName;
  /** What the boards' scores are. Seconds of margin, seconds gained on steady CP, a negated gap, or a plug-in's own. */
  measure: "rating" | "margin" | "gain" | "gap" | "score";
  rules?: Rules;
  /** Those that have scores. */
  entries: string[];
  /** How many others failed. */
  failed: number;
  boards: string[];
  /** Of `score`, over those entries and boards. */
  iqm: Estimate;
}

export interface Leaderboard {
  version: number;
  derny: string;
  /** The phrase that the rows' seeds were drawn from. Null in stored boards that rode their `seeds` as they are. */
  season: string | null;
  /** The seeds that were asked for. Null if each board had its own number. */
  seeds: SeedRange | null;
  /** In the order in which they are shown. */
  boards: Board[];
  acrossSeeds: AcrossSeedsRow[];
  entries: Entry[];
  /** Also those on no board, since their file would not load or their game is unknown. */
  failed: Absence[];
  skipped: Absence[];
}
