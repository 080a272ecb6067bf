export const COLORS = {
  ink: "#17202b",
  muted: "#5b6675",
  line: "#dfe3e8",
  paper: "#f7f6f2",
  you: "#d6402b",
  rival: "#1f6fb2",
  ground: "#b9c4ae",
};

export const FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";

export const BASE_CSS = `
:root { ${Object.entries(COLORS)
  .map(([name, color]) => `--${name}: ${color};`)
  .join(" ")} }
* { box-sizing: border-box; }
body { margin: 0; background: var(--paper); color: var(--ink); font: 16px/1.5 ${FONT}; overflow-wrap: break-word; }
main { max-width: 960px; margin: 0 auto; padding: 24px 16px 48px; }
h1 { font-size: 2rem; line-height: 1.15; margin: 0.2em 0; overflow-wrap: anywhere; }
h2 { font-size: 1.2rem; margin: 0 0 0.5em; }
a { color: var(--rival); }
code, pre { font: 0.85em ui-monospace, Menlo, Consolas, monospace; overflow-wrap: anywhere; white-space: pre-wrap; }
section { background: #fff; border: 1px solid var(--line); border-radius: 10px; padding: 16px 20px; margin: 16px 0; }
summary { cursor: pointer; font-weight: 600; }
figure { margin: 0; }
figure svg { display: block; width: 100%; height: auto; }
.narrow-chart { display: none; }
.narrow-chart svg { display: block; width: 100%; max-width: 440px; height: auto; margin: 0 auto; }
@media screen and (max-width: 640px) { .wide-chart { display: none; } .narrow-chart { display: block; } }
@media print { figure, tr, .tiles { break-inside: avoid; } h2 { break-after: avoid; } body { background: #fff; } }
:focus-visible { outline: 3px solid var(--rival); outline-offset: 2px; }
.kicker { color: var(--you); font-weight: 700; letter-spacing: 0.08em; text-transform: uppercase; font-size: 0.8rem; margin: 0; }
.muted, footer { color: var(--muted); font-size: 0.9rem; }
.warning { background: #fff6dd; border-color: #e3c565; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 12px; margin: 16px 0; }
.tiles div { background: #fff; border: 1px solid var(--line); border-radius: 10px; padding: 12px 16px; }
.tiles dt { color: var(--muted); font-size: 0.85rem; }
.tiles dd { margin: 0; font-size: 1.6rem; font-weight: 700; font-variant-numeric: tabular-nums; }
.tiles div:first-child dd { color: var(--you); }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 10px; text-align: right; border-bottom: 1px solid var(--line); white-space: nowrap; }
th:first-child { text-align: left; padding-left: 0; }
thead th { color: var(--muted); font-size: 0.85rem; font-weight: 600; white-space: normal; vertical-align: bottom; }
tbody th { font-weight: 400; }
:is(th, td).name { text-align: left; white-space: normal; overflow-wrap: anywhere; }
td .list { white-space: normal; }
@media screen and (min-width: 761px) { :is(th, td).name { min-width: 7em; } }
@media screen and (max-width: 760px) {
  section { padding-inline: 12px; }
  td[data-heading] { white-space: normal; }
  .stacking thead { display: none; }
  .stacking tr { display: flex; flex-wrap: wrap; gap: 2px 16px; padding: 8px 0; border-bottom: 1px solid var(--line); }
  .stacking :is(th, td) { padding: 0; border: 0; text-align: left; overflow-wrap: anywhere; }
  .stacking .name { flex-basis: 100%; }
  .stacking th.name { font-weight: 600; }
  .stacking td:empty { display: none; }
  .stacking [data-heading]::before { content: attr(data-heading) " "; color: var(--muted); font-size: 0.8rem; font-weight: 400; }
}
@media print { .stacking { font-size: 0.75rem; } .stacking :is(th, td) { padding-inline: 4px; font-size: inherit; white-space: normal; } }
.payoffs { width: auto; border-collapse: separate; border-spacing: 1px; font-size: 0.7rem; line-height: 1.15; print-color-adjust: exact; }
.payoffs :is(th, td) { padding: 5px 2px; border: 0; font-size: inherit; text-align: center; }
.payoffs tr > :first-child { position: sticky; left: 0; min-width: min(30vw, 190px); padding: 0 6px 0 0; background: #fff; text-align: right; white-space: normal; overflow-wrap: anywhere; }
.payoffs thead :is(th, td) { vertical-align: bottom; color: var(--muted); }
.payoffs thead span { display: inline-block; max-height: 190px; writing-mode: vertical-rl; rotate: 180deg; text-align: left; white-space: normal; overflow-wrap: anywhere; }
.payoffs a { display: block; margin: -5px -2px; padding: 5px 2px; color: inherit; text-decoration: none; }
.payoffs a:hover { outline: 2px solid var(--ink); }
.payoffs .won1 { background: #fdeeea; } .payoffs .won2 { background: #f9d2ca; } .payoffs .won3 { background: #f2a698; } .payoffs .won4 { background: #c93a26; color: #fff; }
.payoffs .lost1 { background: #ebf3fa; } .payoffs .lost2 { background: #cbe0f2; } .payoffs .lost3 { background: #9cc3e4; } .payoffs .lost4 { background: var(--rival); color: #fff; }
@media print {
  .payoffs { font-size: min(0.7rem, 26vw / (var(--entries) + 5)); }
  .payoffs tr > :first-child { min-width: 14em; }
  .payoffs td { padding: 0.3em 0.1em; } .payoffs a { margin: 0; padding: 0; }
}
`;
