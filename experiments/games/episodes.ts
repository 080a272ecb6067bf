import type { Policy } from "../../agents/export/source.ts";
import type { Env } from "../../env/core/env.ts";
import { mean } from "../../env/core/math.ts";
import type { Action } from "../../env/core/spaces.ts";
import { type Scorer, seedsIn } from "./game.ts";

export type ActionPolicy = Policy<{ observation: Record<string, number> }, Action>;

export function episodeScore(env: Env, policy: ActionPolicy, raceSeed: number): number {
  const { names } = env.observationSpace;
  let { observation } = env.reset({ options: { raceSeed } });
  for (let total = 0; ; ) {
    const step = env.step(policy({ observation: Object.fromEntries(names.map((name, i) => [name, observation[i]])) }));
    total += step.reward;
    if (step.terminated || step.truncated) return step.info.score ?? total;
    observation = step.observation;
  }
}

/** Any other environment. Its policy takes `{observation}`, by name, and gives an action. */
export function episodesScorer(env: Env): Scorer {
  const score: Scorer["score"] = (policy, seeds) =>
    mean(seedsIn(seeds).map((seed) => episodeScore(env, policy as ActionPolicy, seed)));
  return { score, test: (policy, seeds) => ({ kind: "episodes", score: score(policy, seeds), episodes: seeds.count }) };
}
