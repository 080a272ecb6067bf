import { iqmAcrossSeeds } from "../../env/core/statistics.ts";
import { distinctNames } from "../games/contests.ts";
import type { Cache, Entrant } from "../games/ranking.ts";
import type { AcrossSeedsRow, Board } from "../store/leaderboard.ts";

function seedGroups(entrants: readonly Entrant[]): Entrant[][] {
  const groups = new Map<string, Entrant[]>();
  for (const entrant of entrants.filter(({ group }) => group !== undefined)) {
    const key = JSON.stringify([entrant.source?.path, entrant.group, entrant.game]);
    groups.set(key, [...(groups.get(key) ?? []), entrant]);
  }
  return [...groups.values()];
}

/** The kinds of board whose scores share a scale. A round robin gives no score of a policy's own. */
const SCALES: readonly [AcrossSeedsRow["measure"], ...Board["kind"][]][] = [
  ["rating", "fair-field"],
  ["rating", "open-field"],
  ["margin", "fair-sprint"],
  ["margin", "original", "sprint"],
  ["gain", "course"],
  ["gap", "generated"],
  ["score", "score"],
];

/** One row for each set of trials that differ only in their seed, and each scale, over the boards that they all rode. */
export async function acrossSeeds(
  entrants: readonly Entrant[],
  boards: readonly Board[],
  cache: Cache,
): Promise<AcrossSeedsRow[]> {
  const scoreOn = (board: Board, id: string): number | undefined => board.rows.find(({ entry }) => entry === id)?.score;
  const groups = seedGroups(entrants);
  const names = distinctNames(groups.map(([{ group = "", source }]) => ({ name: group, qualifier: source?.label })));
  const rows: AcrossSeedsRow[] = [];
  for (const [i, group] of groups.entries()) {
    const [{ game, marks }] = group;
    for (const [measure, ...kinds] of SCALES) {
      const own = boards.filter((board) => board.game === game && kinds.includes(board.kind));
      const entries = group.map(({ id }) => id).filter((id) => own.some((board) => scoreOn(board, id) !== undefined));
      const shared = own.filter((board) => entries.every((id) => scoreOn(board, id) !== undefined));
      if (entries.length < 2 || shared.length === 0) continue;
      const scores = shared.map((board) => entries.map((id) => scoreOn(board, id) as number));
      const iqm = await cache.remember(["iqm", scores], () => iqmAcrossSeeds(scores));
      const failed = group.length - entries.length;
      const rules = "rules" in shared[0] && { rules: shared[0].rules };
      rows.push({
        name: names[i],
        game,
        measure,
        ...rules,
        entries,
        failed,
        boards: shared.map(({ id }) => id),
        iqm,
        ...marks,
      });
    }
  }
  return rows.sort((a, b) => b.iqm.value - a.iqm.value);
}
