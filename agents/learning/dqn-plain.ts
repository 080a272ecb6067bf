/** DQN's work on each sample, for any back end. It is the reference for dqn-kernels.ts. */
import { clamp } from "../../env/core/math.ts";
import type { Stream } from "../../env/core/random.ts";
import { type BackendName, loadBackend } from "../networks/backends.ts";
import { argMax } from "../networks/layers.ts";
import { type Network, type NetworkState, stateOf } from "../networks/network.ts";
import { createMinibatch, drawMinibatch, type Replay, type ReturnSettings } from "./replay.ts";

export interface DqnMemory {
  online: NetworkState;
  targetWeights: Float32Array;
  replay: Replay;
}

export interface DqnWorkSettings extends ReturnSettings {
  backend: BackendName;
  batchSize: number;
  double: boolean;
  duelling: boolean;
  maxGradientNorm: number;
}

export interface DqnWork {
  online: Network;
  target: Network;
  /** Where new steps go. */
  replay: Replay;
  /** One step of the online network, on a minibatch that `stream` draws. */
  learn(learningRate: number, stream: Stream): { loss: number; gradientNorm: number };
  /** Brings the state's replay up to date with `replay`. */
  saveReplay(): void;
}
export type OpenDqnWork = (state: DqnMemory, settings: DqnWorkSettings) => Promise<DqnWork>;

export const actionCountOf = ({ sizes }: NetworkState, duelling: boolean): number =>
  sizes[sizes.length - 1] - (duelling ? 1 : 0);

/** A row of outputs holds each action's Q; or, when duelling, each action's advantage and then the state's value. */
export function qOf(
  outputs: ArrayLike<number>,
  start: number,
  action: number,
  actions: number,
  duelling: boolean,
): number {
  if (!duelling) return outputs[start + action];
  let advantages = 0;
  for (let i = 0; i < actions; i++) advantages += outputs[start + i];
  return outputs[start + actions] + outputs[start + action] - advantages / actions;
}

export const openPlainDqn: OpenDqnWork = async (state, settings) => {
  const { batchSize, double, duelling, copies = 1 } = settings;
  const { replay } = state;
  const open = await loadBackend(settings.backend);
  const online = open(state.online, Math.max(batchSize, copies));
  const target = open(stateOf(state.online.sizes, state.targetWeights), batchSize);
  const actions = actionCountOf(state.online, duelling);
  const width = duelling ? actions + 1 : actions;
  const batch = createMinibatch(batchSize, replay.width);
  const gradient = new Float32Array(batchSize * width);

  function learn(learningRate: number, stream: Stream) {
    drawMinibatch(replay, batch, settings, stream);
    const targetOutputs = target.forward(batch.nextObservations, batchSize);
    const chooser = double ? online.forward(batch.nextObservations, batchSize) : targetOutputs;
    for (let row = 0; row < batchSize; row++) {
      const nextAction = argMax(chooser, row * width, actions);
      batch.returns[row] += batch.discounts[row] * qOf(targetOutputs, row * width, nextAction, actions, duelling);
    }

    // The mean Huber loss, and its gradient with respect to the online network's outputs.
    const outputs = online.forward(batch.observations, batchSize);
    let loss = 0;
    for (let row = 0, at = 0; row < batchSize; row++, at += width) {
      const error = qOf(outputs, at, batch.actions[row], actions, duelling) - batch.returns[row];
      const clipped = clamp(error, -1, 1);
      loss += clipped * (error - clipped / 2);
      const slope = clipped / batchSize;
      for (let i = 0; i < actions; i++) gradient[at + i] = duelling ? -slope / actions : 0;
      gradient[at + batch.actions[row]] += slope;
      if (duelling) gradient[at + actions] = slope;
    }
    return { loss: loss / batchSize, gradientNorm: online.learn(gradient, learningRate, settings.maxGradientNorm) };
  }

  return { online, target, replay, learn, saveReplay() {} };
};
