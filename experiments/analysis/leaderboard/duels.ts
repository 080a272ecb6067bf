/** Policy against policy: the round robin, and each entry against the responses that `derny exploit` trained on it. */
import { nashMixture, nashRatings } from "../../../agents/league/nash.ts";
import type { SeedRange } from "../../games/game.ts";
import { codeFileAt } from "../../spec/code.ts";
import type { Entrant } from "./entrants.ts";
import type { Absence, Estimate, RoundRobinBoard } from "./types.ts";
import { runJobs, type Supervision } from "./watchdog.ts";

const ROUND_ROBIN_SEEDS = 20;
/** Ratings are rounded to this, so that the members of the equilibrium share a rank. */
const PER_SECOND = 10_000;

const jobOf = ({ source, policy }: Entrant) => ({ source, policy });

/**
 * Each entry meets those before it. With the baselines first in `field`, a baseline's job runs no user's code.
 * An opponent that hangs or exits takes the job down with it, so the entry then races again without that opponent.
 */
async function meetAll(
  field: readonly Entrant[],
  seeds: SeedRange,
  supervision: Supervision,
): Promise<{ margins: number[][]; causes: Map<number, string> }> {
  const margins = field.map((): number[] => []);
  const causes = new Map<number, string>();
  const isStanding = (i: number): boolean => !causes.has(i);
  const blame = (i: number, cause: string): void => {
    if (isStanding(i)) causes.set(i, cause);
  };
  for (let waiting = [...field.keys()]; waiting.length > 0; ) {
    const heats = waiting.map((i) => ({ i, opponents: [...field.keys()].slice(0, i).filter(isStanding) }));
    const jobs = heats.map(({ i, opponents }) => ({
      ...jobOf(field[i]),
      opponents: opponents.map((j) => jobOf(field[j])),
      seeds,
    }));
    const interrupted: number[] = [];
    for (const [heat, outcome] of (await runJobs("meet", jobs, supervision)).entries()) {
      const { i, opponents } = heats[heat];
      if ("cause" in outcome) {
        blame([i, ...opponents][outcome.seat], outcome.cause);
        interrupted.push(i);
        continue;
      }
      for (const [place, meeting] of outcome.value.entries()) {
        if ("margin" in meeting) margins[i][opponents[place]] = meeting.margin;
        else blame(opponents[place], meeting.rivalFault);
      }
    }
    waiting = interrupted.filter(isStanding);
  }
  return { margins, causes };
}

export async function roundRobin(
  field: readonly Entrant[],
  testSeeds: SeedRange,
  supervision: Supervision,
): Promise<RoundRobinBoard> {
  const seeds = { first: testSeeds.first, count: Math.min(testSeeds.count, ROUND_ROBIN_SEEDS) };
  const { margins, causes } = await meetAll(field, seeds, supervision);
  const kept = [...field.keys()].filter((i) => !causes.has(i));
  const payoffs = kept.map((i) => kept.map((j) => (i > j ? margins[i][j] : i < j ? 0 - margins[j][i] : 0)));
  const mixture = nashMixture(payoffs);
  const scores = nashRatings(payoffs, mixture).map((rating) => Math.round(PER_SECOND * rating) / PER_SECOND + 0);
  const shares = mixture.map((share) => Math.round(PER_SECOND * share) / PER_SECOND);
  const order = [...kept.keys()].sort((a, b) => scores[b] - scores[a] || shares[b] - shares[a]);
  return {
    kind: "round-robin",
    game: "sprint",
    id: "Sprint: round robin",
    seeds,
    rows: order.map((i) => ({
      entry: field[kept[i]].id,
      rank: 1 + scores.filter((score) => score > scores[i]).length,
      score: scores[i],
      nashShare: shares[i],
      margins: order.map((j) => payoffs[i][j]),
    })),
    failed: [...causes].map(([i, cause]) => ({ entry: field[i].id, cause })),
  };
}

/** By entry, for those that have responses. The responses are raced again, like everything else. */
export async function exploitabilities(
  field: readonly Entrant[],
  responses: readonly Entrant[],
  seeds: SeedRange,
  supervision: Supervision,
): Promise<{ byEntry: Map<string, Estimate>; skipped: Absence[] }> {
  const targets = field.flatMap((target) => {
    const sha256 = target.source && codeFileAt(target.source.path).sha256;
    const own = responses.filter(
      ({ respondsTo }) => respondsTo?.policy === target.policy && respondsTo.sha256 === sha256,
    );
    return own.length > 0 ? [{ target, own }] : [];
  });
  const jobs = targets.map(({ target, own }) => ({
    source: own[0].source,
    target: jobOf(target),
    responses: own.map(jobOf),
    seeds,
  }));
  const byEntry = new Map<string, Estimate>();
  const skipped = responses
    .filter((response) => !targets.some(({ own }) => own.includes(response)))
    .map(({ id }) => ({ entry: id, cause: "it is a response to a policy that is on no board" }));
  for (const [i, outcome] of (await runJobs("exploit", jobs, supervision)).entries()) {
    if ("value" in outcome) byEntry.set(targets[i].target.id, outcome.value);
    else skipped.push({ entry: `the responses to ${targets[i].target.id}`, cause: outcome.cause });
  }
  return { byEntry, skipped };
}
