export const SPRINT_CSS = `
body { background: #0b1118; color: #e9eef4; color-scheme: dark; --muted: #9db0c5; --line: #2a3a4d; }
main { max-width: 1080px; padding-top: 8px; }
header { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: baseline; margin-top: 16px; }
header p { margin: 0; }
h1 { font-size: 1.3rem; font-style: italic; }
:focus-visible { outline-color: #ffd75e; }
button, select, #lineup input { font: inherit; color: inherit; min-height: 44px; padding: 0 12px; border-radius: 8px;
  background: #1f2e40; border: 1px solid #41566e; }
button { cursor: pointer; font-weight: 600; }
button.primary { background: #c93a26; border-color: #c93a26; color: #fff; }
kbd { font: 600 0.75rem ui-monospace, Menlo, Consolas, monospace; padding: 1px 6px; border-radius: 4px; background: #0006; }
#problem { background: #4a3a10; border-radius: 8px; padding: 10px 14px; overflow-wrap: anywhere; }
#problem:empty { display: none; }

/* The game fills the screen below the site's bar, so that all of it is in view at any size. */
#game { position: relative; display: grid; height: clamp(260px, 100svh - 64px, 760px); scroll-margin: 8px;
  grid-template: "gauges" auto "stage" minmax(0, 1fr) "pads" auto "bar" auto / minmax(0, 1fr); }
#gauges { grid-area: gauges; }
#stage { grid-area: stage; position: relative; }
#replay-bar { grid-area: bar; margin: 6px 0 0; }
#scene { display: block; width: 100%; height: 100%; border-radius: 0 0 12px 12px; outline: 0; }
.card, #countdown, #refusal, #replay-note { position: absolute; left: 50%; translate: -50%; width: max-content; max-width: 94%; text-align: center; }
.card { display: none; top: 4%; max-height: 92%; overflow: auto; padding: 12px 16px; border-radius: 12px; background: #0b1118eb; }
.card p { margin: 0 0 8px; }
#ladder { display: flex; flex-wrap: wrap; justify-content: center; gap: 4px; margin-bottom: 10px; }
#ladder button { min-height: 36px; padding: 0 10px; border-radius: 18px; font-size: 0.85rem; font-weight: 400; overflow-wrap: anywhere; }
#ladder [aria-pressed="true"] { background: #6db6f5; border-color: #6db6f5; color: #0b1118; font-weight: 600; }
#countdown { top: 14%; font: italic 800 6rem/1 system-ui, sans-serif; color: #fff; text-shadow: 0 3px 14px #000a; }
#refusal, #replay-note { margin: 0; padding: 4px 12px; border-radius: 8px; }
#refusal { top: 22%; background: #ffd75e; color: #0b1118; font-weight: 700; }
#replay-note { bottom: 6px; background: #0b1118cc; font-size: 0.85rem; }
#refusal:empty, [data-phase=paused] #refusal, #replay-note:empty, #game:has(#result:not([hidden])) #replay-note { display: none; }
#pause { display: none; position: absolute; top: 10px; right: 10px; background: #0b1118cc; }
[data-phase=ready] #ready, [data-phase=paused] #paused, [data-phase=racing] #pause { display: block; }
[data-phase=stopped] #scene { opacity: 0.3; }
#ending { display: contents; }
#result { position: absolute; grid-area: stage; top: 8px; right: 8px; width: 380px; max-height: calc(100% - 16px); overflow: auto;
  padding: 12px 14px; border-radius: 12px; background: #0f1822f5; font-size: 0.9rem; line-height: 1.3; }
#result h2 { font-size: 1.35rem; line-height: 1.2; font-style: italic; margin: 0; overflow-wrap: anywhere; text-wrap: balance; }
#result p { margin: 2px 0 4px; }
#result th, #result td { padding: 3px 0 3px 8px; }
#result th:first-child { padding-left: 0; white-space: normal; }
#result td:nth-child(2) { color: #ff9d8e; } #result td:nth-child(3) { color: #96cbf8; }
.actions { display: flex; gap: 6px; margin: 8px 0; }
.actions button { flex: auto; padding: 0 8px; line-height: 1.1; } #next { overflow-wrap: anywhere; }

#pads { grid-area: pads; display: grid; grid-template: "ease up down gas" / 1fr 1fr 1fr 2fr; gap: 8px; margin-top: 8px; }
.pad { min-height: 52px; touch-action: none; user-select: none; -webkit-user-select: none; -webkit-touch-callout: none; }
#gas { grid-area: gas; border-color: var(--you); background: #5c2119; }
#ease { grid-area: ease; } #up { grid-area: up; } #down { grid-area: down; }
#pads .lit { background: #e9eef4; color: #0b1118; } #pads .lit kbd { background: #0002; }
#pads #gas.lit { background: var(--you); color: #fff; }
[data-phase=replay] .pad { min-height: 34px; pointer-events: none; }

#lineup { display: grid; grid-template-columns: 1fr 2fr 2fr 1fr 1fr 1.5fr; gap: 8px; margin: 12px 0 16px; }
#lineup label { display: grid; grid-template-columns: minmax(0, 1fr); color: var(--muted); font-size: 0.85rem; }
#lineup label > * { color: #e9eef4; font-size: 1rem; width: 100%; }
#drawn-legs, #legs, #legs > p, #legs fieldset p, #legs .file { grid-column: 1 / -1; margin: 0; }
#drawn-legs:empty, #legs p:empty, #untrained:empty { display: none; }
#legs:not([hidden]) { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 8px; }
#legs fieldset { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); align-content: start; gap: 8px; min-width: 0; margin: 0; padding: 8px; border: 1px solid var(--line); border-radius: 12px; }
#legs fieldset :is(input, select) { padding: 0 8px; } #legs fieldset .file input { padding: 8px; }
#legs .you legend { color: #ff9d8e; } #legs .rival legend { color: #96cbf8; }
#advice { max-width: 680px; margin-bottom: 24px; } #advice :is(th, td) { white-space: normal; } #advice p { margin: 6px 0; }
#untrained { background: #4a3a10; border-radius: 8px; padding: 8px 12px; }
#command { margin: 0; user-select: all; }
#races { display: flex; flex-wrap: wrap; gap: 0 20px; margin: 8px 0 0; } #races a { color: #96cbf8; padding: 8px 0; }
#rules h2 { font-size: 0.9rem; color: #e9eef4; margin: 8px 0 0; } #rules ul { margin: 0; padding-left: 20px; }
.tips { display: grid; grid-template-columns: repeat(auto-fit, minmax(240px, 1fr)); gap: 0 24px; }
.tips b { display: block; color: #e9eef4; }

@media (pointer: coarse) { kbd { display: none; } }
@media (max-width: 640px) {
  main { padding-inline: 8px; }
  .card { width: 94%; padding: 8px; font-size: 0.9rem; }
  #pads { grid-template: "up ease gas" "down ease gas" / 1fr 1fr 1.4fr; }
  [data-phase=replay] #pads { grid-template: "ease up down gas" / repeat(4, 1fr); }
  #game #replay-bar { flex-wrap: nowrap; gap: 6px; font-size: 0.85rem; }
  #game #replay-scrub { min-width: 0; }
  #replay-bar label { flex: none; }
  #replay-clock { display: none; }
  #result { grid-row: stage-start / pads-end; inset: auto 0 0; width: auto; max-height: 54%; padding: 8px 10px; }
  #lineup { grid-template-columns: 1fr 1fr; }
  #legs:not([hidden]) { grid-template-columns: minmax(0, 1fr); }
  #advice small { display: block; } #advice :is(th, td) { padding-inline: 0 4px; }
}
/* A phone on its side: a thumb at each edge. */
@media (max-height: 480px) and (orientation: landscape) {
  #game { grid-template: "gauges gauges gauges" auto "up stage ease" minmax(0, 1fr) "down stage gas" minmax(0, 1fr) "bar bar bar" auto / 13% minmax(0, 1fr) 13%; }
  #pads { display: contents; }
  .pad { min-height: 0; margin: 6px 0 0 6px; padding: 0; }
  #up, #down { margin: 6px 6px 0 0; }
  .card { padding: 8px; font-size: 0.9rem; }
  #result { grid-row: gauges-start / stage-end; grid-column: 1 / -1; inset: 0 0 0 auto; width: max(42%, 320px); max-height: none; padding: 8px 10px; }
  #result h2 { font-size: 1.15rem; }
}
@media print {
  body { background: none; color: var(--ink); color-scheme: light; }
  nav, #pads, #lineup, #races, #watch-champion, .actions, #game #replay-bar { display: none; }
  #game { height: 135mm; color: #e9eef4; print-color-adjust: exact; }
  header .muted, .tips, .tips b, #rules, #rules h2, #advice .muted { color: var(--ink); }
}
`;
