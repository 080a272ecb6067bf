import fc from "fast-check";
import { expect, test } from "vitest";
import { validate } from "../../../env/core/validate.ts";
import { BUILT_IN_COURSES, builtInCourse } from "../../../env/course/built-in.ts";
import { smoothCourse } from "../../../env/course/clean.ts";
import { describeCourse } from "../../../env/course/describe.ts";
import { generateCourse } from "../../../env/course/generate.ts";
import { metresBetween } from "../../../env/course/geometry.ts";
import { courseSchema } from "../../../env/course/schema.ts";

test.each(BUILT_IN_COURSES)("%s is valid, labelled as generated, and survives JSON", (name) => {
  const course = builtInCourse(name);
  expect(course.generated).toBe(true);
  expect(validate(courseSchema, JSON.parse(JSON.stringify(course)))).toEqual(course);
});

test("an unknown name lists the choices", () => {
  expect(() => builtInCourse("constructor")).toThrow(/unknown course.*flat-4km/);
});

test("the loop closes, and its positions are as far apart as its distances say", () => {
  const { distance, latitude = [], longitude = [] } = builtInCourse("quarry-loop");
  const points = distance.map((_, i) => ({ latitude: latitude[i], longitude: longitude[i] }));
  expect(distance.at(-1)).toBe(11_660);
  expect(points.at(-1)).toEqual(points[0]);
  for (let i = 1; i < points.length; i++) expect(metresBetween(points[i - 1], points[i])).toBeCloseTo(10, 0);
  expect(builtInCourse("ridge-road").distance).toHaveLength(1521);
});

test("generated courses repeat, are valid, and range from flat to a long climb", () => {
  expect(generateCourse(0)).toEqual(generateCourse(0));
  expect(generateCourse(3, { lengthM: 1234 }).distance.at(-1)).toBe(1234);
  expect(() => generateCourse(3, { lengthM: NaN })).toThrow(/minimum/);
  const all = Array.from({ length: 100 }, (_, seed) => describeCourse(validate(courseSchema, generateCourse(seed))));
  expect(all.filter(({ length, maxGrade }) => length < 4000 || length > 15_000 || maxGrade > 0.16)).toEqual([]);
  expect(all.some(({ maxGrade }) => maxGrade < 0.02)).toBe(true);
  expect(all.some(({ ascent, length }) => ascent > 0.04 * length)).toBe(true);
});

test.each([
  [{ elevation: [0, 1] }, /elevation has 2 values for 3/],
  [{ distance: [5, 100, 200] }, /distance\[0\] must be 0/],
  [{ distance: [0, 100, 100] }, /distance\[2\] must be above 100/],
  [{ distance: [0, 100, 6e6] }, /over the limit/],
  [{ distance: [], elevation: [] }, /at least 2/],
  [{ latitude: [1, 2, 3] }, /longitude is missing/],
  [{ elevation: [0, 0, 150] }, /slope that reaches 1 at 200 m/],
])("the schema refuses %j", (change, cause) => {
  const course = { name: "test", distance: [0, 100, 200], elevation: [0, 1, 2], ...change };
  expect(() => validate(courseSchema, course)).toThrow(cause);
});

test("smoothing is SciPy's gaussian_filter1d after NumPy's odd reflection", () => {
  const { elevation } = smoothCourse({ name: "test", distance: [0, 60, 200, 300], elevation: [100, 106, 99, 104] }, 40);
  [100, 103.2994, 103.5155, 101.6741, 100.5869, 101.6983, 104].forEach((height, i) => {
    expect(Math.abs(elevation[5 * i] - height)).toBeLessThan(0.0006);
  });
});

test("smoothing leaves an even slope alone, even when σ exceeds the course", () => {
  const ramps = fc.tuple(fc.integer({ min: 10, max: 3000 }), fc.integer({ min: 1, max: 2000 }));
  fc.assert(
    fc.property(ramps, ([length, smoothM]) => {
      const ramp = smoothCourse({ name: "test", distance: [0, length], elevation: [0, 0.05 * length] }, smoothM);
      return ramp.elevation.every((height, i) => Math.abs(height - 0.05 * ramp.distance[i]) < 0.001);
    }),
    { seed: 1 },
  );
  expect(() => smoothCourse(builtInCourse("flat-4km"), -1)).toThrow(/smoothing must be/);
});
