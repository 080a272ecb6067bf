import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { BACKENDS, type BackendName, loadBackend } from "../../agents/networks/backends.ts";
import { messageOf } from "../../env/core/errors.ts";
import { mean } from "../../env/core/math.ts";
import { chooseKernels } from "../../experiments/host/accelerator.ts";
import { trialsOf } from "../../experiments/run/spec/trials.ts";
import { runTrial } from "../../experiments/run/trial.ts";
import { parseSpec } from "../../experiments/store/spec.ts";
import type { TrialState } from "../../experiments/store/trial-store.ts";
import { flopsOf, peakFlops, timeShares } from "./limit.ts";
import { againstBaseline, type Benchmark, type Finding, inScratchFolder, median, runPeer } from "./measure.ts";

const REPEATS = 3;
const MOST_GROWTH = 1.1;

/** sb3_cartpole.py gives its DQN derny's defaults, and leaves its PPO at Stable-Baselines3's. */
const DQN = { type: "dqn", anneal: false };
const PLAIN_DQN = { ...DQN, double: false, duelling: false, returnSteps: 1 };
const PPO = { type: "ppo", anneal: false, copies: 1, rolloutSteps: 2048 };
/** The settings of jax_cartpole.py. */
const WIDE_PPO = { ...PPO, copies: 64, rolloutSteps: 64, epochs: 2, batchSize: 512, learningRate: 1e-3 };

const networkFlops = (outputs: number) => flopsOf([4, 64, 64, outputs]);

/** Both networks run once to act, and forwards and backwards in each epoch. */
function ppoFlops(epochs: number): number {
  const [actor, critic] = [2, 1].map(networkFlops);
  return (1 + epochs) * (actor.forward + critic.forward) + epochs * (actor.backward + critic.backward);
}

/** An update of 64 rows every 4 steps, from step 1,000 on. Acting adds about a hundredth, and is left out. */
function dqnFlops(outputs: number, forwardPasses: number): number {
  const { forward, backward } = networkFlops(outputs);
  return (64 / 4) * (forwardPasses * forward + backward) * (1 - 1000 / SB3.steps);
}

interface Peer {
  name: string;
  script: string;
  steps: number;
  leastSpeedUp: number;
}
const SB3: Peer = { name: "Stable-Baselines3", script: "sb3_cartpole.py", steps: 20_480, leastSpeedUp: 30 };
const JAX: Peer = { name: "JAX", script: "jax_cartpole.py", steps: 250 * 4096, leastSpeedUp: 1.1 };

interface Contender {
  name: string;
  agent: object;
  flopsPerStep: number;
}

interface Timing {
  steps: number;
  seconds: number;
}

function train(agent: object, steps: number, onAdvance: (state: TrialState) => void): Promise<unknown> {
  const evaluation = { validationEpisodes: 1, testEpisodes: 1 };
  const spec = parseSpec({ name: "bench", environment: { id: "CartPole-v1" }, agent, budget: { steps }, evaluation });
  return runTrial(trialsOf(spec, {})[0], { onAdvance });
}

async function timeTraining(agent: object, budget: number): Promise<Timing> {
  const started = process.cpuUsage();
  let steps = 0;
  await train(agent, budget, (state) => {
    steps = state.steps;
  });
  const { user, system } = process.cpuUsage(started);
  return { steps, seconds: (user + system) / 1e6 };
}

const rateOf = (timings: Timing[]): number => median(timings.map(({ steps, seconds }) => steps / seconds));

/** The sides take turns, so that both meet the same load. Each warms up first. */
async function speeds(peer: Peer, peerArgs: string[], contenders: Contender[]): Promise<Finding[]> {
  const ours = contenders.map((contender) => ({ ...contender, timings: [] as Timing[] }));
  const theirs: (Timing | string)[] = [];
  for (const { agent } of ours) await timeTraining(agent, peer.steps);
  while (theirs.length < REPEATS) {
    theirs.push(runPeer<Timing>(`scripts/bench/${peer.script}`, [...peerArgs, String(peer.steps)]));
    for (const { agent, timings } of ours) timings.push(await timeTraining(agent, peer.steps));
  }
  const skipped = theirs.find((timing) => typeof timing === "string");
  const kernels = chooseKernels()();
  const peak = await peakFlops(kernels);
  const findings: Finding[] = [];
  for (const { name, agent, flopsPerStep, timings } of ours) {
    const row = { what: `${name}, CartPole steps a CPU second`, target: `${peer.leastSpeedUp}× ${peer.name}` };
    const rate = rateOf(timings);
    if (skipped) findings.push({ ...row, measured: `${rate.toFixed(0)}; peer ${skipped}` });
    else {
      const peerRate = rateOf(theirs as Timing[]);
      const measured = `${rate.toFixed(0)} against ${peerRate.toFixed(0)}: ${(rate / peerRate).toFixed(2)}×`;
      findings.push({ ...row, measured, met: rate / peerRate >= peer.leastSpeedUp });
    }
    const flops = rate * flopsPerStep;
    const share = peak ? ` of ${(peak / 1e9).toFixed(0)}: ${((100 * flops) / peak).toFixed(0)}%` : "; no C compiler";
    findings.push(
      { what: `  GFLOP/s on ${kernels}, and the core's limit`, measured: (flops / 1e9).toFixed(0) + share, target: "" },
      { what: "  Where its time goes", measured: await timeShares(() => timeTraining(agent, peer.steps)), target: "" },
    );
  }
  return findings;
}

/** With the settings of RLtools' example for this task. */
const PENDULUM = {
  name: "pendulum",
  plugins: [resolve("scripts/bench/pendulum.mjs")],
  environment: { id: "Pendulum-v1" },
  agent: { ...PPO, copies: 4, rolloutSteps: 1024, epochs: 2, batchSize: 256, discount: 0.9, learningRate: 1e-3 },
  budget: { steps: 300_000 },
  evaluation: { checks: 1, validationEpisodes: 1, testEpisodes: 100 },
};
const PENDULUM_SEEDS = 7;

/** The CPU seconds from the first report of training to the last, scaled to the whole budget, and the test's return. */
async function swing(root: string, seed: number): Promise<{ seconds: number; score: number }> {
  const { run }: typeof import("../../index.ts") = await import(pathToFileURL(join(root, "dist/index.js")).href);
  const marks: { share: number; seconds: number }[] = [];
  function onProgress({ share }: { share: number }): void {
    const { user, system } = process.cpuUsage();
    if (share > (marks.at(-1)?.share ?? 0) && share < 1) marks.push({ share, seconds: (user + system) / 1e6 });
  }
  const { result } = await inScratchFolder((out) =>
    run({ ...PENDULUM, seeds: [seed] }, { out, workers: 1, onProgress }),
  );
  const [first, last] = [marks[0], marks[marks.length - 1]];
  return { seconds: (last.seconds - first.seconds) / (last.share - first.share), score: result.trials[0].test.score };
}

async function pendulum(): Promise<Finding[]> {
  const [ours, theirs]: number[][] = [[], []];
  const what = "PPO on the pendulum, CPU time of training";
  const speed = await againstBaseline({ what, leastRatio: 1.8, repeats: PENDULUM_SEEDS }, async (root, isBaseline) => {
    const scores = isBaseline ? theirs : ours;
    const { seconds, score } = await swing(root, scores.length);
    scores.push(score);
    return seconds;
  });
  const range = (scores: number[]): string =>
    `${mean(scores).toFixed(0)} (${Math.min(...scores).toFixed(0)} to ${Math.max(...scores).toFixed(0)})`;
  const measured = range(ours) + (theirs.length > 0 ? `; baseline ${range(theirs)}` : "");
  return [speed, { what: `  Its mean return over ${PENDULUM_SEEDS} seeds`, measured, target: "" }];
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
    ...(await speeds(JAX, [], [{ name: "PPO on 64 copies", agent: WIDE_PPO, flopsPerStep: ppoFlops(2) }])),
    ...(await pendulum()),
    ...(await speeds(SB3, ["ppo"], [{ name: "PPO", agent: PPO, flopsPerStep: ppoFlops(10) }])),
    ...(await speeds(
      SB3,
      ["dqn"],
      [
        { name: "Plain DQN", agent: PLAIN_DQN, flopsPerStep: dqnFlops(2, 2) },
        { name: "Double, duelling, 3-step DQN", agent: DQN, flopsPerStep: dqnFlops(3, 3) },
      ],
    )),
  ];
  for (const backend of BACKENDS) {
    for (const agent of [{ ...DQN, replaySize: 10_000 }, PPO]) findings.push(await memory(backend, agent));
  }
  return findings;
};
