/** The published pacers against the solver, on more courses and days than the boards can afford. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Caution, fixedPlanPolicy, replanningPolicy } from "../../agents/optimal/solver-policies.ts";
import { percent, signed } from "../../env/core/format.ts";
import { mean } from "../../env/core/math.ts";
import { type SeedRange, seedsIn } from "../../env/core/random.ts";
import { pairedDifference } from "../../env/core/statistics.ts";
import { DEFAULT_BLOCKS } from "../../env/pacing/plan.ts";
import { POLICIES } from "../../env/pacing/presets.ts";
import { finishRide, type PacingPolicy, Ride } from "../../env/pacing/ride.ts";
import { DEFAULT_RIDER } from "../../env/pacing/rider.ts";
import { drawSetting, type Setting, type SettingOptions } from "../../env/pacing/setting.ts";
import { STEP_SECONDS } from "../../env/pacing/state.ts";
import { FIXED_PLAN, KNOWING, REPLANNING, SOLVERS } from "../../experiments/games/pacing/boards/solvers.ts";
import { loadCourse } from "../../experiments/games/pacing/load.ts";
import { type Finding, SHARED } from "./measure.ts";

/** Test seeds that neither the published runs nor the boards ride. */
const UNSEEN_COURSES = { first: 500, count: 200 };
const UNSEEN_DAYS = { first: 500, count: 100 };
const VALIDATION_DAYS = { first: 1000, count: 60 };
const TARGET_GAP = 0.0025;
/** Each distinct road of 2 to 60 km. */
const REAL_COURSES = [
  "two_routes_rte.gpx",
  "stelvio_top.gpx",
  "garmin_connect_flat_course.fit",
  "tokyo2020_tt_km.derived.csv",
  "old_la_honda_rwgps.gpx",
  "blue_hills_gpx10.gpx",
].map((name) => join(SHARED, "cases/real", name));

async function published(run: string): Promise<[string, PacingPolicy][]> {
  return Object.entries((await import(pathToFileURL(resolve("results", run, "policies.mjs")).href)).POLICIES);
}

const generated = (seeds: SeedRange, options: Partial<SettingOptions>): Setting[] =>
  seedsIn(seeds).map((seed) => drawSetting({ course: "generated", rider: "generated", ...options }, seed));

const ridesOf = (policy: PacingPolicy, settings: Setting[]): Ride[] =>
  settings.map((one) => finishRide(new Ride({ ...one, blocks: DEFAULT_BLOCKS, stepSeconds: STEP_SECONDS }), policy));
const timesOf = (rides: Ride[]): number[] => rides.map(({ finished, time }) => (finished ? time : Infinity));
const gapsOf = (times: number[], others: number[]): number[] => times.map((time, i) => time / others[i] - 1);
const ranDry = (rides: Ride[]): string => `ran dry on ${rides.filter(({ depletions }) => depletions > 0).length}`;

async function asForecast(what: string, settings: Setting[], leastWins: number): Promise<Finding[]> {
  const [solver, preset] = [SOLVERS[KNOWING], POLICIES["climb-recover"]].map((one) => timesOf(ridesOf(one, settings)));
  return (await published("pacing-pacer")).map(([name, policy]) => {
    const rides = ridesOf(policy, settings);
    const gaps = gapsOf(timesOf(rides), solver);
    const wins = mean(gapsOf(timesOf(rides), preset).map((gap) => Number(gap < 0)));
    // The solver finds only a local optimum, and its misses should not flatter the pacer.
    const meanLoss = mean(gaps.map((gap) => Math.max(gap, 0)));
    const measured = [
      `gap ${percent(mean(gaps), 3)}, from ${percent(Math.min(...gaps), 2)} to ${percent(Math.max(...gaps), 2)}`,
      `${percent(meanLoss, 3)} with its ${gaps.filter((gap) => gap < 0).length} leads as ties`,
      `beats climb-recover on ${percent(wins)}`,
      `finished ${rides.filter(({ finished }) => finished).length}`,
      ranDry(rides),
    ].join("; ");
    const target = `${percent(TARGET_GAP, 2)}; ${percent(leastWins, 0)}`;
    return { what: `${name}, ${what}`, measured, target, met: meanLoss <= TARGET_GAP && wins >= leastWins };
  });
}

async function realCourses(): Promise<Finding[]> {
  const what = `${REAL_COURSES.length} real courses`;
  if (!REAL_COURSES.every(existsSync)) return [{ what, measured: `skipped: no ${SHARED}`, target: "" }];
  const loaded = await Promise.all(REAL_COURSES.map((path) => loadCourse(path)));
  const settings = loaded.map(({ course }) => ({ course, rider: DEFAULT_RIDER, announced: DEFAULT_RIDER }));
  return asForecast(what, settings, 1);
}

async function uncertainDays(): Promise<Finding[]> {
  const days = generated(UNSEEN_DAYS, { uncertainty: true });
  const told = days.map((day) => ({ ...day, announced: day.rider }));
  const bound = timesOf(ridesOf(SOLVERS[KNOWING], told));
  const solvers = ([FIXED_PLAN, REPLANNING] as const).map((name) => [name, SOLVERS[name]] as const);
  const policies = [...solvers, ...(await published("pacing-pacer-uncertain"))];
  const field = policies.map(([name, policy]) => ({ name, rides: ridesOf(policy, days) }));
  return field.map(({ name, rides }, place) => {
    const times = timesOf(rides);
    const gains = field.slice(0, Math.min(place, solvers.length)).map((solver) => ({
      on: solver.name,
      ...pairedDifference(timesOf(solver.rides), times),
    }));
    const measured = [
      `gap to knowing the day ${percent(mean(gapsOf(times, bound)), 2)}`,
      ranDry(rides),
      ...gains.map(
        ({ on, value, low, high }) => `${signed(value, 1)} s (${low.toFixed(1)} to ${high.toFixed(1)}) on ${on}`,
      ),
    ].join("; ");
    const verdict = place < solvers.length ? { target: "" } : { target: "beats the fixed plan", met: gains[0].low > 0 };
    return { what: `${name}, ${days.length} uncertain days`, measured, ...verdict };
  });
}

export async function pacer(): Promise<Finding[]> {
  const courses = generated(UNSEEN_COURSES, { lengthRange: [2000, 60_000] });
  return [
    ...(await asForecast(`${courses.length} courses of 2 to 60 km`, courses, 0.95)),
    ...(await realCourses()),
    ...(await uncertainDays()),
  ];
}

const grid = (reserves: number[], cpMargins: number[]): Caution[] =>
  reserves.flatMap((reserve) => cpMargins.map((cpMargin) => ({ reserve, cpMargin })));

/** The grids from which the solver's entries on the board take their caution. */
export async function caution(): Promise<Finding[]> {
  const days = generated(VALIDATION_DAYS, { uncertainty: true });
  const solvers = [
    [FIXED_PLAN, fixedPlanPolicy, grid([0.1, 0.2, 0.3], [0, 0.01, 0.02, 0.035])],
    [REPLANNING, replanningPolicy, grid([0.02, 0.05, 0.1], [0])],
  ] as const;
  return solvers.flatMap(([name, policyWith, cautions]) =>
    cautions.map((one) => {
      const rides = ridesOf(policyWith(one), days);
      const what = `${name}, reserve ${percent(one.reserve, 0)}, CP less ${percent(one.cpMargin, 1)}`;
      return { what, measured: `mean time ${mean(timesOf(rides)).toFixed(1)} s; ${ranDry(rides)}`, target: "" };
    }),
  );
}
