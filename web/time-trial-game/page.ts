import { RECOVERY_MODELS } from "../../env/pacing/model/recovery.ts";
import { DEFAULT_BLOCKS } from "../../env/pacing/plan.ts";
import { RACE_INTENSITIES } from "../../env/pacing/realism.ts";
import { DEFAULT_RIDER } from "../../env/pacing/rider.ts";
import { type Figure, figureFields, POSITIONS, QUANTITIES } from "../../planning/figures.ts";
import { REPLAY_BAR_CSS, replayBarHtml } from "../browser/replay-bar.ts";
import { type Html, html } from "../html.ts";
import { CUE_TABLE_CSS } from "../race-day/cue-table.ts";
import { ROUTE_MAP_CSS } from "../race-day/route-map.ts";
import type { GameData } from "../site/game-data.ts";
import { sitePage } from "../site/shell.ts";
import { ROUTE_LABELS } from "./setup.ts";
import { CSS } from "./style.ts";

const SPEEDS = [1, 5, 20, 60];

const CHOICES: Partial<Record<Figure, Record<string, string>>> = {
  position: { "": "", ...POSITIONS },
  units: { metric: "km, km/h", imperial: "miles, mph" },
  depletion: { stop: "Stop & recover", coast: "Coast & recover" },
  unlock: { 0.2: "20%", 0.5: "50%" },
  recovery: Object.fromEntries(Object.entries(RECOVERY_MODELS).map(([name, { label }]) => [name, label])),
};

function riderField(field: Figure): Html {
  const choices = CHOICES[field];
  const options = Object.entries(choices ?? {}).map(([value, text]) => html`<option value="${value}">${text}</option>`);
  const control = choices
    ? html`<select name="${field}">${options}</select>`
    : html`<input name="${field}" type="${field in QUANTITIES ? "text" : "number"}" step="any">`;
  return html`<label>${figureFields.shape[field].description}${control}</label>`;
}

const FIELDS = Object.keys(figureFields.shape) as Figure[];
const BASICS: Figure[] = ["mass", "cp", "wPrime", "cda"];
const EVERYDAY: Figure[] = ["ftp", "weight", "height", "position"];
const EXTRAS: Figure[] = ["twentyMinutePower", "units"];
const OTHERS = FIELDS.filter((field) => ![...BASICS, ...EVERYDAY, ...EXTRAS, "weather"].includes(field));
const riderInputs = (fields: Figure[]): Html => html`<div class="fields">${fields.map(riderField)}</div>`;

const filePicker = (id: string, label: string, takesMany = false): Html =>
  html`<label class="button">${label}<input id="${id}" class="unseen" type="file" ${takesMany && "multiple"}></label>`;

const reading = (id: string, label: string): Html => html`<div><dt>${label}</dt><dd id="${id}"></dd></div>`;

const STAGE = html`
<div class="menus">
<label>Course <select id="course"></select></label>
<label>Ghost <select id="ghost"></select></label>
<label>Watch a replay <select id="watch"></select></label>
${filePicker("file", "Open a course or challenge")}
</div>
<div id="play">
<div id="stage">
<canvas id="scene" role="img" aria-label="The rider and the ghost on the road"></canvas>
<dl id="readings">${[
  reading("clock", "Time"),
  reading("gap", "Ghost gap"),
  reading("speed", "km/h"),
  reading("power", "Watts"),
  reading("grade", "Gradient"),
  reading("to-go", "To go"),
]}</dl>
<div id="finish" role="status" hidden><p id="finish-who" class="kicker"></p><p id="finish-time"></p><p id="finish-facts"></p></div>
<canvas id="route" role="img" aria-label="The course's profile, and the place on it"></canvas>
<div id="battery"><label for="w-prime">W′</label><meter id="w-prime"></meter><span id="w-prime-text"></span>
<strong id="warning" role="status"></strong></div>
</div>
${replayBarHtml(SPEEDS, 20)}
<p id="replay-note" hidden>Replay of <strong id="replay-name"></strong>
<button id="race-it" class="primary" type="button">Race it</button>
<button id="copy-plan" type="button">Copy its plan</button></p>
<div id="deck">
<div class="row"><button id="ride" class="primary" type="button">Ride</button>
<button id="restart" type="button">Restart</button>
<label class="button"><input id="follow" type="checkbox"> Follow the plan</label></div>
<fieldset id="power-controls" class="row" aria-label="Power">
<input id="handle" type="range" min="0" step="1" aria-label="Power handle">
<label><input id="watts" type="number" min="0" step="any" aria-label="Power in watts"> W</label>
<button id="less" type="button">−25</button><button id="more" type="button">+25</button>
<button id="cp" type="button">CP</button><button id="coast" type="button">Coast</button>
</fieldset>
<div id="speeds" class="row" role="group" aria-label="Playback speed">${SPEEDS.map(
  (speed) => html`<button type="button" value="${speed}" aria-pressed="${String(speed === 1)}">${speed}×</button>`,
)}</div>
<p class="muted keys"><kbd>Space</kbd> ride or stop · <kbd>↑</kbd> <kbd>↓</kbd> ±25 W · with <kbd>Shift</kbd> ±100 W ·
<kbd>C</kbd> critical power · <kbd>0</kbd> coast</p>
</div></div>`;

const RIDER = html`
<section id="rider"><div id="rider-basics"><h2>Your rider</h2>
<p class="muted">Type your figures, or give your mass and fit the rest to rides with a power meter. A grey figure is assumed.
You may type a unit, as in 165 lb or 10 mph. Your files stay in this browser.</p>
<p id="guest-note" class="warning" hidden>These figures came with this course. Your own return with the next one.
<button id="own-rider" type="button">Use my own now</button></p>
<div class="row">
${filePicker("rides", "Fit to recorded rides", true)}
${filePicker("rider-file", "Open a rider file")}
<button id="save-rider" type="button">Save rider file</button>
</div>
${riderInputs([...EVERYDAY, ...BASICS, ...EXTRAS])}</div>
<div id="estimates" class="muted"></div>
<div role="status"><p id="fit-progress"></p><div id="fit"></div></div>
<details id="settings"><summary>Weather, bike and rules</summary>
<p class="muted">A change starts the ride again. An empty field takes its default.</p>
${riderInputs(OTHERS.filter((field) => field in DEFAULT_RIDER))}
<h2>Road realism</h2>
${riderInputs(OTHERS.filter((field) => !(field in DEFAULT_RIDER)))}
</details>
<p id="setup-note" role="status"></p></section>`;

/** By their names in a run's folder. */
const DOWNLOADS = {
  "cue-sheet.html": "Cue sheet",
  "course.fit": "FIT course, for a map",
  "workout.fit": "FIT workout",
  "workout.zwo": "ZWO, for a trainer",
  "challenge.json": "Save challenge",
};

const PLANNER = html`
<section id="planner"><h2 id="plan-title"></h2>
<div class="row tools">
${filePicker("course-file", "Open a course")}
<label class="button"><input id="realistic" type="checkbox"> Realistic</label>
<label>Steps <input id="steps" type="number" min="1" placeholder="${DEFAULT_BLOCKS} equal"></label>
<label>Goal time <input id="race-goal" type="text" placeholder="fastest"></label>
<button id="optimise" class="primary" type="button">Optimise</button>
<button type="button" data-preset="steady-cp">Steady CP</button>
<button type="button" data-preset="climb-recover">Climb and recover</button>
<button id="undo" type="button">Undo</button>
</div>
<progress id="optimise-bar" class="hint" aria-label="Optimising" hidden></progress>
<p id="optimise-note" class="hint" role="status"></p>
<p class="muted hint">Realistic adds corners, altitude and tiring legs, for a plan that a person can ride.
It is ticked for a course of your own. Without it, the physics are the game's.</p>
<details id="race"><summary>Kind of race, laps, part of the course, and name</summary><div class="fields">
<label>Race<select id="race-kind">${Object.keys(RACE_INTENSITIES).map((race) => html`<option value="${race}">${race.replace("-", " ")}</option>`)}</select></label>
<label>${ROUTE_LABELS.from}, in km or as 5 mi<input id="route-from" type="text" placeholder="the start"></label>
<label>${ROUTE_LABELS.to}, in km or as 5 mi<input id="route-to" type="text" placeholder="the finish"></label>
<label>${ROUTE_LABELS.laps}<input id="route-laps" type="number" placeholder="1"></label>
<label>Intensity, as a share of CP: 0.75 before a run, say<input id="intensity" type="number" step="any" placeholder="all-out"></label>
<label>Name, on the cue sheet and the head unit<input id="race-name" type="text" placeholder="the course's"></label>
</div><label class="button"><input id="out-and-back" type="checkbox"> ${ROUTE_LABELS.outAndBack}</label></details>
<details id="forecast"><summary>The day's forecast</summary>
<p class="muted hint">Save <a id="forecast-address" target="_blank" rel="noreferrer">Open-Meteo's forecast for this course</a>
as a file, and open it here. It takes the place of a wind and a temperature that you typed.</p>
<div class="row">${filePicker("forecast-file", "Open a forecast")}<button id="drop-forecast" type="button"></button></div>
<div class="fields"><label>Start, by the clocks there<input id="race-start" type="text" placeholder="2026-07-19 08:30"></label></div></details>
<canvas id="plan" role="img" aria-label="Target power against distance. Paint on it, or use the two fields below."></canvas>
<div class="row tools">
<label>Step <input id="block" type="number" min="1"></label>
<label>Watts <input id="block-watts" type="number" min="0" step="any"></label>
<span id="block-place" class="muted"></span>
</div>
<p id="plan-note" role="status"></p>
<div id="plan-facts"></div>
<div id="plan-actions" class="row">
<button id="ride-plan" type="button">Ride the plan</button>
${Object.entries(DOWNLOADS).map(([file, label]) => html`<button type="button" data-file="${file}">${label}</button>`)}
</div>
<div id="plan-steps"></div>
</section>`;

const RECORDS = html`
<section><h2>Telemetry</h2>
<canvas id="telemetry" role="img" aria-label="Power, W′ and speed against time"></canvas>
<button id="save-telemetry" type="button">Download telemetry CSV</button></section>
<section><h2>Your results</h2>
<div id="results"></div>
<div class="row"><label>Name <input id="player" maxlength="60"></label>
<button id="save-results" type="button">Download results CSV</button></div>
<p class="muted">Informal practice, kept in this browser, which may clear it. Download what matters.
<span id="other-results"></span> <strong id="storage-note" role="status"></strong></p></section>`;

const EXPLANATION = html`
<section><details><summary>How it works</summary>
<p>The lowest finish time wins. Stop freezes the clock, your speed and W′ together, so it gives no rest. Coasting is
different: gravity, the tyres and the air still act. A ghost gives no draft.</p>
<p><strong>W′ is a battery, loosely.</strong> It estimates the work that you can do above critical power (CP). Power above CP
spends it, power below CP restores it, and at CP it holds. The empirical model also recovers just under CP, which is a flaw of that
model and no pacing trick. Neither model is fitted to you, or knows of heat, food or long-term fatigue.</p>
<pre>P &gt; CP: dB/dt = −(P − CP)
P &lt; CP: dB/dt = (W′ − B)/τ
differential: τ = α·W′/(CP − P)
empirical:    τ = α·(546·exp(−0.01·(CP − P)) + 316) s</pre>
<p><strong>An empty W′ is a rule of the game.</strong> You halt, or coast, with the clock running, until W′ is back at the unlock
level. By hand you then resume at 330 W. Real riders are not made to stop.</p>
<p><strong>The bike is a point mass</strong> that never rolls backwards. The force limit keeps a launch's power under its target.
The scene exaggerates the hills and the bike. The built-in courses are made up.</p>
<pre>m·dv/dt = min(ηP/v, Fmax) − ½ρ·CdA·(v + w)·|v + w| − Crr·m·g·cos θ − m·g·sin θ</pre>
<p class="muted">The models follow Martin et al. (1998) for the bike, and Skiba et al. (2012, 2015) for W′.</p>
</details></section>`;

export const timeTrialPage = (data: GameData, script: string): string =>
  sitePage({
    name: "pacing",
    css: REPLAY_BAR_CSS + CUE_TABLE_CSS + ROUTE_MAP_CSS + CSS,
    body: html`<main><header><h1>Time trial</h1><p id="course-facts" class="muted"></p>
<button id="to-rider" type="button">Plan your own race ↓</button>
<p id="intro">Ride a bicycle against the clock. Power above your critical power (CP) drains a small battery, W′, so choose where to spend it.</p></header>
${[STAGE, RIDER, PLANNER, RECORDS, EXPLANATION]}
<div id="notice" hidden><p id="notice-text" role="alert"></p><button id="dismiss" type="button">Dismiss</button></div>
</main>`,
    data,
    script,
  });
