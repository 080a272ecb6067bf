import { isDeepStrictEqual } from "node:util";
import type { Policy } from "../../agents/export/source.ts";
import { mapShared } from "../../agents/team.ts";
import type { Env } from "../../env/core/env.ts";
import { InputError } from "../../env/core/errors.ts";
import { mean } from "../../env/core/math.ts";
import { seedsIn } from "../../env/core/random.ts";
import type { Action } from "../../env/core/spaces.ts";
import type { Scorer } from "./game.ts";
import { checkedScorer, firstDifference, LIKELY_CAUSES } from "./repeatable.ts";

export type ActionPolicy = Policy<{ observation: Record<string, number> }, Action>;

/** Keeps the record of an endless episode from filling the memory. */
const MOST_STEPS_COMPARED = 100_000;

export function episodeScore(env: Env, policy: ActionPolicy, raceSeed: number): number {
  const { names } = env.observationSpace;
  let { observation } = env.reset({ options: { raceSeed } });
  // One view for the whole episode, by which a loaded policy tells episodes apart.
  const view = { observation: {} };
  for (let total = 0; ; ) {
    view.observation = Object.fromEntries(names.map((name, i) => [name, observation[i]]));
    const step = env.step(policy(view));
    total += step.reward;
    if (step.terminated || step.truncated) return step.info.score ?? total;
    observation = step.observation;
  }
}

/** Plays one seed twice, and refuses a policy that answers the same observations with other actions. */
export function checkEpisodeRepeats(makeEnv: () => Env, policy: ActionPolicy, seed: number): void {
  const difference = firstDifference(() => {
    const steps: { seen: object; action: Action }[] = [];
    const recorded: ActionPolicy = (view) => {
      const seen = { ...view.observation };
      const action = policy(view);
      if (steps.length === MOST_STEPS_COMPARED) return action;
      // A policy may give the same buffer at every step.
      steps.push({
        seen,
        action: ArrayBuffer.isView(action) || Array.isArray(action) ? Array.from(action as number[]) : action,
      });
      return action;
    };
    episodeScore(makeEnv(), recorded, seed);
    return steps;
  });
  // If the observations differ first, it is the environment that does not repeat itself.
  if (!difference || !isDeepStrictEqual(difference.first.seen, difference.second.seen)) return;
  throw new InputError(
    `the policy played seed ${seed} twice, and gave another action at step ${difference.index}. ${LIKELY_CAUSES}`,
  );
}

/** Any other environment. Its policy takes `{observation}`, by name, and gives an action. */
export function episodesScorer(makeEnv: () => Env): Scorer {
  const env = makeEnv();
  const score: Scorer["score"] = async (policy, seeds, team) => {
    const play = (some: number[]): number[] => some.map((seed) => episodeScore(env, policy as ActionPolicy, seed));
    return mean(await mapShared(team, seedsIn(seeds), play));
  };
  const test: Scorer["test"] = async (policy, seeds, team) => {
    const meanScore = await score(policy, seeds, team);
    if (!Number.isFinite(meanScore)) throw new InputError(`the policy's mean score on the test seeds is ${meanScore}`);
    return { kind: "episodes", score: meanScore, episodes: seeds.count };
  };
  return checkedScorer({ score, test }, (policy, seed) => checkEpisodeRepeats(makeEnv, policy as ActionPolicy, seed));
}
