import type { Rules } from "../../../env/sprint/constants.ts";
import { SPRINT_IDS } from "../../../env/sprint/ids.ts";
import { STARTS } from "../../../env/sprint/setup.ts";
import type { Recipes } from "../../store/recipes.ts";
import { layered } from "../../store/recipes.ts";

/** `racer` is the hardest to beat. With much more of it, a learner loses to the others. */
const RACER_WEIGHT = 4;

/** How a network acts and is paid. A smaller `marginScale` is too flat for a learner that starts far behind. */
export const FOR_NETWORKS = { ticksPerDecision: 36, shaping: true, marginScale: 0.6 };

const PPO = {
  discount: 1,
  lambda: 0.97,
  copies: 16,
  rolloutSteps: 64,
  epochs: 6,
  batchSize: 256,
  learningRate: 2e-3,
  entropy: 0.02,
};

/** PPO's critic begins at random, so it learns gently and from many races at once, or it would lose its start. */
export const FINE_TUNING = {
  ppo: {
    agent: { copies: 64, rolloutSteps: 64, epochs: 3, batchSize: 512, lambda: 0.95, learningRate: 5e-4, entropy: 0.01 },
  },
};

const DQN = {
  discount: 0.998,
  rewardScale: 2,
  returnSteps: 5,
  targetEvery: 1000,
  replaySize: 200_000,
  finalEpsilon: 0.01,
};

const SELF_PLAY = {
  hidden: [128, 64],
  // Where the fair rules begin to refuse a move, or to leave room for a pass.
  closeUps: [
    { name: "rivalLane", centre: 0.49, spread: 0.002 },
    { name: "across", centre: 0.49, spread: 0.002 },
    { name: "across", centre: -0.49, spread: 0.002 },
    { name: "gap", centre: -1.7, spread: 0.1 },
  ],
  rolloutSteps: 128,
  epochs: 2,
  batchSize: 1024,
  lambda: 0.92,
  finalLearningRate: 1e-4,
  entropy: 0.06,
  finalEntropy: 0.001,
  selfShare: 0.41,
  noisyShare: 0.25,
  rivalShare: 0.22,
  rewardScale: 3.3,
  winBonus: 0.7,
  // None is fresh: where legs differ, one that starts from random weights stays far behind, and so teaches nothing.
  attackers: [{ from: "warm" }, { from: "continued", actionRepeat: 3 }],
  attackerEntropy: 0.02,
};

/** With a smaller `marginScale`, a rider who is losing does not mind losing by more, and a look-ahead takes that. */
const FOR_SELF_PLAY = { ticksPerDecision: 24, marginScale: 1 };

/** What teaches the open champion to ride with a person's hands. */
const HANDS = { agent: { changeCost: 0.002, refusalCost: 0.007 } };

/** @param weights Of each rival, which is met from both starts. */
function recipesUnder(rules: Rules, weights: Record<string, number>): Recipes[string] {
  const rivals = STARTS.flatMap((start) =>
    Object.entries(weights).map(([rival, weight]) => ({ rival, start, weight })),
  );
  // These decide the score, so every agent gets the same. The fair rules always vary the start; without that, a rival
  // that is a fixed policy would ride one race on every seed.
  const races = { rivals, ...(rules === "original" && { jitter: 1 }) };
  const environment = { ...races, ...FOR_NETWORKS };
  const responders = [
    { type: "ppo", ...PPO },
    { type: "dqn", ...DQN, startEpsilon: 0.5 },
  ];
  return {
    // With quicker decisions, some seeds settle for sitting on the rival's wheel and losing narrowly.
    ppo: { environment: { ...environment, ticksPerDecision: 60 }, agent: PPO },
    dqn: { environment, agent: DQN },
    "cma-es": { environment: { ...races, marginScale: 0.2 }, agent: { episodes: 8, populationSize: 32 } },
    league: { environment, agent: { responders } },
    "self-play": { environment: { ...environment, ...FOR_SELF_PLAY }, agent: SELF_PLAY },
    "*": { environment: races },
  };
}

// Where legs differ it can pay to go long, which no seeded rival does, and few of self-play's attackers.
const OPEN_RECIPES = recipesUnder("fair", { racer: 2, standard: 1, "long-sprint": 2, "from-the-gun": 1 });

export const SPRINT_RECIPES: Recipes = {
  [SPRINT_IDS.original]: recipesUnder("original", { standard: 1, patient: 1 }),
  [SPRINT_IDS.fair]: recipesUnder("fair", { standard: 1, patient: 1, racer: RACER_WEIGHT }),
  [SPRINT_IDS.open]: { ...OPEN_RECIPES, "self-play": layered(OPEN_RECIPES["self-play"], HANDS) },
};
