import { expect, test } from "vitest";
import { createEvaluator } from "../../dist/agents/export/evaluator.js";
import { exportNetwork } from "../../dist/agents/export/network.js";
import { compilePolicy, policiesModule } from "../../dist/agents/export/source.js";
import { compileForward } from "../../dist/agents/networks/forward.js";
import { weightCount } from "../../dist/agents/networks/layers.js";
import { sprintControls } from "../../dist/agents/sprint/controls.js";
import { addStandIns, compileWithStandIn } from "../../dist/agents/sprint/stand-in.js";
import { createStream, make, selectObservations } from "../../dist/env/index.js";
import { createRace, finishRace, summary } from "../../dist/env/sprint/race.js";
import { rowPolicyOf } from "../../dist/env/sprint/row-policy.js";

const stream = createStream(0, "weights");
const drawn = (count) => Array.from({ length: count }, () => 2 * stream() - 1);

test("the evaluator gives the bits of the exported forward pass, also once its memory is given out again", () => {
  const forward = compileForward();
  // The last two do not fit in the shared memory together.
  const shapes = [
    [3, 1],
    [11, 32, 32, 9],
    [18, 17, 70, 5, 13],
    [4, 750, 750, 2],
    [5, 750, 750, 3],
  ];
  const networks = shapes.map((sizes) => {
    const [centre, spread] = [0, 1].map((value) => new Array(sizes[0]).fill(value));
    const weights = Float64Array.from({ length: weightCount(sizes) }, () => 2 * stream() - 1);
    return { sizes, weights, evaluate: createEvaluator({ sizes, weights, centre, spread }) };
  });
  for (const { sizes, weights, evaluate } of [...networks, ...networks, ...networks]) {
    const values = sizes.map((size) => Float64Array.from(drawn(size)));
    expect([...evaluate(values[0])]).toEqual([...forward(weights, values)]);
  }
});

function sourceFor(id, ticksPerDecision, names = undefined) {
  const makeEnv = () => (names ? selectObservations(make(id), names) : make(id));
  const sizes = [makeEnv().observationSpace.names.length, 20, 9];
  const task = {
    environment: { id, options: { ticksPerDecision } },
    makeEnv,
    game: { networkControls: sprintControls },
  };
  return exportNetwork(task, { sizes, weights: drawn(weightCount(sizes)) });
}

test.each([
  ["original", "Sprint-v1", 24, undefined],
  ["original", "Sprint-v1", 7, ["turn", "gap", "speed"]],
  ["fair", "Sprint-v1", 8, undefined],
  ["fair", "Sprint-v2", 12, undefined],
  ["fair", "Sprint-v2", 24, ["gap", "across", { name: "across", centre: 0.49, spread: 0.002 }]],
])("under the %s rules, stand-ins for %s networks ride the races of their sources", (rules, id, ticks, names) => {
  const sources = [sourceFor(id, ticks, names), sourceFor(id, 24)];
  const [fast, plain] = [compileWithStandIn, compilePolicy].map((compile) => sources.map((source) => compile(source)));
  expect(fast.map((policy) => rowPolicyOf(policy)?.ticksPerDecision)).toEqual([ticks, 24]);
  for (const you of [0, 1]) {
    const ride = (policies) =>
      summary(finishRace(createRace({ rules, seed: you, rival: policies[1 - you] }), policies[you]));
    expect(ride(fast)).toEqual(ride(plain));
  }
});

test("an edited source gets no stand-in, nor does a fair network under the original rules", () => {
  const source = sourceFor("Sprint-v2", 12);
  for (const edited of [source.replace("> outputs[best]", "< outputs[best]"), `${source}\nweights.fill(0);`]) {
    expect(rowPolicyOf(compileWithStandIn(edited))).toBeNull();
  }
  expect(rowPolicyOf(compileWithStandIn(source), false)).toBeNull();
});

test("a file's policies get stand-ins only if all of its text is derny's", async () => {
  const text = policiesModule(["b", "a"].map((name) => ({ name, source: sourceFor("Sprint-v1", 24) })));
  for (const given of [text, text.replace("input > 0", "input > 1")]) {
    const { POLICIES } = await import(`data:text/javascript;base64,${Buffer.from(given).toString("base64")}`);
    addStandIns(POLICIES, given);
    expect(rowPolicyOf(POLICIES.b) !== null).toBe(given === text);
  }
});
