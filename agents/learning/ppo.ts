/**
 * Proximal policy optimisation (Schulman et al. 2017), with generalised advantage estimation and separate actor and
 * critic networks. The trainer comes first, and then the `ppo` agent, which plays an environment for it.
 *
 * The threads of a team share the copies of the environment, then the two networks, and then each network's shards.
 */
import { z } from "zod";
import { hasEnded } from "../../env/core/batch.ts";
import { InputError } from "../../env/core/errors.ts";
import { exp, log } from "../../env/core/math.ts";
import { createStream, integer, type Stream } from "../../env/core/random.ts";
import { actionWidth, type Space, writeAction } from "../../env/core/spaces.ts";
import type { Agent } from "../agent.ts";
import { networkSource, startingWeights } from "../export/network.ts";
import { loadBackend } from "../networks/backends.ts";
import { outputCount, withHead } from "../networks/layers.ts";
import { type NetworkState, randomWeights, stateOf } from "../networks/network.ts";
import { ALONE, gather, gatherColumns, partsOf, type Share, shareOf } from "../team.ts";
import { distributionOver } from "./distributions.ts";
import { checkLoss, diverged, learnerFields, scaledReward, trainingScore } from "./learner.ts";
import { createEnvSlots, type EnvSlot, gatherPlay, playerOf } from "./player.ts";
import { openPpoKernels } from "./ppo-kernels.ts";
import { addTotals, type Learner, noTotals, shardCount } from "./shards.ts";

const settingsSchema = z.strictObject({
  ...learnerFields,
  learningRate: z.number().positive().default(3e-4).describe("Adam's step size"),
  maxGradientNorm: z
    .number()
    .positive()
    .default(0.5)
    .describe("A longer gradient is scaled down to this length, in each of the two networks"),
  copies: z.int().min(1).max(256).default(8).describe("Environments played side by side"),
  rolloutSteps: z.int().min(1).max(16_384).default(256).describe("Steps of each copy between updates"),
  epochs: z.int().min(1).max(100).default(10).describe("Passes over each rollout"),
  lambda: z.number().min(0).max(1).default(0.95).describe("Of generalised advantage estimation"),
  clip: z.number().positive().default(0.2).describe("How far the probability ratio may move from 1"),
  entropy: z.number().min(0).default(0).describe("The weight of the entropy bonus, annealed like the learning rate"),
  spread: z.number().positive().default(0.5).describe("Of continuous actions at first, where their bounds are ±1"),
  samples: z.boolean().optional().describe("In the sprint: the exported policy draws its actions, as in training"),
});
type Settings = z.output<typeof settingsSchema>;
type AgentOnly =
  "hidden" | "anneal" | "rewardScale" | "rewardLimit" | "learningRate" | "entropy" | "spread" | "samples";

/** The actor may have fewer inputs than the critic, and then sees the first columns of each observation. */
export interface PpoNetworks {
  actor: NetworkState;
  critic: NetworkState;
}

/** What whoever plays must write after each step of its copies, at the row `step * copies + envSlot`. */
export interface Rollout {
  /** After a truncation, add the discounted value of the final observation. */
  rewards: Float64Array;
  /** 1 where an episode ended with this row. */
  ended: Uint8Array;
  /** 1 for a row that is to train neither network. Its reward and value still enter the advantages before it. */
  skipped: Uint8Array;
}

/** `stream` shuffles the rows, and `steps` only dates an error. */
type Schedule = Record<"learningRate" | "entropy" | "steps", number> & { stream: Stream };

/** Generalised advantage estimation. `values` has one more step than the others, for where the rollout ends. */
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

/** Shifts and scales `values` so that those at `rows` have a mean of 0 and a standard deviation of 1. */
function normalise(values: Float64Array, rows: Int32Array): void {
  let [total, squares] = [0, 0];
  for (let i = 0; i < rows.length; i++) total += values[rows[i]];
  const mean = total / rows.length;
  for (let i = 0; i < rows.length; i++) squares += (values[rows[i]] - mean) * (values[rows[i]] - mean);
  const deviation = Math.sqrt(squares / rows.length) + 1e-8;
  for (let row = 0; row < values.length; row++) values[row] = (values[row] - mean) / deviation;
}

function shuffle(rows: Int32Array, stream: Stream): void {
  for (let i = rows.length - 1; i > 0; i--) {
    const other = integer(stream, i + 1);
    const row = rows[i];
    rows[i] = rows[other];
    rows[other] = row;
  }
}

/** With fewer copies than this to each thread, another thread would shorten a rollout by less than its messages take. */
const COPIES_A_THREAD = 8;
const MOST_THREADS = 16;

export const ppoThreads = ({ copies, hidden, batchSize }: Pick<Settings, "copies" | "hidden" | "batchSize">): number =>
  Math.min(Math.max(Math.floor(copies / COPIES_A_THREAD), 2 * shardCount(hidden, batchSize)), MOST_THREADS);

/**
 * Opens copies of the two networks, for any number of rollouts and updates. Close it before `advance` returns.
 *
 * @param played The copies that this thread plays.
 * @param usesKernels Runs `sampleActions` and `learners` from ppo-kernels.ts, which are faster. They give the same
 * bits, except that they sum a large minibatch's gradient in shards.
 */
export async function openPpoTrainer(
  networks: PpoNetworks,
  actionSpace: Space,
  settings: Omit<Settings, AgentOnly>,
  played: Share = shareOf(ALONE, settings.copies),
  usesKernels = settings.backend === "simd",
) {
  const { copies, rolloutSteps, batchSize, epochs, clip, maxGradientNorm } = settings;
  const [rows, maxRows] = [copies * rolloutSteps, Math.max(batchSize, copies)];
  const [actorWidth, width] = [networks.actor.sizes[0], networks.critic.sizes[0]];
  const policy = distributionOver(actionSpace);
  const open = await loadBackend(settings.backend);
  const kernels = usesKernels
    ? await openPpoKernels(networks.actor, networks.critic, actionSpace, settings)
    : undefined;
  const { actor, critic, observations, choices, logProbabilities, advantages, returns, order } = kernels ?? {
    actor: open(networks.actor, maxRows),
    critic: open(networks.critic, maxRows),
    observations: new Float32Array((rows + copies) * width),
    choices: new Float32Array(rows * policy.choiceWidth),
    logProbabilities: new Float64Array(rows),
    advantages: new Float64Array(rows),
    returns: new Float64Array(rows),
    order: new Int32Array(rows),
  };
  const [values, rewards] = [new Float64Array(rows + copies), new Float64Array(rows)];
  const [ended, skipped] = [new Uint8Array(rows), new Uint8Array(rows)];
  const allActions = kernels?.actions ?? new Float64Array(copies * actionWidth(actionSpace));
  const actions = allActions.subarray(0, (played.end - played.first) * actionWidth(actionSpace));
  const inputs = new Float32Array(maxRows * width);
  const [actorGradient, criticGradient] = [new Float32Array(batchSize * policy.outputs), new Float32Array(batchSize)];

  /** The first `columns` of `count` observations, as a network's inputs. */
  function inputsOf(count: number, columns: number, rowOf: (i: number) => number): Float32Array {
    for (let i = 0; i < count; i++) {
      for (let j = 0, from = rowOf(i) * width; j < columns; j++) inputs[i * columns + j] = observations[from + j];
    }
    return inputs;
  }

  function sampleActions(firstRow: number, streams: readonly Stream[]): void {
    const rowOf = (i: number): number => firstRow + i;
    const outputs = actor.forward(inputsOf(streams.length, actorWidth, rowOf), streams.length);
    for (let i = 0, row = firstRow; i < streams.length; i++, row++) {
      policy.load(outputs, i * policy.outputs);
      writeAction(policy.draw(streams[i], choices, row * policy.choiceWidth), actions, i);
      logProbabilities[row] = policy.logProbability(choices, row * policy.choiceWidth);
    }
  }

  /** loss = −mean(min(ratio · A, clamp(ratio, 1 − clip, 1 + clip) · A)) − entropyWeight · mean(entropy) */
  const actorLearner: Learner = (first, size, { learningRate, entropy: entropyWeight }, totals) => {
    const rowOf = (i: number): number => order[first + i];
    const outputs = actor.forward(inputsOf(size, actorWidth, rowOf), size);
    for (let i = 0; i < size; i++) {
      const row = rowOf(i);
      const at = row * policy.choiceWidth;
      policy.load(outputs, i * policy.outputs);
      const ratio = exp(policy.logProbability(choices, at) - logProbabilities[row]);
      // The loss is flat where the clipped term is the smaller. Elsewhere, d ratio = ratio · d logProbability.
      const isClipped = advantages[row] > 0 ? ratio > 1 + clip : ratio < 1 - clip;
      const logWeight = isClipped ? 0 : (-ratio * advantages[row]) / size;
      policy.differentiate(choices, at, logWeight, -entropyWeight / size, actorGradient, i * policy.outputs);
      totals.entropy += policy.entropy();
      totals.clipped += isClipped ? 1 : 0;
    }
    return actor.learn(actorGradient, learningRate, maxGradientNorm);
  };

  /** loss = mean((value − return)²) / 2 */
  const criticLearner: Learner = (first, size, { learningRate }, totals) => {
    const rowOf = (i: number): number => order[first + i];
    const newValues = critic.forward(inputsOf(size, width, rowOf), size);
    for (let i = 0; i < size; i++) {
      const error = newValues[i] - returns[rowOf(i)];
      criticGradient[i] = error / size;
      totals.valueLoss += error * error;
    }
    return critic.learn(criticGradient, learningRate, maxGradientNorm);
  };

  /** Fills in the copies that other threads played, and then the value of every observation. */
  async function completeRollout(): Promise<void> {
    await gatherColumns(played, [
      [observations, width],
      [choices, policy.choiceWidth],
      [logProbabilities, 1],
      [rewards, 1],
      [ended, 1],
      [skipped, 1],
    ]);
    const valued = shareOf(played.team, values.length);
    for (let row = valued.first; row < valued.end; row += maxRows) {
      const size = Math.min(maxRows, valued.end - row);
      values.set(critic.forward(observations.subarray(row * width), size).subarray(0, size), row);
    }
    await gatherColumns(valued, [[values, 1]]);
  }

  /** Neither network's steps depend on the other's, so a team divides them and meets again only at the end. */
  async function trainOn(kept: Int32Array, now: Schedule) {
    const [both, learners] = [[actor, critic], kernels?.learners ?? [actorLearner, criticLearner]] as const;
    const trained = shareOf(played.team, both.length, kernels?.shardCount ?? 1);
    const own = Array.from(partsOf(trained), (index) => ({ index, totals: noTotals() }));
    for (let epoch = 0; epoch < epochs; epoch++) {
      shuffle(kept, now.stream);
      for (let first = 0; first < kept.length; first += batchSize) {
        const size = Math.min(batchSize, kept.length - first);
        for (const { index, totals } of own) {
          const norm = await learners[index](first, size, now, totals, trained.crew);
          checkLoss("ppo", now.steps, totals.valueLoss + totals.entropy, norm);
        }
      }
    }
    const ownResults = own.map(({ index, totals }) => ({ state: both[index].save(), totals }));
    const results = await gather(trained, ownResults);
    for (const [index, { state }] of results.entries()) both[index].setWeights(state.weights);
    const totals = noTotals();
    for (const result of results) addTotals(totals, result.totals, 1 / Math.max(epochs * kept.length, 1));
    return { networks: { actor: results[0].state, critic: results[1].state }, totals };
  }

  return {
    rollout: { rewards, ended, skipped, values, logProbabilities },

    /**
     * Samples an action for each played copy's scaled observation, as the rollout's `step`. The next call overwrites
     * them. Each copy draws from its own stream, and so acts the same whichever thread plays it.
     */
    act(step: number, seen: Float32Array, streams: readonly Stream[]): Float64Array {
      const firstRow = step * copies + played.first;
      observations.set(seen, firstRow * width);
      (kernels?.sampleActions ?? sampleActions)(firstRow, streams);
      for (let row = firstRow; row < firstRow + streams.length; row++) {
        if (Number.isNaN(logProbabilities[row])) throw diverged("ppo's action probabilities became NaN");
      }
      return actions;
    },

    valueAt: (observation: Float32Array): number => critic.forward(observation, 1)[0],

    /** Trains on the rollout, after which the played copies stand at `seen`. Gives the networks, and mean metrics. */
    async update(seen: Float32Array, now: Schedule) {
      observations.set(seen, (rows + played.first) * width);
      await completeRollout();
      let count = 0;
      for (let row = 0; row < rows; row++) if (!skipped[row]) order[count++] = row;
      skipped.fill(0);
      const kept = order.subarray(0, count);

      advantages.set(estimateAdvantages({ rewards, ended, values }, settings));
      for (let row = 0; row < rows; row++) returns[row] = values[row] + advantages[row];
      normalise(advantages, kept);
      return trainOn(kept, now);
    },

    close() {
      actor.close();
      critic.close();
    },
  };
}

export const ppoAgent: Agent<Settings, PpoNetworks & { steps: number; envSlots: EnvSlot[] }> = {
  type: "ppo",
  settings: settingsSchema,
  leastSteps: ({ copies, rolloutSteps }) => copies * rolloutSteps,
  // TensorFlow.js is too slow to start, and too large, to load in each thread.
  mostThreads: (settings) => (settings.backend === "simd" ? ppoThreads(settings) : 1),

  async start(task) {
    const { backend, hidden, copies, spread } = task.settings;
    // A missing back end is found before the run takes a folder.
    await loadBackend(backend);
    const env = task.makeEnv();
    const space = env.actionSpace;
    const isContinuous = space.kind === "box";
    const unbounded = isContinuous && space.names.find((_, i) => !Number.isFinite(space.high[i] - space.low[i]));
    if (unbounded) throw new InputError(`ppo needs finite bounds on the action "${unbounded}"`);
    const body = [env.observationSpace.names.length, ...hidden];
    const actions = outputCount(space);
    const stream = createStream(task.seed, "weights");
    const greedy = startingWeights(task, env, [...body, actions]) ?? randomWeights([...body, actions], stream, 0.01);
    // A Gaussian has a second output for each action: the logarithm of its standard deviation.
    const actor = withHead([...body, actions], greedy, (row) => (isContinuous ? [...row, ...row.map(() => 0)] : row));
    if (isContinuous) actor.weights.fill(log(spread), -actions);
    return {
      steps: 0,
      actor: stateOf(actor.sizes, actor.weights),
      critic: stateOf([...body, 1], randomWeights([...body, 1], stream, 0.1)),
      envSlots: createEnvSlots(copies),
    };
  },

  /** One rollout, and one update on it. */
  async advance(state, task) {
    const { settings } = task;
    const player = playerOf(task, state.envSlots);
    const width = player.observationSpace.names.length;
    const played = shareOf(task.team ?? ALONE, settings.copies);
    const streams = Array.from(partsOf(played), (copy) => createStream(task.seed, `ppo-${copy}`, state.steps));
    const annealing = settings.anneal ? 1 - state.steps / task.steps : 1;
    const trainer = await openPpoTrainer(state, player.actionSpace, settings, played);
    const { rewards, ended } = trainer.rollout;
    try {
      for (let step = 0; step < settings.rolloutSteps && !played.isSpare; step++) {
        player.step(trainer.act(step, player.observations, streams));
        for (let envSlot = 0, row = step * settings.copies + played.first; envSlot < player.size; envSlot++, row++) {
          const bootstraps = player.truncated[envSlot] && !player.terminated[envSlot];
          const finalValue = bootstraps ? trainer.valueAt(player.nextObservations.subarray(envSlot * width)) : 0;
          rewards[row] = scaledReward(player.rewards[envSlot], settings) + settings.discount * finalValue;
          ended[row] = hasEnded(player, envSlot) ? 1 : 0;
        }
      }
      const scores = await gatherPlay(played, player, state.envSlots);
      const steps = state.steps + rewards.length;
      const [learningRate, entropy] = [annealing * settings.learningRate, annealing * settings.entropy];
      const stream = createStream(task.seed, "ppo", state.steps);
      const { networks, totals } = await trainer.update(player.observations, { learningRate, entropy, stream, steps });
      Object.assign(state, networks, { steps });
      return { steps, metrics: { ...trainingScore(scores), ...totals } };
    } finally {
      trainer.close();
    }
  },

  // The greedy policy takes a Gaussian's means, so the outputs for its deviations are dropped.
  export({ actor }, task) {
    const env = task.makeEnv();
    const greedy = withHead(actor.sizes, actor.weights, (row) => row.slice(0, outputCount(env.actionSpace)));
    return networkSource(task, { ...greedy, samples: task.settings.samples }, env);
  },
};
