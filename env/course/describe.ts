import { type Course, courseLength } from "./course.ts";
import { type Profile, profileOf, slopeIn } from "./profile.ts";

export interface CourseDescription {
  length: number;
  ascent: number;
  minElevation: number;
  maxElevation: number;
  /** The sine of the steepest angle of the spline, uphill or down. */
  maxGrade: number;
}

/** The slope is a parabola on each interval, so it peaks at an end or at the vertex. */
export function steepestPoint(profile: Profile): { grade: number; distance: number } {
  const { knots, quadratic, cubic } = profile;
  const steepest = { grade: 0, distance: 0 };
  const consider = (interval: number, distance: number): void => {
    const grade = Math.abs(slopeIn(profile, interval, distance));
    if (grade <= steepest.grade) return;
    steepest.grade = grade;
    steepest.distance = distance;
  };
  for (let i = 0; i < knots.length - 1; i++) {
    const vertex = knots[i] - quadratic[i] / (3 * cubic[i]);
    consider(i, knots[i]);
    if (vertex > knots[i] && vertex < knots[i + 1]) consider(i, vertex);
    consider(i, knots[i + 1]);
  }
  return steepest;
}

/** The spline is monotone between knots, so ascent and extremes follow from the knots alone. */
export function describeCourse(course: Course): CourseDescription {
  const { elevation } = course;
  return {
    length: courseLength(course),
    ascent: elevation.reduce((total, height, i) => (i ? total + Math.max(0, height - elevation[i - 1]) : 0), 0),
    minElevation: elevation.reduce((lowest, height) => Math.min(lowest, height)),
    maxElevation: elevation.reduce((highest, height) => Math.max(highest, height)),
    maxGrade: steepestPoint(profileOf(course)).grade,
  };
}
