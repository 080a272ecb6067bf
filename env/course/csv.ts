import { InputError } from "../core/errors.ts";
import { type Column, MILE_M, type Quantity, timeColumnIn, unitIn } from "./csv-header.ts";
import { type DecimalMark, isNumber, parseNumber, tidyCell } from "./csv-numbers.ts";
import { inDegrees, looksPerLeg, squareDistances } from "./csv-positions.ts";
import { clockReader, inRideUnits } from "./csv-sensors.ts";
import { findTable, roughReader, type Table } from "./csv-table.ts";
import { checkSampleCount, lengthProblem, MAX_ELEVATION_M } from "./limits.ts";
import { counted, emptySample, hasPosition, type Purpose, type Recording, type Sample } from "./recording.ts";
import { withoutRepeats } from "./repair-records.ts";

/** A course that ends before this many unnamed units is more likely in kilometres or miles than in metres. */
const SHORTEST_WITHOUT_UNIT = 250;
const LARGEST: Partial<Record<Quantity, number>> = {
  elevation: MAX_ELEVATION_M,
  latitude: 90,
  longitude: 180,
  watts: 3000,
  speed: 150,
};

/** A line of data, with one cell for each of the table's `columns`. */
interface Row {
  line: number;
  cells: string[];
}

/** Takes a unit off a cell such as "1.5 km". It becomes the column's unit, or must agree with it. */
function withoutUnit(cell: string, column: Column, line: number): string {
  const [, number = "", unit] = /^(.*\d)? ?[([]?([a-z]+)[.)\]]?$/i.exec(cell) ?? [];
  const unitM = unit && unitIn(unit);
  if (!unitM) return cell;
  column.unitSize ??= unitM;
  if (column.unitSize !== unitM)
    throw new InputError(`"${cell}" on line ${line} is not in the unit of "${column.title}"`);
  return number;
}

function readRows(table: Table, warnings: string[]): Row[] {
  const rows: Row[] = [];
  const notes: Row[] = [];
  const readClock = clockReader();
  const numberIn = (cell: string, column: Column, line: number): string =>
    column.quantity === "seconds" ? readClock(cell, column) : withoutUnit(cell, column, line);
  table.forEachRow((data, line) => {
    const cells = table.columns.map((column) => numberIn(tidyCell(data[column.index]), column, line));
    if (cells.every((cell) => !cell) || data.every((cell, i) => cell === table.titles[i])) return;
    const isTotal = data.some((cell) => /^\s*(grand )?(totals?|sum|average)\b/i.test(cell)) && !/^\s*\d/.test(data[0]);
    if (isTotal || cells.some((cell) => cell && !isNumber(cell))) {
      notes.push({ line, cells });
      if (!isTotal && (cells.some(isNumber) || cells.every((cell) => /\d/.test(cell))))
        throw notANumber(notes[notes.length - 1], table.columns);
      return;
    }
    if (data.slice(table.titles.length).some((cell) => isNumber(cell.trim()))) {
      throw new InputError(`line ${line} has more values than the header; quote any number that holds a comma`);
    }
    checkSampleCount(rows.push({ line, cells }));
  });
  if (notes.length > 0)
    warnings.push(`skipped ${counted(notes.length, "line")} of text, the first on line ${notes[0].line}`);
  if (rows.length < 2) throw new InputError("the file needs at least two rows of numbers under its header");
  return rows;
}

function notANumber({ line, cells }: Row, columns: Column[]): InputError {
  const at = cells.findIndex((cell) => cell && !isNumber(cell));
  return new InputError(`${columns[at].quantity} on line ${line} is not a number: ${JSON.stringify(cells[at])}`);
}

function isPlausible(quantity: Quantity, values: number[]): boolean {
  const known = values.filter(Number.isFinite);
  if (quantity !== "distance") return known.every((value) => Math.abs(value) <= (LARGEST[quantity] ?? Infinity));
  return (
    known.every((value, i) => i === 0 || value >= known[i - 1]) && !lengthProblem(known[known.length - 1] - known[0])
  );
}

/** The readings of a column that remain possible: "1,250" is 1250 or 1.25 until something rules one out. */
function readingsOf(rows: Row[], column: Column, at: number): { mark: DecimalMark; values: number[] }[] {
  const all = ([".", ","] as const).map((mark) => {
    const { unitZero = 0, unitSize = 1 } = column;
    const values = rows.map(({ cells }) => (parseNumber(cells[at], mark) - unitZero) * unitSize);
    return { mark, values, misfit: rows.find(({ cells }, i) => cells[at] && Number.isNaN(values[i])) };
  });
  const fitting = all.filter(({ misfit }) => !misfit);
  if (fitting.length === 0) {
    const cells = all.map(({ misfit }) => `"${misfit?.cells[at]}" on line ${misfit?.line}`);
    throw new InputError(`${column.quantity} mixes decimal commas and points: ${cells.join(" and ")}`);
  }
  const plausible = fitting.filter(({ values }) => isPlausible(column.quantity, values));
  return plausible.length > 0 ? plausible : fitting;
}

function readNumbers(rows: Row[], { columns, delimiter }: Table): number[][] {
  const readings = columns.map((column, at) => readingsOf(rows, column, at));
  const fileMark = readings.find(({ length }) => length === 1)?.[0].mark ?? (delimiter === "," ? "." : undefined);
  return readings.map(([first, second], at) => {
    if (!second) return first.values;
    if (fileMark) return (first.mark === fileMark ? first : second).values;
    const doubtful = rows.find((_, i) => !Object.is(first.values[i], second.values[i]));
    if (!doubtful) return first.values;
    const cell = `${columns[at].quantity} "${doubtful.cells[at]}" on line ${doubtful.line}`;
    throw new InputError(`${cell} could hold decimals or thousands; save the file without thousands separators`);
  });
}

/** An odometer that starts again falls to less than this share of its reading. */
const RESTART_SHARE = 0.05;

function checkDistances(samples: Sample[], lines: Map<Sample, number>, column: Column, purpose: Purpose): void {
  const values = samples.map(({ distance }) => distance);
  const isPerLeg = looksPerLeg(values);
  const isInOrder = !samples.some(({ seconds }, i) => seconds < samples[i - 1]?.seconds);
  const rule = "it must be the total from the start, in order";
  let [previous, furthest] = [-Infinity, -Infinity];
  values.forEach((metres, i) => {
    // A ride's rows are ordered by their times. A restart is only believed of a device, which also gives positions.
    const isRestart = hasPosition(samples[i]) && metres < RESTART_SHARE * previous && values[i + 1] < previous;
    if (metres < previous && (purpose === "course" ? !isRestart : isPerLeg && isInOrder)) {
      throw new InputError(`distance falls on line ${lines.get(samples[i])}; ${rule}`);
    }
    if (!Number.isNaN(metres)) [previous, furthest] = [metres, Math.max(furthest, metres)];
  });
  if (isPerLeg && purpose === "course") throw new InputError(`"${column.title}" does not grow; ${rule}`);
  if (!column.unitSize && furthest > 0 && furthest < SHORTEST_WITHOUT_UNIT) {
    const fix = "head it distance_m, distance_km or distance_mi";
    throw new InputError(`"${column.title}" ends at ${furthest} and names no unit; ${fix}`);
  }
}

/** A course takes nothing else from its times, so they are read roughly, and only to find rows that come twice. */
function withoutRepeatedRows(table: Table, lines: Map<Sample, number>, warnings: string[]): Sample[] {
  const samples = [...lines.keys()];
  const column = timeColumnIn(table.titles);
  if (!column) return samples;
  const [read, secondsByLine] = [roughReader(column), new Map<number | undefined, number>()];
  table.forEachRow((cells, line) => secondsByLine.set(line, read(cells)));
  for (const sample of samples) sample.seconds = secondsByLine.get(lines.get(sample)) ?? NaN;
  const kept = withoutRepeats(samples, warnings);
  for (const sample of kept) sample.seconds = NaN;
  return kept;
}

/**
 * Reads a table. A course has heights against distance along the road, or against latitude and longitude, or both.
 * A ride has power against time, and may have those columns too.
 */
export function readCsv(bytes: Uint8Array, purpose: Purpose): Recording {
  const text = new TextDecoder().decode(bytes).replace(/\r+\n?/g, "\n");
  const warnings: string[] = [];
  const table = findTable(text, purpose, warnings);
  const rows = readRows(table, warnings);
  const numbers = readNumbers(rows, table);
  const lines = new Map<Sample, number>();
  rows.forEach(({ line }, i) => {
    const sample = emptySample(0);
    for (const [at, { quantity }] of table.columns.entries()) sample[quantity] = numbers[at][i];
    lines.set(sample, line);
  });
  inDegrees([...lines.keys()], table.columns, warnings);
  if (purpose === "ride") inRideUnits([...lines.keys()], table.columns);
  const samples =
    purpose === "ride" ? withoutRepeats([...lines.keys()], warnings) : withoutRepeatedRows(table, lines, warnings);
  const columnFor = (wanted: Quantity) => table.columns.find(({ quantity }) => quantity === wanted);
  const distance = columnFor("distance");
  if (distance) {
    squareDistances(samples, distance, warnings);
    checkDistances(samples, lines, distance, purpose);
  }
  if (columnFor("distance")?.unitSize === MILE_M && columnFor("elevation") && !columnFor("elevation")?.unitSize) {
    throw new InputError("distance is in miles but elevation names no unit; head it elevation_ft or elevation_m");
  }
  return { samples, warnings, distanceIsAuthored: samples.some(({ distance }) => Number.isFinite(distance)) };
}
