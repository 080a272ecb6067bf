/** Who races whom, and its form as a link. */
import { z } from "zod";
import { BASELINES } from "../../agents/baselines.ts";
import { validate } from "../../env/core/validate.ts";
import { RULES, type Rules } from "../../env/sprint/constants.ts";
import { createRace, type Race } from "../../env/sprint/race.ts";
import { isSeeded } from "../../env/sprint/seeded.ts";
import { STARTS, type Start } from "../../env/sprint/setup.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { loadContender } from "../browser/page.ts";
import type { GameData } from "../site/game-data.ts";
import { asOpponent, idsIn, menus } from "./menus.ts";

/** The figure on a board that a replay is one race of. */
export interface BoardFigure {
  races: number;
  lastSeed: number;
  /** In seconds. */
  meanMargin: number;
}

export interface Lineup extends Partial<BoardFigure> {
  rules: Rules;
  /** The entry that rides in your place. Empty when you ride. */
  replay: string;
  rival: string;
  start: Start;
  seed: number;
  /** As `createRace` takes it. The fair rules always vary the start. */
  jitter?: number;
  /** Those of a board's race. */
  coins?: [number, number];
  /** The races of this match that you have won and lost before this one. */
  won?: number;
  lost?: number;
}

const numeral = (pattern: RegExp, message: string) => z.string().regex(pattern, message).transform(Number);
const wholeNumber = numeral(/^\d{1,15}$/, "must be a whole number from 0 up, of at most 15 digits");
const zeroOrOne = numeral(/^[01]$/, "must be 0 or 1");

/** From the text fields of a link or the form. */
export function readLineup(data: GameData, fields: Record<string, unknown>): Lineup {
  const { rules } = validate(z.object({ rules: z.enum(RULES) }), fields);
  const { replay, rival } = menus(data, rules);
  const schema = z.object({
    replay: z.enum([...idsIn(replay), ""]).default(""),
    rival: z.enum(idsIn(rival)).default(idsIn(rival)[0]),
    start: z.enum(STARTS).default("lead"),
    seed: wholeNumber.default(0),
    jitter: zeroOrOne.optional(),
    coins: z.preprocess((text) => String(text).split(",").map(Number), z.tuple([z.number(), z.number()])).optional(),
    won: zeroOrOne.optional(),
    lost: zeroOrOne.optional(),
    races: wholeNumber.optional(),
    lastSeed: wholeNumber.optional(),
    meanMargin: numeral(/^-?\d+(\.\d+)?$/, "must be a number of seconds").optional(),
  });
  return { rules, ...validate(schema, fields) };
}

export function linkTo({ replay, rules, rival, start, seed, jitter, coins, won, lost, ...figure }: Lineup): string {
  const unlessEmpty = Object.entries({ jitter, coins, won, lost }).filter(([, value]) => value);
  const fields = [...Object.entries({ rules, rival, start, seed }), ...unlessEmpty, ...Object.entries(figure)];
  if (replay) fields.unshift(["replay", replay]);
  return `#${new URLSearchParams(fields.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * A race that stands alone: no match before it, and no board. Under the original rules only a seeded rival changes
 * with the seed, so against any other the seed varies the start.
 */
export const freshLineup = ({ rules, replay, rival, start, seed }: Lineup): Lineup => ({
  rules,
  replay,
  rival,
  start,
  seed,
  jitter: Number(rules === "original" && !isSeeded(rival)),
});

export async function loadEntry(data: GameData, id: string): Promise<SprintPolicy> {
  const contender = data.contenders.find((other) => other.id === id);
  return (contender ? await loadContender(data, contender) : BASELINES.sprint[id]) as SprintPolicy;
}

export async function raceOf(data: GameData, { rules, rival, start, seed, jitter, coins }: Lineup): Promise<Race> {
  const entry = data.contenders.find(({ id }) => asOpponent(id) === rival)?.id ?? rival;
  return createRace({
    rules,
    rival: isSeeded(rival) ? rival : await loadEntry(data, entry),
    start,
    seed,
    jitter,
    coins,
  });
}
