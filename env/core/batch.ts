/** Copies of an environment that play episode after episode: a batch on flat arrays, and a vector of plain results. */
import { noteActivity } from "./activity.ts";
import type { Env, ResetResult, StepResult } from "./env.ts";
import { InputError } from "./errors.ts";
import { deriveSeed } from "./random.ts";
import { make, makeSimulator } from "./registry.ts";
import { type BatchArrays, createCopies, hasEnded, type Simulator, simulateCopies } from "./simulator.ts";
import { type Action, actionWidth } from "./spaces.ts";

export { hasEnded };

/** Copies of an environment that play episode after episode. A slot starts its next within the step that ends one. */
export interface BatchEnv extends BatchArrays {
  /**
   * Where the last step ended an episode: the observation that it led to, since `observations` already starts the
   * next episode. Store and bootstrap from this one. Other rows mean nothing.
   */
  readonly finalObservations: Float64Array;
  /**
   * Starts an episode in every slot. Episode `n` of a slot is reset with `vectorSeed(seed, slot, n)`.
   *
   * @param args.seed Starts each slot's episodes afresh. Without it they go on from the last seed, which is 0 at first.
   * @param args.episodes The number of the episode to start in each slot, to go on from a checkpoint.
   * @param args.firstSlot With `seed`: this batch plays the episodes of a larger one's slots, from this slot on.
   */
  reset(args?: { seed?: number; episodes?: ArrayLike<number>; firstSlot?: number }): void;
  /**
   * Plays one action in each slot, and writes the results into the arrays.
   *
   * @param actions One number for each slot if actions are discrete, and otherwise one row for each slot.
   * @param active One entry for each slot. A slot with 0 stands still, with a reward of 0. By default all play.
   */
  step(actions: ArrayLike<number>, active?: ArrayLike<number>): void;
}

/** The reset seed of one episode of one slot. Unlike `seed + slot`, it is shared by no neighbouring run. */
export const vectorSeed = (seed: number, slot: number, episode: number): number =>
  deriveSeed(seed, `copy-${slot}`, episode);

function checkLength(name: string, given: ArrayLike<number>, size: number, width = 1): void {
  if (given?.length === size * width) return;
  throw new InputError(`${name} must be ${size} × ${width} numbers, not ${given?.length ?? given}`);
}

/**
 * The modes have Gymnasium's names. Under `NextStep`, a slot that ended keeps its last observation, and spends the
 * following step on its reset: that step ignores its action and pays 0.
 */
export function withAutoreset(simulator: Simulator, mode: "SameStep" | "NextStep"): BatchEnv {
  const { size, observationSpace, actionSpace, observations, rewards, terminated, truncated, scores } = simulator;
  const width = observationSpace.names.length;
  const finalObservations = new Float64Array(size * width);
  const nextEpisodes = new Float64Array(size);
  const stepping = new Uint8Array(size);
  const awaitsReset = new Uint8Array(size);
  let runSeed: number | undefined;
  let slotOffset = 0;

  function startEpisode(slot: number): void {
    awaitsReset[slot] = 0;
    simulator.reset(slot, { seed: vectorSeed(runSeed ?? 0, slotOffset + slot, nextEpisodes[slot]++) });
  }

  function endEpisode(slot: number): void {
    for (let i = slot * width; i < (slot + 1) * width; i++) finalObservations[i] = observations[i];
    if (mode === "SameStep") startEpisode(slot);
    else awaitsReset[slot] = 1;
  }

  return {
    ...{ size, observationSpace, actionSpace, observations, finalObservations, rewards, terminated, truncated, scores },

    reset({ seed, episodes, firstSlot = 0 } = {}) {
      if (episodes) checkLength("episodes", episodes, size);
      if (seed !== undefined) slotOffset = firstSlot;
      runSeed = seed ?? runSeed ?? 0;
      if (episodes) nextEpisodes.set(episodes);
      else if (seed !== undefined) nextEpisodes.fill(0);
      for (const results of [rewards, terminated, truncated]) results.fill(0);
      for (let slot = 0; slot < size; slot++) startEpisode(slot);
    },

    step(actions, active) {
      if (runSeed === undefined) throw new InputError("no episode is under way; call reset() first");
      checkLength("the actions", actions, size, actionWidth(actionSpace));
      if (active) checkLength("active", active, size);
      noteActivity();
      for (let slot = 0; slot < size; slot++) {
        const isActive = !active || active[slot];
        stepping[slot] = isActive && !awaitsReset[slot] ? 1 : 0;
        rewards[slot] = terminated[slot] = truncated[slot] = 0;
        if (isActive && awaitsReset[slot]) startEpisode(slot);
      }
      try {
        simulator.step(actions, stepping);
      } finally {
        // If one slot refuses its action, those that had already ended must still go on to their next episodes.
        for (let slot = 0; slot < size; slot++) if (hasEnded(simulator, slot)) endEpisode(slot);
      }
    },
  };
}

/** Builds a new environment at each call, with any changed options. */
export interface EnvMaker {
  (changes?: Record<string, unknown>): Env;
  /**
   * @internal A faster simulator of those same environments, if there is one. It belongs to the function, so that code
   * which wraps or replaces the function cannot keep a simulator of something else.
   */
  simulate?(size: number, changes?: Record<string, unknown>): Simulator | undefined;
}

/** Builds what `createEnv` does with these options changed, and keeps its simulator. */
export function withChanges(createEnv: EnvMaker, fixed: Record<string, unknown>): EnvMaker {
  const changed: EnvMaker = (changes) => createEnv({ ...fixed, ...changes });
  changed.simulate = (size, changes) => createEnv.simulate?.(size, { ...fixed, ...changes });
  return changed;
}

/** The fastest simulator of `size` copies of what `createEnv` builds. */
export const simulatorOf = (createEnv: EnvMaker, size: number): Simulator =>
  createEnv.simulate?.(size) ?? simulateCopies(createEnv, size);

/**
 * Makes a batch of any environment. A slot's episodes do not depend on how many other slots there are.
 *
 * @param environment A registered environment's id, or a function that builds a new environment at each call. By its
 * id, one of derny's own environments runs on a faster simulator, with the same results.
 * @param size The number of slots.
 * @param options With an id, the environment's options, as for `make`.
 * @returns The batch, which needs a `reset` before its first `step`.
 */
export function createBatchEnv(environment: string | (() => Env), size: number, options?: unknown): BatchEnv {
  if (typeof environment === "string") {
    const simulator = makeSimulator(environment, size, options);
    return withAutoreset(simulator ?? simulateCopies(() => make(environment, options), size), "SameStep");
  }
  if (options !== undefined) throw new InputError("createBatchEnv takes options with an id, and not with a function");
  return withAutoreset(simulatorOf(environment, size), "SameStep");
}

/** One copy's step. When an episode ends, the copy is reset within the same step. */
export interface VectorStep extends StepResult {
  /** What the next action answers: the first observation of a new episode, if one just ended. */
  observation: Float64Array;
  /** Set when an episode just ended: where the action led. Store and bootstrap from this one. */
  finalObservation?: Float64Array;
}

export interface VectorEnv<A extends Action = Action>
  extends Pick<BatchArrays, "size" | "observationSpace" | "actionSpace"> {
  reset(args: { seed: number }): ResetResult[];
  step(actions: ArrayLike<A>): VectorStep[];
}

/**
 * A batch that takes and gives one object for each copy, with its `info`. It meets the episodes of `createBatchEnv`.
 *
 * @param createEnv Builds a new environment at each call.
 * @param size The number of copies.
 * @returns The copies, which need a `reset` before their first `step`.
 */
export function createVectorEnv<A extends Action>(createEnv: () => Env<A>, size: number): VectorEnv<A> {
  const envs = createCopies(createEnv, size);
  const nextEpisodes = new Float64Array(size);
  let runSeed: number | undefined;
  const startEpisode = (slot: number): ResetResult =>
    envs[slot].reset({ seed: vectorSeed(runSeed ?? 0, slot, nextEpisodes[slot]++) });

  return {
    size,
    observationSpace: envs[0].observationSpace,
    actionSpace: envs[0].actionSpace,
    reset({ seed }) {
      if (seed !== undefined) nextEpisodes.fill(0);
      runSeed = seed ?? runSeed ?? 0;
      return envs.map((_, slot) => startEpisode(slot));
    },
    step(actions) {
      if (runSeed === undefined) throw new InputError("call reset({seed}) before step()");
      if (actions.length !== size) throw new InputError(`expected ${size} actions, one a copy, not ${actions.length}`);
      return envs.map((env, slot) => {
        const step = env.step(actions[slot]);
        if (!step.terminated && !step.truncated) return step;
        return { ...step, observation: startEpisode(slot).observation, finalObservation: step.observation };
      });
    },
  };
}
