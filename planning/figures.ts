/** The figures that riders have, such as an FTP or a weight in pounds, and the model's fields that follow from them. */
import { z } from "zod";
import { InputError } from "../env/core/errors.ts";
import { kilojoules } from "../env/core/format.ts";
import { pow } from "../env/core/math.ts";
import { isImperial, parseQuantity, type Quantity, shownIn, UNIT_SYSTEMS, type Units } from "../env/core/units.ts";
import { validate } from "../env/core/validate.ts";
import { DEFAULT_RIDER, option, type Rider, riderConflict, riderFields } from "../env/pacing/rider.ts";

/** The drag coefficient of each position. */
const DRAG = { hoods: 1, drops: 0.88, "aero-bars": 0.7 };
export const POSITIONS = { hoods: "on the hoods", drops: "in the drops", "aero-bars": "on aero bars" };
const BIKE_AND_KIT_KG = 10;
/** By custom, FTP is this share of the best power for 20 minutes. */
const FTP_SHARE = 0.95;
const TEST_SECONDS = 1200;

const everydayFields = {
  ftp: option(30, 600, "W", "FTP, in place of CP"),
  twentyMinutePower: option(40, 630, "W", "Best power for 20 minutes, in place of FTP"),
  peakPower: option(100, 3000, "W", "Peak power in a sprint, for the match sprint"),
  weight: option(20, 250, "kg", "Body weight, without the bike"),
  height: option(1, 2.5, "m", "Height, for an estimate of the drag area"),
  position: z.enum(["hoods", "drops", "aero-bars"]).optional().describe("Position, for that estimate"),
  units: z.enum(UNIT_SYSTEMS).optional().describe("Units to show"),
};
export const figureFields = riderFields.extend(everydayFields);
export const EVERYDAY_FIELDS = Object.keys(everydayFields) as (keyof typeof everydayFields)[];

/** What a rider has said of themselves and of the day. */
export type Figures = Partial<z.output<typeof figureFields>>;
export type Figure = keyof Figures;

/** The figures that may be typed with a unit. */
export const QUANTITIES: Partial<Record<Figure, Quantity>> = {
  mass: "mass",
  weight: "mass",
  height: "height",
  wind: "speed",
  topSpeed: "speed",
  cpAltitude: "length",
  coasting: "length",
  finalEffort: "length",
  temperature: "temperature",
  cp: "power",
  ftp: "power",
  twentyMinutePower: "power",
  peakPower: "power",
  maxPower: "power",
  maxNp: "power",
  wPrime: "energy",
};

/** Many who ride in kilometres give their height in feet, so a height says nothing of the units that they read. */
const suggestsImperial = ([field, value]: [string, unknown]): boolean =>
  field !== "height" &&
  typeof value === "string" &&
  Object.hasOwn(QUANTITIES, field) &&
  isImperial(value, QUANTITIES[field as Figure] as Quantity);

/** Whoever types miles or pounds gets them back, unless they choose otherwise. */
export const unitsOf = (typed: object): Figures =>
  Object.entries(typed).some(suggestsImperial) ? { units: "imperial" } : {};

function inSi(field: Figure, value: unknown, name: string): unknown {
  const quantity = Object.hasOwn(QUANTITIES, field) && QUANTITIES[field];
  const number = quantity && typeof value === "string" ? parseQuantity(value, quantity, name) : value;
  if (field === "position" && typeof value === "string") {
    return value
      .trim()
      .toLowerCase()
      .replace(/^aero[ _-]?(bars?)?$/, "aero-bars");
  }
  // Nobody is 100 m tall, so a bare 180 is in centimetres.
  return field === "height" && Number(value) >= 100 && Number(value) <= 250 ? Number(value) / 100 : number;
}

/** Takes figures as they were typed, with or without units, and checks each. `nameOf` gives the user's word for one. */
export function readFigures(typed: object, nameOf: (field: PropertyKey) => string = String): Figures {
  const figures = Object.fromEntries(
    Object.entries(typed).map(([field, value]) => [field, inSi(field as Figure, value, nameOf(field))]),
  );
  validate(figureFields, figures, ([field]) => nameOf(field));
  return figures;
}

/** Each tells the same of the rider. Where there are several, the first counts. */
export const POWER_FIGURES = ["cp", "ftp", "twentyMinutePower"] as const;
const OUTDATED_BY: Partial<Record<Figure, readonly Figure[]>> = {
  ftp: POWER_FIGURES,
  twentyMinutePower: POWER_FIGURES,
  weight: ["mass"],
  position: ["cda"],
};

/** `newer` over `older`. A newer FTP takes the place of an older CP, a weight of a mass, and a position of a CdA. */
export function overlaid(older: Figures, newer: Figures): Figures {
  const outdated = Object.keys(newer).flatMap((field) => OUTDATED_BY[field as Figure] ?? []);
  const kept = Object.entries(older).filter(([field]) => !outdated.includes(field as Figure));
  return { ...Object.fromEntries(kept), ...newer };
}

type Estimate = [fields: Partial<Rider>, inWords: string];

/** CP is FTP. A W′ that is not given is the one with which the model repeats the 20-minute test behind that FTP. */
function powerFrom({ cp, wPrime, ftp, twentyMinutePower }: Figures): Estimate | undefined {
  const testWatts = ftp === undefined ? twentyMinutePower : ftp / FTP_SHARE;
  if (cp !== undefined || testWatts === undefined) return undefined;
  const joules = wPrime ?? 100 * Math.round(((1 - FTP_SHARE) * testWatts * TEST_SECONDS) / 100);
  const watts = ftp ?? Math.round(testWatts - joules / TEST_SECONDS);
  const found =
    wPrime === undefined ? `CP ${watts} W and W′ ${kilojoules(joules)} are estimates` : `CP ${watts} W is an estimate`;
  return [
    { cp: watts, wPrime: joules },
    `${found}, from ${ftp === undefined ? `${testWatts} W for 20 minutes` : `an FTP of ${ftp} W`}`,
  ];
}

function massFrom({ mass, weight, units = "metric" }: Figures): Estimate | undefined {
  if (mass !== undefined || weight === undefined) return undefined;
  const { text } = shownIn(units, "mass");
  const kg = Math.round(1000 * (weight + BIKE_AND_KIT_KG)) / 1000;
  return [{ mass: kg }, `The mass of ${text(kg)} is an estimate, with ${text(BIKE_AND_KIT_KG)} for bike and kit`];
}

/** The frontal area of rider and bike is that of Bassett and others (1999). */
function dragFrom({ cda, height, position, weight, mass }: Figures): Estimate | undefined {
  const bodyKg = weight ?? (mass && mass - BIKE_AND_KIT_KG);
  if (cda !== undefined || !height || !position || !bodyKg) return undefined;
  const area = 0.0293 * pow(height, 0.725) * pow(bodyKg, 0.425) + 0.0604;
  const m2 = Math.round(1000 * DRAG[position] * area) / 1000;
  return [{ cda: m2 }, `CdA ${m2} m² is an estimate, from height and weight, ${POSITIONS[position]}`];
}

export interface Estimated {
  /** The model's fields that were given, and those that follow from the other figures. */
  fields: Partial<Rider>;
  /** A sentence on each estimate, without its full stop. */
  estimates: string[];
  units: Units;
}

export function estimated(figures: Figures): Estimated {
  const made = [powerFrom(figures), massFrom(figures), dragFrom(figures)].filter((each) => each !== undefined);
  const given = Object.entries(figures).filter(([field]) => !Object.hasOwn(everydayFields, field));
  return {
    fields: Object.assign(Object.fromEntries(given), ...made.map(([fields]) => fields)),
    estimates: made.map(([, inWords]) => inWords),
    units: figures.units ?? "metric",
  };
}

/** `nameOf` gives the user's word for a figure. The realistic options bring cornering, which braking needs. */
export function checkedEstimates(
  figures: Figures,
  nameOf: (field: PropertyKey) => string,
  realistic = false,
): Estimated {
  const found = estimated(figures);
  const rider = validate(
    riderFields,
    found.fields,
    ([field]) => `${field in figures ? "" : "the estimate of "}${nameOf(field)}`,
  );
  const conflict = riderConflict({ ...(realistic && { cornering: 1 }), ...rider }, nameOf);
  if (conflict) throw new InputError(`${nameOf(conflict[0])} ${conflict[1]}`);
  if ((figures.weight ?? 0) > (figures.mass ?? Infinity)) {
    throw new InputError(`${nameOf("mass")} is rider and bike together, and cannot be under ${nameOf("weight")}`);
  }
  return found;
}

/** For a real rider, whose time hangs on it. */
export const assumedDrag = (fields: Partial<Rider>): string[] =>
  fields.cda === undefined
    ? [`CdA ${DEFAULT_RIDER.cda} m² is assumed; a height and a position give an estimate of your own`]
    : [];

/** Says what else an estimate of CdA needs, if the rider has asked for one. */
export function dragProblem({ cda, height, position }: Figures, nameOf: (field: string) => string): string | undefined {
  if (cda !== undefined || !height === !position) return undefined;
  return `an estimate of CdA needs ${height ? `${nameOf("position")} too: hoods, drops or aero-bars` : `${nameOf("height")} too`}`;
}
