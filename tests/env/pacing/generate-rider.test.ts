import { expect, test } from "vitest";
import { generateRider } from "../../../env/pacing/generate-rider.ts";

test("generated riders repeat, and span amateurs to professionals", () => {
  const riders = Array.from({ length: 1000 }, (_, seed) => generateRider(seed));
  expect(generateRider(0)).toEqual(riders[0]);
  const wattsPerKg = riders.map(({ cp, mass }) => cp / mass);
  expect(Math.min(...wattsPerKg)).toSatisfy((least: number) => least > 2.3 && least < 2.8);
  expect(Math.max(...wattsPerKg)).toSatisfy((most: number) => most > 5 && most < 5.6);
  for (const { cp, cda, wPrime, maxPower } of riders) {
    expect(cda > 0.17 && cda < 0.48 && wPrime > 9000 && wPrime < 33_000).toBe(true);
    expect(maxPower >= 3 * cp && maxPower <= 1800).toBe(true);
  }
});
