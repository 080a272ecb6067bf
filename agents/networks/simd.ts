/** Networks in the kernels' memory. Several can share a machine with the data that they learn from. */
import { weightCount } from "./layers.ts";
import { createLayout, FLOAT, type Layout, loadKernels, type Machine } from "./machine.ts";
import { ADAM, adamScales, type Backend, type Network, type NetworkState } from "./network.ts";

/** Rows are padded to a multiple of eight columns. The spare ones hold zeros, and so never learn. */
const rowBytesOf = (width: number): number => 8 * FLOAT * Math.ceil(width / 8);
const WIDEST_VECTOR_BYTES = 16 * FLOAT;
/** Rows times a layer's bytes of weights. On less, the accelerator saves less time than a call to it takes. */
const LEAST_ACCELERATED_WORK = 1 << 15;
const MOST_NARROW_OUTPUTS = 12;

/** The weights come first, then their gradients and two moments in the same layout. */
const [WEIGHTS, GRADIENTS, FIRST_MOMENTS, SECOND_MOMENTS] = [0, 1, 2, 3];

/** Reserves a network's addresses, for batches of up to `maxRows`. One that is `frozen` can only run forwards. */
export function planNetwork(layout: Layout, sizes: readonly number[], maxRows: number, frozen = false) {
  const shapes = sizes.slice(1).map((outputs, i) => ({ inputs: sizes[i], outputs, rowBytes: rowBytesOf(outputs) }));
  const usedBytes = shapes.reduce((bytes, { inputs, rowBytes }) => bytes + (inputs + 1) * rowBytes, 0);
  const weightBytes = WIDEST_VECTOR_BYTES * Math.ceil(usedBytes / WIDEST_VECTOR_BYTES);
  const weights = layout.take((frozen ? 1 : 4) * weightBytes);
  const takeToLearn = (bytes: number): number => (frozen ? 0 : layout.take(bytes));
  let next = weights;
  const layers = shapes.map(({ inputs, outputs, rowBytes }, i) => {
    const kernel = next;
    next += (inputs + 1) * rowBytes;
    // Some kernels take rows in pairs, and the transpose takes them in fours.
    const batchBytes = (maxRows + 1) * rowBytes;
    const [values, errors] = [layout.take(batchBytes), takeToLearn(batchBytes)];
    const transposed = i > 0 ? takeToLearn((outputs + 3) * rowBytesOf(inputs)) : 0;
    return { inputs, outputs, rowBytes, kernel, biases: next - rowBytes, values, errors, transposed };
  });
  const inputs = layout.take(maxRows * sizes[0] * FLOAT);
  const [zeros, ones] = [takeToLearn(rowBytesOf(Math.max(...sizes))), takeToLearn(maxRows * FLOAT)];
  return { sizes: [...sizes], maxRows, frozen, layers, weights, weightBytes, inputs, zeros, ones };
}
export type NetworkPlan = ReturnType<typeof planNetwork>;

/** A network whose inputs, outputs and errors can also be reached by other kernels, without a copy. */
export class KernelNetwork implements Network {
  /** The addresses of the outputs and of the loss's gradient with respect to them, in padded rows. */
  readonly outputs: number;
  readonly errors: number;
  /** The address of the weights' gradient. */
  readonly gradients: number;
  readonly close: () => void;
  private readonly machine: Machine;
  readonly plan: NetworkPlan;
  private readonly heap: Float32Array;
  private readonly top: NetworkPlan["layers"][number];
  private readonly unpadded: Float32Array;
  private updates = 0;
  private lastInputs = 0;
  private lastInputRowBytes = 0;
  private lastRows = 0;

  /** Starts from a copy of `state`. A frozen network needs only the weights. */
  constructor(machine: Machine, plan: NetworkPlan, state: Pick<NetworkState, "weights"> & Partial<NetworkState>) {
    this.machine = machine;
    this.close = machine.close;
    this.plan = plan;
    this.heap = new Float32Array(machine.buffer);
    this.top = plan.layers[plan.layers.length - 1];
    this.outputs = this.top.values;
    this.errors = this.top.errors;
    this.gradients = plan.weights + GRADIENTS * plan.weightBytes;
    this.unpadded = new Float32Array(plan.maxRows * this.top.outputs);
    this.setWeights(state.weights);
    if (plan.frozen) return;
    if (state.firstMoments) this.copy(FIRST_MOMENTS, state.firstMoments, "in");
    if (state.secondMoments) this.copy(SECOND_MOMENTS, state.secondMoments, "in");
    this.updates = state.updates ?? 0;
    this.heap.fill(1, plan.ones / FLOAT, plan.ones / FLOAT + plan.maxRows);
  }

  /** Copies between a flat list, laid out as in layers.ts, and one of the four padded parts. */
  private copy(part: number, flat: Float32Array, direction: "in" | "out"): Float32Array {
    const { heap, plan } = this;
    let index = 0;
    for (const { inputs, outputs, kernel, rowBytes } of plan.layers) {
      const isPadded = rowBytes > outputs * FLOAT;
      const [runs, length] = isPadded ? [inputs + 1, outputs] : [1, (inputs + 1) * outputs];
      for (let run = 0; run < runs; run++, index += length) {
        const at = (kernel + part * plan.weightBytes + run * rowBytes) / FLOAT;
        if (direction === "in") heap.set(flat.subarray(index, index + length), at);
        else flat.set(heap.subarray(at, at + length), index);
      }
    }
    return flat;
  }

  private read(part: number): Float32Array {
    return this.copy(part, new Float32Array(weightCount(this.plan.sizes)), "out");
  }

  /** Runs on rows that are already in the machine, `rowBytes` apart. Columns beyond the network's inputs are unread. */
  forwardAt(address: number, rowBytes: number, rows: number): void {
    const { layers, maxRows } = this.plan;
    if (rows > maxRows) throw new RangeError(`this network was opened for ${maxRows} rows, not ${rows}`);
    const { kernels, accelerated } = this.machine;
    this.lastInputs = address;
    this.lastInputRowBytes = rowBytes;
    this.lastRows = rows;
    for (let i = 0, below = address, belowRowBytes = rowBytes; i < layers.length; i++) {
      const { kernel, biases, values, inputs, outputs } = layers[i];
      const { multiply } = rows * (biases - kernel) < LEAST_ACCELERATED_WORK ? kernels : accelerated;
      const floor = i === layers.length - 1 ? -Infinity : 0;
      multiply(below, belowRowBytes, FLOAT, kernel, biases, values, rows, inputs, outputs, floor, 0);
      below = values;
      belowRowBytes = layers[i].rowBytes;
    }
  }

  forward(inputs: Float32Array, rows: number): Float32Array {
    const { heap, plan, top, unpadded } = this;
    const count = Math.min(rows, plan.maxRows) * plan.sizes[0];
    heap.set(inputs.length === count ? inputs : inputs.subarray(0, count), plan.inputs / FLOAT);
    this.forwardAt(plan.inputs, plan.sizes[0] * FLOAT, rows);
    for (let row = 0, to = 0, from = top.values / FLOAT; row < rows; row++, from += top.rowBytes / FLOAT) {
      for (let j = 0; j < top.outputs; j++) unpadded[to++] = heap[from + j];
    }
    return unpadded;
  }

  /** Writes the weights' gradient at the address `to`, from the one that a kernel has written at `errors`. */
  backward(to = this.gradients): void {
    const { layers, weights, zeros, ones } = this.plan;
    const { multiply } = this.machine.accelerated;
    const { transpose } = this.machine.kernels;
    const rows = this.lastRows;
    for (let i = layers.length - 1; i >= 0; i--) {
      const { inputs, outputs, rowBytes, kernel, biases, errors, transposed } = layers[i];
      const below = i > 0 ? layers[i - 1].values : this.lastInputs;
      const belowRowBytes = i > 0 ? layers[i - 1].rowBytes : this.lastInputRowBytes;
      const slopes = to + kernel - weights;
      // A few outputs would leave most of each vector empty. The transposed product fills them, and has the same sums.
      if (i > 0 && outputs <= MOST_NARROW_OUTPUTS && inputs % 16 === 0) {
        multiply(errors, FLOAT, rowBytes, below, zeros, transposed, outputs, rows, inputs, -Infinity, 0);
        transpose(transposed, slopes, outputs, inputs);
      } else multiply(below, FLOAT, belowRowBytes, errors, zeros, slopes, inputs, rows, outputs, -Infinity, 0);
      // A bias is the weight of an input that is always 1.
      multiply(ones, 0, FLOAT, errors, zeros, to + biases - weights, 1, rows, outputs, -Infinity, 0);
      if (i === 0) return;
      transpose(kernel, transposed, inputs, outputs);
      multiply(errors, rowBytes, FLOAT, transposed, zeros, layers[i - 1].errors, rows, outputs, inputs, 0, below);
    }
  }

  /** As `learn`, from the gradient that a kernel has written at `errors`. */
  learnFromErrors(learningRate: number, maxNorm: number): number {
    this.backward();
    return this.descend(learningRate, maxNorm);
  }

  /** As `learn`, from the weights' gradient at `gradients`. */
  descend(learningRate: number, maxNorm: number): number {
    const { weights, weightBytes } = this.plan;
    const { adam } = this.machine.accelerated;
    const norm = Math.sqrt(this.machine.kernels.sumOfSquares(this.gradients, weightBytes));
    const { stepSize, epsilon } = adamScales(learningRate, ++this.updates);
    const scale = Math.min(maxNorm / norm, 1);
    adam(weights, weightBytes, scale, 1 - ADAM.firstDecay, 1 - ADAM.secondDecay, stepSize, epsilon);
    return norm;
  }

  learn(outputGradients: Float32Array, learningRate: number, maxNorm: number): number {
    const { heap, top } = this;
    for (let row = 0, from = 0, to = top.errors / FLOAT; row < this.lastRows; row++, to += top.rowBytes / FLOAT) {
      for (let j = 0; j < top.outputs; j++) heap[to + j] = outputGradients[from++];
    }
    return this.learnFromErrors(learningRate, maxNorm);
  }

  gradient(): Float32Array {
    return this.read(GRADIENTS);
  }

  setWeights(weights: Float32Array): void {
    this.copy(WEIGHTS, weights, "in");
  }

  save(): NetworkState {
    return {
      sizes: this.plan.sizes,
      weights: this.read(WEIGHTS),
      firstMoments: this.read(FIRST_MOMENTS),
      secondMoments: this.read(SECOND_MOMENTS),
      updates: this.updates,
    };
  }
}

export async function loadSimd(): Promise<Backend> {
  const openMachine = await loadKernels();
  return (state, maxRows) => {
    const layout = createLayout();
    const plan = planNetwork(layout, state.sizes, maxRows);
    return new KernelNetwork(openMachine(layout), plan, state);
  };
}

/**
 * Many networks that only run forwards, such as a pool of opponents. They share one memory and carry no optimiser, so
 * opening one costs about a copy of its weights. `close` frees them all.
 */
export async function openFrozenNetworks(states: readonly Pick<NetworkState, "sizes" | "weights">[], maxRows: number) {
  const layout = createLayout();
  const plans = states.map(({ sizes }) => planNetwork(layout, sizes, maxRows, true));
  const machine = (await loadKernels())(layout);
  return { networks: plans.map((plan, i) => new KernelNetwork(machine, plan, states[i])), close: machine.close };
}
