/** Two standard functions to minimise, with their usual ranges and their known minima. */
import { square, sum } from "../../env/core/math.ts";

export interface TestFunction {
  ranges: { low: number; high: number }[];
  minimum: number;
  at(point: number[]): number;
}

const HARTMANN_WELLS = [
  { depth: 1, scales: [10, 3, 17, 3.5, 1.7, 8], centre: [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886] },
  { depth: 1.2, scales: [0.05, 10, 17, 0.1, 8, 14], centre: [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991] },
  { depth: 3, scales: [3, 3.5, 1.7, 10, 17, 8], centre: [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.665] },
  { depth: 3.2, scales: [17, 8, 0.05, 10, 0.1, 14], centre: [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381] },
];

export const TEST_FUNCTIONS: Record<string, TestFunction> = {
  Branin: {
    ranges: [
      { low: -5, high: 10 },
      { low: 0, high: 15 },
    ],
    minimum: 0.397887,
    at: ([x, y]) =>
      square(y - (5.1 / (4 * square(Math.PI))) * square(x) + (5 / Math.PI) * x - 6) +
      10 * (1 - 1 / (8 * Math.PI)) * Math.cos(x) +
      10,
  },
  "Hartmann-6": {
    ranges: Array(6).fill({ low: 0, high: 1 }),
    minimum: -3.32237,
    at: (point) =>
      -sum(
        HARTMANN_WELLS.map(
          ({ depth, scales, centre }) =>
            depth * Math.exp(-sum(point.map((x, axis) => scales[axis] * square(x - centre[axis])))),
        ),
      ),
  },
};
