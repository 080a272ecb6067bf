import { GRAVITY } from "../core/gravity.ts";
import { exp, pow } from "../core/math.ts";
import { under, validate } from "../core/validate.ts";
import { CONSTANTS, constantsSchema, DT, type SprintConstants } from "./constants.ts";
import { trackAt } from "./track.ts";

export const TABLE_CELLS = 2048;
/** The slipstream's tables end here, in units of its length and its width, where under 1e-5 of it is left. */
const DRAFT_LENGTHS = 12;
const DRAFT_WIDTHS = 3.5;

/** A function's values from 0 to `end`, and one more, so that `end` itself can be read. */
const tabulate = (end: number, valueAt: (x: number) => number): Float64Array =>
  Float64Array.from({ length: TABLE_CELLS + 2 }, (_, i) => valueAt((end * i) / TABLE_CELLS));

/** Reads a table at `cell`, from 0 to `TABLE_CELLS`. */
export function lookUp(table: Float64Array, cell: number): number {
  const i = cell | 0;
  return table[i] + (cell - i) * (table[i + 1] - table[i]);
}

function buildModel(constants: SprintConstants) {
  const { lapLength, draftShare, draftLength, draftWidth, fadeExponent, mass } = constants;
  const halfLap = lapLength / 2;
  return {
    constants,
    raceLength: constants.laps * lapLength,
    halfLapsPerMetre: 1 / halfLap,
    wattsPerWheelJoule: 1 / (constants.eta * DT),
    wheelJoulesPerWatt: constants.eta * DT,
    mass,
    riderLength: constants.riderLength,
    lowestSpeedSquared: constants.lowestSpeed * constants.lowestSpeed,
    perWPrime: 1 / constants.wPrime,
    perHalfMass: 2 / mass,
    dragFactor: 0.5 * constants.rho * constants.cda,
    weight: mass * GRAVITY,
    rollingForce: constants.crr * mass * GRAVITY,
    turnFactor: tabulate(halfLap, (position) => trackAt(position, constants).turnFactor),
    rise: tabulate(halfLap, (position) => trackAt(position, constants).rise),
    widening: tabulate(halfLap, (position) => trackAt(position, constants).widening),
    riseRate: tabulate(halfLap, (position) => trackAt(position, constants).riseRate),
    draftAlong: tabulate(DRAFT_LENGTHS, (lengths) => draftShare * exp(-lengths)),
    cellsPerMetreAlong: TABLE_CELLS / (DRAFT_LENGTHS * draftLength),
    draftAcross: tabulate(DRAFT_WIDTHS, (widths) => exp(-widths * widths)),
    cellsPerMetreAcross: TABLE_CELLS / (DRAFT_WIDTHS * draftWidth),
    /** By the square root of the share of W′ left, which removes the power law's infinite slope at empty. */
    fade: tabulate(1, (root) => pow(root, 2 * fadeExponent)),
  };
}

/** The constants, and what the engine works out from them once. */
export type SprintModel = ReturnType<typeof buildModel>;

let standard: SprintModel | undefined;
const customised = new WeakMap<object, SprintModel>();

export function modelOf(changes?: Partial<SprintConstants>): SprintModel {
  if (changes === undefined) {
    standard ??= buildModel(CONSTANTS);
    return standard;
  }
  const constants = validate(constantsSchema, changes, under("constants"));
  const known = customised.get(changes);
  if (known && JSON.stringify(known.constants) === JSON.stringify(constants)) return known;
  const model = buildModel(constants);
  customised.set(changes, model);
  return model;
}
