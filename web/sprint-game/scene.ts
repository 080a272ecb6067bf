import { clamp } from "../../env/core/math.ts";
import { CONSTANTS, type Rules } from "../../env/sprint/constants.ts";
import { COLORS } from "../theme.ts";
import { STRAIGHT_M, spotAt } from "./geometry.ts";
import { across, fillOval, fillWithin, lap, type Pen, strokeAlong } from "./pen.ts";
import type { Moment } from "./recording.ts";
import { drawRider, drawSlipstream } from "./riders.ts";
import { ARENA_COLOR, paintTrack } from "./track-image.ts";

const { trackWidth, turnRadius } = CONSTANTS;
/** The closest view holds this much: the riders, and enough of the track to steer by. */
const [VIEW_WIDTH_M, VIEW_HEIGHT_M] = [7.5, 9];
/** The camera draws back to hold both riders up to this gap, and then stays with you. */
const WIDEST_GAP_M = 16;
const MAP_WIDTH_M = STRAIGHT_M + 2 * (turnRadius + trackWidth);
const MAP_MIDDLE = lap(trackWidth / 2).filter((_, i) => i % 8 === 0);

/** The camera depends on the moment alone, so a scrubbed replay looks as the race did. */
function aimCamera(pen: Pen, { you, rival }: Moment): void {
  const { width, height } = pen.canvas;
  const gap = clamp(rival.position - you.position, -WIDEST_GAP_M, WIDEST_GAP_M);
  const scale = Math.min(height / VIEW_HEIGHT_M, width / Math.max(VIEW_WIDTH_M, 1.3 * Math.abs(gap) + 5));
  const { x, y, angle } = spotAt(you.position + gap / 2 - 0.5, 2 + 0.25 * (you.lane + rival.lane));
  pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
  pen.rotate(-angle);
  pen.translate(-x, -y);
}

function drawMap(pen: Pen, { you, rival }: Moment): void {
  const { width, height } = pen.canvas;
  const scale = Math.min(0.3 * width, 0.3 * height) / MAP_WIDTH_M;
  pen.setTransform(scale, 0, 0, scale, 68 * scale, 42 * scale);
  fillWithin(pen, MAP_MIDDLE, ARENA_COLOR);
  strokeAlong(pen, MAP_MIDDLE, ARENA_COLOR, trackWidth + 6);
  strokeAlong(pen, MAP_MIDDLE, "#d9b078", trackWidth);
  strokeAlong(pen, across(0, -2, trackWidth + 2), "#fff", 1.6);
  // Yours is the smaller, and on top, so that both show when the riders are together.
  for (const [rider, color, radius] of [
    [rival, COLORS.rival, 5.4],
    [you, COLORS.you, 3],
  ] as const) {
    const { x, y } = spotAt(rider.position, rider.lane);
    fillOval(pen, "#fff", x, y, radius + 0.8);
    fillOval(pen, color, x, y, radius);
  }
}

/** Returns the function that draws a moment on this canvas. */
export function createScene(canvas: HTMLCanvasElement): (moment: Moment, rules: Rules) => void {
  const pen = canvas.getContext("2d", { alpha: false }) as Pen;
  const copyTrack = paintTrack();
  return (moment, rules) => {
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.resetTransform();
    pen.fillStyle = ARENA_COLOR;
    pen.fillRect(0, 0, width, height);

    const { you, rival } = moment;
    aimCamera(pen, moment);
    copyTrack(pen);
    drawSlipstream(pen, you.position >= rival.position ? you : rival, rules);
    drawRider(pen, rival, COLORS.rival, rules);
    drawRider(pen, you, COLORS.you, rules);
    drawMap(pen, moment);
  };
}
