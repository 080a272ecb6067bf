/** Makes a race's route from a course: a part of it, there and back, or several laps. */
import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { interpolate } from "../core/math.ts";
import { validate } from "../core/validate.ts";
import { type Course, courseLength } from "./course.ts";
import { metresBetween, roundDegrees, roundMetres, wrapLongitude } from "./geometry.ts";
import { lengthProblem, MAX_SAMPLES, MIN_COURSE_M } from "./limits.ts";
import { elevationAt, profileOf } from "./profile.ts";
import { resolveCourse } from "./resolve.ts";
import { courseSchema } from "./schema.ts";

export const routeFields = {
  from: z.number().min(0).optional().describe("Where the part to ride begins, in metres"),
  to: z.number().positive().optional().describe("Where it ends, in metres"),
  outAndBack: z.boolean().optional().describe("Turn at its end, and ride back to its start"),
  laps: z.int().min(1).max(1000).optional().describe("How many times all of that is ridden"),
};
const routeSchema = z.strictObject(routeFields);
export type Route = z.output<typeof routeSchema>;

/** A sample this close to a cut is dropped, since a sliver of road would have a noisy slope. */
const SLIVER_M = 0.5;
/** A lap that ends this close to its start is a loop, and any difference in height there is an error of the file. */
const LOOP_GAP_M = 200;
/** Without positions, the heights must tell: they may differ by this share of the lap's length. */
const LOOP_DRIFT = 0.002;

const inKm = (metres: number): string => String(Number((metres / 1000).toFixed(3)));

/** The course's samples at these indices, laid at new distances. */
function relaid(course: Course, name: string, indices: number[], distance: number[]): Course {
  const picked = (values: number[]): number[] => indices.map((i) => values[i]);
  const { latitude, longitude } = course;
  const positions = latitude && longitude && { latitude: picked(latitude), longitude: picked(longitude) };
  return { ...course, name, distance: distance.map(roundMetres), elevation: picked(course.elevation), ...positions };
}

function partOf(course: Course, fromM: number, toM: number): Course {
  const { distance, latitude, longitude } = course;
  const places = [fromM, ...distance.filter((at) => at > fromM + SLIVER_M && at < toM - SLIVER_M), toM];
  const part: Course = {
    ...course,
    name: `${course.name}, ${inKm(fromM)}–${inKm(toM)} km`,
    distance: places.map((at) => roundMetres(at - fromM)),
    elevation: places.map((at) => roundMetres(elevationAt(profileOf(course), at))),
  };
  if (!latitude || !longitude) return part;
  // Measured from the start, longitudes do not leap at the antimeridian.
  const east = longitude.map((degrees) => wrapLongitude(degrees - longitude[0]));
  return {
    ...part,
    latitude: places.map((at) => roundDegrees(interpolate(distance, latitude, at))),
    longitude: places.map((at) => roundDegrees(wrapLongitude(longitude[0] + interpolate(distance, east, at)))),
  };
}

function thereAndBack(course: Course): Course {
  const out = [...course.distance.keys()];
  const back = out.slice(0, -1).reverse();
  const distance = [...course.distance, ...back.map((i) => 2 * courseLength(course) - course.distance[i])];
  return relaid(course, `${course.name}, out and back`, [...out, ...back], distance);
}

/** How far a lap ends from its start, in words. Undefined for a loop. */
function gapOf(lap: Course, riseM: number): string | undefined {
  const { latitude, longitude } = lap;
  const height = `${Math.abs(riseM).toFixed(0)} m ${riseM > 0 ? "above" : "below"} its start`;
  if (!latitude || !longitude) return Math.abs(riseM) > LOOP_DRIFT * courseLength(lap) ? height : undefined;
  const [start, end] = [0, latitude.length - 1].map((i) => ({ latitude: latitude[i], longitude: longitude[i] }));
  const gapM = metresBetween(start, end);
  return gapM > Math.min(LOOP_GAP_M, courseLength(lap) / 10) ? `${gapM.toFixed(0)} m from and ${height}` : undefined;
}

function inLaps(lap: Course, laps: number, warnings: string[]): Course {
  const lapM = courseLength(lap);
  const last = lap.distance.length - 1;
  const problem = lengthProblem(laps * lapM);
  if (problem) throw new InputError(`a course of ${laps} laps ${problem}`);
  if (laps * last >= MAX_SAMPLES)
    throw new InputError(`${laps} laps have more points than the limit of ${MAX_SAMPLES}`);
  const riseM = lap.elevation[last] - lap.elevation[0];
  const gap = gapOf(lap, riseM);
  if (gap) warnings.push(`a lap ends ${gap}, and the next goes on from that height; an out-and-back would return`);
  const samples = Array.from({ length: laps * last + 1 }, (_, k) => {
    const lapsDone = Math.min(Math.floor(k / last), laps - 1);
    return { lapsDone, i: k - lapsDone * last };
  });
  const distance = samples.map(({ lapsDone, i }) => lapsDone * lapM + lap.distance[i]);
  const elevation = samples.map(({ lapsDone, i }) =>
    roundMetres(lap.elevation[i] + riseM * (gap ? lapsDone : -lap.distance[i] / lapM)),
  );
  const indices = samples.map(({ i }) => i);
  return { ...relaid(lap, `${lap.name}, ${laps} laps`, indices, distance), elevation };
}

/**
 * Cuts a course, then turns it at its end, then repeats it. Its name says what was done.
 *
 * @param given A course, or the name of a built-in one.
 * @param route What to do with it. Distances are in metres.
 * @param nameOf Gives the user's word for a field of the route, for messages.
 * @returns The new course, and a sentence for each thing that is doubtful about it.
 */
export function routeOver(
  given: Course | string,
  route: Route,
  nameOf: (field: string) => string = String,
): { course: Course; warnings: string[] } {
  const course = resolveCourse(given);
  const lengthM = courseLength(course);
  const { from = 0, to = lengthM, outAndBack, laps = 1 } = validate(routeSchema, route, ([key]) => nameOf(String(key)));
  // A length is shown to the nearest 10 m, and may be typed so.
  const beyond = (from >= lengthM && "from") || (to > lengthM + 5 && "to");
  if (beyond) throw new InputError(`${nameOf(beyond)} lies beyond the end of ${course.name}, at ${inKm(lengthM)} km`);
  const toM = Math.min(to, lengthM);
  if (toM - from < MIN_COURSE_M) {
    throw new InputError(`${nameOf("from")} must lie at least ${MIN_COURSE_M} m before the end, at ${inKm(toM)} km`);
  }
  const warnings: string[] = [];
  let road = from > 0 || toM < lengthM ? partOf(course, from, toM) : course;
  if (outAndBack) {
    if (!road.latitude) warnings.push("without positions, the turn costs no time and a headwind blows on both legs");
    road = thereAndBack(road);
  }
  if (laps > 1) road = inLaps(road, laps, warnings);
  if (road !== course) validate(courseSchema, road, (path) => ["the route", ...path].join(" "));
  return { course: road, warnings };
}
