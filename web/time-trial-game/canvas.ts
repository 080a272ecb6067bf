import { byId } from "../browser/page.ts";
import { FONT } from "../theme.ts";

export type Pen = CanvasRenderingContext2D;
export type Point = readonly [x: number, y: number];

/** In CSS pixels. */
export interface Surface {
  pen: Pen;
  width: number;
  height: number;
}

/** Gives a function that paints the canvas again if its size, or any of the inputs that it is given, has changed. */
export function canvasView(id: string, paint: (surface: Surface) => void): (...inputs: unknown[]) => void {
  const canvas = byId<HTMLCanvasElement>(id);
  const pen = canvas.getContext("2d") as Pen;
  let [width, height] = [0, 0];
  let painted: unknown[] = [];
  new ResizeObserver(([{ contentRect }]) => {
    ({ width, height } = contentRect);
  }).observe(canvas);
  return (...inputs) => {
    const wanted = [width, height, devicePixelRatio, ...inputs];
    if (width === 0 || wanted.every((input, i) => input === painted[i])) return;
    painted = wanted;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${FONT}`;
    pen.lineCap = "round";
    pen.lineJoin = "round";
    paint({ pen, width, height });
  };
}

function trace(pen: Pen, points: readonly Point[]): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

export function line(pen: Pen, points: readonly Point[], color: string, width: number): void {
  trace(pen, points);
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke();
}

export const rule = (pen: Pen, from: Point, to: Point, color: string, width = 1): void =>
  line(pen, [from, to], color, width);

/** Fills between the points and the level `floor`. */
export function area(pen: Pen, points: readonly Point[], floor: number, fill: string | CanvasGradient): void {
  trace(pen, [[points[0][0], floor], ...points, [points[points.length - 1][0], floor]]);
  pen.fillStyle = fill;
  pen.fill();
}

export function disc(pen: Pen, [x, y]: Point, radius: number, color: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

export function label(pen: Pen, text: string, [x, y]: Point, color: string, align: CanvasTextAlign = "left"): void {
  pen.fillStyle = color;
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

const SAMPLE_PIXELS = 4;

/** The curve `yAt`, from `left` to `right`. */
export function curve(left: number, right: number, yAt: (x: number) => number): Point[] {
  const steps = Math.max(Math.ceil((right - left) / SAMPLE_PIXELS), 1);
  return Array.from({ length: steps + 1 }, (_, i) => {
    const x = left + ((right - left) * i) / steps;
    return [x, yAt(x)];
  });
}
