/**
 * Many networks that only run forwards, such as a pool of opponents. They share one memory and carry no optimiser, so
 * opening one costs about a copy of its weights. Their outputs have the same bits as the `simd` back end's.
 */
import { createLayout, loadKernels } from "./machine.ts";
import type { Network, NetworkState } from "./network.ts";
import { KernelNetwork, planNetwork } from "./simd.ts";

export interface FrozenNetworks {
  /** In the order given. `forward` takes rows exactly as wide as that network's first layer. */
  networks: Pick<Network, "forward" | "setWeights">[];
  /** Frees them all. */
  close(): void;
}

/**
 * @param states Each network's sizes and weights, which are copied. The sizes may differ.
 * @param maxRows The most rows in one call of `forward`.
 */
export async function openFrozenNetworks(
  states: readonly Pick<NetworkState, "sizes" | "weights">[],
  maxRows: number,
): Promise<FrozenNetworks> {
  const layout = createLayout();
  const plans = states.map(({ sizes }) => planNetwork(layout, sizes, maxRows, true));
  const machine = (await loadKernels())(layout);
  return { networks: plans.map((plan, i) => new KernelNetwork(machine, plan, states[i])), close: machine.close };
}
