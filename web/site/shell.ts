import { literal } from "../../agents/export/source.ts";
import { type Content, Html, html, page } from "../html.ts";
import { BASE_CSS } from "../theme.ts";
import { PAGES, type PageName } from "./game-data.ts";

const LABELS: Record<PageName, string> = { boards: "Leaderboards", sprint: "Match sprint", pacing: "Time trial" };

const SHELL_CSS = `
nav { display: flex; gap: clamp(8px, 2.5vw, 18px); align-items: center; padding: 0 min(16px, 3vw); background: var(--ink); min-height: 48px; }
nav strong { color: #fff; font-size: min(1.2rem, 5vw); font-style: italic; margin-right: auto; }
nav a { color: #c9d2de; text-decoration: none; padding: 12px 0; font-size: min(0.9rem, 3.5vw); white-space: nowrap; }
nav a[aria-current] { color: #fff; box-shadow: inset 0 -3px var(--you); }
nav :focus-visible { outline-color: #fff; }
`;

export interface SitePage {
  name: PageName;
  css: string;
  body: Content;
  /** For `pageData()` in the browser. */
  data: unknown;
  /** The page's bundle. The bundler has already escaped any closing script tag in it. */
  script: string;
  /** The site's other pages do not lie beside it, so it has no links to them. */
  isAlone?: boolean;
}

/** One file, which works from disk. */
export function sitePage({ name, css, body, data, script, isAlone }: SitePage): string {
  const links = (isAlone ? [] : (Object.keys(PAGES) as PageName[])).map(
    (other) => html`<a href="${PAGES[other]}" ${other === name && html`aria-current="page"`}>${LABELS[other]}</a>`,
  );
  return page({
    title: `${LABELS[name]} · derny`,
    css: BASE_CSS + SHELL_CSS + css,
    body: html`<nav><strong>derny</strong>${links}</nav>
${body}
<script type="application/json" id="page-data">${new Html(literal(data))}</script>
<script type="module">${new Html(script)}</script>`,
  });
}
