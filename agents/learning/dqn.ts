/** Deep Q-learning (Mnih et al. 2015), with double Q-learning, a duelling head and n-step returns. */
import { z } from "zod";
import { InputError } from "../../env/core/errors.ts";
import { clamp, mean } from "../../env/core/math.ts";
import { createStream, integer } from "../../env/core/random.ts";
import type { Agent, Task } from "../agent.ts";
import { networkSource, startingWeights } from "../export/network.ts";
import { loadBackend } from "../networks/backends.ts";
import { argMax, withHead } from "../networks/layers.ts";
import { type Network, type NetworkState, randomWeights, stateOf } from "../networks/network.ts";
import { checkLoss, learnerFields, trainingScore } from "./learner.ts";
import { migrateDqn } from "./migrations.ts";
import { createEnvSlots, type EnvSlot, playerOf } from "./player.ts";
import { createMinibatch, createReplay, drawMinibatch, type Minibatch, playAndStore, type Replay } from "./replay.ts";

const STEPS_PER_SLICE = 2000;

const settingsSchema = z.strictObject({
  ...learnerFields,
  learningRate: z.number().positive().default(1e-3),
  maxGradientNorm: z.number().positive().default(10),
  double: z.boolean().default(true).describe("The online network picks the next action; the target one values it"),
  duelling: z.boolean().default(true).describe("Learns a state's value apart from each action's advantage"),
  returnSteps: z.int().min(1).max(1000).default(3).describe("The n of n-step returns"),
  replaySize: z.int().min(1).max(2_000_000).default(100_000),
  learningStarts: z.int().min(0).default(1000).describe("Steps before the first update"),
  trainEvery: z.int().min(1).default(4).describe("Steps between updates"),
  targetEvery: z.int().min(1).default(500).describe("Steps between copies to the target network"),
  startEpsilon: z.number().min(0).max(1).default(1).describe("The share of random actions, at first"),
  finalEpsilon: z.number().min(0).max(1).default(0.02),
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

async function start(task: Task<Settings>): Promise<DqnState> {
  // A missing back end is found before the run takes a folder.
  await loadBackend(task.settings.backend);
  const { hidden, duelling, replaySize } = task.settings;
  const env = task.makeEnv();
  if (env.actionSpace.kind !== "discrete") throw new InputError("dqn needs discrete actions; use ppo for these");
  const width = env.observationSpace.names.length;
  const qSizes = [width, ...hidden, env.actionSpace.count];
  const qWeights = startingWeights(task, env, qSizes) ?? randomWeights(qSizes, createStream(task.seed, "weights"), 0.1);
  const { sizes, weights } = withHead(qSizes, qWeights, (row) => (duelling ? [...row, mean(row)] : row));
  return {
    online: stateOf(sizes, weights),
    targetWeights: Float32Array.from(weights),
    replay: createReplay(Math.min(replaySize, task.steps), width),
    envSlots: createEnvSlots(1),
  };
}

/** Writes the gradient of the mean Huber loss with respect to the online network's outputs, and gives that loss. */
function lossGradient(
  online: Network,
  target: Network,
  batch: Minibatch,
  settings: Settings,
  gradient: Float32Array,
): number {
  const { batchSize, double, duelling } = settings;
  const width = gradient.length / batchSize;
  const actions = duelling ? width - 1 : width;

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
  return loss / batchSize;
}

function train(state: DqnState, task: Task<Settings>, online: Network, target: Network): Record<string, number> {
  const { settings } = task;
  const { replay } = state;
  const player = playerOf(task, state.envSlots);
  const stream = createStream(task.seed, "dqn", replay.count);
  const outputWidth = state.online.sizes[state.online.sizes.length - 1];
  const actions = settings.duelling ? outputWidth - 1 : outputWidth;
  const batch = createMinibatch(settings.batchSize, replay.width);
  const gradient = new Float32Array(settings.batchSize * outputWidth);
  const chosen = new Int32Array(1);
  const losses: number[] = [];
  let epsilon = 0;

  for (const end = Math.min(replay.count + STEPS_PER_SLICE, task.steps); replay.count < end; ) {
    const progress = replay.count / task.steps;
    const explored = Math.min(progress / settings.explorationShare, 1);
    epsilon = settings.startEpsilon + explored * (settings.finalEpsilon - settings.startEpsilon);
    const explores = stream() < epsilon;
    chosen[0] = explores ? integer(stream, actions) : argMax(online.forward(player.observations, 1), 0, actions);
    playAndStore(replay, player, chosen, settings);

    if (replay.count < settings.learningStarts) continue;
    if (replay.count % settings.trainEvery === 0) {
      drawMinibatch(replay, batch, settings.returnSteps, settings.discount, stream);
      const loss = lossGradient(online, target, batch, settings, gradient);
      const learningRate = settings.learningRate * (settings.anneal ? 1 - progress : 1);
      checkLoss("dqn", replay.count, loss, online.learn(gradient, learningRate, settings.maxGradientNorm));
      losses.push(loss);
    }
    if (replay.count % settings.targetEvery === 0) {
      state.targetWeights = online.save().weights;
      target.setWeights(state.targetWeights);
    }
  }
  state.online = online.save();
  return { ...trainingScore(player), ...(losses.length > 0 && { loss: mean(losses) }), epsilon };
}

export const dqnAgent: Agent<Settings, DqnState> = {
  type: "dqn",
  settings: settingsSchema,
  start,

  async advance(state, task) {
    migrateDqn(state);
    const open = await loadBackend(task.settings.backend);
    const online = open(state.online, task.settings.batchSize);
    const target = open(stateOf(state.online.sizes, state.targetWeights), task.settings.batchSize);
    try {
      const metrics = train(state, task, online, target);
      return { steps: state.replay.count, metrics };
    } finally {
      online.close();
      target.close();
    }
  },

  // Q is linear in a duelling head's outputs, so the head folds into a plain layer.
  export({ online }, task) {
    const { sizes, weights } = withHead(online.sizes, online.weights, (row) =>
      task.settings.duelling ? row.slice(1).map((_, action) => qOf(row, 0, action, row.length - 1, true)) : row,
    );
    return networkSource(task, task.makeEnv(), sizes, weights);
  },
};
