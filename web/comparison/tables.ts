/** A comparison's tables, as text for both the terminal and the page. */

import { formatFinish, percent } from "../../env/core/format.ts";
import type { ComparedGroup, ComparedPair, Comparison } from "../../experiments/compare/types.ts";

/** With more groups than this, a table pairs only the best with the others. */
const MOST_FULLY_PAIRED = 5;

/** Groups that are shown together. */
export interface Standing {
  title: string;
  groups: ComparedGroup[];
  pairs: ComparedPair[];
}

/**
 * A standing for each environment. A sweep over an environment's options leaves each group alone on its own, so such
 * groups share one standing, which has no order and no pairs.
 */
export function standingsOf({ groups, pairs }: Comparison): Standing[] {
  const paired = new Set(pairs.flatMap(({ a, b }) => [a, b]));
  const gathered = new Map<string, ComparedGroup[]>();
  for (const group of groups) {
    const key = paired.has(group.name) ? `on ${group.environment}` : `alone on ${group.environmentId}`;
    gathered.set(key, [...(gathered.get(key) ?? []), group]);
  }
  return [...gathered.values()].map((members) => {
    const [{ name, environment, environmentId }] = members;
    const isSweep = members.length > 1 && !paired.has(name);
    const leaders = members.length > MOST_FULLY_PAIRED ? [name] : members.map((group) => group.name);
    return {
      title: isSweep ? `${environmentId} with different options, not ranked` : environment,
      groups: members,
      pairs: pairs.filter(({ a }) => leaders.includes(a)),
    };
  });
}

const scoreText = (score: number): string => score.toFixed(3).replace(/^-(?=0\.000$)/, "");

function intervalText({ iqm, seeds, tooFewSeeds }: ComparedGroup): string {
  if (seeds.length === 1) return "none (one seed)";
  return `${scoreText(iqm.low)} to ${scoreText(iqm.high)}${tooFewSeeds ? " (too few seeds)" : ""}`;
}

/** The header, and a row for each group. */
export function groupRows({ groups }: Standing): string[][] {
  const columns: [heading: string, cell: (group: ComparedGroup) => string][] = [
    ["Group", ({ name }) => name],
    ["IQM score", ({ iqm }) => scoreText(iqm.value)],
    ["95% interval", intervalText],
    ["Seeds", ({ seeds }) => String(seeds.length)],
    ["Steps", ({ steps }) => steps.toLocaleString("en")],
  ];
  if (groups.some(({ ride }) => ride)) columns.push(["IQM time", ({ ride }) => (ride ? formatFinish(ride.time) : "")]);
  if (groups.some(({ ride }) => ride?.unfinished)) {
    columns.push(["Unfinished", ({ ride }) => String(ride?.unfinished ?? "")]);
  }
  return [columns.map(([heading]) => heading), ...groups.map((group) => columns.map(([, cell]) => cell(group)))];
}

/** From the interval of a probability of improvement. */
export const verdictOf = ({ low, high }: { low: number; high: number }): string =>
  low > 0.5 ? "better" : high < 0.5 ? "worse" : "cannot tell";

/** The header, and a row for each pair. */
export const pairRows = ({ pairs }: Standing): string[][] => [
  ["A seed of", "Beats one of", "Probability", "95% interval", "Verdict"],
  ...pairs.map(({ a, b, probabilityOfImprovement: { value, low, high } }) => [
    a,
    b,
    percent(value, 0),
    `${percent(low, 0)} to ${percent(high, 0)}`,
    verdictOf({ low, high }),
  ]),
];
