/** Who races whom, and its form as a link and as a command. */
import { z } from "zod";
import { BASELINES } from "../../agents/baselines.ts";
import { compileFast } from "../../agents/sprint/networks.ts";
import { InputError, messageOf } from "../../env/core/errors.ts";
import { nearest, validate } from "../../env/core/validate.ts";
import { FAIR, RULES, type Rules } from "../../env/sprint/constants.ts";
import { isForOpenSprint } from "../../env/sprint/ids.ts";
import { KINDS } from "../../env/sprint/legs.ts";
import { createRace, type Race } from "../../env/sprint/race.ts";
import { isSeeded } from "../../env/sprint/seeded.ts";
import { coinsSchema, type RaceOptions, raceFields, STARTS, type Start } from "../../env/sprint/setup.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { OPEN_CHAMPION } from "../../planning/sprint/advice.ts";
import {
  type BothLegs,
  fieldsOfLegs,
  type Kind,
  LEG_FIELDS,
  legField,
  legsOfKind,
  readLegs,
  SIDES,
} from "../../planning/sprint/legs.ts";
import { quoted } from "../boards/commands.ts";
import { loadContender } from "../browser/page.ts";
import type { GameData } from "../site/game-data.ts";
import { asOpponent, idsIn, type Menu, menus } from "./menus.ts";

/** The figure on a board that a replay is one race of. */
export interface BoardFigure {
  races: number;
  lastSeed: number;
  /** In seconds. */
  meanMargin: number;
}

export interface Lineup
  extends Partial<BoardFigure>,
    Pick<RaceOptions, "jitter" | "coins" | "legs" | "delay" | "showsLegs"> {
  rules: Rules;
  /** The entry that rides in your place. Empty when you ride. */
  replay: string;
  rival: string;
  start: Start;
  seed: number;
  /** Without them, the legs are equal. */
  riders?: "drawn" | BothLegs;
  /** The races of this match that you have won and lost before this one. */
  won?: number;
  lost?: number;
}

const numeral = (pattern: RegExp, message: string) => z.string().regex(pattern, message).transform(Number);
const wholeNumber = numeral(/^\d{1,15}$/, "must be a whole number from 0 up, of at most 15 digits");
const zeroOrOne = numeral(/^[01]$/, "must be 0 or 1");
const decimal = numeral(/^-?\d+(\.\d+)?(e-\d+)?$/, "must be a number");

const PLAIN_FIELDS = {
  start: z.enum(STARTS),
  seed: wholeNumber,
  jitter: decimal.pipe(raceFields.jitter.unwrap()),
  legs: decimal.pipe(raceFields.legs.unwrap()),
  delay: decimal.pipe(raceFields.delay.unwrap()),
  coins: z.preprocess((text) => String(text).split(",").map(Number), coinsSchema),
  showsLegs: z.stringbool(),
  won: zeroOrOne,
  lost: zeroOrOne,
  races: wholeNumber,
  lastSeed: wholeNumber,
  meanMargin: decimal,
};

/** Text, by the names that the link and the form share. */
export type Fields = Record<string, string | undefined>;

function choiceIn(data: GameData, rules: Rules, menu: Menu, id: string): string {
  if (idsIn(menus(data, rules)[menu]).includes(id) || (menu === "replay" && id === "")) return id;
  const known = idsIn(menus(data, "fair")[menu]);
  if (known.includes(id)) throw new InputError(`"${id}" rides only the fair rules`);
  const role = menu === "rival" ? "opponent" : "entry";
  throw new InputError(`this page has no ${role} "${id}"; the nearest name is "${nearest(id, known)}"`);
}

/**
 * From a link or the form. A faulty field costs only itself: it keeps its value from `before`, or else has its default.
 *
 * @returns The lineup, and the cause of each fault.
 */
export function readLineup(data: GameData, fields: Fields, before?: Lineup): { lineup: Lineup; faults: string[] } {
  const faults: string[] = [];
  function orElse<Value>(fallback: Value, read: () => Value): Value {
    try {
      return read();
    } catch (error) {
      faults.push(messageOf(error));
      return fallback;
    }
  }
  const parse = <Schema extends z.ZodType>(name: string, schema: Schema) => validate(schema, fields[name], () => name);
  const rules = orElse("fair", () => parse("rules", z.enum(RULES)));
  const [firstRival] = idsIn(menus(data, rules).rival);
  const plain = Object.entries(PLAIN_FIELDS).flatMap(([name, schema]) => {
    const value =
      fields[name] === undefined ? undefined : orElse(before?.[name as "seed"] as unknown, () => parse(name, schema));
    return value === undefined ? [] : [[name, value]];
  });

  function readRiders(): Lineup["riders"] {
    const usual = LEG_FIELDS.some((name) => fields[name]) ? "given" : "equal";
    const choice = parse("riders", z.enum(["equal", "drawn", "given"]).default(usual));
    if (choice === "equal") return undefined;
    if (rules !== "fair") throw new InputError("riders who differ ride only the fair rules");
    if (choice === "drawn") return choice;
    const typed = Object.fromEntries(LEG_FIELDS.map((name) => [name, fields[name]?.trim() || undefined]));
    const [you, rival] = SIDES.map((side) =>
      orElse(typeof before?.riders === "object" ? before.riders[side] : legsOfKind("usual"), () => {
        const kind = parse(legField(side, "rider"), z.enum(Object.keys(KINDS) as Kind[]).default("usual"));
        return readLegs(side, legsOfKind(kind), typed, (figure) => legField(side, figure)).legs;
      }),
    );
    return { you, rival };
  }

  const lineup: Lineup = {
    rules,
    replay: orElse("", () => choiceIn(data, rules, "replay", fields.replay ?? "")),
    rival: orElse(firstRival, () => choiceIn(data, rules, "rival", fields.rival ?? firstRival)),
    start: "lead",
    seed: 0,
    ...Object.fromEntries(plain),
    riders: orElse(undefined, readRiders),
  };
  return { lineup, faults };
}

/** Those of `legs` and `delay` that are not as in any race. */
const handicapsOf = ({ rules, legs, delay = 0 }: Lineup) => ({
  legs: legs === 1 ? undefined : legs,
  delay: delay > (rules === "fair" ? FAIR.reactionSeconds : 0) ? delay : undefined,
});

/** Whether you have the same legs as your opponent, who has no handicap. */
export const isEven = (lineup: Lineup): boolean => !lineup.riders && !Object.values(handicapsOf(lineup)).some(Boolean);

export function linkTo(lineup: Lineup): string {
  const { replay, rules, rival, start, seed, jitter, coins, showsLegs, riders, won, lost } = lineup;
  const { races, lastSeed, meanMargin } = lineup;
  const choice = typeof riders === "object" ? "given" : riders;
  const unlessEmpty = { jitter, coins, ...handicapsOf(lineup), showsLegs, won, lost, riders: choice };
  const fields = [
    ...Object.entries({ replay: replay || undefined, rules, rival, start, seed }),
    ...Object.entries(unlessEmpty).filter(([, value]) => value),
    ...(typeof riders === "object" ? fieldsOfLegs(riders) : []),
    ...Object.entries({ races, lastSeed, meanMargin }),
  ].filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(fields.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * A race that stands alone: no match before it, and no board. Under the original rules only a seeded rival changes
 * with the seed, so against any other the seed varies the start.
 */
export const freshLineup = ({ won, lost, races, lastSeed, meanMargin, coins, ...lineup }: Lineup): Lineup => ({
  ...lineup,
  jitter: Number(lineup.rules === "original" && !isSeeded(lineup.rival)),
});

/** The contenders in red and in blue. The game's own riders are none. */
const contendersIn = ({ contenders }: GameData, { replay, rival }: Lineup) => [
  contenders.find(({ id }) => id === replay),
  contenders.find(({ id }) => asOpponent(id) === rival),
];

const hasOpenPolicy = (data: GameData, lineup: Lineup): boolean =>
  [lineup.replay, lineup.rival].includes(OPEN_CHAMPION) || contendersIn(data, lineup).some(isForOpenSprint);

const flagsText = (flags: [string, unknown][]): string =>
  flags.flatMap(([name, value]) => (value === undefined ? [] : ` --${name} ${quoted(String(value))}`)).join("");

/** With no flag at all, the command would not know that legs are given. */
export const legFlags = (riders: BothLegs): string => flagsText(fieldsOfLegs(riders)) || " --rider usual";

/** The command that rides this race, with `mine.mjs` in your place. */
export function commandFor(data: GameData, lineup: Lineup): string {
  const { replay, rules, start, seed, jitter = 0, coins, riders } = lineup;
  const [red, blue] = contendersIn(data, lineup);
  const flags = Object.entries({
    rival: blue?.reference ?? lineup.rival,
    rules,
    start,
    seeds: seed,
    jitter: rules === "original" ? jitter : undefined,
    coins,
    ...handicapsOf(lineup),
    riders: riders === "drawn" ? riders : !riders && hasOpenPolicy(data, lineup) ? "equal" : undefined,
  });
  const policy = quoted(red?.reference ?? (replay || "mine.mjs"));
  return `derny race ${policy}${flagsText(flags)}${typeof riders === "object" ? legFlags(riders) : ""}`;
}

export async function loadEntry(data: GameData, id: string): Promise<SprintPolicy> {
  const contender = data.contenders.find((other) => other.id === id);
  if (contender) return (await loadContender(data, contender)) as SprintPolicy;
  return (
    id === OPEN_CHAMPION && data.openChampion ? compileFast(data.openChampion) : BASELINES.sprint[id]
  ) as SprintPolicy;
}

export async function raceOf(data: GameData, lineup: Lineup): Promise<Race> {
  const { rules, rival, start, seed, jitter, coins, legs, delay, showsLegs } = lineup;
  const opponent = isSeeded(rival) ? rival : await loadEntry(data, contendersIn(data, lineup)[1]?.id ?? rival);
  // A policy for any legs reads its own, even where they are the usual ones.
  const riders = lineup.riders ?? (rules === "fair" && hasOpenPolicy(data, lineup) ? {} : undefined);
  return createRace({
    rules,
    rival: opponent,
    start,
    seed,
    jitter,
    coins,
    legs,
    delay,
    riders,
    showsLegs: riders && showsLegs,
  });
}
