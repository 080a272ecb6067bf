import { pow } from "../../env/core/math.ts";
import { fillNormal, type Stream } from "../../env/core/random.ts";
import { layersOf, weightCount } from "./layers.ts";

/** A network and its optimiser as plain data. */
export interface NetworkState {
  /** The number of inputs, the size of each hidden layer, and the number of outputs. */
  sizes: number[];
  /** Layer after layer: a row of weights for each of its inputs, and then its biases. */
  weights: Float32Array;
  /** Adam's running means of each weight's gradient, and of its square. */
  firstMoments: Float32Array;
  secondMoments: Float32Array;
  /** The number of Adam steps so far. */
  updates: number;
}

/** All that a learner asks of a back end. The learner works out its loss, and hands over that loss's gradient. */
export interface Network {
  /** The outputs for the first `rows` rows of `inputs`. The next call may overwrite them. */
  forward(inputs: Float32Array, rows: number): Float32Array;
  /**
   * One Adam step, from the loss's gradient with respect to the outputs of the last `forward`. The gradient of the
   * weights is first scaled down to `maxNorm` if it is longer. Gives its length before that.
   */
  learn(outputGradients: Float32Array, learningRate: number, maxNorm: number): number;
  /** The gradient of the weights in the last `learn`, before clipping. */
  gradient(): Float32Array;
  setWeights(weights: Float32Array): void;
  save(): NetworkState;
  /** Frees what the back end holds. */
  close(): void;
}

/** Opens a copy of `state`, for batches of up to `maxRows`. */
export type Backend = (state: NetworkState, maxRows: number) => Network;

export const ADAM = { firstDecay: 0.9, secondDecay: 0.999, epsilon: 1e-7 };

/** Adam's bias corrections, folded so that the change of a weight is stepSize · m / (√v + epsilon). */
export function adamScales(learningRate: number, update: number): { stepSize: number; epsilon: number } {
  const secondCorrection = Math.sqrt(1 - pow(ADAM.secondDecay, update));
  return {
    stepSize: (learningRate * secondCorrection) / (1 - pow(ADAM.firstDecay, update)),
    epsilon: ADAM.epsilon * secondCorrection,
  };
}

export function stateOf(sizes: readonly number[], weights: ArrayLike<number>): NetworkState {
  return {
    sizes: [...sizes],
    weights: Float32Array.from(weights),
    firstMoments: new Float32Array(weights.length),
    secondMoments: new Float32Array(weights.length),
    updates: 0,
  };
}

/** He's normal weights, with the last layer's scaled by `outputGain`, and no biases. */
export function randomWeights(sizes: readonly number[], stream: Stream, outputGain: number): Float32Array {
  const weights = new Float32Array(weightCount(sizes));
  for (const [layer, { inputs, kernel }] of layersOf(sizes, weights).entries()) {
    const spread = (layer === sizes.length - 2 ? outputGain : Math.SQRT2) / Math.sqrt(inputs);
    fillNormal(stream, kernel);
    for (let i = 0; i < kernel.length; i++) kernel[i] *= spread;
  }
  return weights;
}
