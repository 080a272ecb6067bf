import { integer, type Stream } from "../../env/core/random.ts";
import { type LearnerSettings, scaledReward } from "./learner.ts";
import type { Player } from "./player.ts";

const [GOES_ON, TRUNCATED, TERMINATED] = [0, 1, 2];
const COLUMNS = ["observations", "nextObservations", "actions", "rewards", "endings"] as const;

/**
 * A ring of single steps, by time and within that by copy of the environment. Returns over several steps are summed
 * when a batch is drawn.
 */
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

/** The same steps in a longer ring. */
export function enlarged(replay: Replay, capacity: number): Replay {
  const [larger, before] = [createReplay(capacity, replay.width), replay.actions.length];
  for (larger.count = 0; larger.count < replay.count; larger.count++) {
    const [from, to] = [larger.count % before, larger.count % capacity];
    for (const name of COLUMNS) {
      const width = replay[name].length / before;
      larger[name].set(replay[name].subarray(from * width, (from + 1) * width), to * width);
    }
    // A step that was overwritten has a later one in its place, which does not lead on to the next row.
    if (larger.count < replay.count - before) larger.endings[to] ||= TRUNCATED;
  }
  return larger;
}

/** Plays one action in each of the player's slots, and stores the steps. */
export function playAndStore(replay: Replay, player: Player, actions: Int32Array, settings: LearnerSettings): void {
  const capacity = replay.actions.length;
  const firstRow = replay.count % capacity;
  storeRows(player.observations, replay.observations, firstRow * replay.width);
  player.step(actions);
  storeRows(player.nextObservations, replay.nextObservations, firstRow * replay.width);
  for (let envSlot = 0; envSlot < player.size; envSlot++) {
    const row = replay.count++ % capacity;
    replay.actions[row] = actions[envSlot];
    replay.rewards[row] = scaledReward(player.rewards[envSlot], settings);
    replay.endings[row] = player.terminated[envSlot] ? TERMINATED : player.truncated[envSlot] ? TRUNCATED : GOES_ON;
  }
}

function storeRows(rows: Float32Array, ring: Float32Array, start: number): void {
  if (start + rows.length <= ring.length) ring.set(rows, start);
  else for (let i = 0; i < rows.length; i++) ring[(start + i) % ring.length] = rows[i];
}

/** Brings `to` up to date with `from`, of which it is an earlier copy. */
export function copyNewSteps(from: Replay, to: Replay): void {
  const capacity = from.actions.length;
  for (let count = Math.max(to.count, from.count - capacity); count < from.count; ) {
    const first = count % capacity;
    const end = Math.min(first + from.count - count, capacity);
    for (const name of COLUMNS) {
      const width = from[name].length / capacity;
      to[name].set(from[name].subarray(first * width, end * width), first * width);
    }
    count += end - first;
  }
  to.count = from.count;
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
type Minibatch = ReturnType<typeof createMinibatch>;

export interface ReturnSettings {
  returnSteps: number;
  discount: number;
  /** A copy's next step lies this many rows on. */
  copies: number;
}

/** A return stops early at the end of its episode, and at the newest step. Only a termination has no value after it. */
export function drawMinibatch(replay: Replay, batch: Minibatch, settings: ReturnSettings, stream: Stream): void {
  const { returnSteps, discount, copies } = settings;
  const { width, rewards, endings } = replay;
  const capacity = rewards.length;
  const newest = (replay.count - 1) % capacity;
  for (let row = 0; row < batch.actions.length; row++) {
    const first = integer(stream, Math.min(replay.count, capacity));
    let last = first;
    let total = rewards[first];
    let weight = discount;
    const age = (newest - first + capacity) % capacity;
    for (let steps = 1; steps < returnSteps && endings[last] === GOES_ON && steps * copies <= age; steps++) {
      last = (last + copies) % capacity;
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
