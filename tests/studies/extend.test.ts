import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { localPool, thisThread } from "../../dist/experiments/run/local.js";
import { Interrupted } from "../../dist/index.js";
import { runIn, sprintSpec, toySpec } from "../experiments/support.ts";
import { CLI, execute, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const stored = (name) => JSON.parse(readFileSync(path(name), "utf8"));
const noting = (ran) => (trials, execution) => {
  ran.push(...trials.map(({ name }) => name));
  return localPool(1)(trials, execution);
};

test("a run grows by seeds, an axis and its points, trains only what is new, and ends as a new run would", async () => {
  const growth = [
    [{ seeds: [3], agent: { ...sprintSpec().agent, sigma: 0.5 } }, ["toy"]],
    [{ seeds: [1, 3] }, ["toy seed=1"]],
    [{ grid: { "agent.sigma": [0.2, 0.5] } }, ["toy sigma=0.2 seed=1", "toy sigma=0.2 seed=3"]],
    [{ grid: { "agent.sigma": [0.2, 0.3, 0.5] } }, ["toy sigma=0.3 seed=1", "toy sigma=0.3 seed=3"]],
  ];
  const warnings = [];
  let spec = sprintSpec();
  for (const [changes, added] of growth) {
    spec = { ...spec, ...changes };
    const ran = [];
    await runIn(path("grown"), spec, { executor: noting(ran), onWarning: (warning) => warnings.push(warning) });
    expect(ran).toEqual(added);
  }
  expect(stored("grown/run.json").digest).toBe((await runIn(path("new"), spec)).digest);
  expect(readdirSync(path("grown"))).toEqual(readdirSync(path("new")));
  expect(warnings).toEqual([expect.stringContaining('"toy" is now "toy seed=3"'), expect.any(String)]);
});

const small = { hidden: [4], copies: 2, batchSize: 16 };
const pole = { id: "CartPole-v1" };
const rollouts = { ...small, rolloutSteps: 8, epochs: 1 };

test.each([
  ["ppo", pole, rollouts],
  ["dqn", pole, { ...small, copies: 3, learningStarts: 20 }],
  ["self-play", { id: "Sprint-v2" }, { ...rollouts, attackerSteps: 16, attackers: [{ from: "warm" }] }],
])("%s goes on from its last state, to the bytes that its stored spec gives", async (type, environment, settings) => {
  const [warnings, visited] = [[], []];
  const executor = thisThread(({ steps }) => visited.push(steps));
  const train = (folder, steps, seeds = [1]) => {
    const spec = sprintSpec({ environment, agent: { type, ...settings }, budget: { steps }, seeds });
    return runIn(path(folder), spec, { executor, onWarning: (warning) => warnings.push(warning) });
  };
  const first = await train(type, 64);
  cpSync(path(type), path(`${type} stateless`), { recursive: true });
  rmSync(path(`${type} stateless/states`), { recursive: true });
  visited.length = 0;
  const longer = await train(type, 256);
  expect(Math.min(...visited)).toBeGreaterThan(first.result.trials[0].steps);
  expect(longer.metrics.slice(0, first.metrics.length)).toEqual(first.metrics);
  expect(longer.spec.budget).toEqual({ steps: 256, earlier: [64] });
  expect(warnings).toEqual([expect.stringMatching(/from step 64 to 256\. Its learning rate .* 25% of the way/)]);
  expect((await train(`${type} stateless`, 256)).digest).toBe(longer.digest);
  expect(warnings[1]).toContain("first train those steps again");

  const grown = await train(type, 320, [0, 1]);
  expect((await train(type, 320, [0, 1])).digest).toBe(grown.digest);
  expect((await runIn(path(`${type} anew`), grown.spec, { executor })).digest).toBe(grown.digest);
});

test("a plug-in's agent is prepared for each larger budget", async () => {
  const plugin = `export const agents = [{
    type: "noting",
    settings: z.strictObject({}),
    start: (task) => ({ steps: 0, budgets: [task.steps] }),
    advance: (state) => ({ steps: ++state.steps, metrics: {} }),
    extend: (state, task) => void state.budgets.push(task.steps),
    export: () => "const policy = () => 1;",
    details: ({ budgets }) => budgets,
  }];`;
  const plugins = [path("noting.mjs", `import { z } from "derny";\n${plugin}`)];
  const train = (steps) =>
    runIn(path("noting"), toySpec({ plugins, environment: pole, agent: { type: "noting" }, budget: { steps } }));
  await train(2);
  expect((await train(5)).result.trials[0].details).toEqual([2, 5]);
});

test("the smaller run stays whole until the larger is complete, even if the swap is cut short", async () => {
  const [small, large] = [[0], [0, 1, 2]].map((seeds) => sprintSpec({ seeds }));
  const { digest } = await runIn(path("held"), small);
  const stop = new AbortController();
  const options = { signal: stop.signal, onProgress: ({ trialsDone }) => trialsDone === 2 && stop.abort() };
  await expect(runIn(path("held"), large, options)).rejects.toThrow(Interrupted);
  expect((await runIn(path("held"), small)).digest).toBe(digest);
  cpSync(path("held"), path("cut"), { recursive: true });
  const ran = [];
  const whole = await runIn(path("held"), large, { executor: noting(ran) });
  expect(ran).toEqual(["toy seed=2"]);

  cpSync(path("held"), path("cut/.extension"), { recursive: true });
  renameSync(path("cut/.extension/spec.json"), path("cut/spec.json"));
  const executor = () => expect.unreachable("every trial was finished");
  expect((await runIn(path("cut"), large, { executor })).digest).toBe(whole.digest);
  expect(existsSync(path("cut/.extension"))).toBe(false);
});

test("a larger budget goes on from one whose swap was cut short before it began", async () => {
  const train = (folder, steps) =>
    runIn(path(folder), sprintSpec({ environment: pole, agent: { type: "ppo", ...rollouts }, budget: { steps } }));
  for (const folder of ["swapped", "unswapped"]) await train(folder, 32);
  await train("swapped", 64);
  cpSync(path("swapped"), path("unswapped/.extension"), { recursive: true });
  const { spec, digest } = await train("unswapped", 128);
  expect(spec.budget).toEqual({ steps: 128, earlier: [32, 64] });
  expect(digest).toBe((await train("swapped", 128)).digest);
});

test("a second extension takes the trials that a stopped one had finished, and keeps those that it has no use for", async () => {
  const grow = (seeds, options) => runIn(path("twice"), sprintSpec({ seeds }), options);
  await grow([0]);
  const stop = new AbortController();
  const options = { signal: stop.signal, onProgress: ({ trialsDone }) => trialsDone === 3 && stop.abort() };
  await expect(grow([0, 1, 2, 3], options)).rejects.toThrow(Interrupted);
  const ran = [];
  await grow([5, 2, 0], { executor: noting(ran) });
  const { digest } = await grow([0, 1, 2, 3, 5], { executor: noting(ran) });
  expect(ran).toEqual(["toy seed=5", "toy seed=3"]);
  expect(digest).toBe((await runIn(path("once"), sprintSpec({ seeds: [0, 1, 2, 3, 5] }))).digest);
  expect(readdirSync(path("twice"))).toEqual(readdirSync(path("once")));
});

test("a finished extension replaces the run without a write, so a full disk cannot leave it half done", async () => {
  await runIn(path("full"), sprintSpec());
  await runIn(path("full/.extension-1"), sprintSpec({ seeds: [0, 1] }));
  const inodesIn = (dir) =>
    readdirSync(path(dir), { recursive: true })
      .filter((name) => name !== "states")
      .map((name) => [name, statSync(path(`${dir}/${name}`)).ino]);
  const written = inodesIn("full/.extension-1");
  await runIn(path("full"), sprintSpec({ seeds: [0, 1] }));
  expect(inodesIn("full")).toEqual(written);
});

test("a run whose code reads data that has changed is neither kept nor extended", async () => {
  const data = path("setting.txt", "3");
  const rival = `import { readFileSync } from "node:fs";
    export const POLICIES = { reader: () => ({ gas: readFileSync(${JSON.stringify(data)}, "utf8") === "3" }) };`;
  const environment = { id: "Sprint-v1", rivals: [{ rival: `${path("reader.mjs", rival)}#reader` }] };
  const { digest } = await runIn(path("stale"), sprintSpec({ environment }));
  path("setting.txt", "4");
  for (const seeds of [[0], [0, 1]]) {
    await expect(runIn(path("stale"), sprintSpec({ environment, seeds }))).rejects.toThrow(/scored .*, and now scores/);
  }
  path("setting.txt", "3");
  expect((await runIn(path("stale"), sprintSpec({ environment }))).digest).toBe(digest);
});

/** A plug-in whose one step earns `prize`, which `head` declares. */
const prizeSpec = (name, head, seeds = [0]) => ({
  name,
  plugins: [
    path(
      `${name}.mjs`,
      `import { box, discrete, z } from "derny";
      ${head}
      const observation = Float64Array.of(0);
      export const environments = [{ id: "${name}-v0", options: z.object({}), create: () => ({
        observationSpace: box({ zero: [0, 1] }), actionSpace: discrete(2), reset: () => ({ observation, info: {} }),
        step: () => ({ observation, reward: prize, terminated: true, truncated: false, info: {} }) }) }];`,
    ),
  ],
  environment: { id: `${name}-v0` },
  agent: { type: "random-search", hidden: [], episodes: 1 },
  budget: { steps: 1 },
  seeds,
  evaluation: { validationEpisodes: 1, testEpisodes: 1 },
});

test("data that a plug-in reads as it loads is read again, though this process has loaded it", async () => {
  const head = `import { readFileSync } from "node:fs";
    const prize = Number(readFileSync(new URL("prize.txt", import.meta.url)));`;
  path("prize.txt", "3");
  await runIn(path("loaded"), prizeSpec("Data", head));
  path("prize.txt", "4");
  await expect(runIn(path("loaded"), prizeSpec("Data", head))).rejects.toThrow("scored 3, and now scores 4");
});

test("a changed helper makes another run, and extends none", async () => {
  const specFile = (seeds) => path("helped.json", prizeSpec("Helped", 'import { prize } from "./prize.mjs";', seeds));
  const run = (seeds, ...flags) =>
    execute(process.execPath, [CLI, "run", specFile(seeds), "--workers", 1, "--json", ...flags], { cwd: path() });
  path("prize.mjs", "export const prize = 3;");
  const before = JSON.parse((await run([0])).stdout);
  path("prize.mjs", "export const prize = 4;");
  const after = JSON.parse((await run([0])).stdout);
  expect([before, after].map(({ trials }) => trials[0].test.score)).toEqual([3, 4]);
  const refusal = { status: 2, stderr: expect.stringContaining("holds a different run") };
  expect(await run([0, 1], "--out", before.dir)).toMatchObject(refusal);
});

test("a folder that holds a copy of a run's spec among other files is refused, and loses none of them", async () => {
  await runIn(path("source"), sprintSpec());
  cpSync(path("source/spec.json"), path("home/spec.json"));
  cpSync(path("source/spec.json"), path("home/unfinished/novel.txt"));
  path("home/result.json", "mine");
  await expect(runIn(path("home"), sprintSpec())).rejects.toThrow("holds other files");
  expect(readdirSync(path("home"), { recursive: true }).sort()).toEqual([
    "result.json",
    "spec.json",
    "unfinished",
    "unfinished/novel.txt",
  ]);
  path("source/result.json.1", "my copy");
  await runIn(path("source"), sprintSpec());
  expect(existsSync(path("source/result.json.1"))).toBe(true);
});

test("a spec that would drop or change a trial is refused", async () => {
  const spec = sprintSpec({ seeds: [0, 1] });
  const { digest } = await runIn(path("kept"), spec);
  const seeds = [0, 1, 2];
  for (const changes of [{ seeds: [0, 2, 3] }, { seeds, budget: { steps: 4 } }, { seeds, name: "other" }]) {
    await expect(runIn(path("kept"), { ...spec, ...changes })).rejects.toThrow("holds a different run");
  }
  expect((await runIn(path("kept"), spec)).digest).toBe(digest);
});

test("self-play's earlier policies stay with their trial", async () => {
  const agent = {
    type: "self-play",
    hidden: [4],
    copies: 2,
    rolloutSteps: 8,
    batchSize: 16,
    epochs: 1,
    snapshots: [0.5],
  };
  const spec = (seeds) => sprintSpec({ environment: { id: "Sprint-v2" }, agent, budget: { steps: 64 }, seeds });
  expect((await runIn(path("earlier"), spec([1]))).policies).toContain("at 50%");
  expect((await runIn(path("earlier"), spec([0, 1]))).digest).toBe((await runIn(path("both"), spec([0, 1]))).digest);
});

test("a run whose data was changed is not extended", async () => {
  const { digest } = await runIn(path("changed"), sprintSpec({ seeds: [0] }));
  path("changed/policies.data.json", { ...stored("changed/policies.data.json"), policies: [] });
  await expect(runIn(path("changed"), sprintSpec({ seeds: [0, 1] }))).rejects.toThrow("is missing or was changed");
  expect(stored("changed/run.json").digest).toBe(digest);
});

test("progress brings each row of metrics once, in order, with its trial's name", async () => {
  const heard = { "toy seed=0": [], "toy seed=1": [] };
  let isLive = false;
  const onProgress = ({ trial, metrics, trialsDone }) => {
    heard[trial].push(...metrics);
    isLive ||= trialsDone === 0 && metrics.length > 0;
  };
  const { metrics } = await runIn(path("heard"), sprintSpec({ seeds: [0, 1], budget: { steps: 20 } }), { onProgress });
  expect(Object.values(heard).flat()).toEqual(metrics);
  expect(metrics).toHaveLength(10);
  expect(isLive).toBe(true);
});
