export const SPRINT_CSS = `
body { background: #0b1118; color: #e9eef4; color-scheme: dark; --muted: #9db0c5; --line: #2a3a4d; --panel: #16212e; }
main { max-width: 1080px; padding-top: 14px; }
header { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: baseline; margin-bottom: 8px; }
header p { margin: 0; }
h1 { font-size: 1.6rem; font-style: italic; }
:focus-visible { outline-color: #ffd75e; }
button, select, #lineup input { font: inherit; color: inherit; min-height: 44px; padding: 0 12px; border-radius: 8px;
  background: #1f2e40; border: 1px solid #41566e; }
button { cursor: pointer; font-weight: 600; }
button.primary { background: #c93a26; border-color: #c93a26; color: #fff; }
kbd { font: 600 0.75rem ui-monospace, Menlo, Consolas, monospace; padding: 1px 6px; border-radius: 4px; background: #0006; }
#problem { background: #4a3a10; border-radius: 8px; padding: 10px 14px; overflow-wrap: anywhere; }
#problem:empty { display: none; }

#gauges { display: grid; grid-template-columns: minmax(0, 1fr) auto minmax(0, 1fr); gap: 0 40px; padding: 10px 16px;
  background: var(--panel); border-radius: 12px 12px 0 0; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
.rider { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 2px 8px; align-items: baseline; white-space: nowrap; }
.rider.you { --jersey: #ff7a66; } .rider.rival { --jersey: #6db6f5; }
.rider .name { color: var(--jersey); font-size: 1.05rem; overflow: hidden; text-overflow: ellipsis; }
.rider .speed b { font-size: 1.5rem; line-height: 1.1; }
.rider .bar { grid-column: 1 / -1; height: 8px; border-radius: 4px; background: #0008; overflow: hidden; }
.rider .bar div { height: 100%; background: var(--jersey); }
.rider .speed, #you-left, #rival-left { text-align: right; }
.rider .dim, .middle span { color: var(--muted); }
.middle { text-align: center; min-width: 190px; align-self: center; }
#clock { margin-right: 8px; }
#to-go { display: block; font-size: 2.2rem; line-height: 1.1; font-style: italic; }

#game { position: relative; display: grid; grid-template-columns: minmax(0, 1fr); }
#stage { position: relative; }
#scene { display: block; width: 100%; height: clamp(240px, 100vh - 280px, 520px); border-radius: 0 0 12px 12px; outline-offset: -3px; }
#scene:focus-visible { outline-width: 2px; }
.card, #countdown { position: absolute; top: 14%; left: 50%; translate: -50%; text-align: center; }
.card { display: none; width: max-content; max-width: 92%; padding: 14px 20px; border-radius: 12px; background: #0b1118eb; }
.card p { margin: 0 0 10px; }
#countdown { font: italic 800 6rem/1 system-ui, sans-serif; color: #fff; text-shadow: 0 3px 14px #000a; }
#pause { display: none; position: absolute; top: 10px; right: 10px; background: #0b1118cc; }
[data-phase=ready] #ready, [data-phase=paused] #paused, [data-phase=racing] #pause { display: block; }
[data-phase=stopped] #scene { opacity: 0.3; }
#result { padding: 14px 16px; margin-top: 10px; border-radius: 12px; background: #0f1822f5; font-size: 0.9rem; }
#result h2 { font-size: 1.35rem; line-height: 1.2; font-style: italic; margin: 0; overflow-wrap: anywhere; text-wrap: balance; }
#result p { margin: 2px 0 4px; }
#result th, #result td { padding: 3px 0 3px 8px; }
#result th:first-child { padding-left: 0; white-space: normal; }
#result td:nth-child(2) { color: #ff9d8e; } #result td:nth-child(3) { color: #96cbf8; }
.actions { display: flex; gap: 6px; margin-top: 10px; } .actions button { flex: auto; padding: 0 8px; }

#pads { display: grid; grid-template: "ease up down gas" / 1fr 1fr 1fr 2fr; gap: 8px; margin-top: 10px; }
.pad { min-height: 52px; touch-action: none; user-select: none; -webkit-user-select: none; -webkit-touch-callout: none; }
#gas { grid-area: gas; border-color: var(--you); background: #5c2119; }
#ease { grid-area: ease; } #up { grid-area: up; } #down { grid-area: down; }
#pads .lit { background: #e9eef4; color: #0b1118; } #pads .lit kbd { background: #0002; }
#pads #gas.lit { background: var(--you); color: #fff; }
[data-phase=replay] .pad { min-height: 34px; pointer-events: none; }

#lineup { display: grid; grid-template-columns: 1fr 2fr 2fr 1fr 1fr; gap: 8px; margin: 16px 0; }
#lineup label { display: grid; grid-template-columns: minmax(0, 1fr); color: var(--muted); font-size: 0.85rem; }
#lineup label > * { color: #e9eef4; font-size: 1rem; width: 100%; }
.tips { display: grid; grid-template-columns: repeat(auto-fit, minmax(240px, 1fr)); gap: 0 24px; }
.tips b { display: block; color: #e9eef4; }

@media (min-width: 900px) {
  #result { position: absolute; grid-area: 2 / 1 / 3 / 2; top: 12px; right: 12px; width: 380px;
    max-height: calc(100% - 24px); margin: 0; overflow: auto; }
}
@media (max-width: 640px) {
  main { padding-inline: 10px; }
  header p, .pad kbd, .card kbd { display: none; }
  #gauges { grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 4px 16px; padding: 8px 12px; font-size: 0.75rem; }
  .middle { grid-area: 1 / 1 / 2 / 3; display: flex; justify-content: space-between; align-items: baseline; }
  #to-go { font-size: 1.6rem; }
  .rider .name { font-size: 0.9rem; } .rider .speed b { font-size: 1.1rem; }
  #you-left, #rival-left { text-align: left; }
  .rider .effort { grid-column: 1 / -1; }
  #scene { height: clamp(240px, 100svh - 340px, 400px); }
  .card { top: 24%; padding: 8px 14px; }
  #pads { grid-template: "up ease gas" "down ease gas" / 1fr 1fr 1.4fr; }
  #lineup { grid-template-columns: 1fr 1fr; }
  #lineup label:first-child { grid-column: span 2; }
}
`;
