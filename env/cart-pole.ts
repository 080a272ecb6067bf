/**
 * CartPole, from the equations of Barto, Sutton and Anderson (1983) without friction, and with the constants and
 * limits of Gymnasium's CartPole-v1. It is a known check for the learners, and the pattern for a new environment.
 */
import { z } from "zod";
import { checkAction, createEpisodeSeeder, type Env } from "./core/env.ts";
import { type Episode, simulateEpisodes } from "./core/episode.ts";
import { InputError } from "./core/errors.ts";
import { cos, radians, sin } from "./core/math.ts";
import { createStream, uniform } from "./core/random.ts";
import type { EnvDefinition } from "./core/registry.ts";
import { box, discrete } from "./core/spaces.ts";

const ID = "CartPole-v1";
const GRAVITY = 9.8;
const POLE_KG = 0.1;
const TOTAL_KG = 1.1;
const HALF_POLE_M = 0.5;
const PUSH_N = 10;
const STEP_SECONDS = 0.02;
const MAX_POSITION_M = 2.4;
const MAX_ANGLE = radians(12);
const MAX_STEPS = 500;

const observationSpace = box(
  {
    position: [-2 * MAX_POSITION_M, 2 * MAX_POSITION_M],
    speed: [-Infinity, Infinity],
    angle: [-2 * MAX_ANGLE, 2 * MAX_ANGLE],
    spin: [-Infinity, Infinity],
  },
  { position: [0, 1], speed: [0, 1], angle: [0, 0.1], spin: [0, 1] },
);
/** Push left, or right. */
const actionSpace = discrete(2);

/** One Euler step, in place. `state` is the position, speed, angle and spin. */
export function moveCartPole(state: Float64Array, pushesRight: boolean): void {
  const sine = sin(state[2]);
  const cosine = cos(state[2]);
  const spin = state[3];
  const drive = ((pushesRight ? PUSH_N : -PUSH_N) + POLE_KG * HALF_POLE_M * spin * spin * sine) / TOTAL_KG;
  const spinRate = (GRAVITY * sine - cosine * drive) / (HALF_POLE_M * (4 / 3 - (POLE_KG * cosine * cosine) / TOTAL_KG));
  const acceleration = drive - (POLE_KG * HALF_POLE_M * spinRate * cosine) / TOTAL_KG;
  state[0] += STEP_SECONDS * state[1];
  state[1] += STEP_SECONDS * acceleration;
  state[2] += STEP_SECONDS * spin;
  state[3] += STEP_SECONDS * spinRate;
}

class CartPoleEpisode implements Episode {
  readonly reward = 1;
  terminated = false;
  truncated = false;
  /** The number of steps so far. */
  score = 0;
  readonly #state = new Float64Array(4);

  start(raceSeed: number, out: Float64Array, at: number): void {
    const stream = createStream(raceSeed, "cart-pole");
    for (let i = 0; i < 4; i++) out[at + i] = this.#state[i] = uniform(stream, -0.05, 0.05);
    this.score = 0;
  }

  step(action: number, out: Float64Array, at: number): void {
    const state = this.#state;
    moveCartPole(state, action === 1);
    for (let i = 0; i < 4; i++) out[at + i] = state[i];
    this.terminated = Math.abs(state[0]) > MAX_POSITION_M || Math.abs(state[2]) > MAX_ANGLE;
    this.truncated = ++this.score >= MAX_STEPS && !this.terminated;
  }
}

function createCartPole(): Env {
  const nextSeed = createEpisodeSeeder();
  const episode = new CartPoleEpisode();
  let isUnderWay = false;
  return {
    observationSpace,
    actionSpace,
    reset(args) {
      const observation = new Float64Array(4);
      episode.start(nextSeed(args), observation, 0);
      isUnderWay = true;
      return { observation, info: {} };
    },
    step(action) {
      if (episode.score >= MAX_STEPS)
        throw new InputError("the episode has reached its time limit; call reset() first");
      if (!isUnderWay) throw new InputError(`${ID}: no episode is under way; call reset() first`);
      checkAction(ID, actionSpace, action);
      const observation = new Float64Array(4);
      episode.step(action as number, observation, 0);
      const { reward, terminated, truncated } = episode;
      isUnderWay = !terminated;
      return { observation, reward, terminated, truncated, info: {} };
    },
  };
}

export const CART_POLE_V1: EnvDefinition = {
  id: ID,
  options: z.strictObject({}),
  create: createCartPole,
  simulate: (_options, size) =>
    simulateEpisodes(ID, { observationSpace, actionSpace }, size, () => new CartPoleEpisode()),
};
