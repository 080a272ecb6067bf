/** The course menu and the rider's form. */
import { BUILT_IN_COURSES, builtInCourse } from "../../env/course/built-in.ts";
import type { Course } from "../../env/course/course.ts";
import { describeCourse } from "../../env/course/describe.ts";
import { type Rider, resolveRider } from "../../env/pacing/rider.ts";
import { byId } from "../browser/page.ts";
import { kilometres, percent } from "../format.ts";
import { listen, setText } from "./dom.ts";
import type { Game } from "./game.ts";

type Field = HTMLInputElement | HTMLSelectElement;

const riderInputs = (): Field[] => [...byId<HTMLFormElement>("rider").elements] as Field[];

/** An empty field takes its default. What is no number stays text, for the schema to refuse by name. */
function riderInForm(): Rider {
  const entries = riderInputs()
    .filter(({ value, validity }) => value !== "" || validity.badInput)
    .map(({ name, value }) => [name, value === "" || Number.isNaN(Number(value)) ? value : Number(value)]);
  return resolveRider(Object.fromEntries(entries));
}

function showRider(rider: Rider): void {
  for (const input of riderInputs()) {
    const value = String(rider[input.name as keyof Rider] ?? "");
    input.value = value;
    // A challenge may bring an unlock level that the menu lacks.
    if (input instanceof HTMLSelectElement && input.value !== value)
      input.add(new Option(percent(Number(value), 0), value, false, true));
  }
}

export function setUpSettings(game: Game, siteCourses: readonly Course[]): void {
  const menu = byId<HTMLSelectElement>("course");
  const courses = [...BUILT_IN_COURSES.map(builtInCourse), ...siteCourses];

  function show(): void {
    const { course, rider } = game;
    if (!courses.includes(course)) courses.push(course);
    menu.replaceChildren(...courses.map((other) => new Option(other.name, undefined, false, other === course)));
    const { length, ascent, maxGrade } = describeCourse(course);
    const road = `${kilometres(length)} · ${Math.round(ascent)} m of climbing · steepest ${percent(maxGrade)}`;
    setText("course-facts", `${road} · CP ${rider.cp} W`);
    showRider(rider);
  }

  listen("course", "change", () => {
    const course = courses[menu.selectedIndex];
    menu.selectedIndex = courses.indexOf(game.course);
    game.change({ course, rider: game.rider });
  });
  listen("rider", "change", () => game.change({ course: game.course, rider: riderInForm() }));
  game.on("setting", show);
  show();
}
