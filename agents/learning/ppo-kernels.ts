/** `sampleActions` and `learners` of ppo.ts, with the networks and rollout in the kernels' memory. */
import { fillNormal, type Stream } from "../../env/core/random.ts";
import { actionWidth, type Space } from "../../env/core/spaces.ts";
import { withinBounds } from "../networks/layers.ts";
import { createLayout, DOUBLE, FLOAT, loadKernels } from "../networks/machine.ts";
import type { NetworkState } from "../networks/network.ts";
import { KernelNetwork, planNetwork } from "../networks/simd.ts";
import { type Loss, planShards, shardedLearner } from "./shards.ts";

/** The number of arrays that networks/assembly/ppo.ts keeps in its scratch space. */
const SCRATCH_PARTS = 8;

export async function openPpoKernels(
  actorState: NetworkState,
  criticState: NetworkState,
  actionSpace: Space,
  settings: Record<"copies" | "rolloutSteps" | "batchSize" | "clip" | "maxGradientNorm", number>,
) {
  const { copies, batchSize, clip, maxGradientNorm } = settings;
  const [rows, maxRows] = [copies * settings.rolloutSteps, Math.max(batchSize, copies)];
  const [width, outputs] = [criticState.sizes[0], actorState.sizes[actorState.sizes.length - 1]];
  const choiceWidth = actionWidth(actionSpace);

  const layout = createLayout();
  const actorPlan = planNetwork(layout, actorState.sizes, maxRows);
  const criticPlan = planNetwork(layout, criticState.sizes, maxRows);
  const observations = layout.take((rows + copies) * width * FLOAT);
  const [choices, order] = [layout.take(rows * choiceWidth * FLOAT), layout.take(rows * FLOAT)];
  const [logProbabilities, advantages, returns] = Array.from({ length: 3 }, () => layout.take(rows * DOUBLE));
  const [draws, sums] = [layout.take(copies * choiceWidth * DOUBLE), layout.take(2 * DOUBLE)];
  const parts = Array.from({ length: SCRATCH_PARTS }, () => layout.take((maxRows + 1) * outputs * DOUBLE));
  const [scratch, part] = [parts[0], parts[1] - parts[0]];
  const [actorShards, criticShards] = [actorPlan, criticPlan].map((plan) => planShards(layout, plan, batchSize));
  const { inputs } = criticPlan;

  const machine = (await loadKernels())(layout);
  const { buffer, kernels } = machine;
  const actor = new KernelNetwork(machine, actorPlan, actorState);
  const critic = new KernelNetwork(machine, criticPlan, criticState);
  const drawn = new Float64Array(buffer, draws, copies * choiceWidth);
  const noise = new Float64Array(choiceWidth);
  const policyGradient = actionSpace.kind === "box" ? kernels.gaussianGradient : kernels.softmaxGradient;
  const entropyAndClipped = new Float64Array(buffer, sums, 2);

  function forward(network: KernelNetwork, first: number, size: number): number {
    const indices = order + first * FLOAT;
    kernels.gather(observations, indices, inputs, size, width);
    network.forwardAt(inputs, width * FLOAT, size);
    return indices;
  }

  const actorLoss: Loss = (first, size, entropyWeight, totals) => {
    const indices = forward(actor, first, size);
    entropyAndClipped[0] = totals.entropy;
    entropyAndClipped[1] = totals.clipped;
    policyGradient(
      actor.outputs,
      actor.errors,
      size,
      outputs,
      scratch,
      part,
      indices,
      choices,
      logProbabilities,
      advantages,
      clip,
      entropyWeight,
      sums,
    );
    totals.entropy = entropyAndClipped[0];
    totals.clipped = entropyAndClipped[1];
  };

  const criticLoss: Loss = (first, size, _entropyWeight, totals) => {
    const indices = forward(critic, first, size);
    totals.valueLoss = kernels.valueGradient(critic.outputs, critic.errors, size, indices, returns, totals.valueLoss);
  };

  return {
    actor,
    critic,
    observations: new Float32Array(buffer, observations, (rows + copies) * width),
    choices: new Float32Array(buffer, choices, rows * choiceWidth),
    logProbabilities: new Float64Array(buffer, logProbabilities, rows),
    advantages: new Float64Array(buffer, advantages, rows),
    returns: new Float64Array(buffer, returns, rows),
    order: new Int32Array(buffer, order, rows),
    actions: drawn,
    shardCount: actorShards.count,

    sampleActions(firstRow: number, streams: readonly Stream[]): void {
      const count = streams.length;
      actor.forwardAt(observations + firstRow * width * FLOAT, width * FLOAT, count);
      const firstChoice = choices + firstRow * choiceWidth * FLOAT;
      const firstLog = logProbabilities + firstRow * DOUBLE;
      if (actionSpace.kind === "discrete") {
        for (let i = 0; i < count; i++) drawn[i] = streams[i]();
        kernels.drawSoftmax(actor.outputs, count, outputs, scratch, part, draws, firstChoice, firstLog);
        return;
      }
      for (let i = 0; i < count; i++) {
        fillNormal(streams[i], noise);
        for (let j = 0; j < choiceWidth; j++) drawn[i * choiceWidth + j] = noise[j];
      }
      kernels.drawGaussian(actor.outputs, count, outputs, scratch, part, draws, firstChoice, firstLog);
      for (let i = 0; i < count * choiceWidth; i++) drawn[i] = withinBounds(actionSpace, i % choiceWidth, drawn[i]);
    },

    learners: [
      shardedLearner(machine, actorShards, actor, actorLoss, maxGradientNorm),
      shardedLearner(machine, criticShards, critic, criticLoss, maxGradientNorm),
    ],
  };
}
