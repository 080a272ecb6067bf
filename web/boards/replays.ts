/** What the games' pages are given, and the links that open a replay in them. */

import type { SeedRange } from "../../env/core/random.ts";
import type { Course } from "../../env/course/course.ts";
import { DEFAULT_RIDER, type Rider } from "../../env/pacing/rider.ts";
import { isSeeded, SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import { STARTS } from "../../env/sprint/setup.ts";
import type { Board, GameName } from "../../experiments/store/leaderboard.ts";
import { type Contender, type GameData, PAGES } from "../site/game-data.ts";
import { type Lineup, linkTo } from "../sprint-game/lineup.ts";
import { asOpponent } from "../sprint-game/menus.ts";
import { ladderUnder } from "./ladders.ts";
import type { Publication, PublishedFile } from "./publication.ts";

/** Undefined for a baseline. */
export const fileOf = ({ files }: Publication, game: GameName, id: string): PublishedFile | undefined =>
  files.find(({ entries }) => entries.some((entry) => entry.id === id && entry.game === game));

/** The site has no file of a published entry that joined the boards, and a seeded rival rides only as the rival. */
export const canReplay = (publication: Publication, board: Board, id: string): boolean =>
  board.rows.some(({ entry, published }) => entry === id && !published) &&
  (fileOf(publication, board.game, id)?.runsInPage ?? !isSeeded(id));

/** The courses that are not built in, by fingerprint. */
function ownCourses({ leaderboard, files }: Publication): Map<string, Course> {
  const entries = files.flatMap(({ entries }) => entries).filter(({ game }) => game === "pacing");
  const courses = new Map<string, Course>();
  for (const board of leaderboard.boards) {
    if (board.kind !== "course") continue;
    const course = entries.find(({ id }) => id === board.course.entry)?.course;
    if (course) courses.set(board.course.fingerprint, course);
  }
  return courses;
}

export function gameData(publication: Publication, game: GameName): GameData {
  const rows = publication.leaderboard.boards.flatMap((board) => (board.game === game ? [...board.rows] : []));
  const ranksOf = (id: string): number[] => rows.filter(({ entry }) => entry === id).map(({ rank }) => rank);
  const meanRank = ({ id }: Contender): number => ranksOf(id).reduce((sum, rank) => sum + rank) / ranksOf(id).length;
  const modules: string[] = [];
  const contenders: Contender[] = [];
  for (const { entries, path, script = "" } of publication.files.filter(({ runsInPage }) => runsInPage)) {
    const ranked = entries.filter((entry) => entry.game === game && ranksOf(entry.id).length > 0);
    contenders.push(
      ...ranked.map(({ id, policy, about }) => ({
        id,
        module: modules.length,
        policy,
        about,
        reference: `${path}#${policy}`,
      })),
    );
    if (ranked.length > 0) modules.push(script);
  }
  contenders.sort((a, b) => meanRank(a) - meanRank(b));
  if (game === "pacing") return { modules, contenders, courses: [...ownCourses(publication).values()] };
  const { panel } = publication;
  if (panel) {
    contenders.push(...panel.members.map(({ id, about }) => ({ id, module: modules.length, policy: id, about })));
    modules.push(panel.script);
  }
  const ladders = { fair: ladderUnder(publication, "fair"), original: ladderUnder(publication, "original") };
  return { modules, contenders, courses: [], ladders, openChampion: publication.openChampion };
}

const changedFields = (rider: Rider): Partial<Rider> =>
  Object.fromEntries(Object.entries(rider).filter(([field, value]) => value !== DEFAULT_RIDER[field as keyof Rider]));

type SprintBoard = Extract<Board, { rules: unknown }>;

/** The first of the races behind a board's figure. */
function raceLink(
  { coinsOf }: Publication,
  board: SprintBoard,
  race: Pick<Lineup, "replay" | "rival">,
  { seeds = board.seeds, meanMargin }: { seeds?: SeedRange; meanMargin?: number },
): string {
  const { first, count } = seeds;
  const { rules, kind } = board;
  const lineups = STARTS.length * (kind === "original" ? SEEDED_RIVALS.original.length : 1);
  const terms: Pick<Lineup, "start" | "jitter" | "races"> =
    "start" in board
      ? { start: board.start, races: count }
      : { start: "lead", jitter: Number(kind === "round-robin"), races: lineups * count };
  const mean = meanMargin !== undefined && { meanMargin: Number(meanMargin.toFixed(3)) };
  const figure = { lastSeed: first + count - 1, ...mean };
  const riders = kind === "open-field" ? "drawn" : undefined;
  return PAGES.sprint + linkTo({ rules, riders, ...race, seed: first, coins: coinsOf?.(first), ...terms, ...figure });
}

/** A meeting of the main board or a round robin, with the opponent as that board names it. */
export function meetingLink(publication: Publication, board: Board, id: string, opponent: string): string | undefined {
  const row = board.rows.find(({ entry }) => entry === id);
  if (!row || !("rules" in board) || !canReplay(publication, board, id)) return undefined;
  const link = (rival: string, meeting = {}): string => raceLink(publication, board, { replay: id, rival }, meeting);
  if ("meetings" in row)
    return link(
      opponent,
      row.meetings.find((meeting) => meeting.opponent === opponent),
    );
  const column = board.rows.findIndex(({ entry }) => entry === opponent);
  if (column < 0) return link(opponent.replace(/ \(seeded\)$/, ""));
  if (!canReplay(publication, board, opponent)) return undefined;
  const meeting = "margins" in row ? { seeds: row.pairSeeds?.[column], meanMargin: row.margins[column] } : {};
  return link(asOpponent(opponent), meeting);
}

function rideSetting(publication: Publication, board: Extract<Board, { kind: "course" }>): Record<string, string> {
  const index = [...ownCourses(publication).keys()].indexOf(board.course.fingerprint);
  return { course: index < 0 ? board.course.name : String(index), rider: JSON.stringify(changedFields(board.rider)) };
}

/** An entry's first race or ride on a board. Where entries meet, it is against its worst opponent that can replay. */
export function replayLink(publication: Publication, board: Board, id: string): string | undefined {
  if (!canReplay(publication, board, id)) return undefined;
  const place = board.rows.findIndex(({ entry }) => entry === id);
  const rideLink = (setting: object): string => `${PAGES.pacing}#${new URLSearchParams({ replay: id, ...setting })}`;
  const firstMeeting = (opponents: string[]): string | undefined =>
    opponents.map((opponent) => meetingLink(publication, board, id, opponent)).find(Boolean);
  switch (board.kind) {
    case "fair-field":
    case "open-field":
    case "worst-case":
      return firstMeeting([board.rows[place].worstOpponent, "racer"]);
    case "finals":
    case "round-robin":
    case "fair-round-robin": {
      const { margins } = board.rows[place];
      const worstFirst = [...margins.keys()].filter((i) => i !== place).sort((a, b) => margins[a] - margins[b]);
      return firstMeeting(worstFirst.map((i) => board.rows[i].entry));
    }
    case "original":
    case "sprint":
    case "fair-sprint": {
      const { seeds, score } = board.rows[place];
      const rival = "rival" in board ? board.rival : SEEDED_RIVALS.original[0];
      return raceLink(publication, board, { replay: id, rival }, { seeds, meanMargin: score });
    }
    case "course":
      return rideLink(rideSetting(publication, board));
    case "generated":
      return rideLink({ seed: String((board.rows[place].seeds ?? board.seeds).first) });
    default:
      return undefined;
  }
}
