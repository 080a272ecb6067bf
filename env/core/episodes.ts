/**
 * One game after another, with clones and stored states. A stored state holds an episode's seed and actions, and
 * restoring it plays them again. An id's rules are frozen, so it stays good in every later release.
 */
import { z } from "zod";
import { checkAction, createEpisodeSeeder, type Env, type ResetArguments } from "./env.ts";
import { InputError } from "./errors.ts";
import { hasEnded, type Simulator } from "./simulator.ts";
import { type Action, actionWidth } from "./spaces.ts";
import { under, validate } from "./validate.ts";

const ACTIVE = Uint8Array.of(1);
const ARRAYS = ["observations", "rewards", "terminated", "truncated", "scores"] as const;

const count = z.int().min(0);
const stateSchema = z.strictObject({
  environment: z.string(),
  sequence: z.strictObject({ seed: count, episodes: count }),
  /** Null before the first reset. */
  raceSeed: count.nullable(),
  actions: z.array(z.number()),
  /** Where the actions led. Under other options they lead elsewhere. */
  observation: z.array(z.number()),
  isUnderWay: z.boolean(),
});

/** The episodes of a simulator with one slot. An `Env` and the duel are views of this. */
export class Episodes {
  readonly id: string;
  simulator: Simulator;
  isUnderWay = false;
  readonly #create: () => Simulator;
  readonly #sequence = { seed: 0, episodes: 0 };
  readonly #nextSeed = createEpisodeSeeder(this.#sequence);
  #raceSeed: number | null = null;
  #actions: number[] = [];

  constructor(id: string, create: () => Simulator, simulator = create()) {
    this.id = id;
    this.simulator = simulator;
    this.#create = create;
  }

  reset(args?: ResetArguments): void {
    const raceSeed = this.#nextSeed(args);
    this.simulator.reset(0, { options: { raceSeed } });
    this.#raceSeed = raceSeed;
    this.#actions = [];
    this.isUnderWay = true;
  }

  step(actions: ArrayLike<number>): void {
    this.simulator.step(actions, ACTIVE);
    for (let i = 0; i < actions.length; i++) this.#actions.push(actions[i]);
    this.isUnderWay = !hasEnded(this.simulator, 0);
  }

  getState(): z.output<typeof stateSchema> {
    return {
      environment: this.id,
      sequence: { ...this.#sequence },
      raceSeed: this.#raceSeed,
      actions: this.#actions.slice(),
      observation: [...this.simulator.observations],
      isUnderWay: this.isUnderWay,
    };
  }

  /** A state that is refused changes nothing. */
  setState(given: unknown): void {
    const { environment, sequence, raceSeed, actions, observation } = validate(stateSchema, given, under("state"));
    if (environment !== this.id) throw new InputError(`the state is that of ${environment}, not of ${this.id}`);
    const replay = new Episodes(this.id, this.#create);
    const { actionSpace, rewards, observations } = replay.simulator;
    const width = rewards.length * actionWidth(actionSpace);
    if (raceSeed !== null) replay.reset({ options: { raceSeed } });
    for (let at = 0; at < actions.length && replay.isUnderWay; at += width) replay.step(actions.slice(at, at + width));
    if (replay.#actions.length !== actions.length || String(observations) !== String(observation)) {
      throw new InputError(`${this.id}: the state's actions lead elsewhere here; was it stored under other options?`);
    }
    Object.assign(replay.#sequence, sequence);
    this.simulator = replay.simulator;
    this.#copyRecord(replay);
  }

  clone(): Episodes {
    const simulator = this.simulator.copy?.();
    const copy = new Episodes(this.id, this.#create, simulator);
    if (simulator) {
      for (const name of ARRAYS) simulator[name].set(this.simulator[name]);
      copy.#copyRecord(this);
    } else copy.setState(this.getState());
    return copy;
  }

  #copyRecord(other: Episodes): void {
    Object.assign(this.#sequence, other.#sequence);
    this.#raceSeed = other.#raceSeed;
    this.#actions = other.#actions.slice();
    this.isUnderWay = other.isUnderWay;
  }
}

export function envOf(episodes: Episodes): Env {
  const { id, simulator: first } = episodes;
  const { observationSpace, actionSpace } = first;

  /** For so few numbers, a loop is quicker than `slice`. */
  function observe({ observations }: Simulator): Float64Array {
    const copy = new Float64Array(observations.length);
    for (let i = 0; i < copy.length; i++) copy[i] = observations[i];
    return copy;
  }

  return {
    observationSpace,
    actionSpace,
    ...(first.summaryOf && { summary: () => episodes.simulator.summaryOf?.(0) }),
    clone: () => envOf(episodes.clone()),
    getState: () => episodes.getState(),
    setState: (state) => episodes.setState(state),

    reset(args) {
      episodes.reset(args);
      return { observation: observe(episodes.simulator), info: episodes.simulator.infoOf(0) };
    },

    step(action) {
      if (!episodes.isUnderWay) throw new InputError(`${id}: no episode is under way; call reset() first`);
      checkAction(id, actionSpace, action);
      episodes.step(typeof action === "number" ? [action] : action);
      const { simulator } = episodes;
      return {
        observation: observe(simulator),
        reward: simulator.rewards[0],
        terminated: simulator.terminated[0] === 1,
        truncated: simulator.truncated[0] === 1,
        info: simulator.infoOf(0),
      };
    },
  };
}

const replaySchema = z.strictObject({
  /** Since the last one with a seed. */
  resets: z.array(z.looseObject({})),
  actions: z.array(z.union([z.number(), z.array(z.number())])),
});

/**
 * Gives `clone`, `getState` and `setState` to an environment that has none. Each copy is a new one from `createEnv`,
 * which repeats the resets since the last seed and the actions since the last reset.
 */
export function withReplay<A extends Action>(createEnv: () => Env<A>): Env<A> {
  let env = createEnv();
  let record: { resets: ResetArguments[]; actions: Action[] } = { resets: [], actions: [] };

  function setState(state: unknown): void {
    const given = structuredClone(validate(replaySchema, state, under("state")));
    const replay = createEnv();
    for (const args of given.resets) replay.reset(args);
    for (const action of given.actions) replay.step(action as A);
    [env, record] = [replay, given];
  }

  return {
    observationSpace: env.observationSpace,
    actionSpace: env.actionSpace,
    ...(env.summary && { summary: () => env.summary?.() }),
    getState: () => structuredClone(record),
    setState,

    clone() {
      const copy = withReplay(createEnv);
      copy.setState?.(record);
      return copy;
    },

    reset(args = {}) {
      const result = env.reset(args);
      record = { resets: args.seed === undefined ? record.resets : [], actions: [] };
      record.resets.push(structuredClone(args));
      return result;
    },

    step(action) {
      const result = env.step(action);
      record.actions.push(typeof action === "number" ? action : Array.from(action as ArrayLike<number>));
      return result;
    },
  };
}
