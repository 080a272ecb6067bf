/** The form's part for two riders' legs, and how the open champion would race with them. */
import { compileFast } from "../../agents/sprint/networks.ts";
import { readingFrom } from "../../env/core/errors.ts";
import { parseJson } from "../../env/core/validate.ts";
import { KINDS, LEG_NAMES, type Legs } from "../../env/sprint/legs.ts";
import { createRace } from "../../env/sprint/race.ts";
import { STARTS } from "../../env/sprint/setup.ts";
import { traceRace } from "../../env/sprint/telemetry.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { figuresInFile } from "../../planning/rider-file.ts";
import { ADVICE_KEY, adviceFrom, adviceRows, type Outcome, outcomeOf } from "../../planning/sprint/advice.ts";
import {
  type BothLegs,
  type Kind,
  LEG_LABELS,
  legField,
  legsOfKind,
  legText,
  readLegs,
  SIDES,
  type Side,
  untrainedWarning,
} from "../../planning/sprint/legs.ts";
import { commandBlock } from "../boards/commands.ts";
import { byId, decodeUtf8, setText } from "../browser/page.ts";
import { type Html, html, htmlTable } from "../html.ts";
import type { GameData } from "../site/game-data.ts";
import { legFlags } from "./lineup.ts";

/** From each start. */
const ADVICE_SEEDS = 200;
/** So few races take under a frame, and the game goes on between them. */
const RACES_AT_ONCE = 4;
const KIND_LABELS: Record<Kind, string> = { kicker: "Kicker", usual: "Usual", long: "Long" };

const sideHtml = (side: Side): Html => html`<fieldset class="${side}">
<legend>${side === "you" ? "Your legs" : "The opponent's legs"}</legend>
<label>Kind <select id="${side}-kind">${Object.entries(KIND_LABELS).map(([kind, label]) => html`<option value="${kind}">${label}</option>`)}<option value="" disabled>Other</option></select></label>
${LEG_NAMES.map((name) => html`<label>${LEG_LABELS[name]} <input name="${legField(side, name)}" type="text"></label>`)}
<label class="file">Rider file <input id="${side}-file" type="file"></label><p id="${side}-notes" class="muted"></p>
</fieldset>`;

export const LEGS_HTML = html`<div id="legs" hidden>${SIDES.map(sideHtml)}
<p class="muted">Mass is rider and bike. Units such as 180lb work too.</p></div>`;

export const ADVICE_HTML = html`<div id="advice" hidden><h2>How to race it</h2>
<p class="muted">The open champion rides both bikes, ${ADVICE_SEEDS} times from each start. It is one trained rider in a model.</p>
<p id="untrained" role="status"></p><div id="advice-figures" aria-live="polite"></div>
<button id="watch-champion" type="button">Watch it ride</button></div>`;

export function showLegs(form: HTMLFormElement, side: Side, legs: Legs): void {
  for (const name of LEG_NAMES) {
    (form.elements.namedItem(legField(side, name)) as HTMLInputElement).value = legText(name, legs[name]);
  }
  const isOfKind = (kind: Kind): boolean => LEG_NAMES.every((name) => legsOfKind(kind)[name] === legs[name]);
  byId<HTMLSelectElement>(`${side}-kind`).value = (Object.keys(KINDS) as Kind[]).find(isOfKind) ?? "";
}

/** If a kind or a rider file has just been chosen, writes its figures in the form. */
export async function takeChoice(form: HTMLFormElement, control: HTMLInputElement): Promise<void> {
  const side = SIDES.find((each) => control.closest(`fieldset.${each}`));
  if (!side) return;
  setText(`${side}-notes`, "");
  if (control.id === `${side}-kind`) showLegs(form, side, legsOfKind(control.value as Kind));
  const file = control.files?.[0];
  if (!file) return;
  const bytes = new Uint8Array(await file.arrayBuffer());
  // The same file can then be chosen again.
  control.value = "";
  const { legs, notes } = readingFrom(file.name, () =>
    readLegs(side, figuresInFile(parseJson(decodeUtf8(bytes))), {}, (figure) => `"${figure}"`),
  );
  showLegs(form, side, legs);
  setText(`${side}-notes`, [`From ${file.name}`, ...notes].map((note) => `${note}.`).join(" "));
}

function withSmallRange(cell: string): Html {
  const [figure, range] = cell.split(/(?=\()/);
  return html`${figure}${range && html`<small>${range}</small>`}`;
}

/** The legs that the advice is for, or is being ridden for. */
let advised = "";

export async function showAdvice({ openChampion }: GameData, riders: BothLegs | undefined): Promise<void> {
  const flags = riders && openChampion ? legFlags(riders) : "";
  if (flags === advised) return;
  advised = flags;
  byId("advice").hidden = !flags;
  if (!riders || !openChampion) return;
  const warning = untrainedWarning(riders);
  setText("untrained", warning ? `Warning: ${warning}.` : "");
  setText("advice-figures", "Riding…");
  const policy = compileFast(openChampion) as SprintPolicy;
  const outcomes = { lead: [] as Outcome[], follow: [] as Outcome[] };
  for (const start of STARTS) {
    for (let seed = 0; seed < ADVICE_SEEDS; seed++) {
      if (seed % RACES_AT_ONCE === 0) await new Promise((resume) => setTimeout(resume));
      if (advised !== flags) return;
      const race = createRace({ riders, rival: policy, start, seed });
      outcomes[start].push(outcomeOf(race, traceRace(race, policy)));
    }
  }
  const rows = adviceRows({ lead: adviceFrom(outcomes.lead), follow: adviceFrom(outcomes.follow) });
  byId("advice-figures").innerHTML =
    html`${htmlTable(rows.map((row) => row.map(withSmallRange)))}<p class="muted">${ADVICE_KEY}</p>
${commandBlock(`derny race${flags} --seeds 0..${ADVICE_SEEDS - 1}`)}`.text;
}
