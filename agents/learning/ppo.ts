/** Proximal policy optimisation (Schulman et al. 2017), with separate actor and critic networks. */
import { z } from "zod";
import { hasEnded } from "../../env/core/batch.ts";
import { exp, log, mean, square } from "../../env/core/math.ts";
import { createStream, integer, type Stream } from "../../env/core/random.ts";
import { actionWidth, writeAction } from "../../env/core/spaces.ts";
import type { Agent, Task } from "../agent.ts";
import { networkSource, startingWeights } from "../export/network.ts";
import { loadBackend } from "../networks/backends.ts";
import { outputCount, withHead } from "../networks/layers.ts";
import { type Network, type NetworkState, randomWeights, stateOf } from "../networks/network.ts";
import { checkBounded, type Distribution, distributionOver } from "./distributions.ts";
import { checkLoss, diverged, learnerFields, scaledReward, trainingScore } from "./learner.ts";
import { migratePpo } from "./migrations.ts";
import { createEnvSlots, type EnvSlot, type Player, playerOf } from "./player.ts";

const settingsSchema = z.strictObject({
  ...learnerFields,
  learningRate: z.number().positive().default(3e-4),
  maxGradientNorm: z.number().positive().default(0.5).describe("For each of the two networks"),
  copies: z.int().min(1).max(256).default(8).describe("Environments played side by side"),
  rolloutSteps: z.int().min(1).max(16_384).default(256).describe("Steps of each copy between updates"),
  epochs: z.int().min(1).max(100).default(10),
  lambda: z.number().min(0).max(1).default(0.95).describe("Of generalised advantage estimation"),
  clip: z.number().positive().default(0.2),
  entropy: z.number().min(0).default(0).describe("The weight of the entropy bonus, annealed like the learning rate"),
  spread: z.number().positive().default(0.5).describe("Of continuous actions at first, where their bounds are ±1"),
});
type Settings = z.output<typeof settingsSchema>;

interface PpoState {
  steps: number;
  actor: NetworkState;
  critic: NetworkState;
  envSlots: EnvSlot[];
}

interface Learner {
  settings: Settings;
  actor: Network;
  critic: Network;
  policy: Distribution;
  /** The number of entries in an observation. */
  width: number;
  stream: Stream;
}

async function start(task: Task<Settings>): Promise<PpoState> {
  // A missing back end is found before the run takes a folder.
  await loadBackend(task.settings.backend);
  const { hidden, copies, spread } = task.settings;
  const env = task.makeEnv();
  checkBounded(env.actionSpace);
  const body = [env.observationSpace.names.length, ...hidden];
  const actions = outputCount(env.actionSpace);
  const stream = createStream(task.seed, "weights");
  const greedy = startingWeights(task, env, [...body, actions]) ?? randomWeights([...body, actions], stream, 0.01);
  const isContinuous = env.actionSpace.kind === "box";
  const actor = withHead([...body, actions], greedy, (row) => (isContinuous ? [...row, ...row.map(() => 0)] : row));
  if (isContinuous) actor.weights.fill(log(spread), -actions);
  return {
    steps: 0,
    actor: stateOf(actor.sizes, actor.weights),
    critic: stateOf([...body, 1], randomWeights([...body, 1], stream, 0.1)),
    envSlots: createEnvSlots(copies),
  };
}

/**
 * Generalised advantage estimation. Rows run by time, and within that by copy; `values` has one more time than the
 * others. The reward of a truncated step already holds the discounted value of where it led.
 */
export function estimateAdvantages(
  { rewards, ended, values }: Record<"rewards" | "ended" | "values", ArrayLike<number>>,
  { copies, discount, lambda }: Pick<Settings, "copies" | "discount" | "lambda">,
): Float64Array {
  const advantages = new Float64Array(values.length);
  for (let row = rewards.length - 1; row >= 0; row--) {
    const future = ended[row] ? 0 : discount * (values[row + copies] + lambda * advantages[row + copies]);
    advantages[row] = rewards[row] + future - values[row];
  }
  return advantages.subarray(0, rewards.length);
}

function collect({ settings, actor, critic, policy, width, stream }: Learner, player: Player) {
  const { copies, rolloutSteps, discount } = settings;
  const rows = copies * rolloutSteps;
  const observations = new Float32Array((rows + copies) * width);
  const choices = new Float32Array(rows * policy.choiceWidth);
  const [logProbabilities, rewards, ended] = Array.from({ length: 3 }, () => new Float64Array(rows));
  const values = new Float64Array(rows + copies);
  const actions = new Float64Array(copies * actionWidth(player.actionSpace));
  const nextValueOf = (envSlot: number): number =>
    critic.forward(player.nextObservations.subarray(envSlot * width, (envSlot + 1) * width), 1)[0];

  for (let first = 0; ; first += copies) {
    observations.set(player.observations, first * width);
    values.set(critic.forward(player.observations, copies).subarray(0, copies), first);
    if (first === rows) break;
    const outputs = actor.forward(player.observations, copies);
    for (let envSlot = 0, row = first; envSlot < copies; envSlot++, row++) {
      policy.load(outputs, envSlot * policy.outputs);
      writeAction(policy.draw(stream, choices, row * policy.choiceWidth), actions, envSlot);
      logProbabilities[row] = policy.logProbability(choices, row * policy.choiceWidth);
      if (Number.isNaN(logProbabilities[row])) throw diverged("ppo's action probabilities became NaN");
    }
    player.step(actions);
    for (let envSlot = 0, row = first; envSlot < copies; envSlot++, row++) {
      const bootstraps = player.truncated[envSlot] && !player.terminated[envSlot];
      rewards[row] =
        scaledReward(player.rewards[envSlot], settings) + (bootstraps ? discount * nextValueOf(envSlot) : 0);
      ended[row] = hasEnded(player, envSlot) ? 1 : 0;
    }
  }
  const advantages = estimateAdvantages({ rewards, ended, values }, settings);
  return { observations, choices, logProbabilities, values, advantages };
}
type Rollout = ReturnType<typeof collect>;

function shuffle(order: Int32Array, stream: Stream): void {
  for (let i = order.length - 1; i > 0; i--) {
    const other = integer(stream, i + 1);
    [order[i], order[other]] = [order[other], order[i]];
  }
}

/** Trains both networks on a rollout. `annealing` is a factor on the learning rate and the entropy bonus. */
function update(learner: Learner, rollout: Rollout, annealing: number, steps: number): Record<string, number> {
  const { settings, actor, critic, policy, width, stream } = learner;
  const { batchSize, clip, maxGradientNorm } = settings;
  const { advantages, choices } = rollout;
  const centre = mean(advantages);
  const spread = Math.sqrt(mean(advantages.map((advantage) => square(advantage - centre)))) + 1e-8;
  const order = Int32Array.from(advantages, (_, row) => row);
  const inputs = new Float32Array(batchSize * width);
  const actorGradient = new Float32Array(batchSize * policy.outputs);
  const criticGradient = new Float32Array(batchSize);
  const totals = { valueLoss: 0, entropy: 0, clipped: 0 };

  for (let epoch = 0; epoch < settings.epochs; epoch++) {
    shuffle(order, stream);
    for (let first = 0; first < order.length; first += batchSize) {
      const size = Math.min(batchSize, order.length - first);
      for (let i = 0; i < size; i++) {
        for (let j = 0, from = order[first + i] * width; j < width; j++)
          inputs[i * width + j] = rollout.observations[from + j];
      }
      const outputs = actor.forward(inputs, size);
      const values = critic.forward(inputs, size);
      for (let i = 0; i < size; i++) {
        const row = order[first + i];
        const at = row * policy.choiceWidth;
        policy.load(outputs, i * policy.outputs);
        const ratio = exp(policy.logProbability(choices, at) - rollout.logProbabilities[row]);
        const advantage = (advantages[row] - centre) / spread;
        // The objective is min(ratio · A, clip(ratio) · A), which is flat wherever the clip is the smaller.
        const isClipped = advantage > 0 ? ratio > 1 + clip : ratio < 1 - clip;
        const logWeight = isClipped ? 0 : (-ratio * advantage) / size;
        policy.differentiate(
          choices,
          at,
          logWeight,
          (-annealing * settings.entropy) / size,
          actorGradient,
          i * policy.outputs,
        );

        const error = values[i] - (rollout.values[row] + advantages[row]);
        criticGradient[i] = error / size;
        totals.valueLoss += error * error;
        totals.entropy += policy.entropy();
        totals.clipped += isClipped ? 1 : 0;
      }
      const learningRate = annealing * settings.learningRate;
      const actorNorm = actor.learn(actorGradient, learningRate, maxGradientNorm);
      const criticNorm = critic.learn(criticGradient, learningRate, maxGradientNorm);
      checkLoss("ppo", steps, totals.valueLoss + totals.entropy, actorNorm + criticNorm);
    }
  }
  const samples = settings.epochs * order.length;
  return Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, total / samples]));
}

export const ppoAgent: Agent<Settings, PpoState> = {
  type: "ppo",
  settings: settingsSchema,
  start,

  async advance(state, task) {
    migratePpo(state);
    const { settings } = task;
    const open = await loadBackend(settings.backend);
    const player = playerOf(task, state.envSlots);
    const [actor, critic] = [state.actor, state.critic].map((saved) =>
      open(saved, Math.max(settings.batchSize, settings.copies)),
    );
    try {
      const policy = distributionOver(player.actionSpace);
      const stream = createStream(task.seed, "ppo", state.steps);
      const learner = { settings, actor, critic, policy, stream, width: state.actor.sizes[0] };
      const progress = state.steps / task.steps;
      const rollout = collect(learner, player);
      state.steps += rollout.advantages.length;
      const metrics = update(learner, rollout, settings.anneal ? 1 - progress : 1, state.steps);
      state.actor = actor.save();
      state.critic = critic.save();
      return { steps: state.steps, metrics: { ...trainingScore(player), ...metrics } };
    } finally {
      actor.close();
      critic.close();
    }
  },

  // The greedy policy takes a Gaussian's means, so the outputs for its spreads are dropped.
  export({ actor }, task) {
    const env = task.makeEnv();
    const { sizes, weights } = withHead(actor.sizes, actor.weights, (row) =>
      row.slice(0, outputCount(env.actionSpace)),
    );
    return networkSource(task, env, sizes, weights);
  },
};
