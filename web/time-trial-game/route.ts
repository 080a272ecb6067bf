import type { Course } from "../../env/course/course.ts";
import { describeCourse } from "../../env/course/describe.ts";
import { elevationAt, profileOf } from "../../env/course/profile.ts";
import { ghostDistanceAt } from "../../env/pacing/ghost.ts";
import { COLORS } from "../theme.ts";
import { area, canvasView, curve, disc, line, type Point } from "./canvas.ts";
import type { Game } from "./game.ts";

/** So that a nearly flat road looks flat. */
const LEAST_RELIEF_M = 20;

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** The course's profile within a box: the point at each distance, and the outline up to one. */
export function profileIn(course: Course, { left, right, top, bottom }: Box) {
  const { length, minElevation, maxElevation } = describeCourse(course);
  const relief = Math.max(maxElevation - minElevation, LEAST_RELIEF_M);
  const at = (metres: number): Point => [
    left + ((right - left) * metres) / length,
    bottom - ((bottom - top) * (elevationAt(profileOf(course), metres) - minElevation)) / relief,
  ];
  const upTo = (metres: number): Point[] =>
    curve(left, at(metres)[0], (x) => at(((x - left) / (right - left)) * length)[1]);
  return { at, upTo };
}

/** The whole course in a strip, with the rider and the ghost on it. */
export function routeView(game: Game): () => void {
  let fitted: { course: Course; width: number; profile: ReturnType<typeof profileIn> } | undefined;
  const show = canvasView("route", ({ pen, width, height }) => {
    const { course, ride, ghost } = game;
    if (fitted?.course !== course || fitted.width !== width) {
      fitted = {
        course,
        width,
        profile: profileIn(course, { left: 16, right: width - 16, top: 12, bottom: height - 7 }),
      };
    }
    const { at, upTo } = fitted.profile;
    area(pen, upTo(ride.length), height, "#344152");
    area(pen, upTo(ride.distance), height, "#6b3a38");
    line(pen, upTo(ride.distance), COLORS.you, 2);
    if (ghost) disc(pen, at(ghostDistanceAt(ghost.trace, ride.time)), 5, "#7db7ea");
    disc(pen, at(ride.distance), 5, "#fff");
  });
  return () => show(game.ride, Math.floor(game.ride.time), game.ride.done, game.ghost);
}
