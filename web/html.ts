/** Text that is already HTML. Anything else that enters a template is escaped. */
export class Html {
  readonly text: string;
  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.text;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === false || content === null || content === undefined) return "";
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const html = (parts: TemplateStringsArray, ...contents: Content[]): Html =>
  new Html(parts.map((part, i) => part + render(contents[i])).join(""));

/** A phone has room for this many columns side by side. */
const PHONE_COLUMNS = 3;

/**
 * The first row is the header, and each row's first cell names it. On a phone, each row of a wide table becomes a block
 * whose cells carry their headings, so that a name and its results stay in view together.
 *
 * @param nameColumns How many columns, from the left, hold names, which wrap.
 */
export function htmlTable([header, ...rows]: readonly (readonly Content[])[], nameColumns = 1): Html {
  const classOf = (column: number): Content => column < nameColumns && html` class="name"`;
  const cellOf = (cell: Content, column: number): Html =>
    column === 0
      ? html`<th scope="row" class="name" data-heading="${header[0]}">${cell}</th>`
      : html`<td${classOf(column)} data-heading="${header[column]}">${cell}</td>`;
  return html`<div class="scroll"><table${header.length > PHONE_COLUMNS && html` class="stacking"`}>
<thead><tr>${header.map((cell, column) => html`<th scope="col"${classOf(column)}>${cell}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(cellOf)}</tr>\n`)}</tbody></table></div>`;
}

/** Headline numbers, side by side. */
export const tiles = (facts: readonly (readonly [value: string, label: string])[]): Html =>
  html`<dl class="tiles">${facts.map(([value, label]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;

/** One file that needs nothing else. The empty icon spares the browser a request for one. */
export function page({ title, css, body }: { title: string; css: string; body: Content }): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Html(css)}</style>
</head>
<body>
${body}
</body>
</html>
`.text;
}
