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
body { margin: 0; background: var(--paper); color: var(--ink); font: 16px/1.5 ${FONT}; }
main { max-width: 960px; margin: 0 auto; padding: 24px 16px 48px; }
h1 { font-size: 2rem; line-height: 1.15; margin: 0.2em 0; overflow-wrap: anywhere; }
h2 { font-size: 1.2rem; margin: 0 0 0.5em; }
a { color: var(--rival); }
code, pre { font: 0.85em ui-monospace, Menlo, Consolas, monospace; overflow-wrap: anywhere; white-space: pre-wrap; }
section { background: #fff; border: 1px solid var(--line); border-radius: 10px; padding: 16px 20px; margin: 16px 0; }
summary { cursor: pointer; font-weight: 600; }
figure { margin: 0; overflow-x: auto; }
figure svg { display: block; width: 100%; min-width: 560px; height: auto; }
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
thead th { color: var(--muted); font-size: 0.85rem; font-weight: 600; }
tbody th { font-weight: 400; }
`;
