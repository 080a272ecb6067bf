import type { Env } from "../../env/core/env.ts";
import { InputError } from "../../env/core/errors.ts";
import { clamp } from "../../env/core/math.ts";
import type { Action } from "../../env/core/spaces.ts";
import { vectorSeed } from "../../env/core/vector.ts";
import type { Task } from "../agent.ts";
import { type Scaling, scaleInto, scalingOf } from "../networks/scaling.ts";
import type { LearnerSettings } from "./learner.ts";

/** Where one copy of the environment stands. A checkpoint holds this, and the episode is played again from it. */
export interface Place {
  copy: number;
  episode: number;
  actions: Action[];
}

export const firstPlace = (copy: number): Place => ({ copy, episode: 0, actions: [] });

/** Plays episode after episode for a learner, and keeps its `Place` up to date. */
export class Player {
  readonly env: Env;
  /** Scaled: what the next action answers. */
  readonly observation: Float32Array;
  /** Scaled: where the last action led, even if a new episode has begun since. */
  readonly arrival: Float32Array;
  reward = 0;
  terminated = false;
  /** Terminated or truncated. */
  ended = false;
  /** Of the episodes that have ended. The learner takes them away. */
  readonly scores: number[] = [];
  readonly #place: Place;
  readonly #task: Task<LearnerSettings>;
  readonly #scaling: Scaling;
  #return = 0;

  constructor(task: Task<LearnerSettings>, place: Place) {
    this.env = task.makeEnv();
    this.#task = task;
    this.#place = place;
    this.#scaling = scalingOf(this.env.observationSpace);
    this.observation = new Float32Array(this.#scaling.centre.length);
    this.arrival = this.observation.slice();
    this.#reset();
    for (const action of place.actions.splice(0)) this.step(action);
  }

  step(action: Action): void {
    const { rewardScale, rewardLimit = Infinity } = this.#task.settings;
    const { observation, reward, terminated, truncated, info } = this.env.step(action);
    if (!Number.isFinite(reward)) this.#refuse(`the reward ${reward}`);
    this.#place.actions.push(action);
    this.#return += reward;
    this.reward = clamp(reward * rewardScale, -rewardLimit, rewardLimit);
    this.terminated = terminated;
    this.ended = terminated || truncated;
    this.#see(observation);
    this.arrival.set(this.observation);
    if (!this.ended) return;
    this.scores.push(info.score ?? this.#return);
    this.#place.episode++;
    this.#place.actions.length = 0;
    this.#reset();
  }

  #reset(): void {
    this.#return = 0;
    this.#see(this.env.reset({ seed: vectorSeed(this.#task.seed, this.#place.copy, this.#place.episode) }).observation);
  }

  #see(observation: Float64Array): void {
    scaleInto(this.#scaling, observation, this.observation);
    for (let i = 0; i < observation.length; i++) {
      if (Number.isNaN(observation[i])) this.#refuse(`NaN as its observation "${this.env.observationSpace.names[i]}"`);
    }
  }

  #refuse(what: string): never {
    const { episode, actions } = this.#place;
    throw new InputError(
      `${this.#task.environment.id} gave ${what}, after ${actions.length} steps of episode ${episode}`,
    );
  }
}

const players = new WeakMap<Place, Player>();

/** The live player of a place. After a resume there is none yet, and one catches up. */
export function playerAt(task: Task<LearnerSettings>, place: Place): Player {
  const player = players.get(place) ?? new Player(task, place);
  players.set(place, player);
  return player;
}

/** The median score of the episodes since the last call, if there were any. A mean would follow rare disasters. */
export function takeScores(from: readonly Player[]): { trainingScore?: number } {
  const scores = from.flatMap(({ scores }) => scores.splice(0)).sort((a, b) => a - b);
  return scores.length > 0 ? { trainingScore: scores[scores.length >> 1] } : {};
}
