/** Needs @tensorflow/tfjs-node. DERNY_TENSORFLOW names a conda-forge TensorFlow that it was built against, if any. */
import { expect, test } from "vitest";
import { CLI, execute, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const library = process.env.DERNY_TENSORFLOW;
const env = { ...process.env, ...(library && { LD_PRELOAD: `${library}/lib/libstdc++.so.6` }) };

async function train(name, spec, workers) {
  const args = [
    CLI,
    "run",
    path(`${name}.json`, { name, ...spec }),
    "--out",
    path(name),
    "--workers",
    workers,
    "--json",
  ];
  const { status, stdout, stderr } = await execute(process.execPath, args, { env });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).trials.map(({ test }) => test.score);
}

test.each([
  ["dqn", { learningStarts: 100, learningRate: 0.01, trainEvery: 4 }, [0]],
  ["ppo", { copies: 4, rolloutSteps: 32, epochs: 4, learningRate: 0.01 }, [0, 1, 2]],
])("%s learns on tfjs-node, with a thread for each of up to two trials", async (type, settings, seeds) => {
  const spec = {
    plugins: [`${process.cwd()}/tests/fixtures/faulty-plugin.mjs`],
    environment: { id: "Faulty-v0", fault: "none" },
    agent: { type, ...settings, hidden: [8], backend: "tfjs-node" },
    budget: { steps: 1500 },
    seeds,
  };
  const scores = await train(type, spec, 2);
  expect(scores).toHaveLength(seeds.length);
  // Chance scores 0.5.
  for (const score of scores) expect(score).toBeGreaterThan(0.85);
});

test("a built-in environment trains on tfjs-node", async () => {
  const agent = { type: "ppo", hidden: [16], learningRate: 0.005, epochs: 4, batchSize: 256, backend: "tfjs-node" };
  const spec = {
    environment: { id: "CartPole-v1" },
    agent,
    budget: { steps: 20_000 },
    evaluation: { testEpisodes: 50 },
  };
  // Random play lasts about 22 steps.
  expect((await train("pole", spec, 1))[0]).toBeGreaterThan(100);
});
