/** What the user has chosen, as plain data. The course, the rider and the plan that are ridden all follow from it. */
import { z } from "zod";
import type { FullPlan } from "../../agents/pacing/steps.ts";
import { messageOf } from "../../env/core/errors.ts";
import { validate } from "../../env/core/validate.ts";
import { BUILT_IN_COURSES, builtInCourse } from "../../env/course/built-in.ts";
import { type Course, courseLength } from "../../env/course/course.ts";
import { readForecast } from "../../env/course/forecast.ts";
import { type Route, routeOver } from "../../env/course/route.ts";
import { steadyCpGhost } from "../../env/pacing/ghost.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import { type PresetName, presetPlan } from "../../env/pacing/presets.ts";
import { chosenRider, intensitySchema, type RealismChoice } from "../../env/pacing/realism.ts";
import { AIR_FIELDS, type Rider } from "../../env/pacing/rider.ts";
import type { Weather } from "../../env/pacing/weather.ts";
import type { Findings } from "../../planning/briefing.ts";
import {
  assumedDrag,
  checkedEstimates,
  dragProblem,
  type Figure,
  type Figures,
  figureFields,
  readFigures,
} from "../../planning/figures.ts";
import { inWeather, startIn, weatherOn } from "../../planning/forecast.ts";
import { isPerson, missingFigures, windProblem } from "../../planning/given.ts";
import { offsetAt } from "../race-day/time-zone.ts";

/** A course, and what its reader repaired or doubted. */
export interface Road {
  course: Course;
  warnings: string[];
}

export interface Setting {
  course: Course;
  rider: Rider;
}

/** What the user has said of the rider. It holds nothing that is derived from a course, and so outlasts one. */
export interface RiderChoices {
  /** The figures that the user gave. */
  fields: Figures;
  /** As `--realistic`, `--intensity` and `--race`. */
  realism: RealismChoice;
  /** What the fit to recorded rides said of the fields. */
  fit?: { findings: string[]; warnings: string[] };
}

/** What the course and the rider follow from. */
export interface SettingChoices extends RiderChoices {
  road: Road;
  route: Route;
  /** As `--weather` and `--start`. They are for one road. */
  day?: { forecast?: { name: string; text: string }; start?: string };
}

export interface Setup extends SettingChoices {
  /** A preset follows the course and the rider. Blocks stay as they were made, and are fitted to both when ridden. */
  plan: PresetName | Plan;
  /** As `--name` and `--goal`. They are for one road. */
  race?: { name?: string; goal?: string };
  /** What Optimise said of the plan, and the key of the setting that it was made for. An edit drops it. */
  search?: { key: string; warnings: string[]; fullPlan: FullPlan | null; goal?: { seconds: number; maxNp?: number } };
  /** The user's own rider, while that of a link or a challenge has its place. It comes back with the next road. */
  setAside?: RiderChoices;
}

export function ownRiderIn(setup: Setup): RiderChoices {
  const { fields, realism, fit } = setup.setAside ?? setup;
  return { fields, realism, fit };
}

const isAir = ([field]: [string, unknown]): boolean => [...AIR_FIELDS, "weather"].includes(field);

/** The figures of the day. */
export const airIn = (fields: Figures): Figures => Object.fromEntries(Object.entries(fields).filter(isAir));

/** The figures that hold for any race: neither the day's air, nor a cap, which suits one duration. */
export const lastingIn = ({ maxNp: _cap, ...fields }: Figures): Figures =>
  Object.fromEntries(Object.entries(fields).filter((entry) => !isAir(entry)));

export const roadOf = (course: Course): Road => ({ course, warnings: [] });

export const isBuiltIn = ({ course }: Road): boolean =>
  BUILT_IN_COURSES.includes(course.name) && builtInCourse(course.name) === course;

export const FIRST_SETUP: Setup = {
  road: roadOf(builtInCourse("rolling-12km")),
  route: {},
  fields: {},
  realism: {},
  plan: "steady-cp",
};

export const ROUTE_LABELS = { from: "From", to: "To", outAndBack: "Out and back", laps: "Laps" };

/** A rider's field as the form calls it: its label, up to the unit or the explanation. */
export function labelOf(field: PropertyKey): string {
  const [label] = (figureFields.shape[field as Figure]?.description ?? String(field)).split(/[,;.]| \(/);
  return `“${label}”`;
}

/** The weather of the chosen day, or else what stands in its way. */
function weatherOf(course: Course, { forecast, start }: Setup["day"] = {}): { weather?: Weather; problem?: string } {
  if (!forecast)
    return start === undefined ? {} : { problem: "“Start” needs a forecast; open one, or empty the field" };
  if (start === undefined) return { problem: `${forecast.name} needs your “Start”` };
  try {
    const hours = readForecast(new TextEncoder().encode(forecast.text));
    return { weather: weatherOn(course, hours, startIn(hours, start, offsetAt)) };
  } catch (error) {
    return { problem: `${forecast.name}: ${messageOf(error)}` };
  }
}

/** Refuses a value out of range, and a rider who cannot finish the course. */
export function settingOf(choices: SettingChoices): Setting & Road & Findings {
  const { road, route, realism } = choices;
  const { course, warnings } = routeOver(road.course, route, (field) => `“${ROUTE_LABELS[field as keyof Route]}”`);
  const figures = readFigures(
    validate(z.looseObject({}), choices.fields, () => "the rider"),
    labelOf,
  );
  const { fields, estimates, units } = checkedEstimates(figures, labelOf, realism.realistic);
  validate(intensitySchema, realism.intensity, () => "“Intensity”");
  const { weather, problem } = weatherOf(course, choices.day);
  const rider = chosenRider(course, weather ? inWeather(fields, weather) : fields, realism);
  steadyCpGhost(course, rider);
  // The form is filled one field at a time, so these are refused only by Optimise and the downloads.
  const missing = isPerson(rider) ? missingFigures(fields) : undefined;
  const guess = missing
    ? `${missing}; type your own under “Your rider”, or find CP by a fit to recorded rides`
    : (problem ?? dragProblem(figures, labelOf) ?? windProblem(course, rider, route, labelOf));
  if (isPerson(rider)) estimates.push(...assumedDrag(fields));
  return {
    course,
    rider,
    units,
    estimates,
    guess,
    warnings: [...(guess ? [guess] : []), ...road.warnings, ...warnings],
  };
}

/** The plan over the course's length, before the rider's highest power limits it. */
export function blocksOf(plan: Setup["plan"], { course, rider }: Setting): Plan {
  if (typeof plan === "string") return presetPlan(plan, course, rider);
  const [lengthM, madeForM] = [courseLength(course), plan[plan.length - 1].untilM];
  if (madeForM === lengthM) return plan;
  return plan.map(({ untilM, watts }) => ({ untilM: (untilM / madeForM) * lengthM, watts }));
}

export const limitedTo = (plan: Plan, { maxPower }: Rider): Plan =>
  plan.map(({ untilM, watts }) => ({ untilM, watts: Math.min(watts, maxPower) }));
