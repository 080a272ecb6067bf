import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fadedPower, fadeReach, fadeReachSlope } from "../../../env/pacing/model/fade.ts";
import * as forces from "../../../env/pacing/model/forces.ts";
import { RECOVERY_MODELS, RECOVERY_NAMES, Recovery, recoveryRate } from "../../../env/pacing/model/recovery.ts";
import { resolveRider } from "../../../env/pacing/rider.ts";

const rider = resolveRider({ eta: 0.95, maxForce: 400, fade: 0.6, alpha: 1.3 });
const between = (low, high) => fc.integer({ min: 0, max: 1e6 }).map((n) => low + ((high - low) * n) / 1e6);
const check = (...args) => fc.assert(fc.property(...args), { seed: 1 });

function expectSlope(slope, valueAt, x, step = 1e-5) {
  const difference = (valueAt(x + step) - valueAt(x - step)) / (2 * step);
  expect(Math.abs(slope - difference)).toBeLessThanOrEqual(1e-12 + 1e-5 * Math.abs(difference));
}

test("the forces have their textbook values", () => {
  // ½·1.2·0.32 = 0.192 kg/m. The weight is 80·9.81 = 784.8 N, on a 3-4-5 slope.
  const dragFactor = forces.dragFactorOf(rider);
  expect(forces.dragForce(dragFactor, 8, 2)).toBeCloseTo(19.2, 10);
  expect(forces.dragForce(dragFactor, 2, -12)).toBeCloseTo(-19.2, 10);
  expect(forces.hillForce(rider, 0.6)).toBeCloseTo(470.88, 10);
  expect(forces.rollingForce(rider, 0.6)).toBeCloseTo(2.51136, 10);
  expect([10, 0.5, 0].map((speed) => forces.driveForce(rider, 400, speed))).toEqual([38, 400, 400]);
  expect(forces.driveForce(rider, 0, 0)).toBe(0);
});

test("the three sums hold the same forces", () => {
  check(between(-0.3, 0.3), between(-50, 50), (grade, drag) => {
    const resisting = forces.resistingForce(rider, drag, grade);
    expect(forces.roadForce(rider, grade) + drag).toBeCloseTo(resisting, 9);
    expect(forces.netForce(rider, 70, drag, forces.rollingForce(rider, grade), grade)).toBeCloseTo(70 - resisting, 9);
  });
});

describe("a finite difference agrees with the slope of", () => {
  test("drag, in a headwind and in a tailwind that outruns the rider", () => {
    check(between(0, 25), between(-20, 20), (speed, wind) => {
      fc.pre(Math.abs(speed + wind) > 0.01);
      expectSlope(forces.dragSlope(0.2, speed, wind), (v) => forces.dragForce(0.2, v, wind), speed);
    });
  });

  test("the drive, on both sides of the force limit", () => {
    check(between(0.1, 5), between(100, 1200), (speed, watts) => {
      expectSlope(forces.driveSlope(rider, watts, speed), (v) => forces.driveForce(rider, watts, v), speed);
    });
    expectSlope(forces.limitedPowerSlope(rider), (v) => forces.pedalPower(rider, 1000, v), 1);
  });

  test("the fade", () => {
    check(between(100, 19_000), (balance) => {
      const slope = fadeReachSlope(rider, fadeReach(rider, balance / rider.wPrime), balance, 1);
      expectSlope(slope, (joules) => fadedPower(rider, rider.maxPower, joules), balance, 0.01);
    });
  });
});

describe.each(RECOVERY_NAMES)("the %s recovery model", (recovery) => {
  const model = RECOVERY_MODELS[recovery];
  const battery = resolveRider({ ...rider, recovery });

  /** With the corner at CP rounded by a softplus, which is not the solver's own rounding. */
  function rounded(watts, width) {
    const out = new Recovery();
    const under = 1 / (1 + Math.exp((watts - battery.cp) / width));
    const spare = width * Math.log1p(Math.exp((battery.cp - watts) / width));
    model.recover(battery, spare, under, (-under * (1 - under)) / width, out);
    return out;
  }

  test("has the slope of the engine's rate", () => {
    check(between(0, 280), (watts) => {
      expectSlope(rounded(watts, 0.5).slope, (power) => recoveryRate(battery, power), watts, 0.01);
    });
  });

  test("has the right slope within a rounded corner, and no recovery beyond it", () => {
    check(between(250, 350), (watts) => {
      expectSlope(rounded(watts, 10).slope, (power) => rounded(power, 10).rate, watts, 0.01);
    });
    expect(rounded(600, 10).rate).toBeLessThan(1e-12);
  });

  test("says truly whether its rate jumps at CP", () => {
    expect(recoveryRate(battery, battery.cp - 1e-6) > 1e-6).toBe(model.jumpsAtCp);
  });
});
