/** Any table of `leaderboard/tables.ts`, as HTML that `sorting.ts` can sort. */
import type { Estimate } from "../../env/core/statistics.ts";
import { type Content, type Html, html } from "../html.ts";
import type { Cell, Table } from "../leaderboard/tables.ts";

/** What a page adds to the names in a table. */
export interface NameViews {
  entry(id: string): Content;
  opponent?(id: string, opponent: string): Content;
}

/** A cell has an interval when its first field comes with `_low` and `_high`. */
function estimateIn({ values }: Cell): Estimate | undefined {
  const [field] = Object.keys(values);
  const [value, low, high] = [field, `${field}_low`, `${field}_high`].map((key) => values[key]);
  const isWhole = typeof value === "number" && typeof low === "number" && typeof high === "number";
  return isWhole ? { value, low, high } : undefined;
}

/** One hopeless entry would squeeze the rest into a dot, so the scale stops this many typical sizes below zero. */
const DEEPEST_SCALE = 5;

/** Draws the intervals of one column on one scale. It includes zero, except for ratings, where zero means nothing. */
function intervalPainter(column: readonly Cell[]): (estimate: Estimate) => Html {
  const estimates = column.flatMap((cell) => estimateIn(cell) ?? []);
  const sizes = estimates.map(({ low, high }) => Math.max(-low, high)).sort((a, b) => a - b);
  const floor = -DEEPEST_SCALE * Math.max(sizes[sizes.length >> 1], ...estimates.map(({ value }) => value));
  const ends = estimates.flatMap(({ value, low, high }) => (value < floor ? [] : [low, high]));
  if (!column.some(({ values }) => "rating" in values)) ends.push(0);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const at = (value: number): string => `${((100 * (value - least)) / (most - least || 1)).toFixed(1)}%`;
  return ({ value, low, high }) =>
    value < floor
      ? html`<span class="off-scale">← off the scale</span>`
      : html`<span class="interval" style="--zero:${at(0)};--low:${at(low)};--value:${at(value)};--high:${at(high)}"></span>`;
}

/** The column that ranks comes straight after the names, where the narrowest screen still shows it. */
function columnOrder({ headings, textColumns, rankedBy }: Table): number[] {
  const placeOf = (column: number): number => (column === rankedBy ? textColumns - 0.5 : column);
  return [...headings.keys()].sort((a, b) => placeOf(a) - placeOf(b));
}

/** Each column in a line. */
export function columnKey(table: Table): Content {
  const { headings, meanings = [] } = table;
  const lines = columnOrder(table)
    .filter((column) => meanings[column])
    .map((column) => html`<div><dt>${headings[column]}</dt> <dd>${meanings[column]}</dd></div>`);
  return lines.length > 0 && html`<dl class="key">${lines}</dl>`;
}

export function sortableTable(table: Table, views: NameViews): Html {
  const { title, headings, meanings = [], textColumns, rankedBy, rows } = table;
  const order = columnOrder(table);
  const painters = headings.map((_, column) => intervalPainter(rows.map((row) => row[column])));
  const classOf = (column: number): Content =>
    column < textColumns ? html` class="text"` : column === rankedBy && html` class="ranks"`;

  const cellOf = (row: Cell[], column: number): Html => {
    const cell = row[column];
    const [[field = "", key] = []] = Object.entries(cell.values);
    if (field === "entry") return html`<th scope="row" class="text" data-text="${key}">${views.entry(cell.text)}</th>`;
    const sortKey = typeof key === "number" ? html` data-number="${key}"` : key && html` data-text="${key}"`;
    if (field.endsWith("_opponent") && views.opponent) {
      const id = row.find(({ values }) => "entry" in values)?.text ?? "";
      return html`<td${sortKey}>${views.opponent(id, cell.text)}</td>`;
    }
    const estimate = estimateIn(cell);
    const [value, range] = cell.text.split(/ (?=\()/);
    const content = estimate ? html`<b>${value}</b> <small>${range}</small>${painters[column](estimate)}` : cell.text;
    return html`<td${classOf(column)}${sortKey}>${content}</td>`;
  };
  const headingOf = (column: number): Html =>
    html`<th scope="col"${classOf(column)}><button${meanings[column] && html` title="${meanings[column]}"`}>${headings[column]}</button></th>`;

  return html`<div class="scroll"><table class="sortable" aria-label="${title}">
<thead><tr>${order.map(headingOf)}</tr></thead>
<tbody>${rows.map((row) => html`<tr${row[0].values.rank === 1 && html` class="leader"`}>${order.map((column) => cellOf(row, column))}</tr>\n`)}</tbody>
</table></div>`;
}
