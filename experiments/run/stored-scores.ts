/** Rides a finished run's policies again. An environment's id is frozen, so they must earn their stored scores. */
import { join } from "node:path";
import { ALONE } from "../../agents/team.ts";
import { InputError } from "../../env/core/errors.ts";
import { under, validate } from "../../env/core/validate.ts";
import { TEST_SEEDS } from "../../env/index.ts";
import { scorerOf } from "../games/index.ts";
import { hasUsersCode, loadPolicy } from "../host/code.ts";
import { Interrupted, trialFailure } from "../host/failure.ts";
import { HANG_SECONDS } from "../host/heartbeat.ts";
import { jobOf, withPool } from "../host/pool.ts";
import { readRun } from "../store/run-folder.ts";
import { type Difference, valueDifference } from "./difference.ts";
import type { Trial } from "./spec/trials.ts";
import { scoringEnvironmentOf, taskOf } from "./task.ts";
import { type TrialsOptions, workersSchema } from "./trials.ts";

export async function testScoreOf({
  dir,
  trial,
  name,
  trust,
}: {
  dir: string;
  trial: Trial;
  name: string;
  trust: boolean;
}): Promise<number> {
  const scorer = scorerOf(await scoringEnvironmentOf(trial, await taskOf(trial)), name);
  const { policy } = await loadPolicy(join(dir, "policies.mjs"), name, { trust });
  return (await scorer.test(policy, { ...TEST_SEEDS, count: trial.spec.evaluation.testEpisodes }, ALONE)).score;
}

/** The first of `trials` whose policy does not earn its stored score. New threads read any data afresh. */
export async function scoreDifference(
  dir: string,
  trials: readonly Trial[],
  { workers, signal, hangSeconds = HANG_SECONDS, isSandboxed, isForeign }: TrialsOptions,
): Promise<Difference | undefined> {
  const stored = readRun(dir).result.trials;
  const differences = await withPool({ size: validate(workersSchema, workers, under("workers")) }, (pool) => {
    const checks = trials.map((trial) =>
      pool.use("", async ({ run }) => {
        if (signal?.aborted) throw new Interrupted();
        const { name = trial.name, test } = stored[trial.index] ?? {};
        const job = jobOf(import.meta.url, testScoreOf, {
          dir,
          trial: { ...trial, isSandboxed },
          name,
          trust: !isForeign,
        });
        const score = await run(job, { hangSeconds, countsCpuTime: true }).catch((error) =>
          Promise.reject(trialFailure(trial, error)),
        );
        return valueDifference("result.json", test?.score, score, ["trials", trial.index, "test", "score"]);
      }),
    );
    return Promise.all(checks);
  });
  return differences.find(Boolean);
}

/** A run's hashes cover users' code, but not the data that it reads. A change in that shows in the scores. */
export async function refuseStaleRun(dir: string, trials: readonly Trial[], options: TrialsOptions): Promise<void> {
  const onePerPoint = trials.filter(({ seed, spec }) => seed === spec.seeds[0]);
  const found = await scoreDifference(dir, onePerPoint.filter(hasUsersCode), options);
  if (!found) return;
  throw new InputError(
    `a policy in ${dir} scored ${found.stored}, and now scores ${found.fresh}, so something that the run's code reads ` +
      "has changed. The run is left as it is; choose another folder to train it again",
  );
}
