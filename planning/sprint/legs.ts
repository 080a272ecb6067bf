/** Two sprinters' legs as people give them, on the command line, in the game's form or in its link. */
import { InputError } from "../../env/core/errors.ts";
import { validate } from "../../env/core/validate.ts";
import { CONSTANTS } from "../../env/sprint/constants.ts";
import { drawLegs, KINDS, LEG_NAMES, type Legs, legsSchema, levelOf } from "../../env/sprint/legs.ts";
import { estimated, type Figures, overlaid, readFigures } from "../figures.ts";

export const SIDES = ["you", "rival"] as const;
export type Side = (typeof SIDES)[number];
export type BothLegs = Record<Side, Legs>;

export type Kind = keyof typeof KINDS;
export const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

export const TYPED_LEGS = [...LEG_NAMES, "ftp", "weight"] as const;
type Typed = (typeof TYPED_LEGS)[number];

/** What a flag, a field of the form and a field of a link are all called, such as `rival-peak-power`. */
export const legField = (side: Side, figure: Typed | "rider"): string =>
  `${side === "you" ? "" : "rival-"}${figure.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;

export const LEG_FIELDS = SIDES.flatMap((side) => ["rider" as const, ...TYPED_LEGS].map((one) => legField(side, one)));

export const LEG_LABELS = { peakPower: "Peak power", wPrime: "W′", cp: "CP", mass: "Mass", cda: "CdA" };
const UNITS = { peakPower: "W", wPrime: "kJ", cp: "W", mass: "kg", cda: "m²" };

/** With its unit, in a form that `readLegs` takes. */
export const legText = (name: keyof Legs, value: number): string =>
  `${Number((name === "wPrime" ? value / 1000 : value).toPrecision(8))} ${UNITS[name]}`;

const legsIn = (figures: Partial<Legs>): Legs =>
  Object.fromEntries(LEG_NAMES.map((name) => [name, figures[name] ?? CONSTANTS[name]])) as Legs;

export const legsOfKind = (kind: Kind): Legs => legsIn(KINDS[kind]);

/**
 * One rider's legs. What nobody gave is the usual rider's.
 *
 * @param base The figures of a kind or a rider file, which those in `fields` override.
 * @param fields Text as it was typed, by `legField`.
 * @param nameOf Gives the user's word for a figure.
 * @returns The legs, and a sentence without its full stop on each figure that is estimated or assumed.
 */
export function readLegs(
  side: Side,
  base: Figures,
  fields: Record<string, unknown>,
  nameOf: (figure: Typed) => string,
): { legs: Legs; notes: string[] } {
  const texts = TYPED_LEGS.flatMap((figure) => {
    const text = fields[legField(side, figure)] as string | undefined;
    if (text === undefined) return [];
    return [[figure, (figure === "cda" && Number(text.replace(/m[²2]\s*$/, ""))) || text]];
  });
  const name = (figure: PropertyKey): string => nameOf(figure as Typed);
  const typed = readFigures(Object.fromEntries(texts), name);
  if (typed.cp && typed.ftp) throw new InputError(`${name("cp")} and ${name("ftp")} both set the CP; give only one`);
  const figures = overlaid(base, typed);
  const { fields: found, estimates } = estimated(figures);
  const given = { ...found, peakPower: figures.peakPower };
  const legs = legsIn(given);
  validate(legsSchema, legs, ([figure]) => name(figure));
  if (legs.peakPower < legs.cp) {
    throw new InputError(`${name("peakPower")}, ${legs.peakPower} W, must be at least the CP, ${legs.cp} W`);
  }
  const assumed = LEG_NAMES.filter((each) => given[each] === undefined).map((each) => LEG_LABELS[each]);
  return { legs, notes: [...estimates, ...(assumed.length > 0 ? [`Assumed as usual: ${assumed.join(", ")}`] : [])] };
}

/** The fields that give these legs, in SI units, but for those that are the usual rider's. */
export const fieldsOfLegs = (riders: BothLegs): [field: string, value: number][] =>
  SIDES.flatMap((side) =>
    LEG_NAMES.filter((name) => riders[side][name] !== CONSTANTS[name]).map((name): [string, number] => [
      legField(side, name),
      riders[side][name],
    ]),
  );

/** Enough draws to find nearly all of their range. */
const DRAWS = 5000;

type Measure = [of: (own: Legs, other: Legs) => number, doubt: (low: number, high: number) => string];

const MEASURES: Measure[] = [
  ...LEG_NAMES.map((name): Measure => {
    const rounded = (value: number): string => legText(name, Number(value.toPrecision(3)));
    return [(own) => own[name], (low, high) => `${LEG_LABELS[name]} is not from ${rounded(low)} to ${rounded(high)}`];
  }),
  [
    ({ wPrime, peakPower }) => wPrime / peakPower,
    (low, high) => `W′ is not ${low.toFixed(0)} to ${high.toFixed(0)} s of peak power`,
  ],
  [
    (own, other) => Math.max(levelOf(own) / levelOf(other), 1),
    (_, high) => `strength for its size is over ${(100 * (high - 1)).toFixed(0)}% above the other rider's`,
  ],
];

let drawnRanges: number[][] | undefined;

/** Says where these legs are unlike any that `OpenSprint-v1` draws, which are all that its policies train on. */
export function untrainedWarning(riders: BothLegs): string | undefined {
  if (!drawnRanges) {
    const pairs = Array.from({ length: DRAWS }, (_, seed) => drawLegs(seed));
    const values = MEASURES.map(([of]) => pairs.flatMap(([one, other]) => [of(one, other), of(other, one)]));
    drawnRanges = values.map((each) => [Math.min(...each), Math.max(...each)]);
  }
  const doubts = SIDES.flatMap((side, i) =>
    (drawnRanges as number[][]).flatMap(([low, high], m) => {
      const [of, doubt] = MEASURES[m];
      const value = of(riders[side], riders[SIDES[1 - i]]);
      const whose = side === "you" ? "your" : "the rival's";
      const text = doubt(low, high).replace(/^[A-Z](?=[a-z]{2})/, (letter) => letter.toLowerCase());
      return value < low || value > high ? [`${whose} ${text}`] : [];
    }),
  );
  if (doubts.length === 0) return undefined;
  return `these legs are outside those that the policy trained on, so it may ride them badly: ${doubts.join("; ")}`;
}
