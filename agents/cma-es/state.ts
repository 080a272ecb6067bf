import { InputError } from "../../env/core/errors.ts";
import { type Bounds, createBounds, fold, unfold } from "./bounds.ts";
import { type Covariance, createCovariance } from "./covariance.ts";
import { createParameters, defaultPopulationSize, type Parameters } from "./parameters.ts";

export interface CmaEsOptions {
  /** Where to start. A coordinate outside its bounds starts on the nearer one. */
  mean: ArrayLike<number>;
  /** The first step size: the spread of the candidates about the mean. */
  sigma: number;
  /** A whole number, which decides every draw. */
  seed: number;
  /** Candidates in a generation. The default is 4 + ⌊3 ln n⌋ for n coordinates. */
  populationSize?: number;
  /** The bounds: one number, or one for each coordinate. By default there are none. */
  lower?: number | ArrayLike<number>;
  upper?: number | ArrayLike<number>;
  /** Learns a variance for each coordinate and no correlations, in linear time. */
  diagonal?: boolean;
  /** How many times to start again with twice the population (IPOP). */
  restarts?: number;
}

export type StopReason = "flat-fitness" | "small-steps" | "ill-conditioned" | "diverged";

/** What a restart replaces. */
interface Run {
  /** In the unbounded search space; `incumbent` gives it within the bounds. */
  mean: Float64Array;
  sigma: number;
  populationSize: number;
  parameters: Parameters;
  covariance: Covariance;
  sigmaPath: Float64Array;
  covariancePath: Float64Array;
  generationsInRun: number;
  /** The best fitness of each recent generation. */
  recentFitness: number[];
  /** The z and y of eqs. 38 and 39, a row for each candidate. */
  normals: Float64Array;
  steps: Float64Array;
}

/** Plain data: a copy made at any point continues to the same bits. */
export interface CmaEsState extends Run {
  seed: number;
  start: { mean: Float64Array; sigma: number };
  bounds: Bounds;
  generation: number;
  evaluations: number;
  restartsLeft: number;
  /** The last mean of each run that a restart ended, within the bounds. Absent until the first restart. */
  finishedMeans?: Float64Array[];
  awaitingFitness: boolean;
  /** The best candidate of all runs. Before any is told, the start with a fitness of Infinity. */
  best: { x: Float64Array; fitness: number };
  stopped: StopReason | null;
}

export function createRun({ mean, sigma }: CmaEsState["start"], populationSize: number, diagonal: boolean): Run {
  const n = mean.length;
  return {
    mean: mean.slice(),
    sigma,
    populationSize,
    parameters: createParameters(n, populationSize, diagonal),
    covariance: createCovariance(n, diagonal),
    sigmaPath: new Float64Array(n),
    covariancePath: new Float64Array(n),
    generationsInRun: 0,
    recentFitness: [],
    normals: new Float64Array(populationSize * n),
    steps: new Float64Array(populationSize * n),
  };
}

/** A full covariance takes several n × n matrices, and n³ steps to decompose. */
const MAX_FULL_COORDINATES = 2500;
/** Of all the candidates in a generation. */
const MAX_GENERATION_NUMBERS = 50_000_000;

function demand(holds: boolean, complaint: string): void {
  if (!holds) throw new InputError(`CMA-ES: ${complaint}`);
}

function perCoordinate(name: string, bound: number | ArrayLike<number>, n: number): Float64Array {
  if (typeof bound === "number") return new Float64Array(n).fill(bound);
  demand(bound.length === n, `${name} has ${bound.length} coordinates, but mean has ${n}`);
  return Float64Array.from(bound);
}

/** Starts a search with these options. Gives its state as plain data, for `ask` and `tell`. */
export function createCmaEs(options: CmaEsOptions): CmaEsState {
  const mean = Float64Array.from(options.mean);
  const n = mean.length;
  demand(n > 0 && mean.every(Number.isFinite), "mean must be one or more finite numbers");
  const { sigma, seed, populationSize = defaultPopulationSize(n), diagonal = false, restarts = 0 } = options;
  demand(Number.isFinite(sigma) && sigma > 0, `sigma must be a finite number above 0, not ${sigma}`);
  demand(Number.isInteger(seed), `seed must be a whole number, not ${seed}`);
  demand(
    Number.isInteger(populationSize) && populationSize >= 2,
    `populationSize must be a whole number from 2, not ${populationSize}`,
  );
  demand(Number.isInteger(restarts) && restarts >= 0, `restarts must be a whole number from 0, not ${restarts}`);
  demand(
    diagonal || n <= MAX_FULL_COORDINATES,
    `a full covariance takes up to ${MAX_FULL_COORDINATES} coordinates, not ${n}; set "diagonal" to true`,
  );
  demand(
    populationSize * n <= MAX_GENERATION_NUMBERS,
    `populationSize ${populationSize} times ${n} coordinates is over the limit of ${MAX_GENERATION_NUMBERS}`,
  );
  const lower = perCoordinate("lower", options.lower ?? -Infinity, n);
  const upper = perCoordinate("upper", options.upper ?? Infinity, n);
  for (let i = 0; i < n; i++) {
    const hasRoom = lower[i] <= upper[i] && lower[i] < Infinity && upper[i] > -Infinity;
    demand(hasRoom, `no value lies between lower ${lower[i]} and upper ${upper[i]} at coordinate ${i}`);
  }

  const bounds = createBounds(lower, upper, sigma);
  const start = { mean: unfold(bounds, mean), sigma };
  return {
    ...createRun(start, populationSize, diagonal),
    seed,
    start,
    bounds,
    generation: 0,
    evaluations: 0,
    restartsLeft: restarts,
    awaitingFitness: false,
    best: { x: fold(bounds, start.mean.slice()), fitness: Infinity },
    stopped: null,
  };
}
