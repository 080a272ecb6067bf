/**
 * Gives a network back the hidden units that no input switches on any more, after Sokar et al. (2023). A ReLU that is
 * always off gets no gradient, so a long training otherwise loses such units for good.
 */
import { mean } from "../../env/core/math.ts";
import type { Stream } from "../../env/core/random.ts";
import { layersOf } from "../networks/layers.ts";
import { type NetworkState, randomWeights } from "../networks/network.ts";

/** A unit is dead if its bias's recent gradients are under this share of its layer's mean. */
const DEAD_SHARE = 0.05;

/** A copy in which each dead unit has random weights in and none out, so that the outputs hardly change. */
export function withDeadUnitsRenewed(network: NetworkState, stream: Stream): NetworkState {
  const renewed = structuredClone(network);
  const { sizes } = renewed;
  const fresh = layersOf(sizes, randomWeights(sizes, stream, 0));
  const [weights, first, second] = [renewed.weights, renewed.firstMoments, renewed.secondMoments].map((values) =>
    layersOf(sizes, values),
  );
  // From the last hidden layer back, so that no fresh weight reads a unit that is renewed too.
  for (let layer = sizes.length - 3; layer >= 0; layer--) {
    const gradients = Array.from(second[layer].biases, Math.sqrt);
    const threshold = DEAD_SHARE * mean(gradients);
    for (const [unit, gradient] of gradients.entries()) {
      if (gradient >= threshold) continue;
      for (const layers of [weights, first, second]) {
        const { kernel, biases, outputs } = layers[layer];
        for (let i = unit; i < kernel.length; i += outputs) kernel[i] = layers === weights ? fresh[layer].kernel[i] : 0;
        biases[unit] = 0;
        const next = layers[layer + 1];
        next.kernel.fill(0, unit * next.outputs, (unit + 1) * next.outputs);
      }
    }
  }
  return renewed;
}
