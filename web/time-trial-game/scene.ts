/** The road from the side, with the camera on the rider. Hills and bikes are larger than life. */
import { clamp } from "../../env/core/math.ts";
import { elevationAt } from "../../env/course/profile.ts";
import { ghostDistanceAt } from "../../env/pacing/ghost.ts";
import { COLORS, FONT } from "../theme.ts";
import { area, canvasView, curve, disc, label, line, type Point, rule, type Surface } from "./canvas.ts";
import { drawCyclist, type Kit } from "./cyclist.ts";
import type { Game } from "./game.ts";

const YOU: Kit = { jersey: COLORS.you, dark: COLORS.ink, skin: "#e8b08a", helmet: "#fff" };
const GHOST: Kit = { jersey: "#5b9bd5", dark: "#4a7fb0", skin: "#a9cbe8", helmet: "#e9f3fb" };
const RIDGES = [
  { color: "#b7cfe0", level: 0.5, height: 0.11, drift: 0.02, wavelength: 620 },
  { color: "#a3c2bd", level: 0.61, height: 0.07, drift: 0.07, wavelength: 480 },
  { color: "#96bb93", level: 0.72, height: 0.04, drift: 0.2, wavelength: 400 },
];
const HILL_EXAGGERATION = 2.5;
const TREE_SPACING_M = 17;
const SIGN_SPACING_M = 250;
const CRANK_RADIANS_A_JOULE = 0.03;

interface Camera extends Surface {
  /** Pixels for a metre of the bike. */
  size: number;
  at(metres: number): Point;
  /** The marks, `spacingM` apart, that are in view or just outside it. */
  marks(spacingM: number): number[];
}

function drawBackdrop({ pen, width, height }: Surface, travelledPixels: number): void {
  const sky = pen.createLinearGradient(0, 0, 0, 0.6 * height);
  sky.addColorStop(0, "#b4dbf5");
  sky.addColorStop(1, "#fdf1dc");
  pen.fillStyle = sky;
  pen.fillRect(0, 0, width, height);
  disc(pen, [0.8 * width, 0.4 * height], 0.09 * height, "#fffaf0");
  for (const ridge of RIDGES) {
    const skyline = curve(0, width, (x) => {
      const phase = (2 * Math.PI * (x + ridge.drift * travelledPixels)) / ridge.wavelength;
      const waves = 0.6 * Math.sin(phase) + 0.3 * Math.sin(2.3 * phase + 1) + 0.1 * Math.sin(5.1 * phase);
      return height * (ridge.level + ridge.height * waves);
    });
    area(pen, skyline, height, ridge.color);
  }
}

function drawTrees({ pen, size, at, marks }: Camera): void {
  for (const metres of marks(TREE_SPACING_M)) {
    const chance = Math.abs(Math.sin(metres * 12.9898) * 437.5) % 1;
    if (chance < 0.45) continue;
    const [x, y] = at(metres + 12 * chance);
    const tall = size * (0.5 + 1.3 * chance);
    rule(pen, [x, y], [x, y - tall / 2], "#6d6a55", 4);
    for (const tier of [0.2, 0.45]) {
      const [base, half] = [y - tier * tall, tall * (0.27 - 0.2 * tier)];
      const crown: Point[] = [
        [x - half, base],
        [x, base - 0.55 * tall],
        [x + half, base],
      ];
      area(pen, crown, base, chance > 0.75 ? "#5c9470" : "#73a67c");
    }
  }
}

function drawSigns({ pen, size, at, marks }: Camera, lengthM: number): void {
  pen.font = `700 12px ${FONT}`;
  const sign = (metres: number, text: string, tall: number, color: string): void => {
    const [x, y] = at(metres);
    rule(pen, [x, y], [x, y - tall], "#fff", 3);
    rule(pen, [x - 20, y - tall], [x + 20, y - tall], color, 22);
    label(pen, text, [x, y - tall + 4], "#fff", "center");
  };
  for (const metres of marks(SIGN_SPACING_M)) {
    if (metres > 0 && metres < lengthM) sign(metres, `${metres / 1000} km`, 0.7 * size, COLORS.muted);
  }
  sign(0, "START", 1.75 * size, COLORS.ink);
  sign(lengthM, "FINISH", 1.75 * size, COLORS.you);
}

function drawRider({ pen, size, at }: Camera, metres: number, kit: Kit, crankAngle: number): void {
  const [behind, ahead] = [at(metres - 4), at(metres + 4)];
  pen.save();
  pen.translate(...at(metres));
  pen.rotate(Math.atan2(ahead[1] - behind[1], ahead[0] - behind[0]));
  pen.scale(size, -size);
  drawCyclist(pen, kit, metres / 1.5, crankAngle);
  pen.restore();
}

function drawGhost(camera: Camera, metres: number, riderMetres: number, seconds: number): void {
  const { pen, width, height, size } = camera;
  const [x] = camera.at(metres);
  if (x > -size / 2 && x < width + size / 2) {
    drawRider(camera, metres, GHOST, 9 * seconds);
    return;
  }
  const gap = `ghost ${Math.abs(metres - riderMetres).toFixed(0)} m`;
  if (x < 0) label(pen, `◂ ${gap}`, [12, height - 12], "#fff");
  else label(pen, `${gap} ▸`, [width - 12, height - 12], "#fff", "right");
}

function drawScene(surface: Surface, { ride, ghost }: Game): void {
  const { pen, width, height } = surface;
  // The engine steps 40 times a second; the time that it still owes smooths the frames in between.
  const owedSeconds = ride.done ? 0 : ride.owedSeconds;
  const [here, now] = [ride.distance + ride.speed * owedSeconds, ride.time + owedSeconds];
  const [scale, riderX] = [height / 70, 0.4 * width];
  const heightAt = (metres: number): number => elevationAt(ride.profile, clamp(metres, 0, ride.length));
  const metresAt = (x: number): number => here + (x - riderX) / scale;
  const at = (metres: number): Point => [
    riderX + (metres - here) * scale,
    0.76 * height - (heightAt(metres) - heightAt(here)) * scale * HILL_EXAGGERATION,
  ];
  const marks = (spacingM: number): number[] => {
    const first = Math.floor(metresAt(-120) / spacingM);
    return Array.from({ length: Math.ceil((width + 240) / scale / spacingM) + 1 }, (_, i) => (first + i) * spacingM);
  };
  const camera = { ...surface, size: 0.2 * height, at, marks };

  drawBackdrop(surface, here * scale);
  drawTrees(camera);
  drawSigns(camera, ride.length);
  const road = curve(-10, width + 10, (x) => at(metresAt(x))[1] + 3);
  area(pen, road, height, "#4f8257");
  line(pen, road, "#3c4654", 16);
  for (const metres of marks(10)) {
    const [[x, y], [endX, endY]] = [at(metres), at(metres + 3)];
    rule(pen, [x, y + 5], [endX, endY + 5], "#e8e4d6", 1.5);
  }
  if (ghost) drawGhost(camera, ghostDistanceAt(ghost.trace, now), here, now);
  drawRider(camera, here, YOU, CRANK_RADIANS_A_JOULE * (ride.work + ride.power * owedSeconds));
}

export function sceneView(game: Game): () => void {
  const show = canvasView("scene", (surface) => drawScene(surface, game));
  return () => show(game.ride, game.ride.time, game.ride.owedSeconds, game.ghost);
}
