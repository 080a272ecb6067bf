/** A phone on its side. The controls then stand beside the road, so that both fit the screen. */
const SIDEWAYS = "screen and (orientation: landscape) and (max-height: 480px)";

export const CSS = `
[hidden] { display: none !important; }
main { max-width: 1080px; padding-top: 12px; }
header { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: baseline; }
header p { margin: 0; }
#intro { flex-basis: 100%; font-size: 0.9rem; }
#guest-note { padding: 8px 12px; border-radius: 8px; }
header #to-rider { margin-left: auto; padding: 0; border: 0; background: none; color: var(--rival); }
canvas { display: block; width: 100%; }
button, .button, select, input { font: inherit; color: inherit; }
button, .button, select, input[type=number], input[type=text], #player {
  min-height: 44px; padding: 0 12px; border: 1px solid #b6bec9; border-radius: 8px; background: #fff; }
button, .button { cursor: pointer; font-weight: 600; touch-action: manipulation; }
.button { display: inline-flex; gap: 8px; align-items: center; justify-content: center; position: relative; }
.button:has(.unseen:focus-visible) { outline: 3px solid var(--rival); outline-offset: 2px; }
.unseen { position: absolute; opacity: 0; width: 1px; }
.primary { background: var(--you); border-color: var(--you); color: #fff; }
[aria-pressed=true] { background: var(--ink); border-color: var(--ink); color: #fff; }
:disabled:not(fieldset) { opacity: 0.5; cursor: default; }
input, progress { accent-color: var(--you); }
kbd { font: inherit; padding: 0 5px; border: 1px solid #b6bec9; border-radius: 4px; background: #fff; }
fieldset { border: 0; margin: 0; padding: 0; min-width: 0; }
.row, #deck, #replay-note { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; }
.row :is(input[type=number], #race-goal) { width: 5.4em; padding-right: 4px; }
.menus, .fields { display: grid; gap: 8px 12px; align-items: end; margin: 8px 0 12px; }
.menus { grid-template-columns: repeat(3, 1fr) auto; }
.fields { grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); row-gap: 0; }
/* Labels, fields and refusals each line up across a row. */
.fields label { grid-row: span 3; grid-template-rows: subgrid; align-items: end; margin-top: 8px; }
.fields .refusal { align-self: start; }
.menus label:not(.button), .fields label { display: grid; min-width: 0; font-size: 0.85rem; color: var(--muted); }
.menus select, .fields :is(input, select) { width: 100%; min-width: 0; font-size: 1rem; color: var(--ink); }

#stage { position: relative; border-radius: 14px; overflow: hidden; background: var(--ink); color: #fff; }
#play { scroll-margin: 4px; }
#scene { height: clamp(260px, 100svh - 400px, 380px); }
#route { height: 56px; }
#readings { position: absolute; inset: 12px 20px auto; display: flex; gap: 0 28px; margin: 0; color: var(--ink); }
#readings div { min-width: 70px; text-align: right; }
#readings div:nth-child(-n + 2) { min-width: 130px; text-align: left; }
#readings div:nth-child(2) { margin-right: auto; }
#readings dt { font-size: 0.7rem; font-weight: 600; letter-spacing: 0.06em; text-transform: uppercase; }
#readings dd { margin: 0; font-size: 1.5rem; font-weight: 800; line-height: 1.15; white-space: nowrap; }
#readings, #battery, #finish { font-variant-numeric: tabular-nums; }
#gap[data-side=ahead] { color: #0b6337; }
#gap[data-side=behind] { color: #a82412; }
#battery { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: center; padding: 10px 16px; --charge: #3ecf8e; }
#battery.low { --charge: #ff7a59; }
#battery label { font-weight: 800; }
#w-prime { flex: 1; height: 28px; }
#w-prime::-webkit-meter-bar { height: 16px; border: 0; background: #344152; }
#w-prime::-webkit-meter-optimum-value { background: var(--charge); }
#w-prime::-moz-meter-bar { background: var(--charge); }
@supports selector(::-moz-meter-bar) { #w-prime { appearance: none; height: 16px; margin: 6px 0; background: #344152; } }
#w-prime-text { min-width: 8em; text-align: right; }
#warning { position: absolute; left: 50%; bottom: 116px; translate: -50%; padding: 4px 14px; border-radius: 20px;
  background: #b92c18; white-space: nowrap; }
#warning:empty { padding: 0; }
#finish { position: absolute; right: 20px; top: 90px; width: min(380px, 100% - 40px); padding: 12px 20px;
  border-radius: 12px; background: #fffffff0; color: var(--ink); box-shadow: 0 8px 30px #17202b40; overflow-wrap: anywhere; }
#finish p { margin: 0; }
#finish-time { font-size: 2.4rem; font-weight: 800; line-height: 1.2; }

#deck { margin-top: 8px; gap: 8px 16px; }
#deck :is(button, .button) { padding: 0 8px; min-width: 44px; font-size: 0.9rem; }
#deck #ride { min-width: 5.8em; }
#power-controls { flex: 1 1 420px; }
#handle { flex: 1 1 60px; min-width: 0; min-height: 44px; margin: 0; }
#speeds { gap: 3px; }
.keys { flex-basis: 100%; margin: 0; }
#replay-note, #plan-title { overflow-wrap: anywhere; }
.tools { align-items: start; }
.tools label:not(.button) { display: grid; grid-template-columns: auto auto; gap: 0 8px; align-items: center; justify-content: start; }
#optimise-bar { width: 100%; margin-top: 8px; }
#steps { width: 7.4em; }
#block-place { line-height: 44px; }
.refusal { grid-column: 1 / -1; color: #a82412; font-size: 0.85rem; font-weight: 600; }
#setup-note:empty, #optimise-note:empty, #fit-progress:empty { display: none; }
section section { margin: 12px 0; padding: 8px 16px; }
section ul { margin: 8px 0; padding-left: 20px; overflow-wrap: anywhere; }
.hint { margin: 8px 0; }
summary { padding: 6px 0; }
.cues { margin-top: 12px; }
#plan-facts p { margin: 4px 0; }
#plan { height: min(240px, 55svh); margin: 12px 0; touch-action: pan-y; cursor: crosshair; }
#plan-actions { margin-top: 8px; }
#plan-note { margin: 12px 0 0; font-weight: 600; }
#telemetry { height: 300px; margin-bottom: 8px; }
#results { margin-bottom: 12px; }
#notice { position: fixed; inset: auto 16px 16px; max-width: 720px; margin: auto; display: flex; gap: 12px; align-items: center;
  padding: 8px 16px; border: 1px solid #e3c565; border-radius: 10px; background: #fff6dd; box-shadow: 0 8px 30px #17202b40; }
#notice p { flex: 1; margin: 0; overflow-wrap: anywhere; white-space: pre-line; }

@media (max-width: 760px), ${SIDEWAYS} {
  h1 { font-size: 1.4rem; }
  section { padding: 12px; }
  #scene { height: clamp(200px, 100svh - 370px, 270px); }
  #deck { gap: 6px; }
  #route { height: 40px; }
  #readings { inset: 8px 12px auto; display: grid; grid-template-columns: repeat(3, 1fr); gap: 2px 8px; }
  #readings div:nth-child(n) { min-width: 0; text-align: left; }
  #readings dd { font-size: 1.05rem; }
  #warning { top: 88px; bottom: auto; font-size: 0.85rem; }
  #finish { font-size: 0.85rem; }
  #deck > .row { flex: 1 1 100%; }
  #deck > .row > :is(button, .button) { flex: 1 1 auto; }
  #deck #power-controls button { flex: 1 1 20%; }
  #handle { flex-basis: 55%; }
  .keys { display: none; }
}

@media screen and (max-width: 760px) {
  .menus, .fields { grid-template-columns: 1fr 1fr; }
  #plan-steps .cues { width: auto; margin-inline: -9px; }
  .menus .button { font-size: 0.8rem; line-height: 1.2; text-align: center; }
}

@media ${SIDEWAYS} {
  #play { display: grid; grid-template: auto 1fr / 1fr 270px; gap: 0 10px; align-items: start; }
  #stage { grid-row: span 2; }
  #scene { height: calc(100svh - 98px); }
  #deck { margin: 0; }
}

/* On paper the page is the plan. */
@media print {
  body { background: #fff; font-size: 13px; }
  nav, .menus, #play, #notice, main > section:not(#planner), .tools, .hint, #race, #plan-actions, #to-rider, #intro { display: none; }
  main, #planner { padding: 0; border: 0; }
  #plan { width: auto; max-width: 100%; height: auto; max-height: 200px; }
}
`;
