import { z } from "zod";
import type { Env } from "./env.ts";
import { InputError } from "./errors.ts";
import { clamp } from "./math.ts";
import { type Selected, selectEntries } from "./selection.ts";
import type { Simulator } from "./simulator.ts";
import { type Action, type Box, whyOutside } from "./spaces.ts";
import { under, validate } from "./validate.ts";

/**
 * `env` with some parts replaced. The rest is forwarded, so `env` may be an instance of a class.
 *
 * @param changesTo Gives those parts, for `env` and again for each clone of it.
 * @param own All that the wrapper remembers between calls, as plain data.
 */
export function wrap<A extends Action, Own extends object | undefined = undefined>(
  env: Env<A>,
  changesTo: (env: Env<A>, own: Own) => Partial<Env<A>>,
  own?: Own,
): Env<A> {
  function setState(state: unknown): void {
    const given = own ? validate(wrappedStateSchema(own), state, under("state")) : { inner: state };
    env.setState?.(given.inner);
    if (own && "own" in given) Object.assign(own, structuredClone(given.own));
  }
  const getState = (): unknown => (own ? { own: structuredClone(own), inner: env.getState?.() } : env.getState?.());
  return {
    observationSpace: env.observationSpace,
    actionSpace: env.actionSpace,
    reset: (args) => env.reset(args),
    step: (action) => env.step(action),
    ...(env.summary && { summary: () => env.summary?.() }),
    ...(env.clone && { clone: () => wrap(env.clone?.() as Env<A>, changesTo, structuredClone(own)) }),
    ...(env.getState && { getState, setState }),
    ...changesTo(env, own as Own),
  };
}

function wrappedStateSchema(own: object) {
  const fields = Object.entries(own).map(([name, value]) => [
    name,
    typeof value === "number" ? z.number() : z.looseObject({}),
  ]);
  return z.strictObject({ own: z.strictObject(Object.fromEntries(fields)), inner: z.unknown() });
}

/** Truncates an episode that has not ended after `maxSteps`. */
export function withTimeLimit<A extends Action>(unlimited: Env<A>, maxSteps: number): Env<A> {
  if (!Number.isInteger(maxSteps) || maxSteps < 1) {
    throw new InputError(`a time limit must be a whole number of steps, at least 1, not ${maxSteps}`);
  }
  const changesTo = (env: Env<A>, own: { steps: number }): Partial<Env<A>> => ({
    reset(args) {
      own.steps = 0;
      return env.reset(args);
    },
    step(action) {
      if (own.steps >= maxSteps) throw new InputError("the episode has reached its time limit; call reset() first");
      const result = env.step(action);
      return ++own.steps >= maxSteps && !result.terminated ? { ...result, truncated: true } : result;
    },
  });
  return wrap(unlimited, changesTo, { steps: 0 });
}

/** Adds `info.episode`, the return and the number of steps, to the last step of each episode. */
export function withEpisodeStatistics<A extends Action>(plain: Env<A>): Env<A> {
  const changesTo = (env: Env<A>, own: { return: number; length: number }): Partial<Env<A>> => ({
    reset(args) {
      own.return = own.length = 0;
      return env.reset(args);
    },
    step(action) {
      const result = env.step(action);
      own.return += result.reward;
      own.length++;
      const hasEnded = result.terminated || result.truncated;
      return hasEnded ? { ...result, info: { ...result.info, episode: { ...own } } } : result;
    },
  });
  return wrap(plain, changesTo, { return: 0, length: 0 });
}

/**
 * Keeps only the chosen entries of the observation, in the order given. Each is a name, or `{name, centre, spread}` for
 * a close-up: the same number, which a network then scales by that centre and spread. A close-up may repeat an entry.
 */
export function selectObservations<A extends Action>(env: Env<A>, names: readonly Selected[]): Env<A> {
  const { observationSpace, indices } = selectEntries(env.observationSpace, names);
  const narrowed = <Result extends { observation: Float64Array }>(result: Result): Result => ({
    ...result,
    observation: new Float64Array(indices.map((i) => result.observation[i])),
  });
  return wrap(env, (inner) => ({
    observationSpace,
    reset: (args) => narrowed(inner.reset(args)),
    step: (action) => narrowed(inner.step(action)),
  }));
}

/** `selectObservations` for a simulator. */
export function selectColumns<S extends Simulator>(simulator: S, names: readonly Selected[]): S {
  const { observationSpace, indices } = selectEntries(simulator.observationSpace, names);
  const { size, rewards, observations: fullRows } = simulator;
  const [players, width, fullWidth] = [rewards.length / size, indices.length, simulator.observationSpace.names.length];
  const observations = new Float64Array(rewards.length * width);
  function narrow(slot: number): void {
    for (let row = slot * players; row < (slot + 1) * players; row++) {
      for (let i = 0; i < width; i++) observations[row * width + i] = fullRows[row * fullWidth + indices[i]];
    }
  }
  return {
    ...simulator,
    observationSpace,
    observations,
    reset(slot, args) {
      simulator.reset(slot, args);
      narrow(slot);
    },
    step(actions, active) {
      simulator.step(actions, active);
      for (let slot = 0; slot < size; slot++) if (active[slot]) narrow(slot);
    },
  };
}

export function transformReward<A extends Action>(env: Env<A>, transform: (reward: number) => number): Env<A> {
  return wrap(env, (inner) => ({
    step(action) {
      const result = inner.step(action);
      return { ...result, reward: transform(result.reward) };
    },
  }));
}

/**
 * Adds `discount·Φ(next) − Φ(current)` to each reward. With Φ zero at termination, the discounted return of every
 * policy moves by the same −Φ(start), so the best policy stays the best. `discount` must be the learner's.
 */
export function withShaping<A extends Action>(
  env: Env<A>,
  potential: (observation: Float64Array) => number,
  discount = 1,
): Env<A> {
  const changesTo = (inner: Env<A>, own: { potential: number }): Partial<Env<A>> => ({
    reset(args) {
      const result = inner.reset(args);
      own.potential = potential(result.observation);
      return result;
    },
    step(action) {
      const result = inner.step(action);
      const next = result.terminated ? 0 : potential(result.observation);
      const reward = result.reward + discount * next - own.potential;
      own.potential = next;
      return { ...result, reward };
    },
  });
  return wrap(env, changesTo, { potential: 0 });
}

type ContinuousEnv = Env<ArrayLike<number>>;

/** Takes actions between `low` and `high` in every entry, and hands `env` each entry converted. */
function convertActions(
  env: ContinuousEnv,
  low: number,
  high: number,
  convert: (value: number, innerLow: number, innerHigh: number) => number,
): ContinuousEnv {
  const inner = env.actionSpace;
  if (inner.kind !== "box")
    throw new InputError("only continuous actions can be rescaled or clipped; these are discrete");
  const actionSpace: Box = { ...inner, low: inner.low.map(() => low), high: inner.high.map(() => high) };
  return wrap(env, (wrapped) => ({
    actionSpace,
    step(action) {
      const fault = whyOutside(actionSpace, action);
      if (fault) throw new InputError(`the action ${fault}`);
      return wrapped.step(inner.low.map((innerLow, i) => convert(action[i], innerLow, inner.high[i])));
    },
  }));
}

/** Takes actions from −1 to 1 and maps them linearly onto the environment's bounds. */
export function rescaleActions(env: ContinuousEnv): ContinuousEnv {
  const space = env.actionSpace;
  if (space.kind === "box" && ![...space.low, ...space.high].every(Number.isFinite)) {
    throw new InputError("actions without finite bounds cannot be rescaled; rescale first, then clip");
  }
  // The clamp keeps a rounding error at 1 from leaving the space.
  return convertActions(env, -1, 1, (value, low, high) => clamp(low + ((value + 1) / 2) * (high - low), low, high));
}

/** Takes any finite action and holds it to the environment's bounds. */
export const clipActions = (env: ContinuousEnv): ContinuousEnv => convertActions(env, -Infinity, Infinity, clamp);
