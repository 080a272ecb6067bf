/** What the games' pages are given, and the links that open a replay in them. */
import type { Course } from "../../env/course/course.ts";
import { DEFAULT_RIDER, type Rider } from "../../env/pacing/rider.ts";
import type { Board, FairRoundRobinBoard, FieldBoard, GameName } from "../../experiments/analysis/leaderboard/types.ts";
import { type Contender, type GameData, isPlayable, PAGES } from "../site/game-data.ts";
import type { Publication, PublishedFile } from "./publication.ts";

const IMPORT = /^\s*import[\s{*"']|\bimport\s*\(|^\s*(export\b.*|\}\s*)from\s*["']/m;

/** A page has no other file to import, and reads neither TypeScript nor CommonJS. */
export const runsInPage = ({ path, text }: PublishedFile): boolean => /\.m?js$/.test(path) && !IMPORT.test(text);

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
  for (const { entries, text } of publication.files.filter(runsInPage)) {
    const ranked = entries.filter((entry) => entry.game === game && ranksOf(entry.id).length > 0);
    contenders.push(...ranked.map(({ id, policy, about }) => ({ id, module: modules.length, policy, about })));
    if (ranked.length > 0) modules.push(text);
  }
  contenders.sort((a, b) => meanRank(a) - meanRank(b));
  return { modules, contenders, courses: game === "pacing" ? [...ownCourses(publication).values()] : [] };
}

const changedFields = (rider: Rider): Partial<Rider> =>
  Object.fromEntries(Object.entries(rider).filter(([field, value]) => value !== DEFAULT_RIDER[field as keyof Rider]));

/** On the main board an entry's replay is against its worst opponent, if the page has that one. */
function fairRivalOf(board: FieldBoard | FairRoundRobinBoard, { files }: Publication, id: string): string {
  const worst = board.kind === "fair-field" && board.rows.find(({ entry }) => entry === id)?.worstOpponent;
  const isAbsent = files.some((file) => !runsInPage(file) && file.entries.some((entry) => entry.id === worst));
  return worst && !isAbsent ? worst.replace(/ \(seeded\)$/, "") : "racer";
}

function settingOf(board: Board, publication: Publication, id: string): Record<string, string> {
  if (board.kind === "fair-field" || board.kind === "fair-round-robin") {
    return { rules: "fair", rival: fairRivalOf(board, publication, id), seed: String(board.seeds.first) };
  }
  if (board.kind === "sprint" || board.kind === "fair-sprint") {
    const { rules, rival, start, seeds } = board;
    return { ...(rules === "fair" && { rules }), rival, start, seed: String(seeds.first) };
  }
  if (board.kind !== "course") return { seed: String(board.seeds.first) };
  const index = [...ownCourses(publication).keys()].indexOf(board.course.fingerprint);
  return { course: index < 0 ? board.course.name : String(index), rider: JSON.stringify(changedFields(board.rider)) };
}

/** An entry's first race or ride on a board. Undefined where no page can show it. */
export function replayLink(publication: Publication, board: Board, id: string): string | undefined {
  if (!isPlayable(board.game) || board.kind === "long" || board.kind === "uncertain") return undefined;
  return `${PAGES[board.game]}#${new URLSearchParams({ replay: id, ...settingOf(board, publication, id) })}`;
}
