/** Plays a batch of environments for a learner, and picks its episodes up again after a checkpoint. */
import { type BatchEnv, createBatchEnv, hasEnded } from "../../env/core/batch.ts";
import { InputError } from "../../env/core/errors.ts";
import { type Action, actionAt, actionWidth, writeAction } from "../../env/core/spaces.ts";
import type { Task } from "../agent.ts";
import { scaleInto, scalingOf } from "../networks/scaling.ts";
import { ALONE, gather, type Share, shareOf } from "../team.ts";

/**
 * How far one copy of the environment has come, as plain data for an agent's state. An environment cannot be stored,
 * but an episode is a function of its seed and its actions, so it can be played again up to here.
 */
export interface EnvSlot {
  /** The number of the episode under way, from 0. */
  episode: number;
  /** That episode's actions so far. */
  actions: Action[];
}

/**
 * Makes the record of a batch that has not yet played. Keep it in the agent's state, and hand it to `playerOf`.
 *
 * @param count The number of copies of the environment to play side by side.
 * @returns One record for each copy.
 */
export function createEnvSlots(count: number): EnvSlot[] {
  if (!Number.isInteger(count) || count < 1) {
    throw new InputError(`createEnvSlots needs a whole number of copies, at least 1, not ${count}`);
  }
  return Array.from({ length: count }, () => ({ episode: 0, actions: [] }));
}

/** A batch whose observations are scaled for a network. Each step overwrites the arrays: copy what you keep. */
export interface Player
  extends Pick<BatchEnv, "size" | "observationSpace" | "actionSpace" | "rewards" | "terminated" | "truncated"> {
  /** One scaled row for each slot: the observation that its next action answers. */
  readonly observations: Float32Array;
  /** One scaled row for each slot: where its last action led, even if a new episode has begun since. */
  readonly nextObservations: Float32Array;
  /**
   * Plays one action in each slot, and records it there. A slot whose episode ends starts its next at once.
   *
   * @param actions One number for each slot if actions are discrete, and otherwise one row for each slot.
   */
  step(actions: ArrayLike<number>): void;
  /** Gives the scores of the episodes that have ended since the last call. No checkpoint holds them. */
  takeScores(): number[];
}

/** Brings each slot to where its record stands. Slots with fewer actions wait for the others. */
function catchUp(batch: BatchEnv, seed: number, envSlots: readonly EnvSlot[], firstSlot: number): void {
  batch.reset({ seed, firstSlot, episodes: envSlots.map(({ episode }) => episode) });
  const actions = new Float64Array(batch.size * actionWidth(batch.actionSpace));
  const longest = Math.max(...envSlots.map((record) => record.actions.length));
  for (let step = 0; step < longest; step++) {
    const active = envSlots.map((record) => (step < record.actions.length ? 1 : 0));
    for (const [envSlot, record] of envSlots.entries()) {
      if (active[envSlot]) writeAction(record.actions[step], actions, envSlot);
    }
    batch.step(actions, active);
  }
}

/** In a team, it plays only this thread's share of the slots. */
function createPlayer(task: Task, allSlots: readonly EnvSlot[]): Player {
  const { first, end } = shareOf(task.team ?? ALONE, allSlots.length);
  const envSlots = allSlots.slice(first, end);
  const batch = createBatchEnv(task.makeEnv, envSlots.length);
  const { size, observationSpace, actionSpace, rewards, terminated, truncated } = batch;
  const width = observationSpace.names.length;
  const scaling = scalingOf(observationSpace);
  const [observations, nextObservations] = Array.from({ length: 2 }, () => new Float32Array(size * width));
  const scores: number[] = [];

  function refuse(envSlot: number, what: string): never {
    const { episode, actions } = envSlots[envSlot];
    throw new InputError(`${task.environment.id} gave ${what}, after ${actions.length} steps of episode ${episode}`);
  }

  function scaleRow(envSlot: number, raw: Float64Array, scaled: Float32Array): void {
    scaleInto(scaling, raw, scaled, envSlot * width);
    for (let i = 0; i < width; i++) {
      if (Number.isNaN(raw[envSlot * width + i]))
        refuse(envSlot, `NaN as its observation "${observationSpace.names[i]}"`);
    }
  }

  function recordStep(envSlot: number, action: Action): void {
    if (!Number.isFinite(rewards[envSlot])) refuse(envSlot, `the reward ${rewards[envSlot]}`);
    const record = envSlots[envSlot];
    record.actions.push(action);
    if (hasEnded(batch, envSlot)) {
      scaleRow(envSlot, batch.finalObservations, nextObservations);
      scores.push(batch.scores[envSlot]);
      record.episode++;
      record.actions.length = 0;
      scaleRow(envSlot, batch.observations, observations);
    } else {
      scaleRow(envSlot, batch.observations, observations);
      for (let i = envSlot * width; i < (envSlot + 1) * width; i++) nextObservations[i] = observations[i];
    }
  }

  catchUp(batch, task.seed, envSlots, first);
  for (let envSlot = 0; envSlot < size; envSlot++) scaleRow(envSlot, batch.observations, observations);
  return {
    ...{ size, observationSpace, actionSpace, observations, nextObservations, rewards, terminated, truncated },
    step(actions) {
      batch.step(actions);
      for (let envSlot = 0; envSlot < size; envSlot++) recordStep(envSlot, actionAt(actionSpace, actions, envSlot));
    },
    takeScores: () => scores.splice(0),
  };
}

const players = new WeakMap<readonly EnvSlot[], Player>();

/**
 * Gives the batch that plays a task's training episodes. Call it in each `advance`. After a resume, the first call
 * plays each unfinished episode again; only `observations` then means anything before the next `step`.
 *
 * @param task The agent's task, whose environment and seed decide the episodes.
 * @param envSlots The records from `createEnvSlots`, in the agent's state. Each step updates them in place.
 * @returns The same player for as long as `envSlots` is the same array.
 */
export function playerOf(task: Task, envSlots: readonly EnvSlot[]): Player {
  const player = players.get(envSlots) ?? createPlayer(task, envSlots);
  players.set(envSlots, player);
  return player;
}

/** Brings up to date the records of the slots that a team's other threads play. Gives all of their `takeScores`. */
export async function gatherPlay(share: Share, player: Player, envSlots: readonly EnvSlot[]): Promise<number[]> {
  if (share.team.length === 1) return player.takeScores();
  const all = await gather(share, [{ records: envSlots.slice(share.first, share.end), scores: player.takeScores() }]);
  for (const [slot, record] of all.flatMap(({ records }) => records).entries()) Object.assign(envSlots[slot], record);
  return all.flatMap(({ scores }) => scores);
}
