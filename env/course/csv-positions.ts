/** A table's positions and distances each show the other's unit, and whether it can be believed. */
import { InputError } from "../core/errors.ts";
import { median, sum } from "../core/math.ts";
import { type Column, MILE_M } from "./csv-header.ts";
import { MIN_COURSE_M } from "./limits.ts";
import { hasPosition, type Sample } from "./recording.ts";
import { AGREEMENT, disagreement, odometerTotal, pathFromPositions } from "./repair-path.ts";

/** Whole numbers that stand for angles. Tables made from FIT files keep its semicircles, of which 2³¹ make 180°. */
const ANGLE_UNITS = [
  { name: "millionths of a degree", perDegree: 1e6, title: /e6|micro/i },
  { name: "ten-millionths of a degree", perDegree: 1e7, title: /e7/i },
  { name: "semicircles", perDegree: 2_147_483_648 / 180, title: /position_lat|semicircle/i },
];
/** A map grid's metres stay below this, so larger latitudes are angles. */
const LARGEST_NORTHING = 1e7;
/** Straight lines between points that lie far apart cut the bends, so the road may be this many times as long. */
const MOST_WINDING = 1.5;
const SPARSE_M = 100;

/** The length of the track through the positions, or 0 if it is too little to check anything by. */
function trackLength(samples: Sample[], perDegree = 1): number {
  const placed = samples
    .map((sample) => ({ ...sample, latitude: sample.latitude / perDegree, longitude: sample.longitude / perDegree }))
    .filter(hasPosition);
  if (placed.length < 2 || placed.length < 0.9 * samples.length) return 0;
  const lengthM = pathFromPositions(placed, []).at(-1)?.distance ?? 0;
  return lengthM < MIN_COURSE_M ? 0 : lengthM;
}

const agrees = (statedM: number, trackM: number): boolean =>
  statedM >= (1 - AGREEMENT) * trackM && statedM <= MOST_WINDING * trackM;

/** Running totals of values that each give one leg: the leg to their row or, if the last is blank or 0, from it. */
function totalsOfLegs(legs: number[]): number[] {
  const lead = legs[0] > 0 && !legs.at(-1) ? 1 : 0;
  let total = 0;
  return legs.map((_, i) => {
    if (i > 0) total += legs[i - lead] || 0;
    return total;
  });
}

/** A running total falls only where it starts again. Each leg's own distance falls often, or hardly ever rises. */
export function looksPerLeg(values: number[]): boolean {
  const known = values.filter(Number.isFinite);
  const steps = known.slice(1).map((value, i) => value - known[i]);
  const falls = steps.filter((step) => step < 0).length;
  const rises = steps.filter((step) => step > 0).length;
  return sum(known) > 0 && steps.length > 1 && (falls >= Math.max(1, rises / 4) || (rises <= 1 && steps.length > 2));
}

/** What the distances would be, by each way to read them, with the likeliest first. */
function readingsOf(values: number[], column: Column): { perLeg: boolean; unitM: number; totalM: number }[] {
  const unitsM = column.unitSize ? [1] : [1, 1000, MILE_M];
  const perLeg = looksPerLeg(values);
  const totals = [
    { perLeg: false, total: odometerTotal(values) },
    { perLeg: true, total: totalsOfLegs(values).at(-1) ?? 0 },
  ];
  // Legs that only grow look like a total, but unlike one they do not start at 0.
  const likely = perLeg ? totals.toReversed() : totals.slice(0, values[0] > 0 ? 2 : 1);
  return likely.flatMap(({ total, ...rest }) => unitsM.map((unitM) => ({ ...rest, unitM, totalM: total * unitM })));
}

/** Turns positions that are written as large whole numbers into degrees, in place. */
export function inDegrees(samples: Sample[], columns: Column[], warnings: string[]): void {
  const [latitude, distance] = (["latitude", "distance"] as const).map((wanted) =>
    columns.find(({ quantity }) => quantity === wanted),
  );
  const usual = (key: "latitude" | "longitude"): number =>
    median(samples.map((sample) => Math.abs(sample[key])).filter((size) => size > 0));
  const [north, east] = [usual("latitude"), usual("longitude")];
  if (!latitude || !(Math.max(north, east) > 100_000)) return;
  const possible = ANGLE_UNITS.filter(({ perDegree }) => north <= 90 * perDegree && east <= 180 * perDegree);
  const stated = distance
    ? readingsOf(
        samples.map((sample) => sample.distance),
        distance,
      )
    : [];
  const misfitOf = ({ perDegree }: (typeof ANGLE_UNITS)[number]): number => {
    const trackM = trackLength(samples, perDegree);
    const fitting = stated.find(({ totalM }) => trackM > 0 && agrees(totalM, trackM));
    return fitting ? Math.abs(fitting.totalM / trackM - 1) : Infinity;
  };
  const named = possible.find(({ title }) => title.test(latitude.title));
  const misfits = named ? [] : possible.map(misfitOf);
  const measured = possible.find((_, i) => misfits[i] < Infinity && misfits[i] === Math.min(...misfits));
  const likeliest = north > LARGEST_NORTHING && possible[0] === ANGLE_UNITS[0] ? possible[0] : undefined;
  const unit = named ?? measured ?? likeliest;
  if (!unit) {
    if (stated.some(({ totalM }) => totalM > 0)) warnings.push("the positions are not in degrees, and were left out");
    else
      throw new InputError(
        `"${latitude.title}" is not in degrees; convert it, or head it lat_e6, lat_e7 or lat_semicircles`,
      );
    return;
  }
  if (!named) warnings.push(`the positions were read as ${unit.name}`);
  for (const sample of samples) {
    sample.latitude /= unit.perDegree;
    sample.longitude /= unit.perDegree;
  }
}

/**
 * Makes the distances metres from the start, in place, as far as the positions show how. Distances that are dead, or
 * that cannot be squared with a detailed track, are taken out.
 */
export function squareDistances(samples: Sample[], column: Column, warnings: string[]): void {
  const values = samples.map(({ distance }) => distance);
  const store = (metres: number[]): void =>
    samples.forEach((sample, i) => {
      sample.distance = metres[i] ?? NaN;
    });
  const isDead = !values.some(Boolean);
  if (isDead && samples.some(hasPosition)) store([]);
  const trackM = trackLength(samples);
  if (isDead || trackM === 0) return;
  const reading = readingsOf(values, column).find(({ totalM }) => agrees(totalM, trackM));
  if (reading) {
    store((reading.perLeg ? totalsOfLegs(values) : values).map((value) => value * reading.unitM));
    column.unitSize ??= reading.unitM;
    if (reading.perLeg) warnings.push(`"${column.title}" gives the length of each leg; they were added up`);
    return;
  }
  const statedM = odometerTotal(values);
  // Rows out of order make a zigzag of the track, and are refused for their distances.
  if (!looksPerLeg(values) && values.some((value, i) => value < values[i - 1])) return;
  const isSparse = trackM / (samples.length - 1) > SPARSE_M;
  // Positions that hardly move belong to a trainer.
  const keepsDistances = !looksPerLeg(values) && statedM > trackM && (isSparse || statedM > 5 * trackM);
  warnings.push(disagreement(statedM, trackM, keepsDistances ? "distances" : "positions"));
  if (!keepsDistances) store([]);
}
