import { KERNELS } from "./kernels-binary.js";
import { layersOf, weightCount } from "./layers.ts";
import { ADAM, adamScales, type Backend, type Network, type NetworkState } from "./network.ts";

type Kernel = (...args: number[]) => number;
type Kernels = Record<"multiply" | "transpose" | "sumRows" | "gate" | "sumOfSquares" | "adam", Kernel>;
interface Machine {
  memory: WebAssembly.Memory;
  kernels: Kernels;
}

const FLOAT = 4;
const PAGE_BYTES = 65_536;
/** Address 0 means "no biases" to the kernels. */
const FIRST_ADDRESS = 1024;
/** The kernels work on eight columns at a time. The spare ones hold zeros, and so never learn. */
const rowBytesOf = (width: number): number => 8 * FLOAT * Math.ceil(width / 8);

/** Addresses, in bytes. The weights come first, then their gradients and two moments in the same layout. */
function layOut(sizes: readonly number[], maxRows: number) {
  let end = FIRST_ADDRESS;
  const take = (bytes: number): number => {
    const start = end;
    end += 32 * Math.ceil(bytes / 32);
    return start;
  };
  const shapes = sizes.slice(1).map((outputs, i) => {
    const rowBytes = rowBytesOf(outputs);
    return { inputs: sizes[i], outputs, rowBytes, kernel: take(sizes[i] * rowBytes), biases: take(rowBytes) };
  });
  const weightBytes = end - FIRST_ADDRESS;
  take(3 * weightBytes);
  let below = { values: take(maxRows * sizes[0] * FLOAT), rowBytes: sizes[0] * FLOAT, errors: 0 };
  const layers = shapes.map((shape) => {
    const [values, errors] = [take(maxRows * shape.rowBytes), take(maxRows * shape.rowBytes)];
    const layer = { ...shape, below, values, errors, transposed: take(shape.outputs * below.rowBytes) };
    below = { values, errors, rowBytes: shape.rowBytes };
    return layer;
  });
  return { layers, weightBytes, end };
}

const [WEIGHTS, GRADIENTS, FIRST_MOMENTS, SECOND_MOMENTS] = [0, 1, 2, 3];

function openNetwork({ memory, kernels }: Machine, state: NetworkState, maxRows: number, close: () => void): Network {
  const { sizes } = state;
  const { layers, weightBytes, end } = layOut(sizes, maxRows);
  memory.grow(Math.max(Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES), 0));
  const heap = new Float32Array(memory.buffer, 0, end / FLOAT).fill(0);
  const top = layers[layers.length - 1];
  const outputs = new Float32Array(maxRows * top.outputs);
  let { updates } = state;
  let lastRows = 0;

  /** Pairs each row of a flat list with its place in one of the four parts of the heap. */
  function eachRow(part: number, flat: Float32Array, visit: (row: Float32Array, at: number) => void): Float32Array {
    for (const [i, { inputs, outputs, kernel, biases }] of layersOf(sizes, flat).entries()) {
      for (let row = 0; row <= inputs; row++) {
        const at = (layers[i].kernel + part * weightBytes + row * layers[i].rowBytes) / FLOAT;
        visit(row < inputs ? kernel.subarray(row * outputs, (row + 1) * outputs) : biases, at);
      }
    }
    return flat;
  }
  const write = (part: number, flat: Float32Array): unknown => eachRow(part, flat, (row, at) => heap.set(row, at));
  const read = (part: number): Float32Array =>
    eachRow(part, new Float32Array(weightCount(sizes)), (row, at) => row.set(heap.subarray(at, at + row.length)));

  write(WEIGHTS, state.weights);
  write(FIRST_MOMENTS, state.firstMoments);
  write(SECOND_MOMENTS, state.secondMoments);

  function backward(rows: number): void {
    for (let i = layers.length - 1; i >= 0; i--) {
      const { inputs, outputs, rowBytes, kernel, biases, below, errors, transposed } = layers[i];
      kernels.multiply(
        below.values,
        FLOAT,
        below.rowBytes,
        errors,
        0,
        kernel + weightBytes,
        inputs,
        rows,
        rowBytes,
        -Infinity,
      );
      kernels.sumRows(errors, biases + weightBytes, rows, rowBytes);
      if (i === 0) return;
      kernels.transpose(kernel, rowBytes, transposed, below.rowBytes, inputs, outputs);
      kernels.multiply(errors, rowBytes, FLOAT, transposed, 0, below.errors, rows, outputs, below.rowBytes, -Infinity);
      kernels.gate(below.errors, below.values, rows * below.rowBytes);
    }
  }

  return {
    forward(inputs, rows) {
      if (rows > maxRows) throw new RangeError(`this network was opened for ${maxRows} rows, not ${rows}`);
      lastRows = rows;
      const count = rows * sizes[0];
      heap.set(inputs.length === count ? inputs : inputs.subarray(0, count), layers[0].below.values / FLOAT);
      for (const layer of layers) {
        const { below, kernel, biases, values, inputs, rowBytes } = layer;
        const floor = layer === top ? -Infinity : 0;
        kernels.multiply(below.values, below.rowBytes, FLOAT, kernel, biases, values, rows, inputs, rowBytes, floor);
      }
      for (let row = 0, to = 0, from = top.values / FLOAT; row < rows; row++, from += top.rowBytes / FLOAT) {
        for (let j = 0; j < top.outputs; j++) outputs[to++] = heap[from + j];
      }
      return outputs;
    },

    learn(outputGradients, learningRate, maxNorm) {
      for (let row = 0, from = 0, to = top.errors / FLOAT; row < lastRows; row++, to += top.rowBytes / FLOAT) {
        for (let j = 0; j < top.outputs; j++) heap[to + j] = outputGradients[from++];
      }
      backward(lastRows);
      const norm = Math.sqrt(kernels.sumOfSquares(FIRST_ADDRESS + weightBytes, weightBytes));
      const { stepSize, epsilon } = adamScales(learningRate, ++updates);
      const scale = Math.min(maxNorm / norm, 1);
      kernels.adam(FIRST_ADDRESS, weightBytes, scale, 1 - ADAM.firstDecay, 1 - ADAM.secondDecay, stepSize, epsilon);
      return norm;
    },

    gradient: () => read(GRADIENTS),
    setWeights: (weights) => void write(WEIGHTS, weights),
    save: () => ({
      sizes,
      weights: read(WEIGHTS),
      firstMoments: read(FIRST_MOMENTS),
      secondMoments: read(SECOND_MOMENTS),
      updates,
    }),
    close,
  };
}

let compiled: Promise<WebAssembly.Module> | undefined;
/** Each memory reserves gigabytes of addresses until it is collected, so closed ones are used again. */
const idle: Machine[] = [];

export async function loadSimd(): Promise<Backend> {
  compiled ??= WebAssembly.compile(KERNELS);
  const module = await compiled;
  const newMachine = (): Machine => {
    const memory = new WebAssembly.Memory({ initial: 1 });
    return { memory, kernels: new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels };
  };
  return (state, maxRows) => {
    const machine = idle.pop() ?? newMachine();
    return openNetwork(machine, state, maxRows, () => void (idle.includes(machine) || idle.push(machine)));
  };
}
