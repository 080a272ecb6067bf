/**
 * A network of dense layers with ReLU between them, as one flat list of numbers. `sizes` runs from the inputs to the
 * outputs. Each layer holds a row of weights for each of its inputs, and then its biases.
 */
import { clamp } from "../../env/core/math.ts";
import type { Action, Box, Space } from "../../env/core/spaces.ts";

export const weightCount = (sizes: readonly number[]): number =>
  sizes.slice(1).reduce((count, outputs, layer) => count + (sizes[layer] + 1) * outputs, 0);

/** Each layer's weights and biases, as views of the flat list. */
export function layersOf<Weights extends Float32Array | Float64Array>(sizes: readonly number[], weights: Weights) {
  let start = 0;
  return sizes.slice(1).map((outputs, layer) => {
    const inputs = sizes[layer];
    const kernel = weights.subarray(start, start + inputs * outputs) as Weights;
    start += (inputs + 1) * outputs;
    return { inputs, outputs, kernel, biases: weights.subarray(start - outputs, start) as Weights };
  });
}

export const outputCount = (space: Space): number => (space.kind === "discrete" ? space.count : space.names.length);

export function argMax(values: ArrayLike<number>, start = 0, count = values.length): number {
  let best = 0;
  for (let i = 1; i < count; i++) if (values[start + i] > values[start + best]) best = i;
  return best;
}

/** An output from −1 to 1, laid over the bounds of a box's entry `i`. */
export const withinBounds = ({ low, high }: Box, i: number, output: number): number =>
  clamp(low[i] + ((output + 1) / 2) * (high[i] - low[i]), low[i], high[i]);

/** The largest output's index, or the outputs laid over the bounds of a box. */
export function actionFrom(space: Space, outputs: ArrayLike<number>): Action {
  if (space.kind === "discrete") return argMax(outputs);
  return space.low.map((_, i) => withinBounds(space, i, outputs[i]));
}

/** The same network under another last layer. `convert` must be linear: it gets each row of weights, then the biases. */
export function withHead(
  sizes: readonly number[],
  weights: ArrayLike<number>,
  convert: (row: number[]) => number[],
): { sizes: number[]; weights: number[] } {
  const [inputs, outputs] = sizes.slice(-2);
  const body = Array.from(weights);
  const head = body.splice(body.length - (inputs + 1) * outputs);
  const rows = Array.from({ length: inputs + 1 }, (_, row) => convert(head.slice(row * outputs, (row + 1) * outputs)));
  return { sizes: [...sizes.slice(0, -1), rows[0].length], weights: body.concat(rows.flat()) };
}
