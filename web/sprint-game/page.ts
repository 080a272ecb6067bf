import { CONSTANTS, FAIR, KMH } from "../../env/sprint/constants.ts";
import { holdPower } from "../../env/sprint/formulas.ts";
import { REPLAY_BAR_CSS, replayBarHtml } from "../browser/replay-bar.ts";
import { type Html, html } from "../html.ts";
import type { GameData } from "../site/game-data.ts";
import { sitePage } from "../site/shell.ts";
import { GAUGES_CSS, GAUGES_HTML } from "./gauges.ts";
import { ADVICE_HTML, LEGS_HTML } from "./legs.ts";
import { STRIPS_CSS, STRIPS_HTML } from "./strips.ts";
import { SPRINT_CSS } from "./style.ts";

const STAGE = html`<div id="stage">
<canvas id="scene" tabindex="0" role="img" aria-label="The race from above, and a map of the track"></canvas>
<div id="countdown" aria-live="assertive"></div>
<p id="refusal" role="status"></p><p id="replay-note"></p>
<div class="card" id="ready"><p class="muted">A bicycle race over two laps: save your legs, then be first to the line.</p><p id="introduction"></p>
<div id="ladder" role="group" aria-label="The ladder of opponents"></div>
<button id="start" class="primary" type="button">Start the race <kbd>SPACE</kbd></button></div>
<div class="card" id="paused"><p>Paused</p>
<button id="resume" class="primary" type="button">Ride on <kbd>P</kbd></button>
<button id="restart" type="button">Restart <kbd>R</kbd></button></div>
<button id="pause" type="button">Pause</button>
</div>`;

const RESULT = html`<div id="ending" aria-live="polite"><div id="result" hidden>
<h2 id="verdict"></h2><p><span id="verdict-note" class="muted"></span> <span id="standing"></span></p>
<div class="actions"><button id="next" class="primary" type="button"></button>
<button id="again" type="button"></button><button id="watch" type="button">Replay</button></div>
<div id="ledger"></div><p id="command-note" class="muted"></p><pre id="command"></pre>
</div></div>`;

const PADS = html`<div id="pads" role="group" aria-label="Hold to ride">
<button class="pad" id="ease" type="button">Sit up <kbd>Z</kbd></button>
<button class="pad" id="up" type="button" aria-label="Up the banking">Up <kbd>↑</kbd></button>
<button class="pad" id="down" type="button" aria-label="Down the banking">Down <kbd>↓</kbd></button>
<button class="pad" id="gas" type="button">Sprint <kbd>SPACE</kbd></button>
</div>`;

const FORM = html`<form id="lineup" autocomplete="off" novalidate>
<label>Rules <select name="rules"><option value="fair">Fair</option><option value="original">Original</option></select></label>
<label>In red <select name="replay"></select></label>
<label>Opponent <select name="rival"></select></label>
<label>Start <select name="start"><option value="lead">In front</option><option value="follow">Behind</option></select></label>
<label>Seed <input name="seed" type="number" min="0" value="0"></label>
<label>Legs <select name="riders"><option value="equal">Equal</option><option value="drawn">Drawn</option><option value="given">Your own</option></select></label>
<p id="drawn-legs" class="muted"></p>${LEGS_HTML}
</form>`;

function tips(): Html {
  const [slow, fast] = [40, 65].map((kmh) => holdPower(kmh * KMH).toFixed(0));
  return html`<div class="tips muted">
<p><b>Lead slowly or do not lead</b>The front costs ${slow} W at 40 km/h and ${fast} W at 65. Anything above
${CONSTANTS.cp} W drains W′, and your sprint fades with it.</p>
<p><b>The pale wedge is the slipstream</b>With no key down you hold the wheel in front, or your speed if nobody is
there. To pass, steer out, as late as you dare.</p>
<p><b>The banking is not a battery</b>Lighter boards are higher. A dive gives back the climb, but not the extra ground
that you rode up there.</p>
</div>`;
}

const RULES_HTML = html`<div id="rules" class="muted"><h2>The fair rules</h2><ul>
<li>Bikes are ${FAIR.riderLength} m long, and cannot overlap. Against a wheel you cannot sprint: steer out first.</li>
<li>The rider ahead may steer towards the other only with a clear bike length between them, and more if the gap is closing.</li>
<li>A leader who has come down the track on the last lap may not go up again.</li>
<li>Opponents see you ${FAIR.reactionSeconds} s late, keys are read ten times a second, and the seed varies the start.</li>
</ul><p>Under the original rules, bikes are short and the rider ahead may block until the last ${CONSTANTS.holdLineFrom} m.</p></div>`;

export function sprintPage(data: GameData, script: string, { isAlone = false } = {}): string {
  const body = html`<main>
<p id="problem" role="alert"></p>
<div id="arena"><div id="game" data-phase="stopped">${GAUGES_HTML}${STAGE}${RESULT}${PADS}${replayBarHtml([0.1, 0.25, 0.5, 1, 2, 4])}</div>${STRIPS_HTML}</div>
${data.races && html`<p id="races">${data.races.map(({ label, link }) => html`<a href="${link}">${label}</a>`)}</p>`}
<header><h1>Match sprint</h1><p class="muted">Two cyclists race two laps of a banked track, where the one behind saves energy and the first over the line wins. To see how to race with your own legs, choose them below.</p></header>
${FORM}${ADVICE_HTML}
${tips()}${RULES_HTML}
</main>`;
  return sitePage({
    name: "sprint",
    css: REPLAY_BAR_CSS + GAUGES_CSS + SPRINT_CSS + STRIPS_CSS,
    body,
    data,
    script,
    isAlone,
  });
}
