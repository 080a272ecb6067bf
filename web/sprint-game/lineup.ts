import { z } from "zod";
import { BASELINES } from "../../agents/baselines.ts";
import { validate } from "../../env/core/validate.ts";
import { createRace, type Race, STARTS, type Start } from "../../env/sprint/race.ts";
import { RIVALS } from "../../env/sprint/rival.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { loadContender } from "../browser/page.ts";
import type { Contender, GameData } from "../site/game-data.ts";

/** Who races whom. These are also the fields of the form and of a link. */
export interface Lineup {
  /** The entry that rides in your place. Empty when you ride. */
  replay: string;
  rival: string;
  start: Start;
  seed: number;
}

export type Group = [label: string, ids: string[]];

const isChampion = ({ about }: Contender): boolean => !!about && "champion" in about && about.champion === true;

/** The menus' groups, in order. The first opponent is the default. */
export function menus({ contenders }: GameData): { entries: Group[]; opponents: Group[] } {
  const ids = (list: Contender[]): string[] => list.map(({ id }) => id);
  const champions: Group = ["League champion: the hardest", ids(contenders.filter(isChampion))];
  const others: Group[] = [
    ["Trained policies", ids(contenders.filter((contender) => !isChampion(contender)))],
    ["Scripted policies", Object.keys(BASELINES.sprint)],
  ];
  const filled = (groups: Group[]): Group[] => groups.filter(([, members]) => members.length > 0);
  return {
    entries: filled([champions, ...others]),
    opponents: filled([champions, ["Seeded rivals", RIVALS], ...others]),
  };
}

/** From the text fields of a link or the form. */
export function readLineup(data: GameData, fields: Record<string, unknown>): Lineup {
  const [entries, opponents] = Object.values(menus(data)).map((groups) => groups.flatMap(([, ids]) => ids));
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
  return validate(schema, fields);
}

export function linkTo({ replay, rival, start, seed }: Lineup): string {
  return `#${new URLSearchParams({ ...(replay && { replay }), rival, start, seed: String(seed) })}`;
}

export async function loadEntry(data: GameData, id: string): Promise<SprintPolicy> {
  const contender = data.contenders.find((other) => other.id === id);
  return (contender ? await loadContender(data, contender) : BASELINES.sprint[id]) as SprintPolicy;
}

export async function raceOf(data: GameData, { rival, start, seed }: Lineup): Promise<Race> {
  return createRace({ rival: RIVALS.find((name) => name === rival) ?? (await loadEntry(data, rival)), start, seed });
}
