/** A study against random search on a real learner. */

import { signed } from "../../env/core/format.ts";
import { mean, sum } from "../../env/core/math.ts";
import { interquartileMean } from "../../env/core/statistics.ts";
import { thisThread } from "../../experiments/run/local.ts";
import { runSpec } from "../../experiments/run/run.ts";
import type { Spec } from "../../experiments/store/spec.ts";
import { type Benchmark, inScratchFolder } from "./measure.ts";

const STUDIES = 5;
const TRIALS = 40;
/** A whole number of rollouts, so that no trial passes its budget. */
const STEPS = 32 * 16 * 80;

const SPACE = {
  "agent.learningRate": { low: 1e-5, high: 1e-2, log: true },
  "agent.entropy": { low: 1e-4, high: 0.3, log: true },
  "agent.rewardScale": { low: 0.01, high: 1, log: true },
  "agent.lambda": { low: 0.5, high: 1 },
  "agent.clip": { low: 0.05, high: 0.5 },
};

/** The steps that a search took, and the seconds that its best settings then gain on steady CP, over fresh seeds. */
function pacingStudy(tune: Omit<NonNullable<Spec["tune"]>, "space">): Promise<{ steps: number; score: number }> {
  const spec: Spec = {
    name: "tuning",
    environment: { id: "Pacing-v1", course: "rolling-12km", stepSeconds: 1, shaping: true },
    agent: {
      type: "ppo",
      hidden: [32, 32],
      discount: 1,
      rewardLimit: 20,
      epochs: 4,
      batchSize: 128,
      copies: 16,
      rolloutSteps: 80,
    },
    recipes: {},
    budget: { steps: STEPS },
    seeds: [0, 1, 2, 3, 4],
    evaluation: { checks: 8 },
    tune: { ...tune, space: SPACE },
  };
  return inScratchFolder(async (out) => {
    const { result } = await runSpec(spec, { out, executor: thisThread() });
    return {
      steps: sum(result.study?.trials.map(({ steps }) => steps) ?? []),
      score: interquartileMean(result.trials.map(({ test }) => test.score)),
    };
  });
}

export const tuning: Benchmark = async () => {
  const [tuned, random]: number[][] = [[], []];
  for (let seed = 0; seed < STUDIES; seed++) {
    const { steps, score } = await pacingStudy({ trials: TRIALS, seed });
    // Rounded up, so random search never has the fewer steps.
    const trials = Math.ceil(steps / STEPS);
    tuned.push(score);
    random.push((await pacingStudy({ trials, seed, sampler: "random", stages: [], repeats: 0 })).score);
    console.error(`study ${seed}: ${score.toFixed(1)} s against ${random[seed].toFixed(1)} s, in ${trials} budgets`);
  }
  // Five studies are too few for a bootstrap interval, so each one's lead is shown.
  const leads = tuned.map((score, i) => score - random[i]);
  const scores = `${mean(tuned).toFixed(1)} s against ${mean(random).toFixed(1)} s`;
  return [
    {
      what: "PPO on rolling-12km: gain on steady CP, against random search at equal steps",
      measured: `${scores}; by study ${leads.map((lead) => signed(lead, 1)).join(", ")}`,
      target: "ahead on average",
      met: mean(leads) > 0,
    },
  ];
};
