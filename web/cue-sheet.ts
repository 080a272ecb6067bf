import { describeCourse } from "../env/course/describe.ts";
import type { Challenge } from "../env/pacing/challenge.ts";
import { type Cue, powerRange, terrainOf } from "../env/pacing/cues.ts";
import { formatDuration, kilojoules, kilometres, percent, signed } from "./format.ts";
import { html, htmlTable, page } from "./html.ts";
import { realismInWords } from "./realism.ts";
import { BASE_CSS } from "./theme.ts";

const CSS = `${BASE_CSS}
@page { margin: 12mm; }
body { background: #fff; }
main { max-width: 820px; }
h1 { font-size: 1.5rem; }
th, td { padding: 3px 8px; border-color: var(--muted); }
tr { break-inside: avoid; }
b { font-size: 1.2em; }
@media print { main { padding: 0; } body { font-size: 13px; } .scroll { overflow: visible; } }
`;

const clock = (seconds: number): string => formatDuration(Math.round(seconds)).replace(/\.\d+$/, "");

/** A plan as one table, to print. */
export function renderCueSheet({ course, rider }: Challenge, cues: readonly Cue[]): string {
  const { length, ascent } = describeCourse(course);
  const rows = cues.map((cue, i) => [
    i + 1,
    html`<b>${(cue.fromM / 1000).toFixed(2)}</b>`,
    (cue.untilM / 1000).toFixed(2),
    `${terrainOf(cue)} ${signed(100 * cue.grade, 1)}%`,
    html`<b>${cue.watts.toFixed(0)} W</b>`,
    powerRange(cue.watts).join("–"),
    clock(cue.seconds),
    clock(cue.elapsedSeconds),
    percent(cue.wPrimeLeft / rider.wPrime, 0),
  ]);
  const body = html`<main>
<h1>${course.name}</h1>
<p>${kilometres(length)}, ${ascent.toFixed(0)} m of ascent. For CP ${rider.cp} W, W′ ${kilojoules(rider.wPrime)} and
${rider.mass} kg with the bike.</p>
${htmlTable([["Step", "From km", "To km", "Road", "Power", "Range", "Takes", "Clock", "W′ left"], ...rows])}
<p class="muted">Clock and W′ are at the end of each step. Aim for the middle of a range: its top is more than the plan
allows for. Ease off wherever the road demands it.
${realismInWords(rider).map(([, meaning]) => `${meaning}. `)}</p>
</main>`;
  return page({ title: `${course.name} · cue sheet`, css: CSS, body });
}
