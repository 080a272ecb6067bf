/** What the commands give with no optional flag, on roads where the game's physics would mislead a person. */
import { readdirSync, readFileSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { InputError } from "../../dist/env/core/errors.js";
import { builtInCourse } from "../../dist/env/course/built-in.js";
import { challengeJson } from "../../dist/env/pacing/challenge.js";
import { realisticRider } from "../../dist/env/pacing/realism.js";
import { run } from "../../dist/library/run.js";
import { planRace } from "../../dist/planning/plan-race.js";
import { pace } from "../../dist/scripts/commands/pace.js";
import { review } from "../../dist/scripts/commands/review.js";
import { ride } from "../../dist/scripts/commands/ride.js";
import { derny, scratchFolder } from "../support/cli.ts";
import { simulatedCsv } from "../support/recorded-rides.ts";

const path = scratchFolder();
const [HAIRPIN, LONG_LEG, TURN, NO_CP] = ["hairpin.gpx", "long-leg.csv", "turn-in-wind.gpx", "no-cp.json"].map(
  (name) => `tests/fixtures/plans/${name}`,
);
const DOWNHILL = "tests/fixtures/plans/downhill-finish.csv";
const ME = { cp: "250", mass: "80" };
const filesForRider = (dir) => readdirSync(dir).filter((name) => /cue-sheet|workout|\.fit/.test(name));

beforeEach(() => {
  const spy = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  return () => spy.mockRestore();
});

test("a course file gets a plan for a person, who takes a hairpin at under 28 km/h", async () => {
  const { json, text } = await pace.run({ course: HAIRPIN, ...ME, out: path("hairpin") });
  expect(text).toMatch(/^For a person.*CP 250 W/);
  expect(JSON.parse(readFileSync(path("hairpin/spec.json"), "utf8")).agent.type).toBe("optimal");
  expect(json.planWarnings).toEqual([]);
  expect(filesForRider(json.dir)).toEqual(["course.fit", "cue-sheet.html", "workout.fit", "workout.zwo"]);
  const [{ atM }] = json.cues.flatMap(({ bends }) => bends);
  const rows = readFileSync(path("hairpin/telemetry.csv"), "utf8")
    .split("\n")
    .map((row) => row.split(",").map(Number));
  const speeds = rows.filter(([, metres]) => Math.abs(metres - atM) < 8).map((row) => 3.6 * row[4]);
  expect(speeds.length).toBeGreaterThan(0);
  expect(Math.max(...speeds)).toBeLessThan(28);
});

test("a ride of over two hours is planned at under 92% of CP", async () => {
  const { json } = await pace.run({ course: LONG_LEG, ...ME, out: path("long") });
  expect(json.time).toBeGreaterThan(7200);
  expect(json).toMatchObject({ converged: true, plan: { length: 12 } });
  expect(json.intensityFactor).toBeLessThan(0.92);
});

test("a race that ends with a descent is ridden hard on its climb, and not to the line", async () => {
  const { json } = await pace.run({ course: DOWNHILL, ...ME, "w-prime": "18000", out: path("downhill") });
  const onDescent = json.plan.filter(({ untilM }) => untilM > 26_200).map(({ watts }) => watts);
  expect(json.plan[0].watts).toBeGreaterThan(220);
  expect(Math.max(...onDescent)).toBeLessThan(160);
});

test("--no-realistic gives the game's physics in 80 blocks, and nothing to take to the start", async () => {
  const { status, stdout } = await derny(
    "pace",
    HAIRPIN,
    "--no-realistic",
    "--rides",
    128,
    "--workers",
    1,
    "--out",
    path("game"),
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^The game's physics.*no cue sheet or workout/s)]);
  expect(JSON.parse(readFileSync(path("game/challenge.json"), "utf8")).plan).toHaveLength(80);
  expect(filesForRider(path("game"))).toEqual([]);
});

test("ride takes the realistic model on a course file, unless its plan brings physics of its own", async () => {
  const person = await ride.run({ course: HAIRPIN, plan: "steady-cp", cp: "250" });
  expect(person.text).toMatch(/^For a person/);
  expect(person.json.brakedEnergy).toBeGreaterThan(10_000);
  expect(person.json.warnings).toContainEqual(expect.stringMatching(/has no mass, so this is for .* 80 kg/));
  const stored = { course: "quarry-loop", rider: { wind: 3 }, plan: [{ untilM: 1e6, watts: 250 }] };
  const game = await ride.run({ plan: path("stored.json", challengeJson(stored)) });
  expect(game.text).toMatch(/^The game's physics/);
  expect(game.json).toMatchObject({ brakedEnergy: 0, rider: { wind: 3, crr: 0.004 } });
  expect((await ride.run({ course: "flat-4km", plan: "steady-cp" })).json.realistic).toBe(false);
});

test("with its bearing, a wind on an out-and-back is ahead one way and behind the other", async () => {
  const timeWith = async (flags) => (await ride.run({ course: TURN, plan: "steady-cp", ...ME, ...flags })).json.time;
  const [calm, windy] = [
    await timeWith({ "out-and-back": true }),
    await timeWith({ "out-and-back": true, wind: "4", "wind-from": "0" }),
  ];
  // A headwind both ways would cost a quarter of the time.
  expect(windy / calm).toBeGreaterThan(1.01);
  expect(windy / calm).toBeLessThan(1.08);
  expect((await timeWith({ wind: "4" })) / (calm / 2)).toBeGreaterThan(1.15);
});

test("in the game's physics, a typed bearing has a crosswind and a typed cap has a rolling mean", async () => {
  const { json } = await ride.run({ course: "quarry-loop", plan: "steady-cp", "wind-from": "90", "max-np": "310" });
  expect(json.rider).toMatchObject({ crosswind: 1, npWindow: 30 });
});

test("a review finds the same CdA with a plan as without, on a day that was hotter than the plan assumed", async () => {
  const loop = path("loop.csv", simulatedCsv({ seconds: 900, celsius: 32 }));
  const me = { cp: "250", mass: "78" };
  const { json: planned } = await pace.run({ course: loop, ...me, steps: "2", out: path("loop") });
  const cdaWith = async (flags) =>
    (await review.run({ ride: loop, ...me, out: path("review"), ...flags })).json.day.cda;
  expect(await cdaWith({ plan: planned.dir })).toBeCloseTo(await cdaWith({}), 3);
});

test("a spec that leaves a person's CP to the default gets no workout", async () => {
  const { cp: _cp, ...rider } = realisticRider("flat-4km");
  const environment = { id: "Pacing-v1", course: "flat-4km", rider, blocks: 2 };
  const spec = { environment, agent: { type: "optimal", safeguards: true }, budget: { steps: 8 } };
  const { dir } = await run(spec, { out: path("spec"), workers: 1 });
  expect(filesForRider(dir)).toEqual([]);
  expect(readFileSync(`${dir}/report.html`, "utf8")).toContain("no cue sheet or workout: the rider has no CP");
});

test.each([
  [pace, { course: LONG_LEG, rider: NO_CP }, /has no CP, .*--cp.*derny fit/],
  [pace, { course: LONG_LEG, cp: "250" }, /has no mass, .*--mass/],
  [pace, { course: "flat-4km", realistic: true }, /has no CP or mass/],
  [pace, { course: TURN, ...ME, "out-and-back": true, wind: "4" }, /--wind needs --wind-from/],
  [pace, { course: LONG_LEG, ...ME, wind: "4", "wind-from": "90" }, /has no positions/],
  [ride, { course: "quarry-loop", plan: "steady-cp", wind: "-2" }, /--wind needs --wind-from/],
  [ride, { course: "flat-4km", plan: "steady-cp", "out-and-back": true, wind: "4" }, /has no positions/],
  [ride, { course: "flat-4km", plan: "steady-cp", realistic: true, "no-realistic": true }, /not both/],
])("guess %# is refused with $2", async (command, flags, cause) => {
  const refusal = await command.run({ ...flags, out: path("refused") }).catch((error) => error);
  expect(refusal).toBeInstanceOf(InputError);
  expect(refusal.message).toMatch(cause);
});

test("in the game too, the command and the page join equal steps, and find one plan", async () => {
  const { json } = await pace.run({ course: "climb-6km", method: "optimal", steps: "30", out: path("steps") });
  const { challenge, fullPlan } = planRace({ course: builtInCourse("climb-6km"), rider: json.rider, steps: 30 });
  expect([challenge.plan, fullPlan]).toEqual([json.plan, json.fullPlan]);
});
