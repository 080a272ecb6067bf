/** Where the few steps of a plan for a person should end. */
import { InputError } from "../../env/core/errors.ts";
import { sum } from "../../env/core/math.ts";
import { under, validate } from "../../env/core/validate.ts";
import { type Course, cacheKeyOf, courseLength } from "../../env/course/course.ts";
import { steadyCpGhost } from "../../env/pacing/ghost.ts";
import { ridePlan } from "../../env/pacing/limits.ts";
import { equalEdges, type Plan, planOver } from "../../env/pacing/plan.ts";
import { presetPlan } from "../../env/pacing/presets.ts";
import { blocksSchema } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { buildSearchModel } from "../../env/pacing/search-model.ts";
import { isLongRace, trialStep } from "../../env/pacing/state.ts";
import { unlessStalled } from "../optimal/minimise.ts";
import { solvePlan } from "../optimal/optimal-plan.ts";
import { advanceSolver, hasRunAllStages, ROUGH_STAGES, solve } from "../optimal/solver.ts";
import { type PlanSettings, planFields } from "../search/settings.ts";
import { briskRide } from "./plan-model.ts";
import { repairedRide } from "./repair.ts";
import { LENGTH_MARGIN, stepLosses } from "./step-losses.ts";

/** Distances that read well on a cue sheet, coarsest first. */
const ROUND_METRES = [5000, 2000, 1000, 500, 200, 100, 50, 20, 10, 5, 2, 1];
/** A head unit shows tenths of a kilometre, so finer edges are only for short courses. */
const READABLE_M = 100;
const FEWEST_BLOCKS = 80;
const MOST_BLOCKS = 700;

/** The ends of the short blocks that steps are made from. They are round distances, and far outnumber the steps. */
function roundEdges(lengthM: number, steps: number): number[] {
  const isFineEnough = (metres: number, i: number): boolean =>
    lengthM / metres >= Math.max(FEWEST_BLOCKS, 2 * steps) &&
    (metres <= READABLE_M || lengthM / ROUND_METRES[i + 1] > MOST_BLOCKS);
  const blockM = ROUND_METRES.find(isFineEnough) ?? 1;
  const blocks = Math.round(lengthM / blockM);
  if (blocks < steps) throw new InputError(`a course of ${Math.round(lengthM)} m is too short for ${steps} steps`);
  return Array.from({ length: blocks }, (_, i) => (i === blocks - 1 ? lengthM : (i + 1) * blockM));
}

/** Divides `blocks` blocks into the at most `steps` runs that cost least, by dynamic programming. Gives each run's end. */
export function cheapestRuns(blocks: number, steps: number, costOf: (first: number, end: number) => number): number[] {
  const costs = Array.from({ length: blocks + 1 }, (_, end) =>
    new Float64Array(end).map((_, first) => costOf(first, end)),
  );
  // least[end] is the lowest cost of the blocks before `end`, in the steps placed so far.
  let least = new Float64Array(blocks + 1).fill(Infinity, 1);
  const firsts: Int32Array[] = [];
  for (let step = 0; step < steps; step++) {
    const next = least.slice();
    // A run that starts at its own end is a step that was not needed.
    const firstOf = Int32Array.from(least.keys());
    for (let end = 1; end <= blocks; end++) {
      for (let first = 0; first < end; first++) {
        const cost = least[first] + costs[end][first];
        if (cost < next[end]) [next[end], firstOf[end]] = [cost, first];
      }
    }
    least = next;
    firsts.push(firstOf);
  }
  const ends = [blocks];
  for (const firstOf of firsts.reverse()) ends.unshift(firstOf[ends[0]]);
  return [...new Set(ends)].filter((end) => end > 0);
}

/** How many blocks the full plan has, and its time. The steps' cost is measured against it. */
export interface FullPlan {
  blocks: number;
  time: number;
}

/** A step is drawn only if it saves this share of the time. */
const LEAST_SAVING = 4e-6;

/** Finds the best known plan on these short blocks, and what each run of them would lose as one step. */
function studyRoad(course: Course, rider: Rider, blockEnds: number[]) {
  const model = buildSearchModel(course, rider, blockEnds);
  const state = solve(model, undefined, ROUGH_STAGES);
  const lossOf = stepLosses(model, state);
  while (!isLongRace(course, rider) && !hasRunAllStages(state)) advanceSolver(model, state);
  const { finished, distance, time } = repairedRide(planOver(blockEnds, state.watts), course, rider);
  if (!finished) throw new InputError(`the rider stalls at ${Math.round(distance)} m on the best known plan`);
  return { lossOf, fullPlan: { blocks: blockEnds.length, time }, runs: new Map<number, number[]>() };
}

/** One run asks for the same steps many times, and they take a solve, so the last study is kept. */
let last: { courseKey: object; key: string; study: ReturnType<typeof studyRoad> } | undefined;

/** The steps that lose least to the full plan, and about how many seconds that is. */
function drawSteps(course: Course, rider: Rider, steps: number): { edges: number[]; loss: number; fullPlan: FullPlan } {
  const blockEnds = roundEdges(courseLength(course), steps);
  const [courseKey, key] = [cacheKeyOf(course), JSON.stringify([rider, blockEnds.length])];
  if (last?.courseKey !== courseKey || last.key !== key)
    last = { courseKey, key, study: studyRoad(course, rider, blockEnds) };
  const { lossOf, fullPlan, runs } = last.study;
  const ends =
    runs.get(steps) ??
    cheapestRuns(blockEnds.length, steps, (first, end) => lossOf(first, end) + LEAST_SAVING * fullPlan.time);
  runs.set(steps, ends);
  return {
    edges: ends.map((end) => blockEnds[end - 1]),
    loss: sum(ends.map((end, i) => lossOf(ends[i - 1] ?? 0, end))),
    fullPlan,
  };
}

export const fullPlanOf = (course: Course, rider: Rider, steps: number): FullPlan =>
  drawSteps(course, rider, steps).fullPlan;

/** Divides the road into `count` steps, or fewer if more would save nothing, or the rider's `minStep` leaves no room. */
export const stepEdges = (course: Course, rider: Rider, count: number): number[] =>
  drawSteps(course, rider, count).edges;

/** Equal blocks, with those that would pass too quickly for the rider's `minStep` joined. */
function blockEdges(course: Course, rider: Rider, blocks?: number): number[] {
  const edges = equalEdges(courseLength(course), blocks);
  if (!rider.minStep) return edges;
  const kept: number[] = [];
  let seconds = 0;
  for (const [i, block] of briskRide(buildSearchModel(course, rider, edges)).entries()) {
    seconds += block.seconds;
    if (seconds < LENGTH_MARGIN * rider.minStep) continue;
    kept.push(edges[i]);
    seconds = 0;
  }
  return [...kept.slice(0, -1), courseLength(course)];
}

export const DEFAULT_STEPS = 12;
/** The counts to try in turn. Head units take at most 50, and on a very short course fewer can be better. */
const STEP_COUNTS = [DEFAULT_STEPS, 16, 20, 26, 34, 40, 50, 6, 3, 2, 1];

/** Under this, a lead is rounding, and a table shows none. */
export const TIE_SECONDS = 0.05;

/** A dozen steps, or as many more as it takes to beat the presets, which may change their power in every block. */
function enoughSteps(course: Course, rider: Rider): number | undefined {
  const timeOf = (plan: Plan): number => {
    const { finished, time } = ridePlan(course, rider, plan, trialStep(course, rider));
    return finished ? time : Infinity;
  };
  const toBeat = Math.min(...["best-constant", "climb-recover"].map((name) => timeOf(presetPlan(name, course, rider))));
  const tried = new Set<string>();
  const beatsPresets = (steps: number): boolean => {
    const { edges, loss, fullPlan } = drawSteps(course, rider, steps);
    if (tried.has(String(edges))) return false;
    tried.add(String(edges));
    // Only a close call on a long race is worth a solve.
    if (isLongRace(course, rider) && fullPlan.time + 2 * loss < toBeat) return true;
    return timeOf(solvePlan(course, rider, edges).plan) < toBeat + TIE_SECONDS;
  };
  return STEP_COUNTS.find(beatsPresets);
}

export interface DivisionRequest {
  /** This many steps that follow the terrain. A plan for a person has a dozen or more, unless `blocks` is given. */
  steps?: number;
  /** In place of steps, this many equal blocks. */
  blocks?: number;
}

/** The settings with which a new plan divides the road. */
export function divisionFor(
  course: Course,
  rider: Rider,
  { steps, blocks }: DivisionRequest,
): PlanSettings & { blocks: number } {
  if (steps !== undefined && blocks !== undefined) throw new InputError("give steps or blocks, and not both");
  // Refuses a course that this rider cannot finish before the search, not after it.
  steadyCpGhost(course, rider, trialStep(course, rider));
  const isForPerson = rider.minStep !== undefined && blocks === undefined;
  // If the rider stalls, the search itself says so.
  const planSteps =
    validate(planFields.planSteps, steps, under("steps")) ??
    (isForPerson ? (unlessStalled(() => enoughSteps(course, rider)) ?? DEFAULT_STEPS) : undefined);
  return {
    blocks: validate(blocksSchema, blocks, under("blocks")),
    ...(planSteps && { planSteps }),
  };
}

/** Where the blocks of a plan end: at steps that follow the terrain, or else at equal distances. */
export function planEdges(course: Course, rider: Rider, division: PlanSettings & { blocks?: number }): number[] {
  const { planSteps, blocks } = division;
  return planSteps ? stepEdges(course, rider, planSteps) : blockEdges(course, rider, blocks);
}

/** The plan that a run of the `optimal` agent finds with these settings. `onStage` is told the share of it that is done. */
export const solveDivided = (
  course: Course,
  rider: Rider,
  division: PlanSettings & { blocks?: number },
  onStage?: (share: number) => void,
) =>
  solvePlan(course, rider, planEdges(course, rider, division), { isSteps: division.planSteps !== undefined, onStage });
