/**
 * `Network` on TensorFlow.js. Between calls it holds only variables and the last activations. The backward pass is
 * written out, because tfjs-core leaves the registering of gradients to the much larger packages above it.
 */
import * as tf from "@tensorflow/tfjs-core";
import { layersOf, weightCount } from "./layers.ts";
import { ADAM, adamScales, type Backend, type Network, type NetworkState } from "./network.ts";

function openNetwork(state: NetworkState, maxRows: number): Network {
  const { sizes } = state;
  /** Each layer's kernel, and then its biases. */
  const tensorsOf = (flat: Float32Array): tf.Tensor[] =>
    layersOf(sizes, flat).flatMap(({ inputs, outputs, kernel, biases }) => [
      tf.tensor(kernel.slice(), [inputs, outputs]),
      tf.tensor(biases.slice(), [outputs]),
    ]);
  const [weights, firstMoments, secondMoments] = [state.weights, state.firstMoments, state.secondMoments].map((flat) =>
    tf.tidy(() => tensorsOf(flat).map((tensor) => tf.variable(tensor))),
  );
  let { updates } = state;
  let layerInputs: tf.Tensor[] = [];
  let gradients: tf.Tensor[] = [];

  function flatten(tensors: tf.Tensor[]): Float32Array {
    const flat = new Float32Array(weightCount(sizes));
    let at = 0;
    for (const tensor of tensors) {
      flat.set(tensor.dataSync(), at);
      at += tensor.size;
    }
    return flat;
  }

  function backward(outputGradients: Float32Array): tf.Tensor[] {
    const shape = [layerInputs[0].shape[0], sizes[sizes.length - 1]];
    let errors = tf.tensor(outputGradients.slice(0, shape[0] * shape[1]), shape);
    const found: tf.Tensor[] = [];
    for (let layer = layerInputs.length - 1; layer >= 0; layer--) {
      found.unshift(tf.matMul(layerInputs[layer], errors, true), tf.sum(errors, 0));
      if (layer > 0) errors = tf.mul(tf.matMul(errors, weights[2 * layer], false, true), tf.step(layerInputs[layer]));
    }
    return found;
  }

  function adamStep(gradientScale: number, learningRate: number): void {
    const { stepSize, epsilon } = adamScales(learningRate, ++updates);
    const decay = (moment: tf.Variable, towards: tf.Tensor, kept: number): void =>
      moment.assign(tf.add(moment, tf.mul(tf.sub(towards, moment), 1 - kept)));
    for (const [i, weight] of weights.entries()) {
      const gradient = tf.mul(gradients[i], gradientScale);
      decay(firstMoments[i], gradient, ADAM.firstDecay);
      decay(secondMoments[i], tf.square(gradient), ADAM.secondDecay);
      const change = tf.div(tf.mul(firstMoments[i], stepSize), tf.add(tf.sqrt(secondMoments[i]), epsilon));
      weight.assign(tf.sub(weight, change));
    }
  }

  return {
    forward(inputs, rows) {
      if (rows > maxRows) throw new RangeError(`this network was opened for ${maxRows} rows, not ${rows}`);
      tf.dispose(layerInputs);
      layerInputs = [];
      return tf.tidy(() => {
        let values = tf.tensor(inputs.slice(0, rows * sizes[0]), [rows, sizes[0]]);
        for (let i = 0; i < weights.length; i += 2) {
          if (i > 0) values = tf.relu(values);
          layerInputs.push(tf.keep(values));
          values = tf.add(tf.matMul(values, weights[i]), weights[i + 1]);
        }
        return values.dataSync<"float32">();
      });
    },

    learn(outputGradients, learningRate, maxNorm) {
      tf.dispose(gradients);
      gradients = tf.tidy(() => backward(outputGradients));
      const norm = Math.sqrt(flatten(gradients).reduce((total, value) => total + value * value, 0));
      tf.tidy(() => adamStep(Math.min(maxNorm / norm, 1), learningRate));
      return norm;
    },

    gradient: () => flatten(gradients),
    setWeights: (flat) =>
      tf.tidy(() => {
        for (const [i, tensor] of tensorsOf(flat).entries()) weights[i].assign(tensor);
      }),
    save: () => ({
      sizes,
      weights: flatten(weights),
      firstMoments: flatten(firstMoments),
      secondMoments: flatten(secondMoments),
      updates,
    }),
    close: () => tf.dispose([weights, firstMoments, secondMoments, layerInputs, gradients]),
  };
}

/** `name` is TensorFlow.js's own, for a back end whose package has been imported. */
export async function loadTfjs(name: "wasm" | "tensorflow"): Promise<Backend> {
  if (!(await tf.setBackend(name))) throw new Error(`TensorFlow.js could not start its "${name}" back end`);
  // On Node 24, tfjs-node starts and then fails at its first product.
  tf.tidy(() => tf.matMul([[1]], [[1]]).dataSync());
  return openNetwork;
}
