import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { builtInCourse } from "../../../env/course/built-in.ts";
import { generateCourse } from "../../../env/course/generate.ts";
import { challengeJson, parseChallenge } from "../../../env/pacing/challenge.ts";
import { dragFactorOf, dragForce, hillForce, rollingForce } from "../../../env/pacing/model/forces.ts";
import { balanceAfter } from "../../../env/pacing/model/recovery.ts";
import { resolvePlan } from "../../../env/pacing/plan.ts";
import { createRide, finishRide, followPolicy, planPolicy, stepRide, summary } from "../../../env/pacing/ride.ts";
import { DEFAULT_RIDER, resolveRider } from "../../../env/pacing/rider.ts";
import { scoreRide } from "../../../env/pacing/score.ts";
import { recordTelemetry, telemetryCsv } from "../../../env/pacing/telemetry.ts";
import rides from "../../fixtures/rides.json";

function ridePlan(options, plan, onStep?) {
  const ride = createRide(options);
  ride.onStep = onStep;
  return finishRide(ride, planPolicy(resolvePlan(plan, ride.length, ride.rider)));
}

describe("rides integrated by SciPy's DOP853", () => {
  const tolerance = { time: 0.01, finishSpeed: 0.01, wPrimeLeft: 10, work: 10, brakedEnergy: 10, depletions: 0 };
  test.each(rides)("$name", ({ course, rider, plan, expected }) => {
    const result = summary(ridePlan({ course, rider }, plan));
    expect(result.finished).toBe(expected.finished);
    if (!expected.finished) return expect(result.time).toBeNull();
    for (const [field, allowed] of Object.entries(tolerance)) {
      expect(Math.abs(result[field] - expected[field]), field).toBeLessThanOrEqual(allowed);
    }
  });
});

test("W′ stays within bounds and the energy ledger closes", () => {
  const rider = fc.record({
    mass: fc.integer({ min: 50, max: 120 }),
    cp: fc.integer({ min: 150, max: 450 }),
    wPrime: fc.integer({ min: 5000, max: 30000 }),
    eta: fc.constantFrom(1, 0.96),
    wind: fc.integer({ min: -8, max: 8 }),
    recovery: fc.constantFrom("differential", "empirical"),
    depletion: fc.constantFrom("stop", "coast"),
    unlock: fc.constantFrom(0.2, 0.5),
  });
  const watts = fc.oneof(
    { arbitrary: fc.integer({ min: 0, max: 1200 }), weight: 9 },
    { arbitrary: fc.constant(0.003), weight: 1 },
  );
  const plan = fc.array(watts, { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(fc.nat(999), rider, plan, (seed, rider, plan) => {
      let [lowest, highest] = [Infinity, -Infinity];
      const ride = ridePlan({ course: generateCourse(seed, { lengthM: 2000 }), rider }, plan, ({ wPrimeLeft }) => {
        [lowest, highest] = [Math.min(lowest, wPrimeLeft), Math.max(highest, wPrimeLeft)];
      });
      expect(lowest).toBeGreaterThanOrEqual(0);
      expect(highest).toBeLessThanOrEqual(rider.wPrime);
      const s = summary(ride);
      const spent = s.drivetrainEnergy + s.dragEnergy + s.rollingEnergy + s.potentialEnergy + s.kineticEnergy;
      expect(Math.abs(s.work - spent - s.brakedEnergy)).toBeLessThan(2 + 0.5 * s.depletions);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("W′ does not run away at 0 W: GoldenCheetah's case ends at 19,997 J", () => {
  const rider = resolveRider({ cp: 250 });
  expect(balanceAfter(rider, balanceAfter(rider, 20000, 350, 60), 0, 600)).toBeCloseTo(19997, 0);
});

test("the forces give the worked example of Martin et al. (1998)", () => {
  const rider = resolveRider({ mass: 90, rho: 1.2234, cda: 0.2609, crr: 0.0032, wind: 2.546, eta: 0.976 });
  const speed = 471.8 / 56.42;
  const force =
    dragForce(dragFactorOf(rider), speed, rider.wind) + rollingForce(rider, 0.003) + hillForce(rider, 0.003);
  const acceleration = (0.5 * 90 * (8.45 ** 2 - 8.28 ** 2)) / 56.42;
  expect(Math.abs((force * speed + acceleration) / rider.eta - 211.9)).toBeLessThan(0.3);
});

test("a crawl does not finish, and scores below the slowest finish by the distance left", () => {
  const [early, late] = [ridePlan({ course: "climb-6km" }, [1]), ridePlan({ course: "climb-6km" }, [300, 1])];
  expect(summary(early)).toMatchObject({ finished: false, time: null });
  expect(early.time).toBeCloseTo(600, 0);
  const slowFinish = ridePlan({ course: "climb-6km" }, [10]);
  expect(slowFinish.finished).toBe(true);
  expect(scoreRide(early)).toBeLessThan(scoreRide(late));
  expect(scoreRide(late)).toBeLessThan(scoreRide(slowFinish));
});

describe("live riding", () => {
  test.each([1 / 144, 1 / 30, 0.5])("frames of %f s end exactly as the plan does", (frame) => {
    const plan = resolvePlan([500, 200, 420], 4000, DEFAULT_RIDER);
    const ride = createRide({ course: "flat-4km" });
    while (!ride.done) followPolicy(ride, frame, planPolicy(plan));
    expect(summary(ride)).toEqual(summary(ridePlan({ course: "flat-4km" }, plan)));
  });

  test("holding CP by hand is the ghost", () => {
    const ride = createRide({ course: "flat-4km" });
    stepRide(ride, 100, { power: 300 });
    expect(ride.time).toBeCloseTo(100, 9);
    expect(ride.gap).toBeCloseTo(0, 6);
  });

  test("after a depletion the rider stands, then resumes at 330 W", () => {
    const ride = createRide({ course: "flat-4km" });
    stepRide(ride, 25, { power: 1200 });
    expect(ride).toMatchObject({ recovering: true, speed: 0, power: 0 });
    // Unlocking takes W′/CP · ln(1/0.8) = 14.9 s.
    stepRide(ride, 15, { power: 1200 });
    expect(ride).toMatchObject({ recovering: false, target: 330, depletions: 1 });
  });

  test("a power that is not a number is refused", () => {
    expect(() => stepRide(createRide({ course: "flat-4km" }), 1, { power: Number.NaN })).toThrow(/power NaN/);
  });
});

test("telemetry has a row a second and ends on the line", () => {
  const ride = createRide({ course: "flat-4km" });
  const telemetry = recordTelemetry(ride);
  finishRide(ride, () => ({ power: 300 }));
  const rows = telemetryCsv(telemetry).trim().split("\n");
  expect(rows[0]).toBe("time_s,distance_m,elevation_m,grade,speed_m_s,target_w,power_w,w_prime_j");
  expect(rows).toHaveLength(1 + 368 + 1);
  expect(rows.at(-1)).toMatch(/^367\.91\d,4000\.00,100\.00,0\.0000,11\.135,300\.0,300\.0,20000\.0$/);
});

describe("plans and challenges", () => {
  const plan = resolvePlan([310, 290], 4000, DEFAULT_RIDER);
  const challenge = { course: builtInCourse("flat-4km"), rider: resolveRider({ mass: 70 }), plan };

  test("a challenge survives its file", () => {
    expect(parseChallenge(JSON.parse(challengeJson(challenge)))).toEqual(challenge);
  });

  test("a later format asks for an upgrade", () => {
    expect(() => parseChallenge({ ...JSON.parse(challengeJson(challenge)), version: 2 })).toThrow(/upgrade derny/);
  });

  test.each([
    [[], /at least 1/],
    [[300, -5], /plan\[1\] must be at least 0/],
    [[300, 5000], /plan\[1\] asks for 5000 W/],
    [[{ untilM: 2000, watts: 300 }], /ends at 2000 m, but the course is 4000 m/],
    [[{ untilM: 4000, wats: 300 }], /did you mean "watts"/],
    [[...plan].reverse(), /not after the block before/],
  ])("the plan %j is refused", (input, cause) => {
    expect(() => resolvePlan(input, 4000, DEFAULT_RIDER)).toThrow(cause);
  });
});
