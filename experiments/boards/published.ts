/** The published entries, and their shipped rows. No row depends on another, so they stand beside new ones as they are. */
import { join } from "node:path";
import type { SeedRange } from "../../env/core/random.ts";
import { distinctNames } from "../games/contests.ts";
import type { Entrant } from "../games/ranking.ts";
import { readText, unlessItFails } from "../store/files.ts";
import type { Entry, Leaderboard, Row } from "../store/leaderboard.ts";
import { PUBLISHED_RESULTS } from "../store/published.ts";
import { findSources } from "./sources.ts";

/** That of the published boards. */
export const DEFAULT_SEASON = "open";

export const readPublishedBoards = (): Leaderboard | undefined =>
  unlessItFails(() => JSON.parse(readText(join(PUBLISHED_RESULTS, "leaderboard.json"))));

interface Choices {
  seeds?: SeedRange;
  season: string;
  alone: boolean;
  fresh: boolean;
}

const isSame = (entrant: Entrant, { game, policy }: Entry, file: { sha256?: string } | null): boolean =>
  entrant.game === game && entrant.policy === policy && entrant.source?.sha256 === file?.sha256;

/** `given`, and the published entries that join them, each with the published rows that hold for its very code. */
export async function withPublished(given: readonly Entrant[], choices: Choices): Promise<Entrant[]> {
  const { seeds, season, fresh } = choices;
  const areJoined = !choices.alone && season === DEFAULT_SEASON;
  const stored = readPublishedBoards();
  if (!stored?.season) return [...given];
  const rowsOf = ({ id, game }: Entry): [string, Row][] =>
    stored.boards.flatMap((board) =>
      board.rows.flatMap((row): [string, Row][] => (board.game === game && row.entry === id ? [[board.id, row]] : [])),
    );

  const { sources } = await findSources(areJoined ? [PUBLISHED_RESULTS] : []);
  const joining = stored.entries.flatMap((entry): Entrant[] => {
    const { id, game, policy, origin, changedConstants } = entry;
    const source = sources.find(({ file }) => file === origin?.file);
    if (!source || given.some((entrant) => isSame(entrant, entry, source))) return [];
    const marks = { ...(changedConstants && { changedConstants }), published: true } as const;
    return [{ id, game, policy, source, marks, onlyOn: rowsOf(entry).map(([board]) => board) }];
  });
  // A published entry keeps its name.
  const ids = distinctNames([
    ...joining.map(({ id }) => ({ name: id })),
    ...given.map(({ id, source, game }) =>
      source ? { name: id, qualifier: source.label } : { name: `${game}/${id}` },
    ),
  ]).slice(joining.length);
  const named = given.map((entrant, i) => (entrant.source ? { ...entrant, id: ids[i] } : entrant));

  return [...named, ...joining].map((entrant) => {
    // Seeds that are asked for apply to all that the user asks to have ranked.
    const isRidden = fresh || season !== stored.season || (seeds && !(entrant.source ? entrant.onlyOn : areJoined));
    const entry = isRidden ? undefined : stored.entries.find((other) => isSame(entrant, other, other.origin));
    return entry ? { ...entrant, shipped: new Map(rowsOf(entry)) } : entrant;
  });
}
