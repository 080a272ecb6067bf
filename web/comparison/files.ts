/** The figures and sheets that a comparison writes beside its page. */
import type { Comparison } from "../../experiments/compare/types.ts";
import { csvText } from "../csv.ts";
import { MOST_CHARTED_STANDINGS } from "./charted.ts";
import { figuresOf } from "./figures.ts";
import { standingsOf, verdictOf } from "./tables.ts";

export const isFigureName = (name: string): boolean => /^(scores|curve-[\w-]+?)(\.\d)?\.svg$/.test(name);

/** Each table, and the numbers behind each chart, unrounded. One seed has no interval. */
function sheetsOf({ groups, pairs }: Comparison): Record<string, string> {
  const scores = groups.map(({ name, environment, iqm, seeds, tooFewSeeds, steps, ride }) => ({
    group: name,
    environment,
    iqm: iqm.value,
    low: seeds.length > 1 ? iqm.low : undefined,
    high: seeds.length > 1 ? iqm.high : undefined,
    seeds: seeds.length,
    too_few_seeds: tooFewSeeds,
    steps,
    ...(ride && { iqm_time_s: ride.time, unfinished: ride.unfinished }),
  }));
  const chances = pairs.map(({ a, b, probabilityOfImprovement: { value, low, high } }) => {
    return { a, b, probability: value, low, high, verdict: verdictOf({ low, high }) };
  });
  const seeds = groups.flatMap(({ name, seeds, scores }) =>
    seeds.map((seed, i) => ({ group: name, seed, score: scores[i] })),
  );
  const points = groups.flatMap(({ name, curves, seeds }) =>
    Object.entries(curves).flatMap(([metric, { steps, value, low, high }]) =>
      steps.map((step, i) => {
        const interval = seeds.length > 1 && { low: low[i], high: high[i] };
        return { group: name, metric, steps: step, iqm: value[i], ...interval };
      }),
    ),
  );
  return {
    "scores.csv": csvText(scores),
    "pairs.csv": csvText(chances, ["a", "b", "probability", "low", "high", "verdict"]),
    "seeds.csv": csvText(seeds),
    "curves.csv": csvText(points, ["group", "metric", "steps", "iqm", "low", "high"]),
  };
}

/** By name. The figures of a second environment end in `.2.svg`. */
export async function paperFiles(comparison: Comparison): Promise<Record<string, string>> {
  const files = sheetsOf(comparison);
  for (const [i, standing] of standingsOf(comparison).slice(0, MOST_CHARTED_STANDINGS).entries()) {
    for (const [stem, svg] of await figuresOf(standing)) files[`${stem}${i > 0 ? `.${i + 1}` : ""}.svg`] = svg;
  }
  return files;
}
