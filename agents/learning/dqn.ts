/** Deep Q-learning (Mnih et al. 2015), with double Q-learning, a duelling head and n-step returns. */
import { z } from "zod";
import { InputError } from "../../env/core/errors.ts";
import { clamp, mean } from "../../env/core/math.ts";
import { createStream, integer, type Stream } from "../../env/core/random.ts";
import type { Agent } from "../agent.ts";
import { networkSource, startingWeights } from "../export/network.ts";
import { loadBackend } from "../networks/backends.ts";
import { argMax, withHead } from "../networks/layers.ts";
import { type NetworkState, randomWeights, stateOf } from "../networks/network.ts";
import { fitsKernels, openDqnKernels } from "./dqn-kernels.ts";
import { checkLoss, learnerFields, trainingScore } from "./learner.ts";
import { createEnvSlots, type EnvSlot, playerOf } from "./player.ts";
import { createMinibatch, createReplay, drawMinibatch, enlarged, playAndStore, type Replay } from "./replay.ts";

const STEPS_PER_SLICE = 2000;

const settingsSchema = z.strictObject({
  ...learnerFields,
  learningRate: z.number().positive().default(1e-3).describe("Adam's step size"),
  maxGradientNorm: z.number().positive().default(10).describe("A longer gradient is scaled down to this length"),
  copies: z
    .int()
    .min(1)
    .max(256)
    .default(1)
    .describe("Environments played side by side. Each one's step counts, so more copies give as many updates"),
  double: z.boolean().default(true).describe("The online network picks the next action; the target one values it"),
  duelling: z.boolean().default(true).describe("Learns a state's value apart from each action's advantage"),
  returnSteps: z
    .int()
    .min(1)
    .max(1000)
    .default(3)
    .describe("The n of n-step returns, which stop at the end of an episode"),
  replaySize: z.int().min(1).max(2_000_000).default(100_000).describe("Steps kept. Each checkpoint holds them all"),
  learningStarts: z.int().min(0).default(1000).describe("Steps before the first update"),
  trainEvery: z.int().min(1).default(4).describe("Steps between updates"),
  targetEvery: z.int().min(1).default(500).describe("Steps between copies to the target network"),
  startEpsilon: z.number().min(0).max(1).default(1).describe("The share of random actions, at first"),
  finalEpsilon: z.number().min(0).max(1).default(0.02).describe("The share of random actions, at last"),
  explorationShare: z.number().positive().max(1).default(0.2).describe("Of the budget, until epsilon is final"),
});
type Settings = z.output<typeof settingsSchema>;

interface DqnState {
  online: NetworkState;
  targetWeights: Float32Array;
  replay: Replay;
  envSlots: EnvSlot[];
}

/** A row of outputs holds each action's Q; or, when duelling, each action's advantage and then the state's value. */
function qOf(outputs: ArrayLike<number>, start: number, action: number, actions: number, duelling: boolean): number {
  if (!duelling) return outputs[start + action];
  let advantages = 0;
  for (let i = 0; i < actions; i++) advantages += outputs[start + i];
  return outputs[start + actions] + outputs[start + action] - advantages / actions;
}

/** Opens copies of both networks, with the step that trains one. dqn-kernels.ts does the same faster, to the bit. */
export async function openDqn(state: DqnState, settings: Settings) {
  const { batchSize, double, duelling, copies, maxGradientNorm } = settings;
  const { replay } = state;
  const open = await loadBackend(settings.backend);
  const online = open(state.online, Math.max(batchSize, copies));
  const target = open(stateOf(state.online.sizes, state.targetWeights), batchSize);
  const width = state.online.sizes[state.online.sizes.length - 1];
  const actions = duelling ? width - 1 : width;
  const batch = createMinibatch(batchSize, replay.width);
  const gradient = new Float32Array(batchSize * width);

  /**
   * One step of the online network, on a minibatch from the replay buffer. With s′ the state n steps on,
   *
   *   loss = mean(huber(Q(s, a) − (n-step return + discountⁿ · Q_target(s′, argmax Q(s′, ·)))))
   */
  function learn(learningRate: number, stream: Stream) {
    drawMinibatch(replay, batch, settings, stream);
    const targetOutputs = target.forward(batch.nextObservations, batchSize);
    const chooser = double ? online.forward(batch.nextObservations, batchSize) : targetOutputs;
    for (let row = 0; row < batchSize; row++) {
      const nextAction = argMax(chooser, row * width, actions);
      batch.returns[row] += batch.discounts[row] * qOf(targetOutputs, row * width, nextAction, actions, duelling);
    }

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
    return { loss: loss / batchSize, gradientNorm: online.learn(gradient, learningRate, maxGradientNorm) };
  }

  return { online, target, replay, learn, saveReplay() {} };
}

export const dqnAgent: Agent<Settings, DqnState> = {
  type: "dqn",
  settings: settingsSchema,
  leastSteps: ({ learningStarts, trainEvery }) => trainEvery * Math.max(Math.ceil(learningStarts / trainEvery), 1),

  async start(task) {
    const { backend, hidden, duelling, replaySize, copies } = task.settings;
    // A missing back end is found before the run takes a folder.
    await loadBackend(backend);
    const env = task.makeEnv();
    if (env.actionSpace.kind !== "discrete") throw new InputError("dqn needs discrete actions; use ppo for these");
    const width = env.observationSpace.names.length;
    const qSizes = [width, ...hidden, env.actionSpace.count];
    const q = startingWeights(task, env, qSizes) ?? randomWeights(qSizes, createStream(task.seed, "weights"), 0.1);
    const { sizes, weights } = withHead(qSizes, q, (row) => (duelling ? [...row, mean(row)] : row));
    return {
      online: stateOf(sizes, weights),
      targetWeights: Float32Array.from(weights),
      replay: createReplay(Math.min(replaySize, task.steps), width),
      envSlots: createEnvSlots(copies),
    };
  },

  async advance(state, task) {
    const { settings } = task;
    const { copies, startEpsilon, finalEpsilon } = settings;
    const player = playerOf(task, state.envSlots);
    const stream = createStream(task.seed, "dqn", state.replay.count);
    const width = state.online.sizes[state.online.sizes.length - 1];
    const actionCount = settings.duelling ? width - 1 : width;
    const actions = new Int32Array(copies);
    const losses: number[] = [];
    let epsilon = 0;
    const open = settings.backend === "simd" && fitsKernels(state.replay) ? openDqnKernels : openDqn;
    const { online, target, replay, learn, saveReplay } = await open(state, settings);
    try {
      for (const end = Math.min(replay.count + STEPS_PER_SLICE, task.steps); replay.count < end; ) {
        const progress = replay.count / task.steps;
        epsilon = startEpsilon + Math.min(progress / settings.explorationShare, 1) * (finalEpsilon - startEpsilon);
        let outputs: Float32Array | undefined;
        for (let envSlot = 0; envSlot < copies; envSlot++) {
          if (stream() < epsilon) actions[envSlot] = integer(stream, actionCount);
          else {
            outputs ??= online.forward(player.observations, copies);
            actions[envSlot] = argMax(outputs, envSlot * width, actionCount);
          }
        }
        playAndStore(replay, player, actions, settings);

        // Each copy's step counts, so the number of updates does not depend on the number of copies.
        for (let step = Math.max(replay.count - copies + 1, settings.learningStarts); step <= replay.count; step++) {
          if (step % settings.trainEvery === 0) {
            const { loss, gradientNorm } = learn(settings.learningRate * (settings.anneal ? 1 - progress : 1), stream);
            checkLoss("dqn", step, loss, gradientNorm);
            losses.push(loss);
          }
          if (step % settings.targetEvery === 0) {
            state.targetWeights = online.save().weights;
            target.setWeights(state.targetWeights);
          }
        }
      }
      state.online = online.save();
      saveReplay();
    } finally {
      online.close();
      target.close();
    }
    const metrics = {
      ...trainingScore(player.takeScores()),
      ...(losses.length > 0 && { loss: mean(losses) }),
      epsilon,
    };
    return { steps: state.replay.count, metrics };
  },

  extend(state, { settings, steps }) {
    const capacity = Math.min(settings.replaySize, steps);
    if (capacity > state.replay.actions.length) state.replay = enlarged(state.replay, capacity);
  },

  // Q is linear in a duelling head's outputs, so the head folds into a plain layer.
  export({ online }, task) {
    const greedy = withHead(online.sizes, online.weights, (row) =>
      task.settings.duelling ? row.slice(1).map((_, action) => qOf(row, 0, action, row.length - 1, true)) : row,
    );
    return networkSource(task, greedy);
  },
};
