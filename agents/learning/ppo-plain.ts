/** PPO's work on each sample, for any back end and any actions. It is the reference for ppo-kernels.ts. */
import { exp } from "../../env/core/math.ts";
import { actionWidth, writeAction } from "../../env/core/spaces.ts";
import { loadBackend } from "../networks/backends.ts";
import { distributionOver } from "./distributions.ts";
import type { OpenPpoWork } from "./ppo-trainer.ts";

export const openPlainPpo: OpenPpoWork = async (networks, actionSpace, settings) => {
  const { copies, batchSize, clip, maxGradientNorm } = settings;
  const [rows, maxRows] = [copies * settings.rolloutSteps, Math.max(batchSize, copies)];
  const [actorWidth, width] = [networks.actor.sizes[0], networks.critic.sizes[0]];
  const open = await loadBackend(settings.backend);
  const [actor, critic] = [open(networks.actor, maxRows), open(networks.critic, maxRows)];
  const policy = distributionOver(actionSpace);
  const observations = new Float32Array(rows * width);
  const choices = new Float32Array(rows * policy.choiceWidth);
  const [logProbabilities, advantages, returns] = Array.from({ length: 3 }, () => new Float64Array(rows));
  const order = new Int32Array(rows);
  const actions = new Float64Array(copies * actionWidth(actionSpace));
  const inputs = new Float32Array(maxRows * width);
  const actorGradient = new Float32Array(batchSize * policy.outputs);
  const criticGradient = new Float32Array(batchSize);

  /** The first `columns` of `count` observations, as a network's inputs. */
  function gather(count: number, columns: number, rowOf: (i: number) => number): Float32Array {
    for (let i = 0; i < count; i++) {
      for (let j = 0, from = rowOf(i) * width; j < columns; j++) inputs[i * columns + j] = observations[from + j];
    }
    return inputs;
  }

  return {
    ...{ actor, critic, observations, choices, logProbabilities, advantages, returns, order },

    draw(firstRow, stream) {
      const rowOf = (envSlot: number): number => firstRow + envSlot;
      const outputs = actor.forward(gather(copies, actorWidth, rowOf), copies);
      for (let envSlot = 0, row = firstRow; envSlot < copies; envSlot++, row++) {
        policy.load(outputs, envSlot * policy.outputs);
        writeAction(policy.draw(stream, choices, row * policy.choiceWidth), actions, envSlot);
        logProbabilities[row] = policy.logProbability(choices, row * policy.choiceWidth);
      }
      return actions;
    },

    learn(first, size, { learningRate, entropy }, totals) {
      const rowOf = (i: number): number => order[first + i];
      const outputs = actor.forward(gather(size, actorWidth, rowOf), size);
      const values = critic.forward(gather(size, width, rowOf), size);
      for (let i = 0; i < size; i++) {
        const row = rowOf(i);
        const at = row * policy.choiceWidth;
        policy.load(outputs, i * policy.outputs);
        const ratio = exp(policy.logProbability(choices, at) - logProbabilities[row]);
        // The objective is min(ratio · A, clip(ratio) · A), which is flat wherever the clip is the smaller.
        const isClipped = advantages[row] > 0 ? ratio > 1 + clip : ratio < 1 - clip;
        const logWeight = isClipped ? 0 : (-ratio * advantages[row]) / size;
        policy.differentiate(choices, at, logWeight, -entropy / size, actorGradient, i * policy.outputs);

        const error = values[i] - returns[row];
        criticGradient[i] = error / size;
        totals.valueLoss += error * error;
        totals.entropy += policy.entropy();
        totals.clipped += isClipped ? 1 : 0;
      }
      const actorNorm = actor.learn(actorGradient, learningRate, maxGradientNorm);
      return actorNorm + critic.learn(criticGradient, learningRate, maxGradientNorm);
    },
  };
};
