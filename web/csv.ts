import Papa from "papaparse";

/** Papa Parse's own pattern misses a formula that has a line break in it. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

/** A spreadsheet reads its text as text, and never as a formula. */
export function csvText(records: readonly object[], columns = [...new Set(records.flatMap(Object.keys))]): string {
  const data = records.map((record) => columns.map((column) => (record as Record<string, unknown>)[column]));
  return `${Papa.unparse([columns, ...data], { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}
