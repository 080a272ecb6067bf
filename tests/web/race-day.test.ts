import FitParser from "fit-file-parser";
import { describe, expect, test } from "vitest";
import { solvePlan } from "../../agents/optimal/optimal-plan.ts";
import { ridePlan } from "../../env/pacing/limits.ts";
import { chosenRider, realisticRider, riderChanger } from "../../env/pacing/realism.ts";
import { resolveRider } from "../../env/pacing/rider.ts";
import { briefingOf } from "../../planning/briefing.ts";
import { planRace } from "../../planning/plan-race.ts";
import { prices, whatIfs } from "../../planning/what-if.ts";
import { raceFiles, renderCueSheet } from "../../web/race-day/cue-sheet.ts";
import { routeMap } from "../../web/race-day/route-map.ts";
import { riddenSteps } from "../support/ridden.ts";
import { road } from "../support/road.ts";

const flat = (metres) => ({ name: "flat", distance: [0, metres], elevation: [0, 0] });
const steady = (course, rider, watts) => ({
  course,
  rider: resolveRider(rider),
  plan: [{ untilM: course.distance.at(-1), watts }],
});

describe("a plan over a pass, with a hairpin of 12 m on the way down", () => {
  const course = road(2400, (metres) => (metres >= 1700 && metres < 1738 ? 1 / 12 : 0));
  course.elevation = course.distance.map((metres) => 2000 + 0.08 * (1000 - Math.abs(metres - 1000)));
  const plan = planRace({ course, rider: realisticRider(course), steps: 6 });
  const files = raceFiles(plan);

  test("asks only for watts that the ride reaches, in steps of 20 s or more", () => {
    for (const { watts, peakWatts, seconds } of riddenSteps(plan.challenge)) {
      expect(peakWatts).toBeGreaterThan(watts - 0.01);
      expect(seconds).toBeGreaterThan(20);
    }
  });

  test("has the same targets on the cue sheet, the head unit and the trainer", async () => {
    const shown = [...files["cue-sheet.html"].matchAll(/<b>(\d+) W<\/b>/g)].map(([, watts]) => Number(watts));
    const onTrainer = [...files["workout.zwo"].matchAll(/Power="([\d.]+)"/g)].map(([, share]) => 300 * share);
    const { messages } = await new FitParser({ force: false }).parseAsync(new Uint8Array(files["workout.fit"]).buffer);
    expect(shown).toEqual(plan.challenge.plan.map(({ watts }) => Math.round(watts)));
    for (const [i, watts] of shown.entries()) {
      expect(Math.abs(onTrainer[i] - watts)).toBeLessThan(0.52);
      const { custom_target_value_low: low, custom_target_value_high: high } = messages.workout_step[i];
      // FIT adds 1000 to watts, and the range of a coast cannot reach below zero.
      expect(Math.abs((low + high) / 2 - 1000 - watts)).toBeLessThanOrEqual(watts < 6 ? 3 : 0);
    }
  });

  test("names the hairpin, with its speed of √(4·12) m/s, and says to brake", () => {
    // That is 24.9 km/h. The straight lines between the course's points make the bend a little tighter.
    expect(files["cue-sheet.html"]).toMatch(/brake[^<]*Tight bend at 1\.7[0-4] km \(2[34] km\/h\)/);
  });

  test("draws the climb and the coast in different colours", () => {
    const colours = new Set(routeMap(plan).text.match(/polyline stroke="#\w+"/g));
    expect(colours.size).toBeGreaterThan(1);
  });
});

test("normalised power takes a mean of 30 s first, and IF and TSS follow from it", () => {
  const bursts = Array.from({ length: 40 }, (_, i) => ({ untilM: 100 * (i + 1), watts: i % 2 ? 100 : 400 }));
  const { metrics, ride, telemetry } = briefingOf({ course: flat(4000), rider: resolveRider(), plan: bursts });
  const means = telemetry.power
    .slice(30)
    .map((_, i) => telemetry.power.slice(i + 1, i + 31).reduce((a, b) => a + b) / 30);
  const coggan = (means.reduce((sum, watts) => sum + watts ** 4, 0) / means.length) ** 0.25;
  expect(metrics.normalisedPower / coggan).toBeCloseTo(1, 1);
  expect(ride.normalisedPower / coggan).toBeGreaterThan(1.25);
  expect(metrics.trainingStress / ((100 * (coggan / 300) ** 2 * ride.time) / 3600)).toBeCloseTo(1, 1);
});

test("an intensity is the IF of the plan", () => {
  const course = flat(3000);
  const { metrics } = planRace({
    course,
    rider: chosenRider(course, {}, { realistic: true, intensity: 0.75 }),
    blocks: 3,
  });
  expect(metrics.intensityFactor).toBeCloseTo(0.75, 2);
});

test("a cue sheet claims no corners or bearing on a course without positions, and says why", () => {
  const briefing = briefingOf(steady(flat(1000), { cornering: 4, wind: 3, windFrom: 90 }, 250));
  const sheet = renderCueSheet(briefing);
  expect(sheet).toMatch(/Headwind of 3 m\/s throughout.*No slowing for corners/);
  expect(sheet).toContain("corner speed limits are not applied");
  expect(sheet).not.toMatch(/90°|Corners at/);
  expect(routeMap(briefing)).toBe(false);
});

test("a cue sheet warns of a plan that farms a recovery model", () => {
  const plan = Array.from({ length: 8 }, (_, i) => ({ untilM: 500 * (i + 1), watts: i % 2 ? 299 : 380 }));
  const briefing = briefingOf({ course: flat(4000), rider: resolveRider({ recovery: "empirical" }), plan });
  expect(renderCueSheet(briefing)).toContain("Do not race this plan");
});

test.each([
  ["can be ridden", 1500, {}, 310, null],
  // 20 kJ last 100 s at 200 W over CP, and 3 km take over 200 s.
  ["empties W′", 3000, { maxNp: 600 }, 500, expect.stringMatching(/empties W′/)],
  [
    "breaks its cap",
    3000,
    { maxNp: 240 },
    250,
    expect.stringMatching(/power of 2\d\d\.\d W breaks its cap of 240\.0 W/),
  ],
  ["stalls", 3000, {}, 0, expect.stringMatching(/stalls at 0 m/)],
])("a person's plan that %s is exported only if it can be ridden", (_, metres, fields, watts, withheld) => {
  const briefing = briefingOf(steady(flat(metres), realisticRider(flat(metres), fields), watts));
  expect(briefing.withheld).toEqual(withheld);
  const forRider = Object.keys(raceFiles(briefing)).filter((name) => /cue-sheet|workout/.test(name));
  expect(forRider).toHaveLength(withheld ? 0 : 3);
  if (withheld) expect(briefing.warnings).toContainEqual(withheld);
});

test("planning for a goal tells of its progress, which only rises", () => {
  const course = flat(2000);
  const seen = [];
  const { ride } = planRace({ course, rider: realisticRider(course), steps: 2, goal: [240] }, (now) => seen.push(now));
  expect(ride.time).toBeCloseTo(239.5, 0);
  expect(seen.map(({ doing }) => doing).join()).toMatch(/^Easing.*try 1,.*try 2,.*Finding the watts,Riding the plan$/);
  const shares = seen.map(({ share }) => share);
  expect(shares).toEqual([...new Set(shares)].sort((a, b) => a - b));
  expect(shares.at(-1)).toBeLessThan(1);
});

describe("what if", () => {
  test("on a calm loop, more wind has a bearing, and costs far less than a headwind all the way round", () => {
    const loop = road(3000, () => (2 * Math.PI) / 3000);
    const [, round] = prices(steady(loop, {}, 300));
    const [, ahead] = prices(steady(flat(3000), {}, 300), "imperial");
    expect([round.name, ahead.name]).toEqual([expect.stringMatching(/wind from \d+°/), "4.5 mph more headwind"]);
    expect(round.seconds).toBeLessThan(ahead.seconds / 4);
  });

  test("on a steep climb, time goes as mass and against power", () => {
    const wall = { name: "wall", distance: [0, 2000], elevation: [0, 300] };
    const [cp, , mass, cda, crr] = prices(steady(wall, {}, 300)).map(({ seconds }) => seconds);
    // With no air, the time is (the work − W′)/CP. The air adds about 1% here.
    const work = 80 * 9.81 * (300 + 0.004 * 2000);
    expect(cp / ((work - 20_000) * (1 / 291 - 1 / 300))).toBeCloseTo(1, 1);
    expect(mass / (work / 80 / 300)).toBeCloseTo(1, 1);
    expect(crr / ((80 * 9.81 * 0.001 * 2000) / 300)).toBeCloseTo(1, 1);
    expect(cda).toBeGreaterThan(0);
    expect(cda).toBeLessThan(0.5);
  });

  test("on a long race, each price is that of a whole new plan on the exact engine", () => {
    const course = { name: "passes", distance: [0, 9000, 14_000, 22_000], elevation: [900, 1600, 1300, 2000] };
    const rider = realisticRider(course, { cp: 260, mass: 78 });
    const edges = [5000, 9000, 14_000, 19_000, 22_000];
    const riderWith = riderChanger(course, rider);
    const timeOf = (each) => ridePlan(course, each, solvePlan(course, each, edges).plan).time;
    const changes = [{ cp: 0.97 * 260 }, { wind: 2 }, { mass: 79 }, { cda: 0.33 }, { crr: 0.006 }];
    const planned = timeOf(rider);
    for (const [i, { seconds }] of prices({ course, rider, plan: solvePlan(course, rider, edges).plan }).entries()) {
      const exact = timeOf(riderWith(changes[i])) - planned;
      expect(Math.abs(seconds - exact)).toBeLessThan(1 + 0.005 * exact);
    }
  });

  test("fading legs that show 0.0 kJ have run out", () => {
    const [weaker] = whatIfs(steady(flat(3000), { fade: 0.6 }, 400));
    expect(weaker.lowestWPrime).toBeLessThan(50);
    // 20 kJ last 183 s at 109 W over CP, which is about 2.1 km.
    expect(weaker.emptyAtM / 2100).toBeCloseTo(1, 0);
  });
});
