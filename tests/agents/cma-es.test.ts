import { parse, stringify } from "devalue";
import { describe, expect, test } from "vitest";
import { ask, type CmaEsOptions, type CmaEsState, createCmaEs, incumbent, tell } from "../../agents/cma-es/index.ts";
import { addRowProducts } from "../../agents/cma-es/products.ts";
import { InputError } from "../../env/core/errors.ts";
import { createStream, fillNormal } from "../../env/core/random.ts";

type Objective = (x: Float64Array) => number;

const sphere: Objective = (x) => x.reduce((total, v) => total + v * v, 0);
const ellipsoid: Objective = (x) => x.reduce((total, v, i) => total + 1e6 ** (i / (x.length - 1)) * v * v, 0);
const rosenbrock: Objective = (x) =>
  x.reduce((total, v, i) => (i ? total + 100 * (v - x[i - 1] ** 2) ** 2 + (1 - x[i - 1]) ** 2 : 0), 0);
const rastrigin: Objective = (x) => x.reduce((total, v) => total + v * v + 10 - 10 * Math.cos(2 * Math.PI * v), 0);

const filled = (n: number, value: number) => new Float64Array(n).fill(value);
const create = (options: Partial<CmaEsOptions> = {}) =>
  createCmaEs({ mean: filled(10, 1), sigma: 0.5, seed: 0, ...options });

function minimise(state: CmaEsState, objective: Objective, budget = 60_000, target = 1e-8): CmaEsState {
  while (!state.stopped && state.evaluations < budget && state.best.fitness > target) {
    tell(state, ask(state).map(objective));
  }
  return state;
}

describe("convergence", () => {
  test.each([
    ["sphere", 10, 1360, sphere, 1],
    ["sphere", 20, 2508, sphere, 1],
    ["ellipsoid", 10, 3970, ellipsoid, 1],
    ["ellipsoid", 20, 12_888, ellipsoid, 1],
    ["Rosenbrock", 10, 5055, rosenbrock, 0],
    ["Rosenbrock", 20, 16_008, rosenbrock, 0],
  ])("%s, n = %i: within a quarter of pycma's %i evaluations", { timeout: 60_000 }, (_, n, pycma, objective, start) => {
    const evaluations = Float64Array.from({ length: 11 }, (_, seed) => {
      const state = minimise(create({ mean: filled(n, start), seed }), objective);
      return state.best.fitness <= 1e-8 ? state.evaluations : Infinity;
    });
    const median = evaluations.sort()[5];
    expect(Math.abs(median / pycma - 1)).toBeLessThan(0.25);
  });

  test("the diagonal variant solves a separable problem in fewer evaluations than pycma's full one", () => {
    const state = minimise(create({ mean: filled(20, 1), diagonal: true }), ellipsoid, 12_888 * 0.6);
    expect(state.best.fitness).toBeLessThan(1e-8);
  });

  test.each([2, 3, 200])("a population of %i works, even in one dimension", (populationSize) => {
    for (const diagonal of [false, true]) {
      expect(minimise(create({ mean: [1], populationSize, diagonal }), sphere).best.fitness).toBeLessThan(1e-8);
    }
  });

  test("restarts double the population and leave a local minimum", () => {
    const options = { mean: filled(5, 3), sigma: 2 };
    const single = minimise(create(options), rastrigin);
    expect(single.stopped).toBe("flat-fitness");
    expect(single.best.fitness).toBeGreaterThan(0.9);
    expect(() => ask(single)).toThrow(/stopped/);

    const restarted = minimise(create({ ...options, restarts: 6 }), rastrigin, 200_000);
    expect(restarted.best.fitness).toBeLessThan(1e-8);
    expect(rastrigin(restarted.best.x)).toBe(restarted.best.fitness);
    expect(restarted.populationSize).toBe(8 * 2 ** (6 - restarted.restartsLeft));
  });

  test("stops once the restarts are used up", () => {
    const state = minimise(create({ restarts: 2 }), () => Infinity);
    expect([state.stopped, state.populationSize]).toEqual(["flat-fitness", 40]);
  });

  test("stops on a slope without end", () => {
    expect(minimise(create({ mean: [0] }), (x) => x[0], 60_000, -Infinity).stopped).toBe("diverged");
  });
});

describe("bounds", () => {
  test.each([false, true])("an 80-dimensional corner is reached (diagonal: %s)", { timeout: 60_000 }, (diagonal) => {
    const corner = filled(80, 0).map((_, i) => i % 2);
    let strays = 0;
    const state = create({ mean: filled(80, 0.5), sigma: 0.2, lower: 0, upper: 1, diagonal });
    minimise(state, (x) => {
      if (x.some((v) => !(v >= 0 && v <= 1))) strays++;
      return x.reduce((total, v, i) => total + Math.abs(v - corner[i]), 0);
    });
    expect(strays).toBe(0);
    expect(state.best.fitness).toBeLessThan(1e-8);
    for (const [i, v] of incumbent(state).entries()) expect(v).toBeCloseTo(corner[i], 7);
  });

  test("may be one-sided, absent or equal, and the start may be near or outside them", () => {
    const lower = [2, -Infinity, -Infinity, 3];
    const upper = [Infinity, -1, Infinity, 3];
    const state = create({ mean: [2.1, 5, 1, 0], lower, upper });
    expect([...incumbent(state)]).toEqual([2.1, -1, 1, 3].map((v) => expect.closeTo(v, 12)));
    minimise(state, sphere);
    expect([...state.best.x]).toEqual([2, -1, 0, 3].map((v) => expect.closeTo(v, 4)));
  });

  test("hold when sigma dwarfs them", () => {
    const values = ask(create({ sigma: 1e6, lower: 0.1, upper: 0.3 })).flatMap((x) => [...x]);
    expect(values.every((v) => v >= 0.1 && v <= 0.3)).toBe(true);
    expect(new Set(values).size).toBe(100);
  });
});

describe("reproducibility", () => {
  test("seed 0 repeats, and differs from seed 1", () => {
    const run = (seed: number) => minimise(create({ seed }), sphere, 200).mean;
    expect(run(0)).toEqual(run(0));
    expect(run(0)).not.toEqual(run(1));
  });

  test.each([false, true])("a copy continues to the same bits, through a restart (diagonal: %s)", (diagonal) => {
    const state = minimise(create({ diagonal, restarts: 1, lower: 0.5 }), sphere, 330);
    const betweenGenerations = [structuredClone(state), parse(stringify(state))];
    const fitness = ask(state).map(sphere);
    const withinGeneration = [structuredClone(state), parse(stringify(state))];
    for (const copy of [state, ...withinGeneration]) tell(copy, fitness);
    expect(minimise(state, sphere).populationSize).toBe(20);
    for (const copy of [...betweenGenerations, ...withinGeneration]) expect(minimise(copy, sphere)).toEqual(state);
  });

  test("candidates are views of one buffer that the caller may give away", () => {
    const state = create();
    const candidates = ask(state);
    expect(ask(state)).toEqual(candidates);
    const fitness = candidates.map(sphere);
    const moved = structuredClone(candidates[0].buffer, { transfer: [candidates[0].buffer] });
    expect(new Float64Array(moved, 9 * 80)).toEqual(ask(state)[9]);
    tell(state, fitness);
    expect(sphere(state.best.x)).toBe(Math.min(...fitness));
  });
});

describe("fitness", () => {
  function meanAfter(fitness: number[]): Float64Array {
    const state = create({ populationSize: fitness.length });
    ask(state);
    tell(state, fitness);
    return state.mean;
  }

  test("NaN ranks last, behind Infinity", () => {
    expect(meanAfter([NaN, Infinity, NaN, 10, Infinity, 9])).toEqual(meanAfter([4, 2, 5, 1, 3, 0]));
  });

  test("ties rank by index", () => {
    expect(meanAfter([1, 0, 1, 0, 1, 1])).toEqual(meanAfter([2, 0, 3, 1, 4, 5]));
  });

  test("all NaN, a wrong count or no ask is an error that changes nothing", () => {
    const state = create();
    expect(() => tell(state, filled(10, 0))).toThrow(/call ask/);
    ask(state);
    const before = structuredClone(state);
    expect(() => tell(state, filled(10, NaN))).toThrow(/every fitness.*NaN/);
    expect(() => tell(state, [1])).toThrow(/1 fitness values for 10/);
    expect(state).toEqual(before);
  });
});

test.each<Partial<CmaEsOptions>>([
  { mean: [] },
  { mean: [NaN] },
  { sigma: 0 },
  { seed: NaN },
  { populationSize: 1 },
  { restarts: -1 },
  { lower: [0] },
  { lower: 2, upper: 1 },
  { upper: NaN },
])("refuses %o by name", (options) => {
  expect(() => create(options)).toThrow(InputError);
  expect(() => create(options)).toThrow(Object.keys(options)[0]);
});

test("blocked products equal plain ones at every remainder of the block size", () => {
  for (let n = 1; n <= 9; n++) {
    const a = filled(3 * n, 0).map((_, i) => (i * 7) % 11);
    const b = a.map((_, i) => (i * 5) % 13);
    for (const lowerHalf of [false, true]) {
      const out = filled(n * n, 1);
      addRowProducts(out, a, b, 3, lowerHalf);
      for (let i = 0; i < n; i++) {
        for (let j = 0; j < (lowerHalf ? i + 1 : n); j++) {
          expect(out[i * n + j]).toBe([0, 1, 2].reduce((total, k) => total + a[3 * i + k] * b[3 * j + k], 1));
        }
      }
    }
  }
});

test("normal draws match the normal table, tails included", () => {
  const draws = filled(1_000_000, 0);
  fillNormal(createStream(0, "test"), draws);
  const upperTails = { 0: 0.5, 0.2: 0.42074, 1: 0.158655, 2: 0.02275, 3: 0.00135, 3.7: 0.000108 };
  for (const [z, share] of Object.entries(upperTails)) {
    for (const side of [-1, 1]) {
      const [limit, expected] = [Number(z), share * draws.length];
      const count = draws.reduce((total, x) => total + (side * x > limit ? 1 : 0), 0);
      expect(Math.abs(count - expected)).toBeLessThan(4 * Math.sqrt(expected * (1 - share)));
    }
  }
});
