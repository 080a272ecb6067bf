/** Both riders' telemetry along the track, beside a replay. */
import { KMH } from "../../env/sprint/constants.ts";
import type { RaceSample, RiderSample } from "../../env/sprint/telemetry.ts";
import { SIDES, type Side } from "../../planning/sprint/legs.ts";
import { RACE_M } from "../../planning/sprint/tactics.ts";
import { byId } from "../browser/page.ts";
import { type Html, html } from "../html.ts";

const TICK_M = 100;

export const STRIPS_HTML = html`<figure id="strips" aria-label="Both riders along the track">
<div id="strips-plot"><div id="strips-rows"></div><div id="strips-cursor"></div></div>
<div class="ticks">${Array.from({ length: RACE_M / TICK_M + 1 }, (_, i) => html`<span>${RACE_M - i * TICK_M}</span>`)}</div>
<figcaption>Metres to go. In the keys, a bar above the line is sprint or up, and one below is sit up or down.
<b class="refused">Yellow</b> is refused steering, and <b class="blocked">grey</b> is against a wheel.</figcaption></figure>`;

export const STRIPS_CSS = `
#strips { display: none; flex-direction: column; overflow: visible; margin-top: 12px; padding: 4px 14px 8px; height: 600px; border-radius: 12px;
  background: #16212e; color: #9db0c5; font-size: 0.75rem; line-height: 1.3; print-color-adjust: exact; }
[data-phase=replay] + #strips { display: flex; }
#strips-plot { position: relative; flex: 1; min-height: 0; cursor: pointer; }
#strips-rows { display: flex; flex-direction: column; height: 100%; }
#strips-rows p { display: flex; justify-content: space-between; margin: 4px 0 1px; }
#strips-rows p b { color: #e9eef4; }
#strips svg { flex: 3 1 0; min-width: 0; min-height: 0; overflow: visible;
  background: linear-gradient(90deg, #2a3a4d 1px, #0f1822 0) 0 0 / ${(100 * TICK_M) / RACE_M}% 100%; }
#strips svg.keys { flex-grow: 1; margin-bottom: 2px; }
#strips path { vector-effect: non-scaling-stroke; }
#strips .you { color: #ff7a66; } #strips .rival { color: #6db6f5; }
#strips .refused { color: #ffd75e; } #strips .blocked { color: #8794a3; } #strips .zero { color: #41566e; }
#strips .line { fill: none; stroke: currentColor; stroke-width: 1.5; } #strips .bars { fill: currentColor; }
#strips-cursor { position: absolute; inset-block: 0; border-left: 1px solid #fff; pointer-events: none; }
#strips .ticks { display: flex; justify-content: space-between; margin: 2px -10px; }
#strips .ticks span { width: 20px; text-align: center; white-space: nowrap; }
@media screen and (min-width: 1100px) {
  main:has([data-phase=replay]) { max-width: 1440px; }
  #arena:has([data-phase=replay]) { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 12px; }
  #strips { height: auto; min-height: 0; margin: 0; contain: size; }
}
`;

const xOf = ({ position }: RiderSample): string => Math.min(Math.max(position, 0), RACE_M).toFixed(1);

const plot = (name: string, marks: Html[]): Html =>
  html`<svg class="${name}" viewBox="0 -1 ${RACE_M} 2" preserveAspectRatio="none" aria-hidden="true">${marks}</svg>`;

/** @param least The least that the top of the scale can be. */
function lines(
  samples: readonly RaceSample[],
  [title, unit, least]: [string, string, number],
  read: (own: RiderSample, other: RiderSample) => number,
  sides: readonly Side[] = SIDES,
): Html {
  const values = sides.map((side) => samples.map((one) => read(one[side], one[side === "you" ? "rival" : "you"])));
  const [low, high] = [Math.floor(Math.min(...values.flat())), Math.ceil(Math.max(least, ...values.flat()))];
  const yOf = (value: number): string => (1 - (2 * (value - low)) / (high - low)).toFixed(3);
  const paths = sides.map((side, s) => {
    const points = samples.map((sample, i) => `${xOf(sample[side])} ${yOf(values[s][i])}`);
    return html`<path class="line ${side}" d="M${points.join("L")}"/>`;
  });
  const zero = low < 0 ? [html`<path class="line zero" d="M0 ${yOf(0)}H${RACE_M}"/>`] : [];
  return html`<p><b>${title}</b><span>${low} to ${high} ${unit}</span></p>${plot("", [...zero, ...paths.reverse()])}`;
}

/** A sample tells of the tenth of a second before it. A key is a bar from the middle, and a rule's mark is full height. */
function keys(
  samples: readonly RaceSample[],
  title: string,
  key: "effort" | "steer",
  rule: "blocked" | "refused",
): Html {
  const bars = (side: Side, field: keyof RiderSample, name: string, from: number, height: number): Html => {
    const boxes = samples.slice(1).map(({ [side]: rider }, i) => {
      const left = xOf(samples[i][side]);
      return rider[field] ? `M${left} ${from}H${xOf(rider)}v${-height * rider[field]}H${left}z` : "";
    });
    return html`<path class="bars ${name}" d="${boxes.join("")}"/>`;
  };
  const middle = html`<path class="line zero" d="M0 0H${RACE_M}"/>`;
  const rows = SIDES.map((side) => plot("keys", [middle, bars(side, rule, rule, 1, 2), bars(side, key, side, 0, 0.7)]));
  return html`<p><b>${title}</b></p>${rows}`;
}

export function showStrips(samples: readonly RaceSample[]): void {
  byId("strips-rows").innerHTML = html`${[
    lines(samples, ["Speed", "km/h", 60], ({ speed }) => speed / KMH),
    lines(samples, ["Red's lead", "m", 1], (own, other) => own.position - other.position, ["you"]),
    lines(samples, ["Lane", "m up the track", 2], ({ lane }) => lane),
    lines(samples, ["W′ left", "kJ", 1], ({ wPrimeLeft }) => wPrimeLeft / 1000),
    keys(samples, "Effort keys", "effort", "blocked"),
    keys(samples, "Steering keys", "steer", "refused"),
  ]}`.text;
}

export function moveCursor({ you }: RaceSample): void {
  byId("strips-cursor").style.left = `${(100 * Number(xOf(you))) / RACE_M}%`;
}

/** When the rider in red was at the place that was clicked. */
export function secondsAtClick(samples: readonly RaceSample[], { clientX }: MouseEvent): number {
  const { left, width } = byId("strips-plot").getBoundingClientRect();
  return samples.find(({ you }) => you.position >= (RACE_M * (clientX - left)) / width)?.time ?? Infinity;
}
