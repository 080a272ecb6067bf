/** What a reader must know before trusting a comparison. */
import { gameOf } from "../games/index.ts";
import type { TestResult } from "../store/records.ts";
import { ENOUGH_SEEDS } from "./few-seeds.ts";
import type { Contest, Group } from "./groups.ts";

function tooFewSeeds(groups: readonly Group[]): string[] {
  const counts = groups.map(({ members }) => members.length).filter((count) => count < ENOUGH_SEEDS);
  if (counts.length === 0) return [];
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  const range = fewest === most ? most : `${fewest} to ${most}`;
  const where = counts.length < groups.length ? ` in ${counts.length} of ${groups.length} groups` : "";
  const effect = most === 1 ? "One seed gives no interval" : "With fewer, an interval may be too narrow";
  return [`too few seeds (${range}${where}): a 95% interval needs ${ENOUGH_SEEDS}. ${effect}`];
}

function keptStarts(groups: readonly Group[]): string[] {
  const members = groups.flatMap((group) => group.members);
  const kept = members.filter(({ trial }) => trial.chosen?.steps === 0).length;
  if (kept === 0) return [];
  return [`${kept} of ${members.length} trials kept the policy that they started from, since no later check beat it`];
}

function unequalReleases({ environment, groups }: Contest): string[] {
  const releases = new Set(groups.flatMap(({ members }) => members.map(({ run }) => run.manifest.derny)));
  if (releases.size === 1) return [];
  return [`the runs on ${environment} are from derny ${[...releases].sort().join(" and ")}, whose agents may differ`];
}

function testEpisodesOf(test: TestResult): number {
  if (test.kind === "sprint") return test.lineups[0].races;
  return test.kind === "episodes" ? test.episodes : 1;
}

function unequalTests({ environment, groups }: Contest): string[] {
  const counts = new Set(groups.map(({ members }) => testEpisodesOf(members[0].trial.test)));
  if (counts.size === 1) return [];
  return [`the scores on ${environment} are means over different numbers of test seeds: ${[...counts].join(", ")}`];
}

/** A run does not record which of its plug-ins defined its environment. */
function unequalPlugins({ environment, groups }: Contest): string[] {
  const hashes = new Set(groups.map(({ spec }) => spec.plugins.map(({ sha256 }) => sha256).join()));
  if (hashes.size === 1 || hashes.has("") || gameOf(groups[0].spec.environment.id)) return [];
  return [`the runs on ${environment} have different plug-ins, which may define that environment differently`];
}

export function caveatsOf(contests: readonly Contest[]): string[] {
  const groups = contests.flatMap((contest) => contest.groups);
  const apart = `these are ${contests.length} different environments, and scores are only ranked within one`;
  return [
    ...(contests.length > 1 ? [apart] : []),
    ...tooFewSeeds(groups),
    ...keptStarts(groups),
    ...contests.flatMap(unequalTests),
    ...contests.flatMap(unequalPlugins),
    ...contests.flatMap(unequalReleases),
  ];
}
