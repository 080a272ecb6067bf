import { expect, test } from "vitest";
import { createRide, planPolicy, rideBlock, stepRide, summary } from "../../../env/pacing/index.ts";
import { realisticRider, unappliedOptions } from "../../../env/pacing/realism.ts";
import { resolveRider } from "../../../env/pacing/rider.ts";
import { airDensity } from "../../../env/pacing/road.ts";

const METRES_PER_DEGREE = 111_195;

/** A road that sets off north from the equator. `bendAt` gives its curvature to the right. */
function road(lengthM, bendAt, grade = 0) {
  const course = { name: "road", distance: [], elevation: [], latitude: [], longitude: [] };
  let [east, north, heading] = [0, 0, 0];
  for (let metres = 0; metres <= lengthM; metres++) {
    if (metres % 10 === 0) {
      course.distance.push(metres);
      course.elevation.push(500 + grade * metres);
      course.latitude.push(north / METRES_PER_DEGREE);
      course.longitude.push(east / METRES_PER_DEGREE);
    }
    heading += bendAt(metres);
    east += Math.sin(heading);
    north += Math.cos(heading);
  }
  return course;
}

function rideAt(course, rider, watts, watch?) {
  const ride = createRide({ course, rider });
  ride.onStep = watch;
  while (!ride.done) rideBlock(ride, planPolicy([{ untilM: ride.length, watts }])(ride));
  return ride;
}

test("a steady wind on a loop is a headwind one way and a tailwind the other", () => {
  const winds = new Map();
  const loop = road(4000, () => (2 * Math.PI) / 4000);
  rideAt(loop, { wind: 5, windFrom: 90 }, 300, (ride) => winds.set(Math.round(ride.distance), ride.headwind));
  // Eastward after a quarter of the loop, southward at half, westward at three quarters.
  for (const [metres, wind] of [
    [1000, 5],
    [2000, 0],
    [3000, -5],
  ])
    expect(winds.get(metres)).toBeCloseTo(wind, 1);
});

test("on a straight road, a wind from ahead is the plain model's headwind", () => {
  const straight = road(1000, () => 0);
  expect(rideAt(straight, { wind: 4, windFrom: 0 }, 300).time).toBeCloseTo(rideAt(straight, { wind: 4 }, 300).time, 6);
});

// The International Standard Atmosphere's table.
test.each([
  [0, 15, 1.225],
  [1000, 8.5, 1.1117],
  [2000, 2, 1.0065],
])("air at %d m and %d °C has a density of %d", (metres, celsius, density) => {
  expect(airDensity(metres, celsius)).toBeCloseTo(density, 3);
});

test("a hairpin is taken at √(a·r), after braking, and the ledger closes", () => {
  const descent = road(1500, (metres) => (metres >= 1000 && metres < 1047 ? 1 / 15 : 0), -0.08);
  const speeds = new Map();
  const rider = { cornering: 4, topSpeed: 18, braking: 3, temperature: 20, eta: 0.97 };
  const result = summary(rideAt(descent, rider, 250, (ride) => speeds.set(Math.floor(ride.distance), ride.speed)));
  expect(speeds.get(1023) / Math.sqrt(4 * 15)).toBeCloseTo(1, 1);
  expect(Math.max(...speeds.values())).toBeCloseTo(18, 9);
  expect((speeds.get(980) ** 2 - speeds.get(1000) ** 2) / (2 * 20)).toBeCloseTo(3, 0);
  const { work, drivetrainEnergy, dragEnergy, rollingEnergy, potentialEnergy, kineticEnergy, brakedEnergy } = result;
  expect(brakedEnergy).toBeGreaterThan(5000);
  expect(drivetrainEnergy + dragEnergy + rollingEnergy + potentialEnergy + kineticEnergy + brakedEnergy).toBeCloseTo(
    work,
    0,
  );
  expect(work).toBeLessThan(0.8 * 250 * result.time);
});

test("fading legs follow the sprint's law, and never deplete", () => {
  const ride = createRide({ course: "flat-4km", rider: { fade: 0.6 } });
  stepRide(ride, 20, { power: 1200 });
  expect(ride.power / (300 + 900 * (ride.wPrimeLeft / 20_000) ** 0.6)).toBeCloseTo(1, 2);
  stepRide(ride, 200, { power: 1200 });
  expect(ride.depletions).toBe(0);
  expect(ride.power).toBeCloseTo(300, 1);
});

test("realism caps the power of a long ride only, and says what a course cannot give", () => {
  const long = { name: "long", distance: [0, 150_000], elevation: [0, 0] };
  const rider = realisticRider(long, { windFrom: 10 });
  // About 4 hours at 37 km/h, and (0.5/4)^0.1 is 0.81.
  expect(rider.maxNp / 300).toBeCloseTo(0.81, 1);
  expect(realisticRider({ ...long, distance: [0, 5000] }).maxNp).toBeUndefined();
  expect(unappliedOptions(long, rider)).toEqual([expect.stringMatching(/corner/), expect.stringMatching(/wind/)]);
});

test("options that cannot be met together are named", () => {
  expect(() => resolveRider({ rho: 1.1, temperature: 20 })).toThrow(/temperature.*rho/);
  expect(() => resolveRider({ wind: -3, windFrom: 90 })).toThrow(/wind.*windFrom/);
  expect(() => resolveRider({ braking: 3 })).toThrow(/braking.*cornering/);
});
