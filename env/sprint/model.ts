import { InputError } from "../core/errors.ts";
import { exp, pow } from "../core/math.ts";
import { under, validate } from "../core/validate.ts";
import {
  CONSTANTS,
  constantsSchema,
  DT,
  FAIR,
  fairConstantsSchema,
  type Rules,
  type SprintConstants,
} from "./constants.ts";
import { type TrackPoint, trackAt } from "./track.ts";

export const TABLE_CELLS = 2048;
/** The slipstream's tables end here, in units of its length and its width, where under 1e-5 of it is left. */
const DRAFT_LENGTHS = 12;
const DRAFT_WIDTHS = 3.5;

/** Plain arrays of doubles take V8 fewer instructions to read than typed arrays do. */
type Table = readonly number[];

/** A function's values from 0 to `end`, and one more, so that `end` itself can be read. */
function tabulate(end: number, valueAt: (x: number) => number): Table {
  const table = [NaN];
  for (let i = 0; i < TABLE_CELLS + 2; i++) table[i] = valueAt((end * i) / TABLE_CELLS);
  return table;
}

/** Reads a table at `cell`, from 0 to `TABLE_CELLS`. */
export function lookUp(table: Table, cell: number): number {
  const i = cell | 0;
  return table[i] + (cell - i) * (table[i + 1] - table[i]);
}

/** Several tables in one, which is quicker to read. Each cell holds a value and a slope for each of them. */
function interleave(tables: Table[]): Table {
  const cells = [NaN];
  for (let i = 0, at = 0; i <= TABLE_CELLS; i++) {
    for (const table of tables) [cells[at++], cells[at++]] = [table[i], table[i + 1] - table[i]];
  }
  return cells;
}

/**
 * The share of a full slipstream, `lengths` of its fading length behind a rider. Under the fair rules, a rider on the
 * wheel gets what the original gives on its own, much closer, wheel. That share holds right up to the wheel, and fades
 * to nothing as the two draw level.
 */
function slipstreamShare(lengths: number, { draftLength }: SprintConstants, rules: Rules): number {
  if (rules === "original") return exp(-lengths);
  const gap = lengths * draftLength;
  const originalGap = CONSTANTS.followingGap + Math.max(gap - FAIR.followingGap, 0);
  return exp(-originalGap / draftLength) * Math.min(gap / FAIR.riderLength, 1);
}

/** Under the fair rules, a rider this near a wheel is against it. */
const FAIR_CONTACT_M = 0.01;

function buildModel(constants: SprintConstants, rules: Rules) {
  const isFair = rules === "fair";
  const { lapLength, draftShare, draftLength, draftWidth, fadeExponent } = constants;
  const halfLap = lapLength / 2;
  const alongTrack = (name: keyof TrackPoint): Table => tabulate(halfLap, (at) => trackAt(at, constants)[name]);
  const rise = alongTrack("rise");
  return {
    constants: Object.freeze(constants),
    isFair,
    raceLength: constants.laps * lapLength,
    halfLapsPerMetre: 1 / halfLap,
    wattsPerWheelJoule: 1 / (constants.eta * DT),
    wheelJoulesPerWatt: constants.eta * DT,
    /** The gap within which a rider in line is against the wheel. */
    contactGap: constants.riderLength + (isFair ? FAIR_CONTACT_M : 0),
    /** A leader holds its line for this many more seconds of the other rider's closing speed. */
    holdLineSeconds: isFair ? 1 : 0,
    lowestSpeedSquared: constants.lowestSpeed * constants.lowestSpeed,
    turnFactor: alongTrack("turnFactor"),
    rise,
    surface: interleave([alongTrack("widening"), alongTrack("riseRate"), rise]),
    draftAlong: tabulate(DRAFT_LENGTHS, (lengths) => draftShare * slipstreamShare(lengths, constants, rules)),
    cellsPerMetreAlong: TABLE_CELLS / (DRAFT_LENGTHS * draftLength),
    draftAcross: tabulate(DRAFT_WIDTHS, (widths) => exp(-widths * widths)),
    cellsPerMetreAcross: TABLE_CELLS / (DRAFT_WIDTHS * draftWidth),
    /** By the square root of the share of W′ left, which removes the power law's infinite slope at empty. */
    fade: tabulate(1, (root) => pow(root, 2 * fadeExponent)),
  };
}

/** The constants, and what the engine works out from them once. */
export type SprintModel = ReturnType<typeof buildModel>;

const standard: Partial<Record<Rules, SprintModel>> = {};
const customised = { original: new WeakMap<object, SprintModel>(), fair: new WeakMap<object, SprintModel>() };

function constantsOf(changes: Partial<SprintConstants>, rules: Rules): SprintConstants {
  if (rules === "original") return validate(constantsSchema, changes, under("constants"));
  const fixed = Object.keys(FAIR).find((name) => Object.hasOwn(changes ?? {}, name));
  if (fixed) throw new InputError(`constants.${fixed} is fixed by the fair rules`);
  return { ...validate(fairConstantsSchema, changes, under("constants")), ...FAIR };
}

/** Building the tables takes longer than a race, so a model is kept for as long as its `changes` are. */
export function modelOf(changes?: Partial<SprintConstants>, rules: Rules = "original"): SprintModel {
  if (changes === undefined) {
    standard[rules] ??= buildModel(constantsOf({}, rules), rules);
    return standard[rules];
  }
  const constants = constantsOf(changes, rules);
  const known = customised[rules].get(changes);
  if (known && JSON.stringify(known.constants) === JSON.stringify(constants)) return known;
  const model = buildModel(constants, rules);
  customised[rules].set(changes, model);
  return model;
}
