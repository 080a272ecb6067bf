/**
 * The one form in which an environment is written: many games at once, on flat typed arrays. Each game has a slot,
 * which is its row in every array. An `Env`, a batch, the duel and the Python bridge are all views of a simulator.
 */
import { checkAction, type Env, episodeSeed, type Info, type ResetArguments, type ResetResult } from "./env.ts";
import { InputError } from "./errors.ts";
import { actionAt, type Box, type Space } from "./spaces.ts";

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

/**
 * Starts and steps episodes, and never starts one unasked. In a game for two, a slot has two rows, one after the other,
 * in every array and in the actions.
 */
export interface Simulator extends BatchArrays {
  /** Starts in one slot the episode that a new `Env` would, and writes its observation and nothing else. */
  reset(slot: number, args: ResetArguments): void;
  /** Steps every slot whose entry in `active` is 1, and leaves the rows of those with 0 alone. */
  step(actions: ArrayLike<number>, active: ArrayLike<number>): void;
  /** The `info` of a row's last reset or step. It is built only when asked for. */
  infoOf(row: number): Info;
  /** As `Env.summary`. */
  summaryOf?(slot: number): unknown;
  /** A simulator with a copy of each game. The caller copies the arrays. Undefined if only a replay can copy them. */
  copy?(): Simulator | undefined;
}

type Spaces = Pick<BatchArrays, "observationSpace" | "actionSpace">;

function checkSize(size: number): void {
  if (Number.isInteger(size) && size >= 1) return;
  throw new InputError(`a vector environment needs a whole number of copies, at least 1, not ${size}`);
}

export function createBatchArrays({ observationSpace, actionSpace }: Spaces, size: number, players = 1): BatchArrays {
  checkSize(size);
  const rows = size * players;
  const observations = new Float64Array(rows * observationSpace.names.length);
  const [rewards, scores] = Array.from({ length: 2 }, () => new Float64Array(rows));
  const [terminated, truncated] = Array.from({ length: 2 }, () => new Uint8Array(rows));
  return { size, observationSpace, actionSpace, observations, rewards, terminated, truncated, scores };
}

export const hasEnded = (batch: Pick<BatchArrays, "terminated" | "truncated">, row: number): boolean =>
  batch.terminated[row] !== 0 || batch.truncated[row] !== 0;

/** The episode that a simulator's `reset` is asked for. */
export const raceSeedOf = ({ seed = 0, options }: ResetArguments): number => options?.raceSeed ?? episodeSeed(seed, 0);

/** `checkAction` for an action that is one number in a flat array. Only a bad one meets the full, slower check. */
export function checkNumber(envId: string, space: Space, action: number): void {
  if (space.kind === "discrete") {
    if (!Number.isInteger(action) || action < 0 || action >= space.count) checkAction(envId, space, action);
  } else if (typeof action !== "number" || !(action >= space.low[0] && action <= space.high[0])) {
    checkAction(envId, space, [action]);
  }
}

export function createCopies<E extends Env<never>>(createEnv: () => E, size: number): E[] {
  checkSize(size);
  const envs = Array.from({ length: size }, () => createEnv());
  if (new Set(envs).size < size) throw new InputError("createEnv must build a new environment at each call");
  return envs;
}

/** The simulator of an environment that was written or wrapped as an `Env`. It steps copies of it in turn. */
export function simulateCopies(createEnv: () => Env, size: number): Simulator {
  const envs = createCopies(createEnv, size);
  const arrays = createBatchArrays(envs[0], size);
  const { observationSpace, actionSpace, observations, rewards, terminated, truncated, scores } = arrays;
  const width = observationSpace.names.length;
  const returns = new Float64Array(size);
  const infos: Info[] = [];

  function record(slot: number, { observation, info }: ResetResult): void {
    for (let i = 0; i < width; i++) observations[slot * width + i] = observation[i];
    infos[slot] = info;
  }

  return {
    ...arrays,
    infoOf: (slot) => infos[slot],

    reset(slot, args) {
      record(slot, envs[slot].reset(args));
      returns[slot] = 0;
    },

    step(actions, active) {
      for (let slot = 0; slot < size; slot++) {
        if (!active[slot]) continue;
        const step = envs[slot].step(actionAt(actionSpace, actions, slot));
        record(slot, step);
        rewards[slot] = step.reward;
        returns[slot] += step.reward;
        terminated[slot] = step.terminated ? 1 : 0;
        truncated[slot] = step.truncated ? 1 : 0;
        if (step.terminated || step.truncated) scores[slot] = step.info?.score ?? returns[slot];
      }
    },
  };
}
