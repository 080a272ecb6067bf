import { integer, type Stream } from "../../env/core/random.ts";
import { type LearnerSettings, scaledReward } from "./learner.ts";
import type { Player } from "./player.ts";

const [GOES_ON, TRUNCATED, TERMINATED] = [0, 1, 2];

/** A ring of single steps. Returns over several steps are summed when a batch is drawn. */
export interface Replay {
  width: number;
  /** Steps ever added. */
  count: number;
  observations: Float32Array;
  nextObservations: Float32Array;
  actions: Int32Array;
  rewards: Float32Array;
  endings: Uint8Array;
}

export function createReplay(capacity: number, width: number): Replay {
  return {
    width,
    count: 0,
    observations: new Float32Array(capacity * width),
    nextObservations: new Float32Array(capacity * width),
    actions: new Int32Array(capacity),
    rewards: new Float32Array(capacity),
    endings: new Uint8Array(capacity),
  };
}

/** Plays the one action in `actions` on a player of one slot, and stores the step. */
export function playAndStore(replay: Replay, player: Player, actions: Int32Array, settings: LearnerSettings): void {
  const row = replay.count++ % replay.actions.length;
  replay.observations.set(player.observations, row * replay.width);
  player.step(actions);
  replay.nextObservations.set(player.nextObservations, row * replay.width);
  replay.actions[row] = actions[0];
  replay.rewards[row] = scaledReward(player.rewards[0], settings);
  replay.endings[row] = player.terminated[0] ? TERMINATED : player.truncated[0] ? TRUNCATED : GOES_ON;
}

/** Each row's target is `returns + discounts · value(nextObservations)`. */
export function createMinibatch(rows: number, width: number) {
  return {
    observations: new Float32Array(rows * width),
    nextObservations: new Float32Array(rows * width),
    actions: new Int32Array(rows),
    returns: new Float64Array(rows),
    discounts: new Float64Array(rows),
  };
}
export type Minibatch = ReturnType<typeof createMinibatch>;

/** A return stops early at the end of its episode, and at the newest step. Only a termination has no value after it. */
export function drawMinibatch(
  replay: Replay,
  batch: Minibatch,
  returnSteps: number,
  discount: number,
  stream: Stream,
): void {
  const { width, rewards, endings } = replay;
  const capacity = rewards.length;
  const newest = (replay.count - 1) % capacity;
  for (let row = 0; row < batch.actions.length; row++) {
    const first = integer(stream, Math.min(replay.count, capacity));
    let last = first;
    let total = rewards[first];
    let weight = discount;
    for (let steps = 1; steps < returnSteps && endings[last] === GOES_ON && last !== newest; steps++) {
      last = last + 1 === capacity ? 0 : last + 1;
      total += weight * rewards[last];
      weight *= discount;
    }
    for (let i = 0; i < width; i++) {
      batch.observations[row * width + i] = replay.observations[first * width + i];
      batch.nextObservations[row * width + i] = replay.nextObservations[last * width + i];
    }
    batch.actions[row] = replay.actions[first];
    batch.returns[row] = total;
    batch.discounts[row] = endings[last] === TERMINATED ? 0 : weight;
  }
}
