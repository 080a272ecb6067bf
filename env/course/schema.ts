import { z } from "zod";
import { type Course, courseLength } from "./course.ts";
import { steepestPoint } from "./describe.ts";
import { lengthProblem, MAX_ELEVATION_M, MAX_SAMPLES, MIN_ELEVATION_M } from "./limits.ts";
import { profileOf } from "./profile.ts";

/** The message continues the path. */
export type CourseProblem = { path: (string | number)[]; message: string };

/** The first reason why lists of valid numbers do not line up along a road. */
export function samplesProblem(course: Course): CourseProblem | undefined {
  const { distance } = course;
  for (const key of ["elevation", "latitude", "longitude"] as const) {
    const count = course[key]?.length ?? distance.length;
    if (count !== distance.length)
      return { path: [key], message: `has ${count} values for ${distance.length} distances` };
  }
  if (!course.latitude !== !course.longitude) {
    return { path: [course.latitude ? "longitude" : "latitude"], message: "is missing" };
  }
  if (distance[0] !== 0) return { path: ["distance", 0], message: `must be 0, not ${distance[0]}` };
  const fall = distance.findIndex((metres, i) => i > 0 && metres <= distance[i - 1]);
  if (fall > 0)
    return { path: ["distance", fall], message: `must be above ${distance[fall - 1]}, not ${distance[fall]}` };
  return undefined;
}

export function slopeProblem(course: Course): CourseProblem | undefined {
  const steepest = steepestPoint(profileOf(course));
  if (steepest.grade < 1) return undefined;
  const where = `at ${Math.round(steepest.distance)} m`;
  return { path: [], message: `has a slope that reaches 1 ${where}: the height changes faster than the distance` };
}

/** The first reason why lists of valid numbers do not make a road. */
export function courseProblem(course: Course): CourseProblem | undefined {
  const badLength = lengthProblem(courseLength(course));
  return samplesProblem(course) ?? (badLength ? { path: [], message: badLength } : slopeProblem(course));
}

const between = (low: number, high: number) => z.array(z.number().min(low).max(high));

export const courseSchema: z.ZodType<Course, Course> = z
  .strictObject({
    name: z.string(),
    distance: z.array(z.number()).min(2).max(MAX_SAMPLES),
    elevation: between(MIN_ELEVATION_M, MAX_ELEVATION_M),
    latitude: between(-90, 90).optional(),
    longitude: between(-180, 180).optional(),
    generated: z.boolean().optional(),
  })
  .check(({ value, issues }) => {
    const problem = issues.length === 0 && courseProblem(value);
    if (problem) issues.push({ code: "custom", input: value, ...problem });
  });
