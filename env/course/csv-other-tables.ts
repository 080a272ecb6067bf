/** A device may append other tables to its records, such as laps or zones. */
import { startsWithNumber } from "./csv-numbers.ts";
import type { Table } from "./csv-table.ts";

const filledCount = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;

/**
 * Visits the table's own rows. Another table starts after a blank line, with a title over each of its values, and
 * lasts until this table's header comes again.
 */
export function forEachOwnRow(table: Table, warnings: string[], visit: (cells: string[], line: number) => void): void {
  // Two words may as well be a note within a table of two columns.
  const fewestTitles = table.titles.length > 2 ? 2 : 3;
  let [isAfterBlank, isAfterData, isInOther] = [false, false, false];
  /** A row that is another table's header, if the next row matches it. */
  let held: { cells: string[]; line: number } | undefined;
  let firstOtherLine: number | undefined;
  table.forEachRow((cells, line) => {
    const [count, hasNumbers] = [filledCount(cells), cells.some(startsWithNumber)];
    if (held && hasNumbers && count === filledCount(held.cells)) {
      isInOther = true;
      firstOtherLine ??= held.line;
    } else if (held) visit(held.cells, held.line);
    const isOwnHeader = table.titles.every((title, i) => title === cells[i]);
    if (isOwnHeader) isInOther = false;
    const mayBeHeader =
      isAfterData && isAfterBlank && !isInOther && !isOwnHeader && !hasNumbers && count >= fewestTitles;
    held = mayBeHeader ? { cells, line } : undefined;
    if (!held && !isInOther) visit(cells, line);
    isAfterBlank = count === 0;
    isAfterData ||= hasNumbers;
  });
  if (held) visit(held.cells, held.line);
  if (firstOtherLine) warnings.push(`skipped another table, from line ${firstOtherLine}`);
}
