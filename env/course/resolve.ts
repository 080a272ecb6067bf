/** Turns what a caller of the library passes as a course into one, or says what is wrong with it. */
import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { pathText, under, validate } from "../core/validate.ts";
import { builtInCourse } from "./built-in.ts";
import type { Course } from "./course.ts";
import { type CourseDescription, describeCourse } from "./describe.ts";
import { type CourseProblem, samplesProblem, slopeProblem } from "./schema.ts";

const isTypedArray = (value: unknown): value is Float64Array => ArrayBuffer.isView(value);
const samples = z.preprocess((value) => (isTypedArray(value) ? [...value] : value), z.array(z.number()).min(2));
/** Looser than a stored course: one made in code may have any length, typed arrays, and fields of its own. */
const courseInCode = z.object({ distance: samples, elevation: samples });

function refuse(problem: CourseProblem | undefined): void {
  if (problem) throw new InputError(`${pathText(["course", ...problem.path])} ${problem.message}`);
}

function withSoundSamples(course: Course | string): Course {
  if (typeof course === "string") return builtInCourse(course);
  validate(courseInCode, course, under("course"));
  refuse(samplesProblem(course));
  return course;
}

/** Environments start a ride on the same course again and again, so each course is checked once. */
const checked = new WeakSet<Course>();

/** The built-in course of this name, or the given course itself once it has proved to be a road. */
export function resolveCourse(given: Course | string): Course {
  if (typeof given !== "string" && checked.has(given)) return given;
  const course = withSoundSamples(given);
  if (!checked.has(course)) refuse(slopeProblem(course));
  checked.add(course);
  return course;
}

/**
 * Measures a course, or the built-in one of this name, even if it is too steep to ride. Gives its length, ascent,
 * lowest and highest elevation, all in metres, and its steepest grade.
 */
export const describeGivenCourse = (course: Course | string): CourseDescription =>
  describeCourse(withSoundSamples(course));
