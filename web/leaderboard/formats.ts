import { csvText } from "../csv.ts";
import type { Table } from "./tables.ts";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

export const markdownText = (text: string): string =>
  text
    .replace(/\p{Cc}/gu, " ")
    .replace(/[\\`*_[\]|~$#]/g, "\\$&")
    .replace(/[<>&]/g, (character) => ENTITIES[character]);

function markdownTable({ title, note, headings, textColumns, rows }: Table): string {
  const lines = [
    headings,
    headings.map((_, column) => (column < textColumns ? "---" : "---:")),
    ...rows.map((row) => row.map(({ text }) => markdownText(text))),
  ];
  return `## ${markdownText(title)}\n\n${note}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("")}`;
}

export const markdownOf = (tables: readonly Table[]): string =>
  ["# Leaderboards\n", ...tables.map(markdownTable)].join("\n");

/** All tables in one sheet. A row leaves the fields of other kinds of table empty. */
export function csvOf(tables: readonly Pick<Table, "id" | "rules" | "rows">[]): string {
  const records = tables.flatMap(({ id, rules = "", rows }) =>
    rows.map((row) => Object.assign({ board: id }, ...row.map(({ values }) => values), rules && { rules })),
  );
  return csvText(records);
}
