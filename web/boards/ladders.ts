/** Who stands at the top of the sprint, and the way up to it. */
import type { Rules } from "../../env/sprint/constants.ts";
import { rulesOf } from "../../env/sprint/ids.ts";
import { SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import type { Board, Leaderboard } from "../../experiments/store/leaderboard.ts";
import { rulesIn } from "../leaderboard/tables.ts";
import { asOpponent } from "../sprint-game/menus.ts";
import type { Publication, PublishedEntry, PublishedFile } from "./publication.ts";

export const mainBoard = ({ boards }: Leaderboard, rules: Rules): Board | undefined =>
  boards.find((board) => rulesIn(board) === rules);

/** The best ranked of those that a league or self-play ended with, under these rules and the standard constants. */
export function championOf(
  { leaderboard, files }: Publication,
  rules: Rules,
): { entry: PublishedEntry; file: PublishedFile } | undefined {
  const champions = files
    .flatMap((file) => (file.runsInPage ? file.entries.map((entry) => ({ entry, file })) : []))
    .filter(({ entry: { about } }) => about?.champion && rulesOf(about.environment) === rules)
    .filter(({ entry }) => entry.game === "sprint" && !entry.changedConstants);
  const rows = mainBoard(leaderboard, rules)?.rows ?? [];
  return rows.flatMap((row) => champions.filter(({ entry }) => entry.id === row.entry))[0];
}

/** The seeded rivals, then the snapshots of the champion's training, then the champion. */
export function ladderUnder(publication: Publication, rules: Rules): string[] {
  const champion = championOf(publication, rules);
  if (!champion) return [...SEEDED_RIVALS[rules]];
  const rows = mainBoard(publication.leaderboard, rules)?.rows ?? [];
  const snapshots = champion.file.entries.filter(
    ({ id, policy }) => policy.startsWith(`${champion.entry.policy} at `) && rows.some(({ entry }) => entry === id),
  );
  return [...SEEDED_RIVALS[rules], ...[...snapshots, champion.entry].map(({ id }) => asOpponent(id))];
}
