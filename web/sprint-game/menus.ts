/** Who can ride under each set of rules. */

import { sprintBaselinesUnder } from "../../agents/baselines.ts";
import type { Rules } from "../../env/sprint/constants.ts";
import { rulesOf } from "../../env/sprint/ids.ts";
import { isSeeded, SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import { OPEN_CHAMPION } from "../../planning/sprint/advice.ts";
import { type Html, html } from "../html.ts";
import type { GameData } from "../site/game-data.ts";

type Group = [label: string, ids: readonly string[]];
export type Menu = "replay" | "rival";

export const idsIn = (groups: Group[]): string[] => groups.flatMap(([, ids]) => ids);

/** An entry's name as an opponent. A seeded rival keeps its own, if an entry has the same. */
export const asOpponent = (id: string): string => (isSeeded(id) ? `${id} (entry)` : id);

/** The opponents to beat in turn. */
export const ladderOf = ({ ladders }: GameData, rules: Rules): readonly string[] =>
  ladders?.[rules] ?? SEEDED_RIVALS[rules];

/** The groups of the form's two menus, by their fields' names. The first opponent is the default. */
export function menus(data: GameData, rules: Rules): Record<Menu, Group[]> {
  const ladder = ladderOf(data, rules);
  const trained = data.contenders.filter(({ about }) => rules === "fair" || rulesOf(about?.environment) === rules);
  const ids = new Set(trained.map(({ id }) => id));
  if (data.openChampion && rules === "fair") ids.add(OPEN_CHAMPION);
  const entries: Group[] = [
    ["Trained policies", [...ids]],
    ["Scripted policies", sprintBaselinesUnder(rules)],
  ];
  const offLadder = ([label, ids]: Group): Group => [label, ids.map(asOpponent).filter((id) => !ladder.includes(id))];
  return { replay: entries, rival: [["The ladder", ladder], ...entries.map(offLadder)] };
}

const optionsOf = (groups: Group[]): Html[] =>
  groups
    .filter(([, ids]) => ids.length > 0)
    .map(
      ([label, ids]) =>
        html`<optgroup label="${label}">${ids.map((id) => html`<option value="${id}">${id}</option>`)}</optgroup>`,
    );

export function menuOptions(data: GameData, rules: Rules): Record<Menu, Html> {
  const { replay, rival } = menus(data, rules);
  return { replay: html`<option value="">You</option>${optionsOf(replay)}`, rival: html`${optionsOf(rival)}` };
}
