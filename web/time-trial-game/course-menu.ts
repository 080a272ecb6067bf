import { courseFingerprint } from "../../agents/export/plan.ts";
import { percent } from "../../env/core/format.ts";
import { parseQuantity, shownIn } from "../../env/core/units.ts";
import { BUILT_IN_COURSES, builtInCourse } from "../../env/course/built-in.ts";
import type { Course } from "../../env/course/course.ts";
import { describeCourse } from "../../env/course/describe.ts";
import type { Route } from "../../env/course/route.ts";
import { byId, setText } from "../browser/page.ts";
import { bindCheckbox, bindField, listen } from "./dom.ts";
import type { Game } from "./game.ts";
import { ownRiderIn, ROUTE_LABELS, type Road, roadOf } from "./setup.ts";

const nameAndShape = (course: Course): string => `${course.name} ${courseFingerprint(course)}`;

/** A distance without a unit is in kilometres. */
const UNITS = { from: 1000, to: 1000, laps: 1 };

function setUpRoute(game: Game): void {
  const change = (changes: Route): void => game.change({ route: { ...game.setup.route, ...changes } });
  for (const [field, unit] of Object.entries(UNITS) as [keyof typeof UNITS, number][]) {
    const read = (): string => String(game.setup.route[field] === undefined ? "" : game.setup.route[field] / unit);
    const inSi = (value: unknown): unknown => {
      if (typeof value === "string") return parseQuantity(value, "length", `“${ROUTE_LABELS[field]}”`);
      return typeof value === "number" ? Math.round(1000 * unit * value) / 1000 : value;
    };
    const write = (value: unknown): void => change({ [field]: inSi(value) });
    game.onAndNow("setup", bindField(byId<HTMLInputElement>(`route-${field}`), read, write));
  }
  const isOutAndBack = (): boolean => game.setup.route.outAndBack === true;
  game.onAndNow(
    "setup",
    bindCheckbox("out-and-back", isOutAndBack, (outAndBack) => change({ outAndBack })),
  );
}

/** Gives the function that adds a road to the menu. */
export function setUpCourseMenu(game: Game, siteCourses: readonly Course[]): (road: Road) => unknown {
  const menu = byId<HTMLSelectElement>("course");
  /** A course that is opened again takes the place of its older self. */
  const roads = new Map<string, Road>();
  const keys = new WeakMap<Road, string>();
  function offer(road: Road): void {
    const key = keys.get(road) ?? nameAndShape(road.course);
    keys.set(road, key);
    roads.set(key, road);
  }
  const gameCourses = [...BUILT_IN_COURSES.map(builtInCourse), ...siteCourses];
  gameCourses.map(roadOf).forEach(offer);
  /** The user's own road gets a plan for a person, and any other the game's physics. */
  const isOwn = ({ course }: Road): boolean =>
    !course.generated && !gameCourses.some((other) => nameAndShape(other) === nameAndShape(course));

  function show(): void {
    const { course, rider, units } = game;
    [...game.memory.roads, game.setup.road].forEach(offer);
    const option = (road: Road) => new Option(road.course.name, undefined, false, road === game.setup.road);
    menu.replaceChildren(...[...roads.values()].map(option));
    const { length, ascent, maxGrade } = describeCourse(course);
    const road = `${shownIn(units, "distance").text(length)} · ${shownIn(units, "elevation").text(ascent)} of climbing · steepest ${percent(maxGrade)}`;
    setText("course-facts", `${road} · CP ${rider.cp} W`);
  }

  listen("course", "change", () => {
    const road = [...roads.values()][menu.selectedIndex];
    // The menu moves only if the game takes the course.
    show();
    const isSameKind = !game.setup.setAside && isOwn(road) === isOwn(game.setup.road);
    game.change({
      road,
      route: {},
      ...(!isSameKind && { realism: { ...ownRiderIn(game.setup).realism, realistic: isOwn(road) } }),
    });
  });
  game.onAndNow("setup", show);
  setUpRoute(game);
  return offer;
}
