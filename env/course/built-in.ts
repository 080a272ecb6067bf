import { cos, hypot, interpolate, radians, sin, square, sum } from "../core/math.ts";
import { unknownName } from "../core/validate.ts";
import { CLIMB_RISES_MM, ROLLING_RISES_MM } from "./built-in-data.ts";
import type { Course } from "./course.ts";
import { evenDistances, METRES_PER_DEGREE, roundDegrees, roundMetres } from "./geometry.ts";

type Road = Omit<Course, "name" | "generated">;
type Wave = readonly [cycles: number, amplitude: number, phase: number];

const sumOfWaves = (waves: readonly Wave[], fraction: number): number =>
  sum(waves.map(([cycles, amplitude, phase]) => amplitude * sin(2 * Math.PI * cycles * fraction + phase)));

function runningTotals(steps: readonly number[]): number[] {
  let total = 0;
  return steps.map((step) => {
    total += step;
    return total;
  });
}

function fromRises(risesMm: readonly number[], spacingM: number): Road {
  return { distance: risesMm.map((_, i) => i * spacingM), elevation: runningTotals(risesMm).map((mm) => mm / 1000) };
}

function fromWaves(lengthM: number, spacingM: number, meanHeightM: number, waves: readonly Wave[]): Road {
  const distance = evenDistances(lengthM, spacingM);
  return { distance, elevation: distance.map((at) => roundMetres(meanHeightM + sumOfWaves(waves, at / lengthM))) };
}

// biome-ignore format: a table
const LOOP_HILLS: Wave[] = [[1, 22, 4.1], [3, 14, 0.4], [5, 8, 2.6], [9, 3, 5.2], [17, 0.9, 1.3], [31, 0.25, 3.3]];
// biome-ignore format: a table
const LOOP_BENDS: Wave[] = [[2, 0.2, 0.8], [3, 0.13, 2.9], [7, 0.08, 4.4], [13, 0.04, 1.1], [29, 0.012, 5.6]];
// biome-ignore format: a table
const RIDGE_HILLS: Wave[] = [[0.6, 42, 4.9], [2.3, 17, 0.7], [4.7, 6, 3.1], [11.2, 1.4, 1.9], [26.5, 0.25, 4]];
/** In the open Atlantic, so that nobody takes the loop for a real road. */
const LOOP_CENTRE = { latitude: 45, longitude: -30 };

/** Lays a road on a circle whose radius wanders, scaled so that the road's level length goes round it once. */
function closeIntoLoop({ distance, elevation }: Road): Road {
  const fractions = Array.from({ length: 8001 }, (_, i) => i / 8000);
  const radii = fractions.map((fraction) => 1 + sumOfWaves(LOOP_BENDS, fraction));
  const east = radii.map((radius, i) => radius * cos(2 * Math.PI * fractions[i]));
  const north = radii.map((radius, i) => radius * sin(2 * Math.PI * fractions[i]));
  const arc = runningTotals(east.map((x, i) => i && hypot(x - east[i - 1], north[i] - north[i - 1])));
  const level = runningTotals(
    distance.map((at, i) => i && Math.sqrt(square(at - distance[i - 1]) - square(elevation[i] - elevation[i - 1]))),
  );
  const scaleM = level[level.length - 1] / arc[arc.length - 1];
  const toDegrees = (offsets: number[], centre: number, metresPerDegree: number): number[] =>
    level.map((at) => roundDegrees(centre + (scaleM * interpolate(arc, offsets, at / scaleM)) / metresPerDegree));
  return {
    distance,
    elevation,
    latitude: toDegrees(north, LOOP_CENTRE.latitude, METRES_PER_DEGREE),
    longitude: toDegrees(east, LOOP_CENTRE.longitude, METRES_PER_DEGREE * cos(radians(LOOP_CENTRE.latitude))),
  };
}

const ROADS = new Map<string, () => Road>([
  ["flat-4km", () => fromRises([100_000, 0, 0, 0, 0], 1000)],
  ["rolling-12km", () => fromRises(ROLLING_RISES_MM, 50)],
  ["climb-6km", () => fromRises(CLIMB_RISES_MM, 50)],
  ["quarry-loop", () => closeIntoLoop(fromWaves(11_660, 10, 270, LOOP_HILLS))],
  ["ridge-road", () => fromWaves(7600, 5, 420, RIDGE_HILLS)],
]);

export const BUILT_IN_COURSES: readonly string[] = [...ROADS.keys()];

const built = new Map<string, Course>();

/** The same object on every call, so do not change it. */
export function builtInCourse(name: string): Course {
  const build = ROADS.get(name);
  if (!build) throw unknownName("course", name, BUILT_IN_COURSES);
  const course = built.get(name) ?? { name, ...build(), generated: true };
  built.set(name, course);
  return course;
}
