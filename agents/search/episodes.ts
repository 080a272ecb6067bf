import type { Env } from "../../env/core/env.ts";
import { deriveSeed } from "../../env/core/random.ts";
import type { Action } from "../../env/core/spaces.ts";
import type { Cost } from "../agent.ts";

export type Actor = (observation: Float64Array) => Action;

/** The mean return, negated. The round alone picks the episodes, so its candidates all meet the same ones. */
export function episodeCost(
  env: Env,
  seed: number,
  episodes: number,
  actorOf: (candidate: Float64Array) => Actor,
): Cost {
  return (candidate, round) => {
    const act = actorOf(candidate);
    let total = 0;
    for (let episode = 0; episode < episodes; episode++) {
      let { observation } = env.reset({ seed: deriveSeed(seed, `round-${round}`, episode) });
      for (let isOver = false; !isOver; ) {
        const step = env.step(act(observation));
        total += step.reward;
        observation = step.observation;
        isOver = step.terminated || step.truncated;
      }
    }
    return -total / episodes;
  };
}
