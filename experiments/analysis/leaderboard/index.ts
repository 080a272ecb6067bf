import { z } from "zod";
import { TEST_SEEDS } from "../../../env/core/random.ts";
import { under, validate } from "../../../env/core/validate.ts";
import type { SeedRange } from "../../games/game.ts";
import { workersSchema } from "../../runner/run.ts";
import { VERSION } from "../../store/version.ts";
import { acrossSeeds, boardOf } from "./boards.ts";
import { contestsFor, takesPart } from "./contests.ts";
import { exploitabilities, roundRobin } from "./duels.ts";
import { entryOf, findEntrants } from "./entrants.ts";
import type { Results } from "./rides.ts";
import type { Absence, Leaderboard } from "./types.ts";
import { runJobs } from "./watchdog.ts";

export const RESULTS_DIR = "results";

export interface LeaderboardOptions {
  /** By default the test seeds. */
  seeds?: SeedRange;
  /** Threads; by default one for each core. The boards do not depend on it. */
  workers?: number;
  /** How long one call of a policy, or loading its file, may take. */
  hangSeconds?: number;
  /** Hears the share of entries that have ridden. */
  onProgress?: (share: number) => void;
}

export const hangSecondsSchema = z.number().min(0.1).max(86_400).default(20);
const optionsSchema = z.strictObject({
  seeds: z.strictObject({ first: z.int().min(0), count: z.int().min(1) }).default(TEST_SEEDS),
  workers: workersSchema,
  hangSeconds: hangSecondsSchema,
});

/** Rides every policy under `paths`, which runs their code, and ranks them. No stored score is read. */
export async function leaderboard(
  paths: readonly string[] = [RESULTS_DIR],
  { onProgress, ...options }: LeaderboardOptions = {},
): Promise<Leaderboard> {
  const { seeds, ...supervision } = validate(optionsSchema, options);
  const found = await findEntrants(validate(z.array(z.string()), paths, under("paths")), supervision);
  const { failed, skipped } = found;
  const responses = found.entrants.filter(({ respondsTo }) => respondsTo);
  const competitors = found.entrants.filter(({ respondsTo }) => !respondsTo);
  const contests = contestsFor(competitors, seeds);

  const jobs = competitors.flatMap((entrant) => {
    const { id, source, policy, onlyFor } = entrant;
    const own = contests.filter((contest) => takesPart(entrant, contest));
    if (own.length > 0) return [{ id, source, policy, contests: own }];
    if (onlyFor) skipped.push({ entry: id, cause: `it is a plan for "${onlyFor.name}", and no run holds that course` });
    return [];
  });
  let jobsDone = 0;
  const onJobDone = (): void => onProgress?.(++jobsDone / jobs.length);
  const outcomes = await runJobs("ride", jobs, { ...supervision, onJobDone });

  const finishers = new Set(
    jobs.filter((job, i) => job.contests[0].game === "sprint" && "value" in outcomes[i]).map(({ id }) => id),
  );
  const sprinters = competitors.filter(({ id, game }) => game === "sprint" && finishers.has(id));
  const exploited = await exploitabilities(sprinters, responses, seeds, supervision);
  skipped.push(...exploited.skipped);

  const boards = contests.map((contest) => {
    const field = new Map<string, Results>();
    const failedHere: Absence[] = [];
    for (const [i, outcome] of outcomes.entries()) {
      const place = jobs[i].contests.indexOf(contest);
      if (place < 0) continue;
      if ("value" in outcome) field.set(jobs[i].id, outcome.value[place]);
      else failedHere.push({ entry: jobs[i].id, cause: outcome.cause });
    }
    return boardOf(contest, field, failedHere, exploited.byEntry);
  });
  failed.push(
    ...outcomes.flatMap((outcome, i) => ("cause" in outcome ? [{ entry: jobs[i].id, cause: outcome.cause }] : [])),
  );
  const entrants = competitors.filter((entrant) => contests.some((contest) => takesPart(entrant, contest)));
  const sprintBoards = boards.filter(({ game }) => game === "sprint").length;
  return {
    version: 1,
    derny: VERSION,
    boards:
      sprinters.length === 0
        ? boards
        : boards.toSpliced(sprintBoards, 0, await roundRobin(sprinters, seeds, supervision)),
    acrossSeeds: acrossSeeds(entrants, boards),
    entries: entrants.map(entryOf),
    failed,
    skipped,
  };
}
