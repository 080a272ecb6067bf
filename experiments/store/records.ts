/** The shapes of what a run stores. Reports and sites read these, and nothing else of the runner. */

import { sum } from "../../env/core/math.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import type { Course } from "../../env/course/course.ts";
import type { Doubt } from "../../env/pacing/doubts.ts";
import { pacingOptionsSchema } from "../../env/pacing/environment.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import type { RideSummary } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import type { Start } from "../../env/sprint/setup.ts";
import { type ResolvedSpec, variantOf, withoutArm } from "./spec.ts";
import type { Study } from "./study.ts";

/** One line of `metrics.jsonl`. `validation` is on the lines where the policy was checked. */
export interface MetricsRow {
  trial: number;
  steps: number;
  validation?: number;
  [metric: string]: number | undefined;
}

/** Finish times in seconds; null where a baseline does not finish. */
export interface Baselines {
  steadyCp: number | null;
  bestConstant: number | null;
  climbRecover: number | null;
}

/** One course and rider, on the exact engine. The score is seconds gained on steady CP. */
export interface RideTest extends RideSummary {
  kind: "ride";
  score: number;
  plan: Plan;
  baselines: Baselines;
  doubt: Doubt | null;
}

/** The mean over the test seeds. */
export interface EpisodesTest {
  kind: "episodes";
  score: number;
  episodes: number;
}

export interface RaceTally {
  races: number;
  wins: number;
  /** In seconds; positive is a win. */
  meanMargin: number;
}

export interface LineupResult extends RaceTally {
  rival: string;
  start: Start;
  legs: number;
  /** In training. Zero for a lineup that is only reported. */
  weight: number;
}

/** Each lineup on every test seed. The score is the mean margin, by weight. */
export interface SprintTest {
  kind: "sprint";
  score: number;
  lineups: LineupResult[];
}

export type TestResult = RideTest | SprintTest | EpisodesTest;

export interface TrialResult {
  /** Also its key in `POLICIES`. */
  name: string;
  seed: number;
  /** This trial's value for each field of the grid, or of a study's space, and the name of its `arm`. */
  variant: Record<string, unknown>;
  steps: number;
  /** The check whose policy was kept. */
  chosen: { steps: number; validation: number };
  test: TestResult;
  /** The agent's own, such as a league's payoffs. */
  details?: unknown;
}

export interface RunResult {
  version: 1;
  /** Of a study: its best settings, on each of the spec's seeds. */
  trials: TrialResult[];
  study?: Study;
}

/** `run.json`: what identifies a run, and what stays outside its digest. */
export interface RunManifest {
  version: 1;
  /** The release that finished the run, or that last worked on it. */
  derny: string;
  /** The release that began the run, if that was an earlier one. */
  begunBy?: string;
  /** Null until the run is complete. */
  digest: string | null;
  /** Spent on each trial. */
  seconds: number[];
  /** The kernels of the `simd` back end where each trial finished: "wasm", "avx2" or "avx512". */
  kernels?: string[];
}

export interface RunRecord {
  manifest: RunManifest;
  spec: ResolvedSpec;
  metrics: MetricsRow[];
  result: RunResult;
  /** The text of `policies.mjs`. */
  policies: string;
}

/** The trial that stands for a run. Test scores have no say in the choice. */
export const bestTrial = ({ trials }: RunResult): TrialResult =>
  trials.reduce((best, trial) => (trial.chosen.validation > best.chosen.validation ? trial : best));

/** Of the lineups that a sprint trained on, by weight. */
export function winShareOf({ lineups }: SprintTest): number {
  return (
    sum(lineups.map(({ weight, wins, races }) => (weight * wins) / races)) / sum(lineups.map(({ weight }) => weight))
  );
}

/** The course and rider of a trial whose test is one ride. */
export function rideSettingOf(spec: ResolvedSpec, { variant }: TrialResult): { course: Course; rider: Rider } {
  // A value of the grid is stored as it was written, without its defaults.
  const { id: _id, ...options } = variantOf(spec, withoutArm(variant)).environment;
  const { course, rider } = pacingOptionsSchema.parse(options);
  return { course: typeof course === "string" ? builtInCourse(course) : course, rider: rider as Rider };
}
