/** The runs that a release is pinned with. Each is killed at its first checkpoint of `stopAt` steps or more. */
const evaluation = { checks: 3, validationEpisodes: 2, testEpisodes: 3 };
const PACING = { id: "Pacing-v1", course: "flat-4km", blocks: 12 };
const SPRINT = { id: "Sprint-v1", shaping: true, jitter: 1 };
const CART_POLE = { id: "CartPole-v1" };
const PPO = { type: "ppo", hidden: [6], copies: 2, rolloutSteps: 25, epochs: 2, batchSize: 16 };
const DQN = { type: "dqn", hidden: [6], batchSize: 8, trainEvery: 16, replaySize: 150, learningStarts: 100 };
const SEARCH = { type: "cma-es", episodes: 1, populationSize: 4 };
const LEAGUE = { type: "league", iterations: 3, meetings: 2 };

const ofSpec = (name, environment, agent, steps, stopAt, more = {}) => ({
  name,
  spec: { name, environment, agent, budget: { steps }, evaluation, ...more },
  args: ["run", `${name}.json`],
  stopAt,
});
const oneCheck = { evaluation: { ...evaluation, checks: 1 } };

export const RUN_CASES = [
  ofSpec("cma-es-plan", PACING, { type: "cma-es", populationSize: 8 }, 80, 40),
  ofSpec("cma-es-tactics", SPRINT, SEARCH, 24, 12),
  ofSpec("cma-es-network", CART_POLE, { ...SEARCH, hidden: [2], diagonal: false }, 60, 28),
  ofSpec("random-search", SPRINT, { type: "random-search", episodes: 1 }, 30, 10),
  ofSpec("optimal", { ...PACING, course: "climb-6km", rider: { cp: 265 } }, { type: "optimal" }, 8, 3),
  ofSpec("dqn", SPRINT, DQN, 4500, 2000),
  ofSpec("dqn-cart-pole", CART_POLE, { ...DQN, double: false, duelling: false, returnSteps: 1 }, 4500, 2000),
  ofSpec("ppo-discrete", SPRINT, PPO, 1500, 1000, { reward: "win-loss" }),
  ofSpec("ppo-continuous", { ...PACING, actions: "watts", stepSeconds: 1, shaping: true }, PPO, 200, 100),
  ofSpec("ppo-tfjs", CART_POLE, { ...PPO, backend: "tfjs-wasm" }, 200, 100),
  ofSpec("league", SPRINT, { ...LEAGUE, responders: [PPO, DQN] }, 7500, 4000, oneCheck),
  ofSpec("league-search", SPRINT, { ...LEAGUE, responders: [SEARCH] }, 36, 16, oneCheck),
  ofSpec("plug-in", { id: "Guess-v0" }, { type: "climber" }, 12, 5, { plugins: ["plugin.mjs"], reward: "strict" }),
  ofSpec("rival-file", { ...SPRINT, rivals: [{ rival: "rival.mjs#waiter" }, { rival: "patient" }] }, PPO, 200, 100),
  // One trial is finished, one is half way, and two have not begun.
  { ...ofSpec("grid", CART_POLE, PPO, 200, 100, { seeds: [0, 1], grid: { "agent.clip": [0.1, 0.3] } }), stopTrial: 1 },
  { name: "pace", args: ["pace", "flat-4km", "--blocks", "10", "--rides", "400", "--cp", "280"], stopAt: 150 },
  {
    name: "pace-steps",
    args: ["pace", "quarry-loop", "--method", "optimal", "--realistic", "--steps", "6"],
    stopAt: 3,
  },
  {
    name: "exploit",
    args: ["exploit", "late-jump", "--agent", "ppo", "--steps", "8192", "--seeds", "0..4"],
    stopAt: 1,
  },
];

/** Action 1 is always right, so the fitness is soon flat. The search restarts after its 164th candidate. */
const ALWAYS_ONE = { id: "Guess-v0", threshold: -1 };
const RESTARTING = { ...SEARCH, hidden: [], restarts: 1 };
const guessing = { ...oneCheck, plugins: ["plugin.mjs"] };
/** Its first champion does better against the seeded rivals than its last. */
const SHORT_LEAGUE = { ...LEAGUE, iterations: 2, responders: [SEARCH] };

/** Runs that meet a result which 0.2.0 corrected. */
export const CORRECTION_CASES = [
  {
    ...ofSpec("restart", ALWAYS_ONE, RESTARTING, 164, 164, { ...guessing, grid: { "agent.restarts": [0, 1] } }),
    stopTrial: 1,
  },
  ofSpec("before-restart", ALWAYS_ONE, RESTARTING, 164, 80, guessing),
  ofSpec("no-restart", ALWAYS_ONE, RESTARTING, 40, 20, guessing),
  {
    ...ofSpec("league-checks", SPRINT, SHORT_LEAGUE, 24, 16, {
      seeds: [0, 1],
      evaluation: { ...evaluation, checks: 2 },
    }),
    stopTrial: 1,
  },
  ofSpec("huge-bounds", { id: "Wide-v0" }, SEARCH, 40, 20, { ...oneCheck, plugins: ["wide.mjs"] }),
];
