/** A network as data, the code that is generated from it, and the fast path, each against the others. */
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createEvaluator } from "../../dist/agents/export/evaluator.js";
import { exportNetwork, networkSource, startingWeights } from "../../dist/agents/export/network.js";
import { compilePolicy, mixtureSource } from "../../dist/agents/export/source.js";
import { compileActivation, compileSample } from "../../dist/agents/networks/forward.js";
import { weightCount } from "../../dist/agents/networks/layers.js";
import { compileFast, sprintControls } from "../../dist/agents/sprint/networks.js";
import { box, createStream, make, selectObservations } from "../../dist/env/index.js";
import { createRace, finishRace, summary } from "../../dist/env/sprint/race.js";
import { rowPolicyOf } from "../../dist/env/sprint/row-policy.js";
import { loadPolicies } from "../../dist/experiments/host/code.js";
import { sha256 } from "../../dist/experiments/store/files.js";
import { readSources, writePolicies } from "../../dist/experiments/store/policy-files.js";
import { scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const stream = createStream(0, "weights");
const drawn = (count) => Array.from({ length: count }, () => 2 * stream() - 1);

/** The generated code's own outputs, for a list of observations. */
function generatedOutputs(network) {
  const controls = { code: "const policy = outputsFor;" };
  return compilePolicy({ kind: "network", about: {}, network, controls });
}

test.each([
  // The input 7 is scaled to 3, and the hidden sums are 1.75 and −0.5.
  ["relu", 7, 2 * 1.75 + 0.1],
  ["tanh", 7, 2 * Math.tanh(1.75) + 3 * Math.tanh(-0.5) + 0.1],
  // The input −99 is held at −5, and the hidden sums are −2.25 and 1.5.
  ["relu", -99, 3 * 1.5 + 0.1],
])("a %s network gives at %d what is worked out by hand", (activation, input, expected) => {
  const weights = [0.5, -0.25, 0.25, 0.25, 2, 3, 0.1];
  const network = { observations: [0], centre: [1], spread: [2], sizes: [1, 2, 1], activation, weights };
  for (const evaluate of [createEvaluator(network), generatedOutputs(network)]) {
    expect(evaluate([input])[0]).toBeCloseTo(expected, 12);
  }
});

test("the portable tanh is the true one", () => {
  const tanh = compileActivation("tanh");
  for (const x of [0, 1e-9, 400, -Infinity, ...drawn(500).map((x) => 25 * x * x * x)]) {
    expect(Math.abs(tanh(x) - Math.tanh(x))).toBeLessThan(1e-13);
  }
});

test("sampling follows the softmax, over coins and over steps", () => {
  const sample = compileSample();
  for (const argumentsAt of [(i) => [i / 8000, 24], (i) => [0.3, 12 * i]]) {
    const shares = [0, 0, 0];
    for (let i = 0; i < 8000; i++)
      shares[sample(Float64Array.of(1, 6, 3).map(Math.log), ...argumentsAt(i))] += 1 / 8000;
    for (const [i, share] of [0.1, 0.6, 0.3].entries()) expect(Math.abs(shares[i] - share)).toBeLessThan(0.02);
  }
});

test("the evaluator gives the bits of the generated code, also once its memory is given out again", () => {
  // The last two do not fit in the shared memory together.
  const networks = [
    ["relu", 3, 1],
    ["relu", 18, 17, 70, 5, 13],
    ["tanh", 11, 32, 19, 9],
    ["relu", 4, 750, 750, 2],
    ["tanh", 5, 750, 750, 3],
  ].map(([activation, ...sizes]) => {
    const [observations, centre, spread] = [[...Array(sizes[0]).keys()], drawn(sizes[0]), drawn(sizes[0])];
    const network = { observations, centre, spread, sizes, activation, weights: drawn(weightCount(sizes)) };
    return { sizes, fast: createEvaluator(network), generated: generatedOutputs(network) };
  });
  for (const { sizes, fast, generated } of [...networks, ...networks, ...networks]) {
    const observation = drawn(sizes[0]);
    expect([...fast(observation)]).toEqual([...generated(observation)]);
  }
});

function taskFor(id, ticksPerDecision, names = undefined) {
  const makeEnv = () => (names ? selectObservations(make(id), names) : make(id));
  return { environment: { id, options: { ticksPerDecision } }, makeEnv, game: { networkControls: sprintControls } };
}

function sourceFor(id, ticksPerDecision, { names = undefined, ...options } = {}) {
  const task = taskFor(id, ticksPerDecision, names);
  const sizes = [task.makeEnv().observationSpace.names.length, 20, 9];
  return networkSource(task, { sizes, weights: drawn(weightCount(sizes)), ...options });
}

const raceOf = (policy, options = {}) => summary(finishRace(createRace({ rules: "fair", ...options }), policy));

test.each([
  ["original", "Sprint-v1", 24, {}],
  ["original", "Sprint-v1", 7, { names: ["turn", "gap", "speed"], samples: true }],
  ["fair", "Sprint-v1", 8, { activation: "tanh" }],
  ["fair", "Sprint-v2", 12, { activation: "tanh", samples: true }],
  ["fair", "Sprint-v2", 24, { names: ["gap", "across", { name: "across", centre: 0.49, spread: 0.002 }] }],
  // These rules do not show all that it observes.
  ["original", "Sprint-v2", 12, {}],
])("under the %s rules, a %s network rides the same races on the fast path", (rules, id, ticks, options) => {
  const sources = [sourceFor(id, ticks, options), sourceFor(id, 24)];
  const [fast, generated] = [compileFast, compilePolicy].map((compile) => sources.map((source) => compile(source)));
  expect(fast.map((policy) => rowPolicyOf(policy)?.ticksPerDecision)).toEqual([ticks, 24]);
  expect({ ...fast[0] }).toEqual({ about: { environment: id }, parameters: { network: sources[0].network } });
  const wrapped = fast.map((policy) => (race) => policy(race));
  for (const you of [0, 1]) {
    const ride = (policies) => raceOf(policies[you], { rules, seed: you, rival: policies[1 - you] });
    expect([ride(fast), ride(wrapped)]).toEqual([ride(generated), ride(generated)]);
  }
});

test("a mixture picks the same member on the fast path, whether that is a network or code", () => {
  const sources = [sourceFor("Sprint-v2", 12), "const policy = () => ({ gas: true });", sourceFor("Sprint-v2", 36)];
  const members = sources.map((source, i) => ({ name: `member ${i}`, source }));
  const mixture = mixtureSource(members, [0.2, 0.5, 0.3], "Sprint-v2");
  const view = { ...createRace({ rules: "fair" }).view, tick: 12, lastInput: "held" };
  const keys = sources.map((source) => compilePolicy(source)(view));
  for (const policy of [compileFast(mixture), compilePolicy(mixture)]) {
    expect([0.19, 0.21, 0.69, 0.71].map((coin) => policy({ ...view, coin }))).toEqual([0, 1, 1, 2].map((i) => keys[i]));
  }
});

test("continuous outputs from −1 to 1 span the bounds, and only a race can sample", () => {
  const spaces = { observationSpace: box({ x: [-1, 1] }), actionSpace: box({ a: [10, 30], b: [-2, 0] }) };
  const [task, network] = [{ environment: { id: "Toy-v0" } }, { sizes: [1, 2], weights: [0, 0, 0.512345678, -3] }];
  const [a, b] = compilePolicy(networkSource(task, network, spaces))({ observation: { x: 0 } });
  expect([a, b]).toEqual([expect.closeTo(25.1235, 9), -2]);
  expect(() => networkSource(task, { ...network, samples: true }, spaces)).toThrow("Toy-v0 cannot sample");
});

test("an agent cannot start from a tanh network", () => {
  const { network } = sourceFor("Sprint-v2", 12, { activation: "tanh" });
  expect(() => startingWeights({ startFrom: { network } }, make("Sprint-v2"), network.sizes)).toThrow(
    "train only ReLU",
  );
});

describe("a policy is ridden as its code says", () => {
  const gas = raceOf(() => ({ gas: true }));
  const ALWAYS_GAS = "return { gas: true };";
  const source = sourceFor("Sprint-v2", 12);
  const written = (folder) => {
    writePolicies(path(`${folder}/policies.mjs`), [{ name: "net", source }]);
    return path(`${folder}/policies.mjs`);
  };
  const edit = (file, from, to) => path(file, readFileSync(path(file), "utf8").replace(from, to));

  test("an untouched file is on the fast path, and a copy without its data rides the same race", async () => {
    const { net } = await loadPolicies(written("whole"));
    cpSync(path("whole/policies.mjs"), path("alone.mjs"));
    const { net: alone } = await loadPolicies(path("alone.mjs"));
    expect([net, alone].map((policy) => rowPolicyOf(policy) !== null)).toEqual([true, false]);
    expect(raceOf(net)).toEqual(raceOf(alone));
    expect(raceOf(net)).not.toEqual(gas);
  });

  test("if its module is edited", async () => {
    const file = written("edited");
    edit("edited/policies.mjs", "function policy(race) {", `$& ${ALWAYS_GAS}`);
    expect(raceOf((await loadPolicies(file)).net)).toEqual(gas);
  });

  test.each([
    ["edited", '"samples": false', '"samples": true'],
    ["cut short", /"weights".*/s, ""],
  ])("if its data is %s", async (name, from, to) => {
    const file = written(`data ${name}`);
    edit(`data ${name}/policies.data.json`, from, to);
    expect(raceOf((await loadPolicies(file)).net)).toEqual(raceOf(compilePolicy(source)));
  });

  test("if it wraps an exported one, keeps its parameters, and lies beside its data", async () => {
    const file = written("wrapper");
    cpSync(file, path("wrapper/inner.mjs"));
    rmSync(file);
    const wrapper = `import { POLICIES as inner } from "./inner.mjs";
      export const POLICIES = { net: Object.assign(() => { ${ALWAYS_GAS} }, inner.net) };`;
    const { net } = await loadPolicies(path("wrapper/policies.mjs", wrapper));
    expect(net.parameters).toEqual({ network: source.network });
    expect(raceOf(net)).toEqual(gas);
  });

  test("if an agent adds to the code that it exports", () => {
    const code = exportNetwork(taskFor("Sprint-v2", 12), source.network);
    expect(raceOf(compileFast(code))).toEqual(raceOf(compileFast(source)));
    expect(raceOf(compileFast(`${code}\npolicy = Object.assign(() => { ${ALWAYS_GAS} }, policy);`))).toEqual(gas);
  });
});

const publishedSprinters = readdirSync("results")
  .filter((run) => run.startsWith("sprint-"))
  .map((run) => `results/${run}/policies.mjs`)
  .filter((file) => readFileSync(file, "utf8").includes("const network"));

test.each(publishedSprinters)("%s has its data, which rides the races of its code", async (file) => {
  const { POLICIES } = await import(`../../${file}`);
  const sources = readSources(file, sha256(readFileSync(file)));
  expect(sources?.map(({ name }) => name)).toEqual(Object.keys(POLICIES));
  const loaded = await loadPolicies(file);
  for (const { name, source } of sources) {
    expect(rowPolicyOf(loaded[name]) !== null).toBe(source.kind === "network");
    for (const seed of [0, 1, 2]) {
      const [stored, ...others] = [POLICIES[name], loaded[name], compilePolicy(source)].map((each) =>
        raceOf(each, {
          seed,
          ...(source.about.environment === "OpenSprint-v1" && { riders: "drawn", showsLegs: true }),
        }),
      );
      expect(others).toEqual([stored, stored]);
    }
  }
});
