/** The opponents that you have beaten in a match, kept in the browser's storage. */
import type { Rules } from "../../env/sprint/constants.ts";
import { byId } from "../browser/page.ts";
import { html } from "../html.ts";
import type { GameData } from "../site/game-data.ts";
import type { Lineup } from "./lineup.ts";
import { ladderOf } from "./menus.ts";

/** One key for each win, so that two tabs cannot overwrite each other. */
const keyOf = (rules: Rules, rival: string): string => `derny:sprint:v1:beaten:${rules}:${rival}`;

/** A browser may refuse its storage. The game then works, and forgets. */
function withStorage<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const isBeaten = (rules: Rules, rival: string): boolean =>
  Boolean(withStorage((storage) => storage.getItem(keyOf(rules, rival))));

export function markBeaten({ rules, rival }: Lineup): void {
  withStorage((storage) => storage.setItem(keyOf(rules, rival), "yes"));
}

/** The one above the highest that you have beaten, or the top. */
export function nextRung(data: GameData, rules: Rules): string {
  const ladder = ladderOf(data, rules);
  return ladder[Math.min(ladder.findLastIndex((rival) => isBeaten(rules, rival)) + 1, ladder.length - 1)];
}

export function showLadder(data: GameData, { rules, rival }: Lineup): void {
  const rungs = ladderOf(data, rules).map(
    (id) =>
      html`<button type="button" value="${id}" aria-pressed="${String(id === rival)}">${isBeaten(rules, id) && "✓ "}${id}</button>`,
  );
  byId("ladder").innerHTML = html`${rungs}`.text;
}
