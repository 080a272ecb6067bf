import { expect, test } from "vitest";
import { describeCourse } from "../../../env/course/describe.ts";
import { elevationAt, fitProfile, slopeAt } from "../../../env/course/profile.ts";

// Distance, height and slope from SciPy's PchipInterpolator; `steepest` from its derivative at 2,000,001 points.
const SCIPY = [
  {
    distance: [0, 40, 100, 110, 300, 420, 500],
    elevation: [10, 12, 20, 20, 5, 6, 18],
    steepest: 0.2083870244,
    points: [
      [0, 10, 0.0166666667],
      [25, 11.0121783088, 0.0593290441],
      [105, 20, 0],
      [200, 13.0915585362, -0.1180930165],
      [265, 6.3394809739, -0.071183846],
      [350, 5.1720995716, 0.0069055763],
      [450, 8.540520056, 0.1418131996],
      [500, 18, 0.2066666667],
    ],
  },
  {
    distance: [0, 100, 110, 200],
    elevation: [0, 1, -3, -4],
    steepest: 0.5928614458,
    points: [
      [0, 0, 0.03],
      [10, 0.271, 0.0243],
      [42, 0.804888, 0.010092],
      [106, -1.5503614458, -0.5725301205],
      [140, -3.6448014279, -0.0148148148],
      [200, -4, 0],
    ],
  },
];

test.each(SCIPY)("the spline through $elevation is SciPy's", ({ distance, elevation, points, steepest }) => {
  const profile = fitProfile(distance, elevation);
  for (const [at, height, slope] of points) {
    expect(elevationAt(profile, at)).toBeCloseTo(height, 9);
    expect(slopeAt(profile, at)).toBeCloseTo(slope, 9);
  }
  expect(describeCourse({ name: "test", distance, elevation }).maxGrade).toBeCloseTo(steepest, 8);
});

test("a description adds up the rises", () => {
  const description = describeCourse({ name: "test", ...SCIPY[0] });
  expect(description).toMatchObject({ length: 500, ascent: 23, minElevation: 5, maxElevation: 20 });
});
