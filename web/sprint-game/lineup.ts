import { z } from "zod";
import { BASELINES, sprintBaselinesUnder } from "../../agents/baselines.ts";
import { validate } from "../../env/core/validate.ts";
import { RULES, type Rules } from "../../env/sprint/constants.ts";
import { rulesOf } from "../../env/sprint/options.ts";
import { createRace, type Race, STARTS, type Start } from "../../env/sprint/race.ts";
import { SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { loadContender } from "../browser/page.ts";
import { type Html, html } from "../html.ts";
import type { Contender, GameData } from "../site/game-data.ts";

/** Who races whom. These are also the fields of the form and of a link. */
export interface Lineup {
  rules: Rules;
  /** The entry that rides in your place. Empty when you ride. */
  replay: string;
  rival: string;
  start: Start;
  seed: number;
}

type Group = [label: string, ids: string[]];

const idsIn = (groups: Group[]): string[] => groups.flatMap(([, ids]) => ids);

/** The menus' groups, in order, with those that can ride these rules. The first opponent is the default. */
function menus(data: GameData, rules: Rules): { entries: Group[]; opponents: Group[] } {
  const isMadeFor = ({ about }: Contender): boolean => rulesOf(about?.environment) === rules;
  const contenders = data.contenders.filter((contender) => rules === "fair" || isMadeFor(contender));
  const isChampion = (contender: Contender): boolean => contender.about?.champion === true && isMadeFor(contender);
  const ids = (list: Contender[]): string[] => list.map(({ id }) => id);
  const champions: Group = ["League champion: the hardest", ids(contenders.filter(isChampion))];
  const others: Group[] = [
    ["Trained policies", ids(contenders.filter((contender) => !isChampion(contender)))],
    ["Scripted policies", sprintBaselinesUnder(rules)],
  ];
  const seeded = rules === "fair" ? SEEDED_RIVALS.fair.toReversed() : [...SEEDED_RIVALS.original];
  const filled = (groups: Group[]): Group[] => groups.filter(([, members]) => members.length > 0);
  return {
    entries: filled([champions, ...others]),
    opponents: filled([champions, ["Seeded rivals", seeded], ...others]),
  };
}

const optionsOf = (groups: Group[]): Html[] =>
  groups.map(
    ([label, ids]) =>
      html`<optgroup label="${label}">${ids.map((id) => html`<option value="${id}">${id}</option>`)}</optgroup>`,
  );

/** What the form's two menus hold, by their fields' names. */
export function menuOptions(data: GameData, rules: Rules): Record<"replay" | "rival", Html> {
  const { entries, opponents } = menus(data, rules);
  return { replay: html`<option value="">You</option>${optionsOf(entries)}`, rival: html`${optionsOf(opponents)}` };
}

/** From the text fields of a link or the form. */
export function readLineup(data: GameData, fields: Record<string, unknown>): Lineup {
  const { rules } = validate(z.object({ rules: z.enum(RULES).default("original") }), fields);
  const [entries, opponents] = Object.values(menus(data, rules)).map(idsIn);
  const schema = z.object({
    replay: z.enum([...entries, ""]).default(""),
    rival: z.enum(opponents).default(opponents[0]),
    start: z.enum(STARTS).default("lead"),
    seed: z
      .string()
      .regex(/^\d{1,15}$/, "must be a whole number from 0 up, of at most 15 digits")
      .transform(Number)
      .default(0),
  });
  return { rules, ...validate(schema, fields) };
}

export function linkTo({ rules, replay, rival, start, seed }: Lineup): string {
  return `#${new URLSearchParams({ ...(replay && { replay }), ...(rules === "fair" && { rules }), rival, start, seed: String(seed) })}`;
}

export async function loadEntry(data: GameData, id: string): Promise<SprintPolicy> {
  const contender = data.contenders.find((other) => other.id === id);
  return (contender ? await loadContender(data, contender) : BASELINES.sprint[id]) as SprintPolicy;
}

export async function raceOf(data: GameData, { rules, rival, start, seed }: Lineup): Promise<Race> {
  const seeded = SEEDED_RIVALS[rules].find((name) => name === rival);
  return createRace({ rules, rival: seeded ?? (await loadEntry(data, rival)), start, seed });
}
