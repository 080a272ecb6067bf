// The kernels must give the bits of the plain code, in WebAssembly and natively. Equality here tells -0 from 0.
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { openDqn } from "../../../dist/agents/learning/dqn.js";
import { openDqnKernels } from "../../../dist/agents/learning/dqn-kernels.js";
import { openPpoTrainer } from "../../../dist/agents/learning/ppo.js";
import { createReplay, playAndStore } from "../../../dist/agents/learning/replay.js";
import { loadBackend } from "../../../dist/agents/networks/backends.js";
import { layersOf, weightCount } from "../../../dist/agents/networks/layers.js";
import { createLayout, loadKernels } from "../../../dist/agents/networks/machine.js";
import { stateOf } from "../../../dist/agents/networks/network.js";
import { openFrozenNetworks } from "../../../dist/agents/networks/simd.js";
import { box, createStream, discrete } from "../../../dist/env/index.js";
import { chooseKernels } from "../../../dist/experiments/host/accelerator.js";
import { loadAddon } from "../../../dist/experiments/host/addon.js";
import { bareNode, scratchFolder } from "../../support/cli.ts";

const path = scratchFolder();

const random = (length, stream, size = 1) => Float32Array.from({ length }, () => size * (stream() - 0.5));
const networkOf = (sizes, stream, size = 1) => stateOf(sizes, random(weightCount(sizes), stream, size));
const bitsOf = ({ weights, firstMoments, secondMoments }) =>
  Buffer.concat([weights, firstMoments, secondMoments].map(({ buffer }) => Buffer.from(buffer))).toString("base64");

const cpuFlags = existsSync("/proc/cpuinfo") ? readFileSync("/proc/cpuinfo", "utf8").split(/\s/) : [];
const hasAvx2 = cpuFlags.includes("avx2");
// CI sets the variable, so that a build without the addon fails there and is not skipped.
const hasNative = hasAvx2 && (loadAddon() !== undefined || process.env.DERNY_EXPECT_NATIVE === "1");
const isAvailable = { wasm: true, avx2: hasNative, avx512: hasNative && cpuFlags.includes("avx512dq") };

const openMachine = await loadKernels();

function choose(kernels) {
  vi.stubEnv("DERNY_KERNELS", kernels === "avx512" ? "auto" : kernels);
  const inUse = chooseKernels();
  openMachine(createLayout()).close();
  expect(inUse()).toBe(kernels);
}
afterAll(() => vi.unstubAllEnvs());

/** Outputs and the weights' gradient in 32-bit floats, with each sum in the order of its index and no term skipped. */
function byDefinition({ sizes, weights }, inputs, outputGradients, rows) {
  const dot = (start, count, term) => {
    let total = start;
    for (let k = 0; k < count; k++) total = Math.fround(total + Math.fround(term(k)));
    return total;
  };
  const matrix = (height, width, entry) =>
    Array.from({ length: height * width }, (_, at) => entry(Math.floor(at / width), at % width));
  const layers = layersOf(sizes, weights);
  const values = [inputs];
  for (const [i, { inputs: m, outputs: n, kernel, biases }] of layers.entries()) {
    const sums = matrix(rows, n, (r, j) => dot(biases[j], m, (k) => values[i][r * m + k] * kernel[k * n + j]));
    values.push(i < layers.length - 1 ? sums.map((sum) => Math.max(sum, 0)) : sums);
  }
  let [errors, gradient] = [outputGradients, []];
  for (const [i, { inputs: m, outputs: n, kernel }] of [...layers.entries()].reverse()) {
    const input = (r, k) => (k < m ? values[i][r * m + k] : 1);
    gradient = matrix(m + 1, n, (k, j) => dot(0, rows, (r) => input(r, k) * errors[r * n + j])).concat(gradient);
    errors = matrix(rows, m, (r, k) => (input(r, k) > 0 ? dot(0, n, (j) => errors[r * n + j] * kernel[k * n + j]) : 0));
  }
  return { outputs: values.at(-1), gradient };
}

/** `actions` is a count, or the bounds of continuous ones. */
async function ppoRun(usesKernels, { actions, copies, batchSize, size = 1, extra = 0, skips = false, noise = 0 }) {
  const space = typeof actions === "number" ? discrete(actions) : box(actions);
  const outputs = space.count ?? 2 * space.names.length;
  const stream = createStream(0, "ppo");
  const networks = { actor: networkOf([5, 32, outputs], stream, size), critic: networkOf([5 + extra, 9, 1], stream) };
  const shape = { backend: "simd", copies, batchSize, rolloutSteps: 23, epochs: 3 };
  const settings = { ...shape, discount: 0.9, lambda: 0.8, clip: 0.1, maxGradientNorm: 0.5 };
  const trainer = await openPpoTrainer(networks, space, settings, undefined, usesKernels);
  const streams = Array.from({ length: copies }, (_, copy) => createStream(0, "copy", copy));
  let trained = { networks, totals: {} };
  const { rewards, ended, skipped, logProbabilities } = trainer.rollout;
  const observe = () => random(copies * (5 + extra), stream, 4);
  const log = [];
  for (const learningRate of [0.02, 0.005]) {
    for (let step = 0; step < 23; step++) log.push([...trainer.act(step, observe(), streams)]);
    for (let row = 0; row < rewards.length; row++) {
      skipped[row] = skips && row % 3 === 0 ? 1 : 0;
      rewards[row] = stream() + skipped[row] * noise;
      ended[row] = skips || stream() < 0.1 ? 1 : 0;
    }
    trained = await trainer.update(observe(), { learningRate, entropy: learningRate, stream });
    log.push([...logProbabilities], trained.totals);
  }
  const { actor, critic } = trained.networks;
  trainer.close();
  return { log, actor: bitsOf(actor), critic: bitsOf(critic) };
}

/** Four slices on a ring that wraps. The third is abandoned, as if it had failed. */
async function dqnRun(open, { actions, ...changes }) {
  const stream = createStream(0, "dqn");
  const shape = { backend: "simd", batchSize: 13, returnSteps: 4, discount: 0.9, maxGradientNorm: 1, rewardScale: 3 };
  const settings = { ...shape, double: true, duelling: true, copies: 1, ...changes };
  const online = networkOf([3, 32, actions + Number(settings.duelling)], stream);
  const state = { online, targetWeights: random(online.weights.length, stream), replay: createReplay(50, 3) };
  const size = settings.copies;
  const flags = () => Uint8Array.from({ length: size }, () => stream() < 0.1);
  const player = {
    size,
    observations: random(3 * size, stream),
    step() {
      const [terminated, truncated, nextObservations] = [flags(), flags(), random(3 * size, stream)];
      const hasEnded = (i) => terminated[Math.floor(i / 3)] || truncated[Math.floor(i / 3)];
      const observations = nextObservations.map((value, i) => (hasEnded(i) ? stream() : value));
      Object.assign(player, { observations, nextObservations, terminated, truncated, rewards: random(size, stream) });
    },
  };
  const log = [];
  for (let slice = 0; slice < 4; slice++) {
    // The plain code writes straight into its state.
    const { observations } = player;
    const work = await open(slice === 2 && open === openDqn ? structuredClone(state) : state, settings);
    for (let step = 0; step < 30; step++) {
      const played = Int32Array.from({ length: size }, () => stream() * actions);
      playAndStore(work.replay, player, played, settings);
      log.push(work.learn(0.01, stream));
    }
    if (slice === 2) player.observations = observations;
    else {
      state.online = work.online.save();
      work.saveReplay();
    }
    work.online.close();
    work.target.close();
  }
  return { log, online: bitsOf(state.online), replay: state.replay };
}

describe.for(Object.keys(isAvailable))("%s", (kernels) => {
  const check = test.runIf(isAvailable[kernels]);
  /** The plain code always runs on WebAssembly, so that the native Adam step is compared too. */
  async function expectSameBits(run, plain, fast, settings) {
    choose("wasm");
    const expected = await run(plain, settings);
    choose(kernels);
    expect(await run(fast, settings)).toEqual(expected);
  }

  // Between them, these reach each kind of strip, blocks that are not full, and rows that are left over.
  check.each([
    [[4, 64, 64, 2], 67],
    [[13, 32, 33, 9], 130],
    [[70, 120, 17, 40], 30],
    [[3, 66, 5], 1],
    [[25, 248, 26], 27],
    [[5, 128, 16, 12], 29],
  ])("a network of %j on %i rows sums in the order of its definition", async (sizes, rows) => {
    choose(kernels);
    const stream = createStream(0, "products");
    const state = networkOf(sizes, stream);
    const [inputs, outputGradients] = [random(rows * sizes[0], stream), random(rows * sizes.at(-1), stream)];
    const network = (await loadBackend("simd"))(state, rows);
    const outputs = [...network.forward(inputs, rows)];
    network.learn(outputGradients, 0.01, 1);
    expect({ outputs, gradient: [...network.gradient()] }).toEqual(byDefinition(state, inputs, outputGradients, rows));
    network.close();
  });

  check.each([
    { actions: 2, copies: 1, batchSize: 8 },
    { actions: 9, copies: 5, batchSize: 37, extra: 3, skips: true },
    // Logits that are hundreds apart reach the ends of exp's range.
    { actions: 13, copies: 4, batchSize: 128, size: 25 },
    { actions: { torque: [-2, 5] }, copies: 4, batchSize: 16, size: 0.5 },
    { actions: { a: [0, 1], b: [-9, 3], c: [2, 7], d: [-1, 0], e: [4, 40] }, copies: 3, batchSize: 37, size: 0.5 },
  ])("PPO gives the plain code's bits: %o", (settings) => expectSameBits(ppoRun, false, true, settings));

  check.each([{ actions: 9 }, { actions: 2, double: false, duelling: false }, { actions: 3, copies: 7 }])(
    "DQN gives the plain code's bits: %o",
    (settings) => expectSameBits(dqnRun, openDqn, openDqnKernels, settings),
  );

  check("a product outside the memory is an error", async () => {
    choose(kernels);
    const machine = openMachine(createLayout());
    const end = machine.buffer.byteLength;
    expect(() => machine.accelerated.multiply(4096, 4, 4, 4096, 4096, end - 32, 8, 1, 8, 0, 0)).toThrow(/memory/);
    machine.close();
  });
});

describe("for agents that play against themselves", () => {
  beforeAll(() => choose("wasm"));

  test("PPO learns nothing from a skipped row", async () => {
    const settings = { actions: 3, copies: 2, batchSize: 16, skips: true };
    expect(await ppoRun(undefined, { ...settings, noise: 100 })).toEqual(await ppoRun(undefined, settings));
  });

  test("PPO's actor sees the first columns, and its critic all", async () => {
    // The actor's logits are 0 and 50 times the first column. The critic gives the second column.
    const networks = { actor: stateOf([1, 2], [0, 50, 0, 0]), critic: stateOf([2, 1], [0, 1, 0]) };
    const settings = { backend: "simd", copies: 2, rolloutSteps: 2, batchSize: 1, epochs: 0 };
    const trainer = await openPpoTrainer(networks, discrete(2), settings);
    const stream = createStream(0, "act");
    expect([...trainer.act(1, Float32Array.of(1, -3, -1, 4), [stream, stream])]).toEqual([1, 0]);
    await trainer.update(new Float32Array(4), { stream });
    expect([...trainer.rollout.values.subarray(2, 4)]).toEqual([-3, 4]);
    trainer.close();
  });

  test("frozen networks share a memory, and each gives its own outputs", async () => {
    const stream = createStream(0, "frozen");
    const states = Array.from({ length: 40 }, (_, i) => networkOf([4, 1 + i, 3], stream));
    const inputs = random(5 * 4, stream);
    const { networks, close } = await openFrozenNetworks(states, 5);
    expect(networks.map((network) => [...network.forward(inputs, 5)])).toEqual(
      states.map((state) => byDefinition(state, inputs, new Float32Array(15), 5).outputs),
    );
    close();
  });
});

test("an unknown DERNY_KERNELS is refused by name", () => {
  vi.stubEnv("DERNY_KERNELS", "fast");
  expect(chooseKernels).toThrow(/DERNY_KERNELS "fast"/);
});

test.runIf(hasNative)("a copy with no binary compiles one for its first network, and trusts no cut file", async () => {
  for (const name of [
    "agents/networks/native",
    "dist/agents/networks",
    "dist/env",
    "dist/experiments",
    "package.json",
  ]) {
    cpSync(name, path(name), { recursive: true });
  }
  symlinkSync(resolve("node_modules"), path("node_modules"));
  /** The kernels in use before and after a network opens. */
  const chosen = (env) =>
    bareNode(`Object.assign(process.env, ${JSON.stringify({ DERNY_KERNELS: "auto", DERNY_CACHE: path("cache"), ...env })});
      const { chooseKernels } = await import(${JSON.stringify(path("dist/experiments/host/accelerator.js"))});
      const { createLayout, loadKernels } = await import(${JSON.stringify(path("dist/agents/networks/machine.js"))});
      const inUse = chooseKernels();
      const before = inUse();
      (await loadKernels())(createLayout());
      console.log(JSON.stringify([before, inUse()]));`);
  const noCompiler = { CC: path("no-compiler") };
  const widest = isAvailable.avx512 ? "avx512" : "avx2";
  expect(await chosen(noCompiler)).toEqual(["wasm", "wasm"]);
  expect(await chosen({ DERNY_CACHE: path("package.json/not a folder") })).toEqual(["wasm", "wasm"]);
  expect(await chosen({})).toEqual(["wasm", widest]);
  expect(await chosen(noCompiler)).toEqual(["wasm", widest]);
  const binaries = readdirSync(path("cache"), { recursive: true }).filter((name) => name.endsWith(".node"));
  expect(binaries).toHaveLength(1);
  truncateSync(join(path("cache"), binaries[0]), 4096);
  expect(await chosen(noCompiler)).toEqual(["wasm", "wasm"]);
});
