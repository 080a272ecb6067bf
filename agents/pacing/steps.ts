/** Where the few steps of a plan for a person should end. */
import { InputError } from "../../env/core/errors.ts";
import { square } from "../../env/core/math.ts";
import { type Course, courseLength } from "../../env/course/course.ts";
import { type Cue, rideCues } from "../../env/pacing/cues.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { RideState } from "../../env/pacing/state.ts";
import { optimalPlan } from "../optimal/optimal-plan.ts";

/** Distances that read well on a cue sheet, coarsest first. */
const ROUND_METRES = [5000, 2000, 1000, 500, 200, 100, 50, 20, 10, 5, 2, 1];
/** A head unit shows tenths of a kilometre, so finer edges are only for short courses. */
const READABLE_M = 100;
const FEWEST_BLOCKS = 80;
const MOST_BLOCKS = 700;
/** A change of 1% in grade counts as much as one of this many percent of CP. */
const GRADE_WEIGHT = 2;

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

/** For the cues from `first` up to `end`: the squared distance of a value from its mean, summed over time. */
function spreadOf(cues: readonly Cue[], value: (cue: Cue) => number): (first: number, end: number) => number {
  const [seconds, sums, squares] = [[0], [0], [0]];
  for (const [i, cue] of cues.entries()) {
    seconds.push(seconds[i] + cue.seconds);
    sums.push(sums[i] + cue.seconds * value(cue));
    squares.push(squares[i] + cue.seconds * square(value(cue)));
  }
  return (first, end) =>
    squares[end] - squares[first] - square(sums[end] - sums[first]) / (seconds[end] - seconds[first]);
}

/** The ends of the `steps` runs of cues within which power and grade vary least, by dynamic programming. */
export function groupedEdges(cues: readonly Cue[], steps: number, cp: number): number[] {
  const powerSpread = spreadOf(cues, ({ meanWatts }) => meanWatts / cp);
  const gradeSpread = spreadOf(cues, ({ grade }) => GRADE_WEIGHT * grade);
  // least[end] is the lowest spread of the cues before `end`, in the steps placed so far.
  let least = new Float64Array(cues.length + 1).fill(Infinity, 1);
  const firstCues: Int32Array[] = [];
  for (let step = 0; step < steps; step++) {
    const next = new Float64Array(least.length).fill(Infinity);
    const firstCue = new Int32Array(least.length);
    for (let end = step + 1; end <= cues.length; end++) {
      for (let first = step; first < end; first++) {
        const spread = least[first] + powerSpread(first, end) + gradeSpread(first, end);
        if (spread < next[end]) [next[end], firstCue[end]] = [spread, first];
      }
    }
    least = next;
    firstCues.push(firstCue);
  }
  const edges: number[] = [];
  for (let step = steps - 1, end = cues.length; step >= 0; end = firstCues[step--][end]) {
    edges.unshift(cues[end - 1].untilM);
  }
  return edges;
}

export interface Steps {
  edges: number[];
  /** The best known plan on short, round blocks, from which the steps were drawn. */
  fullPlan: { blocks: number; time: number };
}

let last: { key: string; steps: Steps } | undefined;

/** Divides the road into `count` steps. That takes a solve, and a run asks many times, so the last answer is kept. */
export function terrainSteps(course: Course, rider: Rider, count: number): Steps {
  const key = JSON.stringify([course, rider, count]);
  if (last?.key === key) return last.steps;
  const ride = new RideState(course, rider);
  const cues = rideCues(ride, optimalPlan(course, rider, roundEdges(courseLength(course), count)));
  if (!ride.finished) throw new InputError(`the rider stalls at ${Math.round(ride.distance)} m on the best known plan`);
  const steps = { edges: groupedEdges(cues, count, rider.cp), fullPlan: { blocks: cues.length, time: ride.time } };
  last = { key, steps };
  return steps;
}
