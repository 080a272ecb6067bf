/**
 * The plain forward pass, in 64-bit floats, for weights laid out as in layers.ts.
 *
 * Its one source is text. Exported policies hold that text, and a run's digest covers them, so not a byte of it may
 * change. A function's `toString()` would not do, since compilers and minifiers rewrite it.
 */
export const FORWARD_BODY = `  // Dense layers with ReLU between them. Each has a row of weights for each input, and then its biases.
  for (let layer = 1, at = 0; layer < values.length; layer++) {
    const inputs = values[layer - 1];
    const outputs = values[layer];
    const width = outputs.length;
    for (let j = 0; j < width; j++) outputs[j] = weights[at + inputs.length * width + j];
    for (let i = 0; i < inputs.length; i++, at += width) {
      const input = inputs[i];
      if (layer === 1 || input > 0) for (let j = 0; j < width; j++) outputs[j] += input * weights[at + j];
    }
    at += width;
  }
  return values[values.length - 1];`;

/** Fills `values[1]` onwards from the input in `values[0]`, and gives the last. `values` has one array a layer. */
export type Forward = (weights: ArrayLike<number>, values: readonly Float64Array[]) => Float64Array;

/** The same text as a function, so that a search scores its candidates by the code that it will export. */
export const compileForward = (): Forward => new Function("weights", "values", FORWARD_BODY) as Forward;
