import { disc, line, type Pen, type Point, rule } from "./canvas.ts";

export interface Kit {
  jersey: string;
  dark: string;
  skin: string;
  helmet: string;
}

/** Metres from the road under the middle of the bike, with y upwards. */
const WHEEL_RADIUS = 0.34;
const REAR_HUB: Point = [-0.5, WHEEL_RADIUS];
const FRONT_HUB: Point = [0.52, WHEEL_RADIUS];
const BRACKET: Point = [-0.09, 0.28];
const SEAT: Point = [-0.22, 0.8];
const STEM: Point = [0.37, 0.82];
const HIP: Point = [-0.24, 1];
const SHOULDER: Point = [0.27, 1.15];
const ELBOW: Point = [0.37, 0.9];
const HAND: Point = [0.65, 0.96];
const HEAD: Point = [0.45, 1.22];
const CRANK = 0.17;
const LEG_BONE = 0.47;

const around = ([x, y]: Point, radius: number, clockwise: number): Point => [
  x + radius * Math.cos(clockwise),
  y - radius * Math.sin(clockwise),
];

function drawLeg(pen: Pen, crankAngle: number, kit: Kit): void {
  const foot = around(BRACKET, CRANK, crankAngle);
  const [dx, dy] = [foot[0] - HIP[0], foot[1] - HIP[1]];
  const knee = around(HIP, LEG_BONE, -Math.atan2(dy, dx) - Math.acos(Math.hypot(dx, dy) / (2 * LEG_BONE)));
  rule(pen, knee, foot, kit.skin, 0.09);
  rule(pen, HIP, knee, kit.dark, 0.15);
  rule(pen, foot, [foot[0] + 0.11, foot[1] - 0.02], kit.helmet, 0.07);
}

function drawWheel(pen: Pen, hub: Point, angle: number, rimWidth: number, kit: Kit): void {
  pen.beginPath();
  pen.arc(...hub, WHEEL_RADIUS - rimWidth / 2, 0, 2 * Math.PI);
  pen.strokeStyle = kit.dark;
  pen.lineWidth = rimWidth;
  pen.stroke();
  for (const third of [0, 1, 2]) rule(pen, hub, around(hub, 0.3, angle + (third * 2 * Math.PI) / 3), kit.dark, 0.04);
  disc(pen, around(hub, 0.29, angle), 0.022, kit.helmet);
}

/** Draws at the pen's origin, in metres with y upwards. */
export function drawCyclist(pen: Pen, kit: Kit, wheelAngle: number, crankAngle: number): void {
  drawLeg(pen, crankAngle + Math.PI, kit);
  drawWheel(pen, REAR_HUB, wheelAngle, 0.3, kit);
  drawWheel(pen, FRONT_HUB, wheelAngle, 0.08, kit);
  line(pen, [BRACKET, REAR_HUB, SEAT, BRACKET, STEM, SEAT], kit.jersey, 0.05);
  rule(pen, STEM, FRONT_HUB, kit.jersey, 0.05);
  line(pen, [STEM, ELBOW, HAND], kit.dark, 0.04);
  rule(pen, SEAT, HIP, kit.dark, 0.04);
  line(pen, [HIP, [0, 1.12], SHOULDER], kit.jersey, 0.22);
  drawLeg(pen, crankAngle, kit);
  line(pen, [SHOULDER, ELBOW, HAND], kit.skin, 0.07);
  rule(pen, SHOULDER, [0.31, 1.05], kit.jersey, 0.11);
  disc(pen, HEAD, 0.095, kit.skin);
  rule(pen, [0.47, 1.28], [0.36, 1.3], kit.helmet, 0.15);
  rule(pen, [0.4, 1.3], [0.24, 1.32], kit.helmet, 0.07);
}
