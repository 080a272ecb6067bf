import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { networkSource, startingWeights } from "../../dist/agents/export/network.js";
import { box, make } from "../../dist/env/index.js";
import { readRuns } from "../../dist/experiments/compare/folders.js";
import { compareRuns } from "../../dist/experiments/compare/index.js";
import { SPRINT } from "../../dist/experiments/games/sprint/index.js";
import { runQueuedTrial } from "../../dist/experiments/run/queue/trial-job.js";
import { reproduce } from "../../dist/experiments/run/reproduce.js";
import { withOverride } from "../../dist/experiments/run/spec/overrides.js";
import { resolveSpec } from "../../dist/experiments/run/spec/resolve.js";
import { trialsOf } from "../../dist/experiments/run/spec/trials.js";
import { taskOf } from "../../dist/experiments/run/task.js";
import { writePolicies } from "../../dist/experiments/store/policy-files.js";
import { parseWrittenSpec } from "../../dist/experiments/store/spec.js";
import { runIn, sprintSpec, toySpec } from "../experiments/support.ts";
import { scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const ppo = (changes) => ({
  environment: { id: "Sprint-v2" },
  agent: { type: "ppo" },
  budget: { steps: 1 },
  ...changes,
});
const FAIR_NAMES = make("Sprint-v2").observationSpace.names;

async function pointsOf(written) {
  const { spec, code } = await resolveSpec(written);
  expect((await resolveSpec(spec)).spec).toEqual(spec);
  const points = trialsOf(spec, code).map(async (trial) => {
    const { names } = (await taskOf(trial)).makeEnv().observationSpace;
    return { ...trial.spec, name: trial.name, variant: trial.variant, names };
  });
  return Promise.all(points);
}

test("an arm changes only the fields that it names, and gets its own agent's recipe", async () => {
  const [plain, blind, other] = await pointsOf(
    ppo({
      name: "a",
      agent: { type: "ppo", discount: 0.9 },
      arms: { plain: {}, blind: { hide: ["gap"], agent: { clip: 0.3 } }, other: { "agent.type": "dqn" } },
    }),
  );
  expect([plain.name, blind.name, blind.variant]).toEqual(["a plain", "a blind", { arm: "blind" }]);
  expect(blind.agent).toEqual({ ...plain.agent, clip: 0.3 });
  expect([plain.names, blind.names]).toEqual([FAIR_NAMES, FAIR_NAMES.filter((name) => name !== "gap")]);
  expect(other.agent).toMatchObject({ type: "dqn", discount: 0.9, returnSteps: 5 });
  expect([plain, other].map(({ environment }) => environment.ticksPerDecision)).toEqual([60, 36]);
});

test("arms that train on other environments are scored on the spec's, and ranked", async () => {
  const against = (legs) => ({ id: "Sprint-v1", rivals: [{ legs }] });
  // So small a step leaves each policy as it began, whatever it trained on.
  const still = sprintSpec({ agent: { ...sprintSpec().agent, sigma: 1e-12 }, environment: against(1) });
  const arms = { usual: {}, easy: { environment: against(0.7) } };
  const { dir, result } = await runIn(path("common"), { ...still, arms });
  const [usual, easy] = result.trials.map(({ test }) => test.score);
  expect(easy).toBeCloseTo(usual, 6);
  const { metrics, result: alone } = await runIn(path("easy"), { ...still, environment: against(0.7) });
  expect(alone.trials[0].test.score).toBeGreaterThan(usual + 0.1);
  const { runs } = readRuns([dir]);
  expect(runs[0].metrics.findLast(({ trial }) => trial === 1).cost).toBe(metrics.at(-1).cost);
  expect(compareRuns(runs).pairs).toHaveLength(1);
  expect((await reproduce(dir, { workers: 1 })).identical).toBe(true);
});

test("a queue's worker finds the rival that an arm is only scored against", async () => {
  const rival = path("eager.mjs", "export const POLICIES = { eager: () => ({ gas: true, ease: false, lane: 0 }) };");
  const environment = { id: "Sprint-v1", rivals: [{ rival }] };
  const arms = { other: { environment: { rivals: [{ rival: "patient" }] } } };
  const [trial] = trialsOf((await resolveSpec(sprintSpec({ environment, arms }))).spec, {});
  const job = { trial, checkpointSeconds: 60, checkpoint: null, stopFlag: new Int32Array(1) };
  await expect(runQueuedTrial(job, { report() {} })).rejects.toThrow("the worker needs eager.mjs");
  expect((await runQueuedTrial({ ...job, codeDir: path() }, { report() {} })).body).toContain('"eager"');
});

test.each([
  [{ arms: { a: { seeds: [1] } } }, 'the arm "a" cannot change "seeds"'],
  [{ arms: { a: { agent: { sigam: 1 } } } }, /the arm "a": .*did you mean "sigma"/],
  [{ arms: { a: { hdie: [] } } }, /the arm "a": .*did you mean "hide"/],
  [{ arms: { a: { agent: { sigma: 1 } } }, grid: { "agent.sigma": [2] } }, "keep one"],
  [{ arms: {} }, "at least one arm"],
  [{ hide: ["gapp"] }, 'unknown observation "gapp"'],
  [{ hide: ["gap"], observations: ["gap"] }, "no observation"],
  [
    { environment: { id: "OpenSprint-v1" }, arms: { a: { "environment.showsLegs": true } } },
    "does not show peakPowerRatio",
  ],
])("%j is refused before a folder is made", async (changes, message) => {
  await expect(runIn(path("refused"), sprintSpec(changes))).rejects.toThrow(message);
  expect(existsSync(path("refused"))).toBe(false);
});

test("an override takes its field out of the arms", () => {
  const spec = parseWrittenSpec(toySpec({ arms: { a: { budget: { steps: 9 }, hide: ["one"] } } }));
  expect(withOverride(spec, "budget.steps=3").arms).toEqual({ a: { hide: ["one"] } });
});

test("a long list on a grid's axis is named by its place", async () => {
  const points = await pointsOf(ppo({ name: "a", grid: { observations: [["gap"], FAIR_NAMES] } }));
  expect(points.map(({ name }) => name)).toEqual(['a observations=["gap"]', "a observations=[1]"]);
});

test("the champion gives its layers, close-ups, rhythm and sampling, unless the spec says otherwise", async () => {
  const startFrom = "champion";
  const [fresh, tuned, slow, blind] = await pointsOf(
    ppo({
      arms: {
        fresh: {},
        tuned: { startFrom },
        slow: { startFrom, environment: { ticksPerDecision: 48 }, agent: { samples: false } },
        blind: { startFrom, hide: ["across"] },
      },
    }),
  );
  expect(fresh).toMatchObject({ agent: { hidden: [64, 64], learningRate: 2e-3 }, names: FAIR_NAMES });
  expect(tuned).toMatchObject({
    agent: { hidden: [128, 64], samples: true, learningRate: 5e-4 },
    environment: { ticksPerDecision: 24, shaping: true },
    names: [...FAIR_NAMES, "rivalLane", "across", "across", "gap"],
  });
  expect(slow).toMatchObject({ agent: { samples: false }, environment: { ticksPerDecision: 48 } });
  expect(blind.names).toEqual(tuned.names.filter((name) => name !== "across"));
});

test("a start gains what a larger environment shows, but not what it went without in its own", async () => {
  const observationSpace = box({ speed: [0, 30], mass: [0, 200] });
  const task = { environment: { id: "OpenSprint-v1", options: { ticksPerDecision: 36 } }, game: SPRINT };
  const spaces = { observationSpace, actionSpace: make("Sprint-v2").actionSpace };
  const source = networkSource(task, { sizes: [2, 9], weights: new Array(27).fill(0) }, spaces);
  writePolicies(path("two.mjs"), [{ name: "two", source }]);
  const environment = { id: "OpenSprint-v1", showsLegs: true };
  const [point] = await pointsOf(ppo({ environment, startFrom: path("two.mjs"), hide: ["cpRatio"] }));
  expect(point.names).toEqual(["speed", "mass", "peakPowerRatio", "wPrimeRatio", "massRatio", "cdaRatio"]);
  expect([point.agent.hidden, point.agent.samples, point.environment.ticksPerDecision]).toEqual([[], undefined, 36]);
});

test("a start's weights follow its inputs by name and scale", () => {
  const network = {
    observations: ["a", "b", "b", "c"],
    centre: [1, 0, 5, 0],
    spread: [2, 1, 0.1, 1],
    sizes: [4, 1],
    weights: [3, 5, 7, 11, 100],
  };
  const names = ["new", "b", "a", "b", "b"];
  const typical = [
    [0, 1],
    [0, 1],
    [5, 8],
    [6, 0.1],
    [5, 0.1],
  ];
  const weights = startingWeights(
    { startFrom: { network } },
    { observationSpace: { names, typical, low: [0, 0, 0, 0, 0], high: [] } },
    [5, 1],
  );
  // 3 (a − 1) / 2 = 12 (a − 5) / 8 + 6
  expect(weights).toEqual([0, 5, 12, 0, 7, 106]);
});
