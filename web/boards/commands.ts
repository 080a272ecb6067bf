import { type Html, html } from "../html.ts";

/** One word for a POSIX shell, whatever it holds. */
export const shellWord = (text: string): string =>
  /^[\w./-]+$/.test(text) ? text.replace(/^-/, "./-") : `'${text.replace(/^-/, "./-").replaceAll("'", "'\\''")}'`;

export const commandBlock = (...lines: string[]): Html => html`<pre class="command">${lines.join("\n")}</pre>`;
