/**
 * Proximal policy optimisation (Schulman et al. 2017), apart from who plays. An agent fills a rollout and updates:
 *
 *     const trainer = await openPpoTrainer({ actor, critic }, actionSpace, settings);
 *     const { rewards, ended, skipped } = trainer.rollout;
 *     for (let step = 0; step < rolloutSteps; step++) {
 *       const actions = trainer.act(step, observations, stream);
 *       // Play them. Then set rewards, ended and, if wanted, skipped at row `step * copies + envSlot`.
 *     }
 *     const metrics = trainer.update(observations, { learningRate, entropy, stream, steps });
 *     Object.assign(state, trainer.save());
 *     trainer.close();
 *
 * - Observations are scaled rows as wide as the critic's inputs. The actor may have fewer, and sees the first columns.
 * - `act` also writes its rows' `choices`, `logProbabilities` and `values` into the rollout.
 * - After a truncation, add the discounted `valuesOf` the final observation to the reward, and set `ended`.
 * - A skipped row trains neither network and stays out of the advantages' mean and spread. Its reward and value still
 *   enter the advantages of the rows before it, unless one of those is `ended`.
 * - A trainer can take any number of rollouts. `update` clears `skipped` for the next.
 *
 * The work on each sample is in ppo-plain.ts, and again in ppo-kernels.ts, which is faster and gives the same bits.
 */
import { integer, type Stream } from "../../env/core/random.ts";
import type { Space } from "../../env/core/spaces.ts";
import type { BackendName } from "../networks/backends.ts";
import type { Network, NetworkState } from "../networks/network.ts";
import { checkLoss, diverged } from "./learner.ts";
import { openKernelPpo } from "./ppo-kernels.ts";
import { openPlainPpo } from "./ppo-plain.ts";

export interface PpoNetworks {
  actor: NetworkState;
  critic: NetworkState;
}

export interface PpoTrainerSettings {
  backend: BackendName;
  copies: number;
  rolloutSteps: number;
  batchSize: number;
  epochs: number;
  discount: number;
  lambda: number;
  clip: number;
  maxGradientNorm: number;
}

/** Rows run by time, and within that by copy. The arrays are valid until the trainer closes. */
export interface Rollout {
  observations: Float32Array;
  /** What was drawn: an action's index, or a Gaussian's sample before it is held to the bounds. */
  choices: Float32Array;
  logProbabilities: Float64Array;
  /** It has one more time than the others, for where the rollout ends. */
  values: Float64Array;
  rewards: Float64Array;
  /** 1 where an episode ended with this row. */
  ended: Uint8Array;
  /** 1 for a row to leave out of the update. */
  skipped: Uint8Array;
}

/** Sums over the samples of an update. */
export type PpoTotals = Record<"valueLoss" | "entropy" | "clipped", number>;

export interface PpoUpdate {
  learningRate: number;
  /** The weight of the entropy bonus. */
  entropy: number;
  /** Shuffles the rows. */
  stream: Stream;
  /** The steps so far, for the message if the networks diverge. */
  steps: number;
}

export interface PpoTrainer {
  readonly rollout: Rollout;
  /** Draws an action for each copy and records them as the rollout's `step`. The next call overwrites the result. */
  act(step: number, observations: Float32Array, stream: Stream): Float64Array;
  /** The critic's value of each of up to `copies` rows. The next `act` or `valuesOf` overwrites the result. */
  valuesOf(observations: Float32Array, rows: number): Float32Array;
  /** Trains on the rollout, after which the copies stand at `observations`. Gives means over the samples. */
  update(observations: Float32Array, update: PpoUpdate): PpoTotals;
  save(): PpoNetworks;
  close(): void;
}

/** The work on each sample, and the arrays that it reads. */
export interface PpoWork extends Pick<Rollout, "observations" | "choices" | "logProbabilities"> {
  actor: Network;
  critic: Network;
  /** For each row, its normalised advantage and the critic's target. */
  advantages: Float64Array;
  returns: Float64Array;
  /** The rows to train on. A minibatch is a stretch of this list. */
  order: Int32Array;
  /** Draws for one row of each copy, from `firstRow` on. It records their choices, and gives their actions. */
  draw(firstRow: number, stream: Stream): Float64Array;
  /** One step of both networks on `size` rows from `order[first]`. Gives the sum of their gradients' lengths. */
  learn(first: number, size: number, update: PpoUpdate, totals: PpoTotals): number;
}
export type OpenPpoWork = (networks: PpoNetworks, actionSpace: Space, settings: PpoTrainerSettings) => Promise<PpoWork>;

/**
 * Generalised advantage estimation. Rows run by time, and within that by copy; `values` has one more time than the
 * others. The reward of a truncated step already holds the discounted value of where it led.
 */
export function estimateAdvantages(
  { rewards, ended, values }: Record<"rewards" | "ended" | "values", ArrayLike<number>>,
  { copies, discount, lambda }: Pick<PpoTrainerSettings, "copies" | "discount" | "lambda">,
): Float64Array {
  const advantages = new Float64Array(values.length);
  for (let row = rewards.length - 1; row >= 0; row--) {
    const future = ended[row] ? 0 : discount * (values[row + copies] + lambda * advantages[row + copies]);
    advantages[row] = rewards[row] + future - values[row];
  }
  return advantages.subarray(0, rewards.length);
}

/** Fills the work's targets, and gives the part of its `order` that lists the rows to train on. */
function prepareTargets(work: PpoWork, rollout: Rollout, settings: PpoTrainerSettings): Int32Array {
  const advantages = estimateAdvantages(rollout, settings);
  const { order } = work;
  let count = 0;
  let total = 0;
  for (let row = 0; row < advantages.length; row++) {
    if (rollout.skipped[row]) continue;
    order[count++] = row;
    total += advantages[row];
  }
  const centre = total / count;
  let squares = 0;
  for (let i = 0; i < count; i++) squares += (advantages[order[i]] - centre) * (advantages[order[i]] - centre);
  const spread = Math.sqrt(squares / count) + 1e-8;
  for (let row = 0; row < advantages.length; row++) {
    work.advantages[row] = (advantages[row] - centre) / spread;
    work.returns[row] = rollout.values[row] + advantages[row];
  }
  return order.subarray(0, count);
}

function shuffle(order: Int32Array, stream: Stream): void {
  for (let i = order.length - 1; i > 0; i--) {
    const other = integer(stream, i + 1);
    const row = order[i];
    order[i] = order[other];
    order[other] = row;
  }
}

/**
 * Opens copies of the two networks, with an empty rollout. Close the trainer before `advance` returns.
 *
 * @param openWork By default the kernels, wherever they apply: on `simd`, with discrete actions.
 */
export async function openPpoTrainer(
  networks: PpoNetworks,
  actionSpace: Space,
  settings: PpoTrainerSettings,
  openWork: OpenPpoWork = settings.backend === "simd" && actionSpace.kind === "discrete" ? openKernelPpo : openPlainPpo,
): Promise<PpoTrainer> {
  const { copies, rolloutSteps, batchSize, epochs } = settings;
  const width = networks.critic.sizes[0];
  if (networks.actor.sizes[0] > width) throw new RangeError("the actor cannot have more inputs than the critic");
  const work = await openWork(networks, actionSpace, settings);
  const { actor, critic, observations, choices, logProbabilities } = work;
  const rows = copies * rolloutSteps;
  const [values, rewards] = [new Float64Array(rows + copies), new Float64Array(rows)];
  const [ended, skipped] = [new Uint8Array(rows), new Uint8Array(rows)];
  const rollout = { observations, choices, logProbabilities, values, rewards, ended, skipped };

  function recordValues(firstRow: number, seen: Float32Array): void {
    if (seen.length !== copies * width)
      throw new RangeError(`expected ${copies} × ${width} inputs, not ${seen.length}`);
    const outputs = critic.forward(seen, copies);
    for (let envSlot = 0; envSlot < copies; envSlot++) values[firstRow + envSlot] = outputs[envSlot];
  }

  return {
    rollout,

    act(step, seen, stream) {
      const firstRow = step * copies;
      recordValues(firstRow, seen);
      observations.set(seen, firstRow * width);
      const actions = work.draw(firstRow, stream);
      for (let row = firstRow; row < firstRow + copies; row++) {
        if (Number.isNaN(logProbabilities[row])) throw diverged("ppo's action probabilities became NaN");
      }
      return actions;
    },

    valuesOf: (seen, count) => critic.forward(seen, count),

    update(seen, update) {
      recordValues(rows, seen);
      const order = prepareTargets(work, rollout, settings);
      skipped.fill(0);
      const totals = { valueLoss: 0, entropy: 0, clipped: 0 };
      for (let epoch = 0; epoch < epochs; epoch++) {
        shuffle(order, update.stream);
        for (let first = 0; first < order.length; first += batchSize) {
          const norm = work.learn(first, Math.min(batchSize, order.length - first), update, totals);
          checkLoss("ppo", update.steps, totals.valueLoss + totals.entropy, norm);
        }
      }
      const samples = Math.max(epochs * order.length, 1);
      const { valueLoss, entropy, clipped } = totals;
      return { valueLoss: valueLoss / samples, entropy: entropy / samples, clipped: clipped / samples };
    },

    save: () => ({ actor: actor.save(), critic: critic.save() }),
    close() {
      actor.close();
      critic.close();
    },
  };
}
