/** Networks for users' own agents: the SIMD back end, with each argument checked and no batch size to declare. */
import { noteActivity } from "../../env/core/activity.ts";
import { InputError } from "../../env/core/errors.ts";
import type { Stream } from "../../env/core/random.ts";
import { loadBackend } from "./backends.ts";
import { type Network, type NetworkState, randomWeights, stateOf } from "./network.ts";

/** A network that is open for use. It works on a copy of its state, so only `save` makes its learning last. */
export interface TrainableNetwork {
  /**
   * Runs the network on any number of rows.
   *
   * @param inputs The rows one after another, each as long as the first layer.
   * @returns A new array of one row of outputs for each row of inputs.
   */
  forward(inputs: ArrayLike<number>): Float32Array;
  /**
   * Takes one Adam step downhill, by backpropagation through the last `forward`. Each step needs its own `forward`.
   *
   * @param outputGradients The derivative of the loss with respect to each output of that call. Rows are summed, so
   * divide by their number for a mean loss.
   * @param learningRate Adam's step size.
   * @param maxGradientNorm The weights' gradient is scaled down to this length if it is longer. By default it is not.
   * @returns The length of the weights' gradient before that scaling.
   */
  learn(outputGradients: ArrayLike<number>, learningRate: number, maxGradientNorm?: number): number;
  /** Gives a copy of the weights and of Adam's moments, for the agent's state. */
  save(): NetworkState;
  /** Frees the network's memory. It cannot be used afterwards. */
  close(): void;
}

/**
 * Makes a network of dense layers with ReLU between them, with He's normal weights and biases of zero.
 *
 * @param sizes The number of inputs, the size of each hidden layer, and the number of outputs.
 * @param stream Draws the weights.
 * @param outputGain The last layer's weights have this spread, over the root of its number of inputs. A small one
 * starts a policy close to uniform.
 * @returns The network and a fresh optimiser as plain data, for the agent's state and for `openNetwork`.
 */
export function createNetwork(sizes: readonly number[], stream: Stream, outputGain = 0.1): NetworkState {
  if (!Array.isArray(sizes) || sizes.length < 2 || !sizes.every((size) => Number.isInteger(size) && size >= 1)) {
    throw new InputError(`a network's sizes must be two or more whole numbers of at least 1, not [${sizes}]`);
  }
  return stateOf(sizes, randomWeights(sizes, stream, outputGain));
}

const asFloats = (values: ArrayLike<number>): Float32Array =>
  values instanceof Float32Array ? values : Float32Array.from(values);

/**
 * Opens a network on derny's WebAssembly kernels, which compute in 32-bit floats and give the same bits everywhere.
 *
 * @param state From `createNetwork`, or from an open network's `save`. It is not changed.
 * @returns The open network. Close it before `advance` returns.
 */
export async function openNetwork(state: NetworkState): Promise<TrainableNetwork> {
  const open = await loadBackend("simd");
  const [inputWidth, outputWidth] = [state.sizes[0], state.sizes[state.sizes.length - 1]];
  let maxRows = 1;
  let network: Network | undefined = open(state, maxRows);
  let rowsToLearn = 0;

  function opened(): Network {
    if (!network) throw new InputError("this network is closed; open it again with openNetwork");
    return network;
  }

  function makeRoom(rows: number): void {
    const saved = opened().save();
    opened().close();
    maxRows = rows;
    network = open(saved, maxRows);
  }

  return {
    forward(inputs) {
      const rows = inputs.length / inputWidth;
      if (!Number.isInteger(rows) || rows < 1) {
        throw new InputError(`forward needs one or more rows of ${inputWidth} inputs, not ${inputs.length} numbers`);
      }
      if (rows > maxRows) makeRoom(rows);
      noteActivity();
      rowsToLearn = rows;
      const outputs = opened().forward(asFloats(inputs), rows);
      return outputs.slice(0, rows * outputWidth);
    },

    learn(outputGradients, learningRate, maxGradientNorm = Infinity) {
      if (rowsToLearn === 0) throw new InputError("call forward before each learn");
      if (outputGradients.length !== rowsToLearn * outputWidth) {
        throw new InputError(
          `learn needs ${rowsToLearn} × ${outputWidth} gradients, one for each output of the last forward, not ${outputGradients.length}`,
        );
      }
      if (!(learningRate >= 0)) throw new InputError(`learningRate must be 0 or more, not ${learningRate}`);
      if (!(maxGradientNorm > 0)) throw new InputError(`maxGradientNorm must be above 0, not ${maxGradientNorm}`);
      rowsToLearn = 0;
      const norm = opened().learn(asFloats(outputGradients), learningRate, maxGradientNorm);
      if (Number.isFinite(norm)) return norm;
      throw new InputError(`the network's gradient became ${norm}; check the loss, or lower the learning rate`);
    },

    save: () => opened().save(),
    close() {
      network?.close();
      network = undefined;
    },
  };
}
