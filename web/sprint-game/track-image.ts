import { createStream, integer, uniform } from "../../env/core/random.ts";
import { CONSTANTS } from "../../env/sprint/constants.ts";
import { trackAt } from "../../env/sprint/track.ts";
import { FONT } from "../theme.ts";
import { STRAIGHT_M, type TrackPlace } from "./geometry.ts";
import { across, drawAt, fillOval, fillWithin, lap, type Pen, strokeAlong } from "./pen.ts";

const { lapLength, trackWidth, turnRadius } = CONSTANTS;
export const ARENA_COLOR = "#111923";
const HEIGHT_BANDS = 11;
const HIGH_BAND = HEIGHT_BANDS - 1;
/** The boards reach a little past the lowest and highest lines that a tyre can take. */
const [LOW_EDGE, HIGH_EDGE] = [-0.3, trackWidth + 0.35];
const STANDS_EDGE = HIGH_EDGE + 3.2;
/** This keeps the image under 4096 pixels wide, which any phone can hold as one texture. */
const PIXELS_PER_METRE = 34;

/** Each band is one step of height, lighter as it rises, so a turn shows all of them and a straight only four. */
function paintBanking(pen: Pen): void {
  const topHeight = trackWidth * trackAt((Math.PI * turnRadius) / 2).rise;
  for (let band = HIGH_BAND; band >= 0; band--) {
    const height = ((band + 1) * topHeight) / HEIGHT_BANDS;
    const edge = lap((at) => (band === HIGH_BAND ? HIGH_EDGE : Math.min(height / trackAt(at).rise, HIGH_EDGE)));
    fillWithin(pen, edge, `hsl(${28 + 1.2 * band} ${48 + 2 * band}% ${47 + 3.6 * band}%)`);
  }
}

/** The joints between the boards are what shows the speed. */
function paintBoards(pen: Pen): void {
  const stream = createStream(0, "boards");
  const width = 0.225;
  for (let lane = LOW_EDGE; lane < HIGH_EDGE - width / 2; lane += width) {
    strokeAlong(pen, lap(lane), "#40200818", 0.02);
    for (let at = uniform(stream, 0, 4); at < lapLength; at += uniform(stream, 3, 6)) {
      strokeAlong(pen, across(at, lane, lane + width), "#40200833", 0.03);
    }
  }
}

function write(pen: Pen, text: string, place: TrackPlace, heightM: number, color: string): void {
  drawAt(pen, place, () => {
    // Browsers round very small fonts, so this is a large one, scaled down.
    pen.scale(heightM / 100, heightM / 100);
    Object.assign(pen, { font: `italic 800 100px ${FONT}`, textAlign: "center", textBaseline: "middle" });
    pen.fillStyle = color;
    pen.fillText(text, 0, 0);
  });
}

function paintMarkings(pen: Pen): void {
  fillWithin(pen, lap(LOW_EDGE), "#4a9fd0");
  fillWithin(pen, lap(-1), "#243447");
  fillWithin(pen, lap(-2.2), "#1a2635");
  strokeAlong(pen, lap(0), "#241a12", 0.05);
  strokeAlong(pen, lap(0.7), "#b8281c", 0.05);
  strokeAlong(pen, lap(2.45), "#1c56a0", 0.05);
  for (let toGo = 10; toGo < lapLength; toGo += 10) {
    strokeAlong(pen, across(-toGo, -1, LOW_EDGE), "#ffffffaa", 0.06);
    write(pen, String(toGo), [-toGo, -1.55], 0.55, "#8fa5bd");
  }
  for (const middle of [0, lapLength / 2]) write(pen, "derny", [middle - STRAIGHT_M / 2, 4.4], 2.6, "#ffffff55");
  strokeAlong(pen, across(-200, LOW_EDGE, HIGH_EDGE), "#fff", 0.08);
  strokeAlong(pen, across(0, LOW_EDGE, HIGH_EDGE), "#fff", 0.72);
  strokeAlong(pen, across(0, LOW_EDGE, HIGH_EDGE), "#111", 0.05);
  write(pen, "FINISH", [0, -1.55], 0.55, "#fff");
}

function paintStands(pen: Pen): void {
  const stream = createStream(0, "crowd");
  strokeAlong(pen, lap(HIGH_EDGE + 0.1), "#e9eef4", 0.2);
  for (let lane = HIGH_EDGE + 0.8; lane < STANDS_EDGE; lane += 0.7) {
    strokeAlong(pen, lap(lane), "#1c2836", 0.55);
    for (let at = 0; at < lapLength; at += uniform(stream, 0.55, 1.3)) {
      drawAt(pen, [at, lane], () => {
        fillOval(pen, `hsl(${integer(stream, 360)} 30% 38%)`, 0, 0, 0.23, 0.13);
        fillOval(pen, `hsl(28 30% ${20 + integer(stream, 40)}%)`, 0, 0.03, 0.1);
      });
    }
  }
}

/** Paints the whole velodrome once, and returns a function that copies it, about the origin, to a pen. */
export function paintTrack(): (target: Pen) => void {
  const heightM = 2 * (turnRadius + STANDS_EDGE);
  const image = Object.assign(document.createElement("canvas"), {
    width: (STRAIGHT_M + heightM) * PIXELS_PER_METRE,
    height: heightM * PIXELS_PER_METRE,
  });
  const pen = image.getContext("2d") as Pen;
  pen.setTransform(PIXELS_PER_METRE, 0, 0, PIXELS_PER_METRE, image.width / 2, image.height / 2);
  for (const paint of [paintBanking, paintBoards, paintMarkings, paintStands]) paint(pen);
  const [width, height] = [image.width / PIXELS_PER_METRE, image.height / PIXELS_PER_METRE];
  return (target) => target.drawImage(image, -width / 2, -height / 2, width, height);
}
