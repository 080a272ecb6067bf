/** ppo-plain.ts for discrete actions, with both networks and the rollout in the kernels' memory. */
import { outputCount } from "../networks/layers.ts";
import { createLayout, DOUBLE, FLOAT, loadKernels } from "../networks/machine.ts";
import { KernelNetwork, planNetwork } from "../networks/simd.ts";
import type { OpenPpoWork } from "./ppo-trainer.ts";

/** The number of arrays that networks/assembly/ppo.ts keeps in its scratch space. */
const SCRATCH_PARTS = 8;

export const openKernelPpo: OpenPpoWork = async (networks, actionSpace, settings) => {
  const { copies, batchSize, clip, maxGradientNorm } = settings;
  const [rows, maxRows] = [copies * settings.rolloutSteps, Math.max(batchSize, copies)];
  const [width, actions] = [networks.critic.sizes[0], outputCount(actionSpace)];

  const layout = createLayout();
  const actorPlan = planNetwork(layout, networks.actor.sizes, maxRows);
  const criticPlan = planNetwork(layout, networks.critic.sizes, maxRows);
  const observations = layout.take(rows * width * FLOAT);
  const [choices, order] = Array.from({ length: 2 }, () => layout.take(rows * FLOAT));
  const [logProbabilities, advantages, returns] = Array.from({ length: 3 }, () => layout.take(rows * DOUBLE));
  const [draws, sums] = [layout.take(copies * DOUBLE), layout.take(2 * DOUBLE)];
  const parts = Array.from({ length: SCRATCH_PARTS }, () => layout.take((maxRows + 1) * actions * DOUBLE));
  const [scratch, part] = [parts[0], parts[1] - parts[0]];
  const { inputs } = criticPlan;

  const machine = (await loadKernels())(layout);
  const { buffer, kernels } = machine;
  const actor = new KernelNetwork(machine, actorPlan, networks.actor);
  const critic = new KernelNetwork(machine, criticPlan, networks.critic);
  const drawn = new Float64Array(buffer, draws, copies);
  const entropyAndClipped = new Float64Array(buffer, sums, 2);

  return {
    actor,
    critic,
    observations: new Float32Array(buffer, observations, rows * width),
    choices: new Float32Array(buffer, choices, rows),
    logProbabilities: new Float64Array(buffer, logProbabilities, rows),
    advantages: new Float64Array(buffer, advantages, rows),
    returns: new Float64Array(buffer, returns, rows),
    order: new Int32Array(buffer, order, rows),

    draw(firstRow, stream) {
      actor.forwardAt(observations + firstRow * width * FLOAT, width * FLOAT, copies);
      for (let envSlot = 0; envSlot < copies; envSlot++) drawn[envSlot] = stream();
      const firstChoice = choices + firstRow * FLOAT;
      const firstLog = logProbabilities + firstRow * DOUBLE;
      kernels.drawActions(actor.outputs, copies, actions, scratch, part, draws, firstChoice, firstLog);
      return drawn;
    },

    learn(first, size, { learningRate, entropy }, totals) {
      const indices = order + first * FLOAT;
      kernels.gather(observations, indices, inputs, size, width);

      actor.forwardAt(inputs, width * FLOAT, size);
      entropyAndClipped[0] = totals.entropy;
      entropyAndClipped[1] = totals.clipped;
      kernels.policyGradient(
        actor.outputs,
        actor.errors,
        size,
        actions,
        scratch,
        part,
        indices,
        choices,
        logProbabilities,
        advantages,
        clip,
        entropy,
        sums,
      );
      totals.entropy = entropyAndClipped[0];
      totals.clipped = entropyAndClipped[1];
      const actorNorm = actor.learnFromErrors(learningRate, maxGradientNorm);

      critic.forwardAt(inputs, width * FLOAT, size);
      totals.valueLoss = kernels.valueGradient(critic.outputs, critic.errors, size, indices, returns, totals.valueLoss);
      return actorNorm + critic.learnFromErrors(learningRate, maxGradientNorm);
    },
  };
};
