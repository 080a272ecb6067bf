import { CONSTANTS } from "../../env/sprint/constants.ts";
import { spotAt, type TrackPlace } from "./geometry.ts";

/** A canvas whose unit is the metre. */
export type Pen = CanvasRenderingContext2D;

export function trace(pen: Pen, places: readonly TrackPlace[]): void {
  pen.beginPath();
  for (const [position, lane] of places) {
    const { x, y } = spotAt(position, lane);
    pen.lineTo(x, y);
  }
}

export function strokeAlong(pen: Pen, places: readonly TrackPlace[], color: string, width: number): void {
  trace(pen, places);
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke();
}

export function fillWithin(pen: Pen, places: readonly TrackPlace[], color: string): void {
  trace(pen, places);
  pen.fillStyle = color;
  pen.fill();
}

/** One lap, in a lane that may vary along it. */
export const lap = (lane: number | ((position: number) => number)): TrackPlace[] =>
  Array.from({ length: 4 * CONSTANTS.lapLength + 1 }, (_, i) => [i / 4, typeof lane === "number" ? lane : lane(i / 4)]);

export const across = (position: number, fromLane: number, toLane: number): TrackPlace[] => [
  [position, fromLane],
  [position, toLane],
];

export function fillOval(pen: Pen, color: string, x: number, y: number, radiusX: number, radiusY = radiusX): void {
  pen.beginPath();
  pen.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

/** Runs `draw` with the origin at a place on the track, and the direction of travel to the left. */
export function drawAt(pen: Pen, [position, lane]: TrackPlace, draw: () => void): void {
  const { x, y, angle } = spotAt(position, lane);
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  draw();
  pen.restore();
}
