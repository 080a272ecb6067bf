import { FAIR, type Rules } from "../../env/sprint/constants.ts";
import type { RiderSample } from "../../env/sprint/telemetry.ts";
import { fairSlipstreamEdge, slipstreamEdge, type TrackPlace } from "./geometry.ts";
import { drawAt, fillOval, fillWithin, type Pen } from "./pen.ts";

/** One veil for each 4% of the drag spared, so the air is palest where it is cheapest. */
const VEILS = {
  original: Array.from({ length: 9 }, (_, i) => slipstreamEdge(0.04 * (i + 1))),
  fair: Array.from({ length: 7 }, (_, i) => fairSlipstreamEdge(0.04 * (i + 1))),
};
/** The drawing below, from the front of its front tyre to the back of its rear one. It is under 0.5 m wide. */
const DRAWN_LENGTH_M = 1.08;
const METRES_PER_PEDAL_TURN = 7.5;
const SKIN = "#f0c4a0";

export function drawSlipstream(pen: Pen, { position, lane }: RiderSample, rules: Rules): void {
  for (const edge of VEILS[rules]) {
    const places = edge.map(([gap, across]): TrackPlace => [position - gap, lane + across]);
    fillWithin(pen, places, "#eaf7ff24");
  }
}

function limb(pen: Pen, color: string, width: number, ...points: [x: number, y: number][]): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.stroke();
}

/** From above, with the front tyre at the rider's position. Under the original rules the bike is short, to fit their following gap. */
export function drawRider(pen: Pen, { position, lane, power }: RiderSample, color: string, rules: Rules): void {
  const stroke = power > 0 ? Math.sin((2 * Math.PI * position) / METRES_PER_PEDAL_TURN) : 0;
  const sway = stroke * power * 3e-5;
  drawAt(pen, [position, lane], () => {
    if (rules === "fair") pen.scale(FAIR.riderLength / DRAWN_LENGTH_M, 1);
    fillOval(pen, "#1a0d0038", 0.58, 0.08, 0.5, 0.2);
    limb(pen, "#0d1117", 0.055, [0.03, 0], [1.05, 0]);
    limb(pen, "#0d1117", 0.04, [0.13, -0.16], [0.2, -0.16], [0.2, 0.16], [0.13, 0.16]);
    for (const side of [-1, 1]) {
      limb(pen, "#1b2330", 0.12, [0.8, 0.07 * side], [0.62 + 0.09 * side * stroke, 0.16 * side]);
      limb(pen, SKIN, 0.06, [0.42, 0.15 * side + sway], [0.32, 0.21 * side], [0.17, 0.16 * side]);
    }
    fillOval(pen, "#fff", 0.57, sway, 0.27, 0.175);
    fillOval(pen, color, 0.57, sway, 0.25, 0.155);
    limb(pen, "#fff", 0.04, [0.62, sway - 0.13], [0.62, sway + 0.13]);
    fillOval(pen, color, 0.32, sway, 0.135, 0.105);
    fillOval(pen, "#fff", 0.32, sway, 0.115, 0.085);
  });
}
