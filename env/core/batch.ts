/**
 * Many copies of one environment on flat typed arrays. Each copy has a slot, which is its row in every array.
 *
 * A `BatchSimulator` only starts and steps episodes. `withAutoreset` adds the rest, for any simulator: which episode
 * comes next in each slot, and when it starts. plain-simulator.ts makes a simulator of any `Env`. Our own
 * environments have faster ones, which episode.ts makes.
 */
import { noteActivity } from "./activity.ts";
import type { Env } from "./env.ts";
import { InputError } from "./errors.ts";
import { createPlainSimulator } from "./plain-simulator.ts";
import { deriveSeed } from "./random.ts";
import { make, makeSimulator } from "./registry.ts";
import { actionWidth, type Box, type Space } from "./spaces.ts";

/** The arrays of a batch. They are allocated once, and each reset or step overwrites them: copy what you keep. */
export interface BatchArrays {
  /** The number of slots. */
  readonly size: number;
  /** The spaces of one slot. */
  readonly observationSpace: Box;
  readonly actionSpace: Space;
  /** One row for each slot: the observation that its next action answers. */
  readonly observations: Float64Array;
  /** Each slot's reward for the last step. */
  readonly rewards: Float64Array;
  /** 1 where the last step ended an episode by the game's rules, and otherwise 0. */
  readonly terminated: Uint8Array;
  /** 1 where the last step cut an episode short, and otherwise 0. */
  readonly truncated: Uint8Array;
  /** Where the last step ended an episode: its `info.score`, or else its return. Other entries mean nothing. */
  readonly scores: Float64Array;
}

/** Starts and steps episodes, and never starts one unasked. */
export interface BatchSimulator extends BatchArrays {
  /** Starts in one slot the episode of `Env.reset({seed})`, and writes its observation and nothing else. */
  reset(envSlot: number, seed: number): void;
  /**
   * Steps every slot whose entry in `active` is not 0, and leaves the others' rows alone. All slots come in one call,
   * so that a simulator can evaluate their opponents together.
   */
  step(actions: ArrayLike<number>, active: ArrayLike<number>): void;
}

/** Copies of an environment that play episode after episode. A slot starts its next within the step that ends one. */
export interface BatchEnv extends BatchArrays {
  /**
   * Where the last step ended an episode: the observation that it led to, since `observations` already starts the
   * next episode. Store and bootstrap from this one. Other rows mean nothing.
   */
  readonly finalObservations: Float64Array;
  /**
   * Starts an episode in every slot. Episode `n` of a slot is reset with `vectorSeed(seed, envSlot, n)`.
   *
   * @param args.seed Starts each slot's episodes afresh. Without it they go on from the last seed, which is 0 at first.
   * @param args.episodes The number of the episode to start in each slot, to go on from a checkpoint.
   */
  reset(args?: { seed?: number; episodes?: ArrayLike<number> }): void;
  /**
   * Plays one action in each slot, and writes the results into the arrays.
   *
   * @param actions One number for each slot if actions are discrete, and otherwise one row for each slot.
   * @param active One entry for each slot. A slot with 0 stands still, with a reward of 0. By default all play.
   */
  step(actions: ArrayLike<number>, active?: ArrayLike<number>): void;
}

/** The reset seed of one episode of one slot. Unlike `seed + envSlot`, it is shared by no neighbouring run. */
export const vectorSeed = (seed: number, envSlot: number, episode: number): number =>
  deriveSeed(seed, `copy-${envSlot}`, episode);

export const hasEnded = (batch: Pick<BatchArrays, "terminated" | "truncated">, envSlot: number): boolean =>
  batch.terminated[envSlot] !== 0 || batch.truncated[envSlot] !== 0;

function checkLength(name: string, given: ArrayLike<number>, size: number, width = 1): void {
  if (given?.length === size * width) return;
  throw new InputError(`${name} must be ${size} × ${width} numbers, not ${given?.length ?? given}`);
}

/**
 * The modes have Gymnasium's names. Under `NextStep`, a slot that ended keeps its last observation, and spends the
 * following step on its reset: that step ignores its action and pays 0.
 */
export function withAutoreset(simulator: BatchSimulator, mode: "SameStep" | "NextStep"): BatchEnv {
  const { size, observationSpace, actionSpace, observations, rewards, terminated, truncated, scores } = simulator;
  const width = observationSpace.names.length;
  const finalObservations = new Float64Array(size * width);
  const nextEpisodes = new Float64Array(size);
  const stepping = new Uint8Array(size);
  const awaitsReset = new Uint8Array(size);
  let runSeed: number | undefined;

  function startEpisode(envSlot: number): void {
    awaitsReset[envSlot] = 0;
    simulator.reset(envSlot, vectorSeed(runSeed ?? 0, envSlot, nextEpisodes[envSlot]++));
  }

  function endEpisode(envSlot: number): void {
    for (let i = envSlot * width; i < (envSlot + 1) * width; i++) finalObservations[i] = observations[i];
    if (mode === "SameStep") startEpisode(envSlot);
    else awaitsReset[envSlot] = 1;
  }

  return {
    ...{ size, observationSpace, actionSpace, observations, finalObservations, rewards, terminated, truncated, scores },

    reset({ seed, episodes } = {}) {
      if (episodes) checkLength("episodes", episodes, size);
      runSeed = seed ?? runSeed ?? 0;
      if (episodes) nextEpisodes.set(episodes);
      else if (seed !== undefined) nextEpisodes.fill(0);
      for (const results of [rewards, terminated, truncated]) results.fill(0);
      for (let envSlot = 0; envSlot < size; envSlot++) startEpisode(envSlot);
    },

    step(actions, active) {
      if (runSeed === undefined) throw new InputError("no episode is under way; call reset() first");
      checkLength("the actions", actions, size, actionWidth(actionSpace));
      if (active) checkLength("active", active, size);
      noteActivity();
      for (let envSlot = 0; envSlot < size; envSlot++) {
        const isActive = !active || active[envSlot];
        stepping[envSlot] = isActive && !awaitsReset[envSlot] ? 1 : 0;
        rewards[envSlot] = terminated[envSlot] = truncated[envSlot] = 0;
        if (isActive && awaitsReset[envSlot]) startEpisode(envSlot);
      }
      try {
        simulator.step(actions, stepping);
      } finally {
        // If one slot refuses its action, those that had already ended must still go on to their next episodes.
        for (let envSlot = 0; envSlot < size; envSlot++) if (hasEnded(simulator, envSlot)) endEpisode(envSlot);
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
  simulate?(size: number, changes?: Record<string, unknown>): BatchSimulator | undefined;
}

/** Builds what `createEnv` does with these options changed, and keeps its simulator. */
export function withChanges(createEnv: EnvMaker, fixed: Record<string, unknown>): EnvMaker {
  const changed: EnvMaker = (changes) => createEnv({ ...fixed, ...changes });
  changed.simulate = (size, changes) => createEnv.simulate?.(size, { ...fixed, ...changes });
  return changed;
}

/** The fastest simulator of `size` copies of what `createEnv` builds. */
export const simulatorOf = (createEnv: EnvMaker, size: number): BatchSimulator =>
  createEnv.simulate?.(size) ?? createPlainSimulator(createEnv, size);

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
    return withAutoreset(simulator ?? createPlainSimulator(() => make(environment, options), size), "SameStep");
  }
  if (options !== undefined) throw new InputError("createBatchEnv takes options with an id, and not with a function");
  return withAutoreset(simulatorOf(environment, size), "SameStep");
}
