/**
 * A large minibatch's gradient is the sum of its shards' gradients, which threads can work out side by side. The shards
 * follow from the settings and are summed in order, so one thread gives the same bits as many.
 */
import { sum } from "../../env/core/math.ts";
import { FLOAT, type Layout, type Machine } from "../networks/machine.ts";
import type { KernelNetwork, NetworkPlan } from "../networks/simd.ts";
import { gather, partsOf, shareOf, type Team } from "../team.ts";

/** A shard of fewer rows would spend much of its time on passes over the weights, even on one thread. */
const LEAST_ROWS = 256;
/** Rows times weights. A shard of less would be over before its gradient had reached another thread. */
const LEAST_PRODUCTS = 1 << 21;
const MOST_SHARDS = 8;

/** A power of two, which most numbers of threads divide. */
export function shardCount(hidden: readonly number[], batchSize: number): number {
  const weights = sum(hidden.slice(1).map((size, i) => size * hidden[i]));
  const most = Math.min(batchSize / LEAST_ROWS, (batchSize * weights) / LEAST_PRODUCTS, MOST_SHARDS);
  let count = 1;
  while (2 * count <= most) count *= 2;
  return count;
}

/** Sums over the rows that a network has learnt from, for the learning curves. */
export type PpoTotals = Record<"valueLoss" | "entropy" | "clipped", number>;

export const noTotals = (): PpoTotals => ({ valueLoss: 0, entropy: 0, clipped: 0 });

export function addTotals(totals: PpoTotals, more: PpoTotals, factor = 1): void {
  for (const name of ["valueLoss", "entropy", "clipped"] as const) totals[name] += factor * more[name];
}

/** One step of one network, on the `size` shuffled rows from `first` on. Gives the length of its gradient. */
export type Learner = (
  first: number,
  size: number,
  rates: { learningRate: number; entropy: number },
  totals: PpoTotals,
  team: Team,
) => number | Promise<number>;

/** Runs a network on such rows, and writes the gradient of their mean loss at its `errors`. */
export type Loss = (first: number, size: number, entropyWeight: number, totals: PpoTotals) => void;

/** Reserves room for a network's gradient on each shard, one after another. */
export function planShards(layout: Layout, { sizes, weightBytes }: NetworkPlan, batchSize: number) {
  const count = shardCount(sizes.slice(1, -1), batchSize);
  const bytes = count > 1 ? weightBytes : 0;
  const [gradients, zeros, fractions] = [layout.take(count * bytes), layout.take(bytes), layout.take(count * FLOAT)];
  return { count, rows: Math.ceil(batchSize / count), gradients, zeros, fractions };
}

export function shardedLearner(
  machine: Machine,
  { count, rows, gradients, zeros, fractions }: ReturnType<typeof planShards>,
  network: KernelNetwork,
  loss: Loss,
  maxGradientNorm: number,
): Learner {
  if (count === 1) {
    return (first, size, { learningRate, entropy }, totals) => {
      loss(first, size, entropy, totals);
      return network.learnFromErrors(learningRate, maxGradientNorm);
    };
  }
  const heap = new Float32Array(machine.buffer);
  const length = network.plan.weightBytes / FLOAT;
  const indexOf = (shard: number): number => gradients / FLOAT + shard * length;

  return async (first, size, { learningRate, entropy }, totals, team) => {
    const share = shareOf(team, Math.ceil(size / rows));
    const sizeOf = (shard: number): number => Math.min(rows, size - shard * rows);
    const own = partsOf(share).map((shard) => {
      const sums = noTotals();
      loss(first + shard * rows, sizeOf(shard), entropy, sums);
      network.backward(indexOf(shard) * FLOAT);
      return { sums, gradient: team.length > 1 && heap.slice(indexOf(shard), indexOf(shard + 1)) };
    });
    for (const [shard, { sums, gradient }] of (await gather(share, own)).entries()) {
      addTotals(totals, sums);
      if (gradient) heap.set(gradient, indexOf(shard));
      heap[fractions / FLOAT + shard] = sizeOf(shard) / size;
    }
    // A row of the shards' fractions of the minibatch, times a matrix with a row for each shard's gradient.
    const { multiply } = machine.accelerated;
    multiply(fractions, 0, FLOAT, gradients, zeros, network.gradients, 1, share.count, length, -Infinity, 0);
    return network.descend(learningRate, maxGradientNorm);
  };
}
