import { InputError } from "../core/errors.ts";
import { clamp, exp, log, sin, square } from "../core/math.ts";
import { createStream, integer, type Stream, uniform } from "../core/random.ts";
import type { Course } from "./course.ts";
import { evenDistances, roundMetres } from "./geometry.ts";
import { lengthProblem } from "./limits.ts";

const SPACING_M = 50;
const STEEPEST_GRADE = 0.14;
const WAVELENGTHS_M = [5000, 2400, 1100, 500];

/** Ranges for the grade of each wave of hills, and for the grade of one long climb. */
const TERRAINS = [
  { hills: [0.001, 0.005], climb: [0, 0] }, // flat
  { hills: [0.008, 0.022], climb: [0, 0] }, // rolling
  { hills: [0.02, 0.04], climb: [0, 0] }, // hilly
  { hills: [0.004, 0.014], climb: [0.04, 0.085] }, // a long climb
] as const;

function drawGrade(stream: Stream, lengthM: number): (distance: number) => number {
  const { hills, climb } = TERRAINS[integer(stream, TERRAINS.length)];
  const waves = WAVELENGTHS_M.map((metres) => ({
    grade: uniform(stream, hills[0], hills[1]),
    radiansPerM: (2 * Math.PI) / (metres * uniform(stream, 0.7, 1.4)),
    phase: uniform(stream, 0, 2 * Math.PI),
  }));
  const climbGrade = uniform(stream, climb[0], climb[1]);
  const climbMiddleM = lengthM * uniform(stream, 0.35, 0.8);
  const climbHalfM = Math.min(lengthM * uniform(stream, 0.25, 0.5), 10_000);
  return (distance) => {
    let rolling = 0;
    for (const wave of waves) rolling += wave.grade * sin(wave.radiansPerM * distance + wave.phase);
    const climbing = climbGrade === 0 ? 0 : climbGrade * exp(-square(square((distance - climbMiddleM) / climbHalfM)));
    return clamp(rolling + climbing, -STEEPEST_GRADE, STEEPEST_GRADE);
  };
}

/** A length in whole metres within a range, even in its logarithm, so that 2 to 4 km is as likely as 30 to 60. */
export function drawLength(seed: number, [shortestM, longestM]: readonly [number, number]): number {
  const metres = exp(uniform(createStream(seed, "course length"), log(shortestM), log(longestM)));
  return clamp(Math.round(metres), shortestM, longestM);
}

/** A made-up road: flat, rolling, hilly or a long climb. It is 4 to 15 km long unless `lengthM` says otherwise. */
export function generateCourse(seed: number, options: { lengthM?: number } = {}): Course {
  const stream = createStream(seed, "course");
  const drawnLengthM = 4000 + SPACING_M * integer(stream, 221);
  const { lengthM = drawnLengthM } = options;
  const badLength = lengthProblem(lengthM);
  if (badLength) throw new InputError(`the course ${badLength}`);
  const gradeAt = drawGrade(stream, lengthM);
  const distance = evenDistances(lengthM, SPACING_M);
  let height = uniform(stream, 150, 600);
  const elevation = [roundMetres(height)];
  for (let i = 1; i < distance.length; i++) {
    height += (distance[i] - distance[i - 1]) * gradeAt((distance[i] + distance[i - 1]) / 2);
    elevation.push(roundMetres(height));
  }
  return { name: `generated-${seed}`, distance, elevation, generated: true };
}
