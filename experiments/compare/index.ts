/** Compares runs by the test scores and metrics that they stored. Nothing is ridden again. */

import { interquartileMean } from "../../env/core/statistics.ts";
import { caveatsOf } from "./caveats.ts";
import { curvesOf } from "./curves.ts";
import { createIqmEstimator, ENOUGH_SEEDS, probabilityOfImprovement } from "./few-seeds.ts";
import type { StoredRun } from "./folders.ts";
import { contestsOf, type Group } from "./groups.ts";
import type { ComparedGroup, ComparedPair, Comparison } from "./types.ts";

export const SCORE_RESAMPLES = 10_000;
/** A band needs less precision, and takes an interval at each of its points. */
const CURVE_RESAMPLES = 1000;
/** Pairs grow with the square of the groups, so those ranked below this many are only paired with the best. */
const MOST_FULLY_PAIRED = 30;

function rideOf({ members }: Group): Pick<ComparedGroup, "ride"> {
  const times = members.flatMap(({ trial: { test } }) => (test.kind === "ride" ? [test.time ?? Infinity] : []));
  if (times.length === 0) return {};
  const time = interquartileMean(times);
  const unfinished = times.filter((each) => each === Infinity).length;
  return { ride: { time: time === Infinity ? null : time, unfinished } };
}

/** A grid's course may be a recording that starts at its rider's door. */
const withoutPositions = <Data>(data: Data): Data =>
  JSON.parse(JSON.stringify(data, (key, value) => (key === "latitude" || key === "longitude" ? undefined : value)));

const pairsOf = (ranked: readonly ComparedGroup[]): ComparedPair[] =>
  ranked.flatMap((a, rank) =>
    ranked.slice(rank + 1, rank === 0 ? undefined : MOST_FULLY_PAIRED).map((b) => ({
      a: a.name,
      b: b.name,
      probabilityOfImprovement: probabilityOfImprovement(a.scores, b.scores),
    })),
  );

/** Compares every point of every run's grid. `earlierWarnings` come first in the result's own. */
export function compareRuns(runs: readonly StoredRun[], earlierWarnings: readonly string[] = []): Comparison {
  const warnings = [...earlierWarnings];
  const contests = contestsOf(runs, (warning) => warnings.push(warning));
  const estimateScore = createIqmEstimator(SCORE_RESAMPLES);
  const estimateCurve = createIqmEstimator(CURVE_RESAMPLES);
  const summarise = (group: Group, environment: string): ComparedGroup => {
    const { name, spec, members } = group;
    const scores = members.map(({ trial }) => trial.test.score);
    return {
      name,
      dirs: [...new Set(members.map(({ run }) => run.dir))],
      variant: withoutPositions(members[0].trial.variant),
      environmentId: (spec.scoredOn ?? spec.environment).id,
      environment,
      steps: spec.budget.steps,
      seeds: members.map(({ trial }) => trial.seed),
      scores,
      iqm: estimateScore(scores),
      tooFewSeeds: scores.length < ENOUGH_SEEDS,
      ...rideOf(group),
      curves: curvesOf(
        members.map(({ metrics }) => metrics),
        estimateCurve,
      ),
    };
  };
  const rankings = contests.map(({ environment, groups }) =>
    groups.map((group) => summarise(group, environment)).sort((a, b) => b.iqm.value - a.iqm.value),
  );
  return {
    version: 1,
    groups: rankings.flat(),
    pairs: rankings.flatMap(pairsOf),
    warnings: [...new Set([...warnings, ...caveatsOf(contests)])],
  };
}
