import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { BACKENDS, type BackendName, loadBackend } from "../../agents/networks/backends.ts";
import { messageOf } from "../../env/core/errors.ts";
import { runTrial, type TrialState } from "../../experiments/runner/trial.ts";
import { parseSpec, trialsOf } from "../../experiments/spec/spec.ts";
import { type Benchmark, type Finding, median, runPeer } from "./measure.ts";

const PEER = "scripts/bench/sb3_cartpole.py";
const REPEATS = 3;
const STEPS = 20_480;
const LEAST_SPEED_UP = 10;
const MOST_GROWTH = 1.1;

/** sb3_cartpole.py gives its DQN derny's defaults, and leaves its PPO at Stable-Baselines3's. */
const DQN = { type: "dqn", anneal: false };
const PLAIN_DQN = { ...DQN, double: false, duelling: false, returnSteps: 1 };
const PPO = { type: "ppo", anneal: false, copies: 1, rolloutSteps: 2048 };

interface Timing {
  steps: number;
  seconds: number;
}

function train(agent: object, steps: number, onAdvance: (state: TrialState) => void): Promise<unknown> {
  const evaluation = { validationEpisodes: 1, testEpisodes: 1 };
  const spec = parseSpec({ name: "bench", environment: { id: "CartPole-v1" }, agent, budget: { steps }, evaluation });
  return runTrial(trialsOf(spec, {})[0], { onAdvance });
}

async function timeTraining(agent: object): Promise<Timing> {
  const started = process.cpuUsage();
  let steps = 0;
  await train(agent, STEPS, (state) => {
    steps = state.steps;
  });
  const { user, system } = process.cpuUsage(started);
  return { steps, seconds: (user + system) / 1e6 };
}

const rateOf = (timings: Timing[]): number => median(timings.map(({ steps, seconds }) => steps / seconds));

/** The sides take turns, so that both meet the same load. Each warms up first. */
async function speeds(peerAgent: string, agents: Record<string, object>): Promise<Finding[]> {
  const ours = Object.entries(agents).map(([name, agent]) => ({ name, agent, timings: [] as Timing[] }));
  const theirs: (Timing | string)[] = [];
  for (const { agent } of ours) await timeTraining(agent);
  while (theirs.length < REPEATS) {
    theirs.push(runPeer<Timing>(PEER, [peerAgent, String(STEPS)]));
    for (const { agent, timings } of ours) timings.push(await timeTraining(agent));
  }
  const skipped = theirs.find((timing) => typeof timing === "string");
  return ours.map(({ name, timings }) => {
    const row = { what: `${name}, CartPole steps a CPU second`, target: `${LEAST_SPEED_UP}× Stable-Baselines3` };
    const rate = rateOf(timings);
    if (skipped) return { ...row, measured: `${rate.toFixed(0)}; peer ${skipped}` };
    const peerRate = rateOf(theirs as Timing[]);
    const measured = `${rate.toFixed(0)} against ${peerRate.toFixed(0)}: ${(rate / peerRate).toFixed(1)}×`;
    return { ...row, measured, met: rate / peerRate >= LEAST_SPEED_UP };
  });
}

/** Resident memory counts WebAssembly's and native memory too. The first half of the run lets the heap settle. */
async function memory(backend: BackendName, agent: { type: string }): Promise<Finding> {
  const steps = backend === "simd" ? 500_000 : 40_000;
  const what = `${agent.type.toUpperCase()} on ${backend}, memory after ${steps} steps against half way`;
  const target = `at most ${MOST_GROWTH}×`;
  try {
    await loadBackend(backend);
  } catch (error) {
    return { what, target, measured: `skipped: ${messageOf(error).split(". ")[0]}` };
  }
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const megabytes: number[] = [];
  await train({ ...agent, backend }, steps, () => {
    collectGarbage();
    megabytes.push(process.memoryUsage.rss() / 2 ** 20);
  });
  const [middle, end] = [megabytes[megabytes.length >> 1], megabytes[megabytes.length - 1]];
  const measured = `${end.toFixed(0)} MB against ${middle.toFixed(0)} MB: ${(end / middle).toFixed(2)}×`;
  return { what, target, measured, met: end / middle <= MOST_GROWTH };
}

export const learners: Benchmark = async () => {
  const findings = [
    ...(await speeds("dqn", { "Plain DQN": PLAIN_DQN, "Double, duelling, 3-step DQN": DQN })),
    ...(await speeds("ppo", { PPO })),
  ];
  for (const backend of BACKENDS) {
    for (const agent of [{ ...DQN, replaySize: 10_000 }, PPO]) findings.push(await memory(backend, agent));
  }
  return findings;
};
