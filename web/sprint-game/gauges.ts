/** Both riders' figures, above the picture of a race. */

import { kilojoules, percent } from "../../env/core/format.ts";
import { CONSTANTS, KMH, type SprintConstants } from "../../env/sprint/constants.ts";
import { aeroDrag } from "../../env/sprint/formulas.ts";
import type { Race } from "../../env/sprint/race.ts";
import type { RiderSample } from "../../env/sprint/telemetry.ts";
import { byId, setText } from "../browser/page.ts";
import { type Html, html } from "../html.ts";
import type { Lineup } from "./lineup.ts";
import type { Moment } from "./recording.ts";

const { laps, lapLength, eta } = CONSTANTS;
/** A rider on the line may be a rounding error short of it. */
const ON_THE_LINE_M = 1e-6;

const riderHtml = (side: "you" | "rival"): Html => html`<div class="rider ${side}">
<b class="name" id="${side}-name"></b><span class="speed"><b id="${side}-speed"></b> km/h</span>
<div class="bar"><div id="${side}-bar"></div></div>
<span class="effort"><b id="${side}-power"></b> <span class="dim saving" id="${side}-saving"></span></span>
<span class="dim left" id="${side}-left"></span>
</div>`;

export const GAUGES_HTML = html`<div id="gauges"><div>${riderHtml("you")}
<div class="middle"><b id="to-go" title="To the line"></b><span id="clock"></span> <span id="gap"></span></div>
${riderHtml("rival")}</div></div>`;

export const GAUGES_CSS = `
#gauges { container-type: inline-size; background: #16212e; color: #e9eef4; border-radius: 12px 12px 0 0; }
#gauges > div { display: grid; grid-template-columns: minmax(0, 1fr) auto minmax(0, 1fr); gap: 0 3cqw; padding: 8px 16px;
  font-size: 0.85rem; line-height: 1.4; font-variant-numeric: tabular-nums; }
.rider { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 2px 8px; align-items: baseline; white-space: nowrap; }
.rider.you { --jersey: #ff7a66; } .rider.rival { --jersey: #6db6f5; }
.rider .name { color: var(--jersey); font-size: 1.05rem; overflow: hidden; text-overflow: ellipsis; }
.rider .speed b { font-size: 1.5rem; line-height: 1.1; }
.rider .bar { grid-column: 1 / -1; height: 8px; border-radius: 4px; background: #0008; overflow: hidden; }
.rider .bar div { height: 100%; background: var(--jersey); }
.rider .speed, .rider .left { text-align: right; }
.rider .dim, .middle span { color: #9db0c5; }
.middle { text-align: center; min-width: 170px; align-self: center; }
#clock { margin-right: 8px; }
#to-go { display: block; font-size: 2.2rem; line-height: 1.1; font-style: italic; }
@container (max-width: 900px) { .rider .saving { display: none; } }
@container (max-width: 640px) {
  #gauges > div { grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 2px 16px; padding: 6px 12px; font-size: 0.75rem; }
  .middle { grid-area: 1 / 1 / 2 / 3; display: flex; justify-content: space-between; align-items: baseline; }
  #to-go { font-size: 1.5rem; }
  .rider .name { font-size: 0.85rem; } .rider .speed b { font-size: 1rem; }
}
@container (max-width: 440px) {
  .rider { grid-template-areas: "name name" "speed effort" "bar left"; gap: 0 8px; align-items: center; }
  .rider .name { grid-area: name; } .rider .bar { grid-area: bar; } .rider .left { grid-area: left; }
  .rider .speed { grid-area: speed; text-align: left; } .rider .effort { grid-area: effort; text-align: right; }
}
@media (max-height: 480px) {
  #gauges > div { padding-block: 2px; font-size: 0.75rem; line-height: 1.2; }
  #to-go { font-size: 1.5rem; }
  .rider .name, .rider .speed b { font-size: 0.95rem; }
  .rider .bar { height: 5px; }
}
`;

function showRider(
  side: "you" | "rival",
  { speed, power, draft, wPrimeLeft }: RiderSample,
  constants: SprintConstants,
): void {
  setText(`${side}-speed`, (speed / KMH).toFixed(1));
  setText(`${side}-power`, `${power.toFixed(0)} W`);
  setText(`${side}-saving`, `wheel saves ${((aeroDrag(speed, 0, constants) * draft * speed) / eta).toFixed(0)} W`);
  setText(`${side}-left`, `W′ ${kilojoules(wPrimeLeft)}`);
  byId(`${side}-bar`).style.width = percent(wPrimeLeft / constants.wPrime);
}

export function showGauges({ time, you, rival }: Moment, race: Race): void {
  const gap = you.position - rival.position;
  const length = laps * lapLength;
  showRider("you", you, race.you.constants);
  showRider("rival", rival, race.hidden.rival.constants);
  setText("to-go", `${Math.min(Math.ceil(Math.max(length - you.position - ON_THE_LINE_M, 0)), length)} m`);
  setText("clock", `${time.toFixed(1)} s`);
  setText("gap", `${Math.abs(gap).toFixed(1)} m ${gap < 0 ? "behind" : "ahead"}`);
}

export function showNames({ replay, rival }: Lineup): void {
  setText("you-name", replay || "You");
  setText("rival-name", rival);
}
