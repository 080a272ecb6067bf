import { html } from "../html.ts";
import { COLORS } from "../theme.ts";

const lane = (inset: number, stroke: string, width: number) =>
  html`<rect x="${inset}" y="${inset}" width="${420 - 2 * inset}" height="${220 - 2 * inset}" rx="${110 - inset}" stroke="${stroke}" stroke-width="${width}"/>`;

/** A velodrome from above, with two riders on the home straight. */
export const TRACK_ART = html`<svg viewBox="0 0 420 220" fill="none" aria-hidden="true">
${[lane(28, "#d9b986", 48), lane(54, "#7fb6d9", 7), lane(22, COLORS.rival, 1.5), lane(38, COLORS.you, 1.5), lane(47, COLORS.ink, 1.5)]}
<path d="M290 169v47" stroke="#fff" stroke-width="5"/>
<g stroke="#fff" stroke-width="2"><rect x="222" y="172" width="30" height="11" rx="5.5" fill="${COLORS.rival}"/>
<rect x="238" y="187" width="30" height="11" rx="5.5" fill="${COLORS.you}"/></g></svg>`;

export const BOARDS_CSS = `
main { max-width: 1400px; padding-top: 8px; }
h2 { font-size: 1.4rem; }
h3 { margin: 0; font-size: 1.15rem; overflow-wrap: anywhere; }
h4 { margin: 16px 0 4px; }
.part { margin-top: 36px; }
.hero { display: grid; grid-template: "title race" auto "pitch race" auto / minmax(0, 2fr) minmax(0, 3fr); gap: 0 32px;
  padding: 8px max(16px, 50% - 684px) 12px; background: var(--ink); color: #fff; }
.title { grid-area: title; align-self: end; }
.hero h1 { font-size: clamp(1.25rem, 2.5vw, 2.2rem); }
.pitch { grid-area: pitch; }
.hero .about { margin: 4px 0 0; }
.pitch p, .pitch p a { margin: 8px 0; color: #c9d2de; }
.hero > svg { grid-area: race; justify-self: end; width: min(360px, 100%); }
#feature { grid-area: race; }
#feature #gauges { background: #0b1118; }
#feature-stage { position: relative; }
#scene { display: block; width: 100%; height: clamp(150px, 100svh - 330px, 380px); border-radius: 0 0 12px 12px; }
#feature-note { position: absolute; top: 6px; right: 8px; max-width: 64%; margin: 0; padding: 2px 10px; border-radius: 8px; background: #0b1118cc; font-size: 0.85rem; }
#feature #replay-bar { flex-wrap: nowrap; margin: 4px 0 0; font-size: 0.85rem; white-space: nowrap; }
#feature #replay-bar[hidden] { display: flex; visibility: hidden; }
#feature #replay-scrub { min-width: 0; }
#feature #replay-clock { display: none; }
#feature :is(button, select) { border: 0; border-radius: 8px; background: #2a3a4d; color: #fff; }
.hero .button { background: var(--you); border: 0; color: #fff; margin: 0 6px 6px 0; }
.hero :focus-visible { outline-color: #fff; }
button { font: inherit; color: inherit; background: none; border: 0; padding: 0; cursor: pointer; }
.button { display: inline-block; padding: 9px 16px; border: 1px solid var(--line); border-radius: 8px; font-weight: 600; text-decoration: none; }
.chooser { display: flex; flex-wrap: wrap; gap: 6px; margin-bottom: 10px; }
.chooser p { flex-basis: 100%; margin: 4px 0 0; font-size: 0.9rem; }
.chooser a { padding: 8px 14px; border-radius: 20px; background: #eef0f3; color: inherit; font-size: 0.9rem; text-decoration: none;
  overflow-wrap: anywhere; scroll-margin-top: 48px; }
.chooser [aria-current="true"] { background: var(--ink); color: #fff; }
.board h3 { margin-top: 16px; }
.board > p { margin: 4px 0; }
.key { columns: 420px; gap: 32px; margin: 8px 0; color: var(--muted); font-size: 0.85rem; }
.key div { break-inside: avoid; }
.key :is(dt, dd) { display: inline; margin: 0; }
.key dt { color: var(--ink); font-weight: 600; }
.sortable thead .ranks { color: var(--ink); }
.meeting::before { content: "▸\\a0"; }
.entry mark { padding: 0 4px; font-size: 0.75rem; white-space: normal; }
.sortable :is(th, td) { padding: 6px 12px; }
.sortable .text { text-align: left; }
.sortable td.text { white-space: normal; }
.sortable td[data-text] { min-width: 8em; white-space: normal; overflow-wrap: anywhere; }
.sortable thead th { white-space: normal; vertical-align: bottom; }
.sortable thead button { padding: 6px 0; text-align: inherit; line-height: 1.25; }
.sortable thead button::after { content: "\\a0↕"; opacity: 0.5; }
.sortable [aria-sort] { color: var(--ink); }
.sortable [aria-sort="ascending"] button::after { content: "\\a0↑"; opacity: 1; }
.sortable [aria-sort="descending"] button::after { content: "\\a0↓"; opacity: 1; }
.sortable td { line-height: 1.2; }
.sortable td small { display: block; }
.sortable b { font-weight: 600; }
.sortable small { color: var(--muted); font-size: 0.75rem; font-weight: 400; }
.sortable tbody tr:hover { background: var(--paper); }
.sortable .leader { background: #fdf3f0; --mark: var(--you); }
.leader th, .leader td:first-child { font-weight: 700; }
mark.constants { display: block; width: fit-content; margin-left: 34px; padding: 0 4px; font-size: 0.7rem; font-weight: 400; white-space: normal; }
.entry { display: flex; align-items: center; gap: 8px; }
.entry > :nth-child(2) { width: max-content; max-width: min(300px, 16vw); white-space: normal; overflow-wrap: anywhere; }
.replay { flex: none; display: grid; place-content: center; width: 30px; height: 30px; border-radius: 50%; }
a.replay { background: #e7eff7; color: var(--mark, var(--rival)); }
a.replay:hover { background: var(--mark, var(--rival)); color: #fff; }
a.replay::before { content: ""; margin-left: 3px; border: solid transparent; border-width: 6px 0 6px 10px; border-left-color: currentColor; }
.interval { display: block; position: relative; height: 10px; min-width: 110px; color: var(--mark, var(--rival));
  background: linear-gradient(var(--muted) 0 0) var(--zero) 0 / 1px 100% no-repeat, linear-gradient(var(--line) 0 0) 0 50% / 100% 2px no-repeat; }
.interval::before, .interval::after { content: ""; position: absolute; background: currentColor; border-radius: 4px; }
.interval::before { left: var(--low); right: calc(100% - var(--high)); top: 2px; height: 6px; opacity: 0.4; }
.interval::after { left: calc(var(--value) - 4px); top: 1px; width: 8px; height: 8px; }
.off-scale { display: block; text-align: left; font-size: 0.7rem; line-height: 10px; color: var(--muted); }
.riding p { display: flex; flex-wrap: wrap; gap: 4px 16px; align-items: center; margin-top: 10px; font-size: 0.9rem; }
.riding span { scroll-margin-top: 55vh; }
.riding .button { padding-block: 4px; }
.riding :target { padding: 0 6px; border-radius: 4px; background: #fff6dd; font-weight: 700; }
.riding:has(:target) .command { outline: 3px solid var(--rival); }
.run:is(:target, :has(:target)) { border-color: var(--rival); box-shadow: 0 0 0 1px var(--rival); }
.run header { display: flex; flex-wrap: wrap; gap: 8px; align-items: start; }
.run header div { flex: 1 1 280px; min-width: 0; }
.run p { margin: 4px 0; overflow-wrap: anywhere; }
.run figure svg { max-width: 880px; }
.run section { border: 0; padding: 0; }
.run section h2 { font-size: 1rem; }
.run details { margin-top: 12px; }
.run .note { padding: 8px 12px; margin-top: 12px; border-radius: 6px; }
.command { margin: 6px 0; padding: 9px 12px; border-radius: 6px; background: var(--ink); color: #fff; user-select: all; }
@media (max-width: 1480px) { .sortable :is(th, td) { padding-inline: 6px; } .sortable td small { white-space: normal; } }
@media (max-width: 640px) {
  main { padding-inline: 8px; }
  .hero { grid-template: "title" "race" "pitch" / minmax(0, 1fr); gap: 4px; padding-top: 0; }
  .hero > svg { display: none; }
  .hero .about { font-size: 0.85rem; line-height: 1.3; }
  .hero .button { padding-inline: 12px; }
  #scene { height: clamp(150px, 100svh - 400px, 300px); }
  section { padding: 14px 10px; }
  .sortable :is(th, td) { padding: 6px 4px; }
  .key { font-size: 0.78rem; }
  .entry > :nth-child(2) { max-width: 92px; font-size: 0.85rem; }
  .chooser { gap: 4px; }
  .chooser a { display: grid; place-content: center; flex: 1 1 30%; min-height: 44px; padding: 2px 6px; border-radius: 8px;
    font-size: 0.75rem; line-height: 1.15; text-align: center; }
  .sortable thead th { font-size: 0.75rem; }
  .interval { min-width: 100px; }
  .sortable td small { font-size: 0.68rem; }
  .entry { gap: 4px; }
  .entry small { display: none; }
}
@media print {
  @page { size: landscape; margin: 12mm; }
  body { background: none; }
  .hero { display: block; padding: 0; background: none; color: inherit; }
  nav, .hero > :not(.title), .chooser, .replay, .run .button, .sortable thead button::after { display: none; }
  main { max-width: none; padding: 0; }
  section { border: 0; padding: 0; }
  h2, h3, h4 { break-after: avoid; }
  tr, figure, .run header { break-inside: avoid; }
  .scroll { overflow: visible; }
  .sortable { font-size: 0.7rem; }
  .sortable :is(th, td) { padding: 3px 4px; white-space: normal; }
  .sortable thead th, .sortable small { font-size: 0.6rem; }
  .interval { min-width: 70px; print-color-adjust: exact; }
  .command { border: 1px solid var(--line); background: none; color: inherit; }
}
`;
