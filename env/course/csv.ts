import Papa from "papaparse";
import { InputError } from "../core/errors.ts";
import { type Column, columnsIn, MILE_M, missingHeader, type Quantity, unitIn } from "./csv-header.ts";
import { type DecimalMark, isNumber, parseNumber, tidyCell } from "./csv-numbers.ts";
import { clockReader, inRideUnits } from "./csv-sensors.ts";
import { checkSampleCount, lengthProblem, MAX_ELEVATION_M } from "./limits.ts";
import { counted, emptySample, type Purpose, type Recording } from "./recording.ts";

const DELIMITERS = [",", ";", "\t", "|", " "];
/** Not a spreadsheet's error value, such as #N/A or #DIV/0!. */
const COMMENT = /^\s*#(?!N\/A$|[A-Z/0]+[!?]$)/;
const HEADER_SEARCH_ROWS = 100;
/** A course that ends before this many unnamed units is more likely in kilometres or miles than in metres. */
const SHORTEST_WITHOUT_UNIT = 250;
const LARGEST: Partial<Record<Quantity, number>> = {
  elevation: MAX_ELEVATION_M,
  latitude: 90,
  longitude: 180,
  watts: 3000,
  speed: 150,
};

interface Header {
  delimiter: string;
  rowIndex: number;
  cells: string[];
  columns: Column[];
}

/** A line of data, with one cell for each of the header's `columns`. */
interface Row {
  line: number;
  cells: string[];
}

/** The delimiter is whichever one gives a header: guessing it from the rows fails on titles and notes. */
function findHeader(text: string, purpose: Purpose): Header {
  const start = text.slice(0, 100_000);
  const seen: string[][] = [];
  for (const delimiter of DELIMITERS) {
    const rows = Papa.parse<string[]>(start, { delimiter, newline: "\n", preview: HEADER_SEARCH_ROWS }).data;
    // A title may mention distance and elevation too, so take the match nearest to the data.
    const rowIndex = rows.findLastIndex((row, i) => {
      const columns = columnsIn(row, purpose);
      return columns && !rows.slice(0, i).some(isDataUnder(columns));
    });
    const columns = rowIndex >= 0 && columnsIn(rows[rowIndex], purpose);
    if (columns) return { delimiter, rowIndex, cells: rows[rowIndex], columns };
    seen.push(...rows);
  }
  throw missingHeader(seen, purpose);
}

function isDataUnder(columns: Column[]): (row: string[]) => boolean {
  return (row) => columns.every(({ index }) => /^[+-]?\d/.test(tidyCell(row[index])));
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

function readRows(text: string, header: Header, warnings: string[]): Row[] {
  const rows: Row[] = [];
  const notes: Row[] = [];
  const readClock = clockReader();
  const numberIn = (cell: string, column: Column, line: number): string =>
    column.quantity === "seconds" ? readClock(cell, column) : withoutUnit(cell, column, line);
  let rowIndex = -1;
  let nextLine = 1;
  Papa.parse<string[]>(text, {
    delimiter: header.delimiter,
    newline: "\n",
    step({ data, errors }) {
      const line = nextLine;
      nextLine += data.join("").split("\n").length;
      if (++rowIndex <= header.rowIndex || COMMENT.test(data[0])) return;
      if (errors.length > 0) throw new InputError(`a quotation mark on line ${line} is not closed properly`);
      const cells = header.columns.map((column) => numberIn(tidyCell(data[column.index]), column, line));
      if (cells.every((cell) => !cell) || data.every((cell, i) => cell === header.cells[i])) return;
      const isTotal =
        data.some((cell) => /^\s*(grand )?(totals?|sum|average)\b/i.test(cell)) && !/^\s*\d/.test(data[0]);
      if (isTotal || cells.some((cell) => cell && !isNumber(cell))) {
        notes.push({ line, cells });
        if (!isTotal && (cells.some(isNumber) || cells.every((cell) => /\d/.test(cell))))
          throw notANumber(notes[notes.length - 1], header.columns);
        return;
      }
      if (data.slice(header.cells.length).some((cell) => isNumber(cell.trim()))) {
        throw new InputError(`line ${line} has more values than the header; quote any number that holds a comma`);
      }
      checkSampleCount(rows.push({ line, cells }));
    },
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

function readNumbers(rows: Row[], { columns, delimiter }: Header): number[][] {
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

function checkDistances(values: number[], rows: Row[], column: Column, purpose: Purpose): void {
  let furthest = -Infinity;
  values.forEach((metres, i) => {
    // A ride's rows are ordered by their times, and its odometer may restart.
    if (metres < furthest && purpose === "course") {
      throw new InputError(`distance falls on line ${rows[i].line}; it must be the total from the start, in order`);
    }
    if (metres > furthest) furthest = metres;
  });
  if (!column.unitSize && furthest > 0 && furthest < SHORTEST_WITHOUT_UNIT) {
    const fix = "head it distance_m, distance_km or distance_mi";
    throw new InputError(`"${column.title}" ends at ${furthest} and names no unit; ${fix}`);
  }
}

/**
 * Reads a table. A course has heights against distance along the road, or against latitude and longitude, or both.
 * A ride has power against time, and may have those columns too.
 */
export function readCsv(bytes: Uint8Array, purpose: Purpose): Recording {
  const text = new TextDecoder().decode(bytes).replace(/\r+\n?/g, "\n");
  const header = findHeader(text, purpose);
  const warnings: string[] = [];
  const rows = readRows(text, header, warnings);
  const numbers = readNumbers(rows, header);
  const samples = rows.map(() => emptySample(0));
  header.columns.forEach((column, at) => {
    if (column.quantity === "distance") checkDistances(numbers[at], rows, column, purpose);
    for (const [i, value] of numbers[at].entries()) samples[i][column.quantity] = value;
  });
  if (purpose === "ride") inRideUnits(samples, header.columns);
  const columnFor = (wanted: Quantity) => header.columns.find(({ quantity }) => quantity === wanted);
  if (columnFor("distance")?.unitSize === MILE_M && columnFor("elevation") && !columnFor("elevation")?.unitSize) {
    throw new InputError("distance is in miles but elevation names no unit; head it elevation_ft or elevation_m");
  }
  return { samples, warnings, distanceIsAuthored: samples.some(({ distance }) => Number.isFinite(distance)) };
}
