/** Columns for a terminal: the first `textColumns` set left, the rest right. */
export function table(rows: readonly (readonly string[])[], textColumns = 1): string {
  // Names come from files, and must not reach the terminal as control codes.
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, " ")));
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = cells[0].map((_, column) => widthOf(column));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
