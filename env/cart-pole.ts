/**
 * CartPole, from the equations of Barto, Sutton and Anderson (1983) without friction, and with the constants and
 * limits of Gymnasium's CartPole-v1. It is a known check for the learners, and the pattern for a new environment.
 */
import { z } from "zod";
import { checkAction, createEpisodeSeeder, type Env } from "./core/env.ts";
import { InputError } from "./core/errors.ts";
import { cos, radians, sin } from "./core/math.ts";
import { createStream, uniform } from "./core/random.ts";
import type { EnvDefinition } from "./core/registry.ts";
import { box, discrete } from "./core/spaces.ts";
import { withTimeLimit } from "./core/wrappers.ts";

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

/** One Euler step. */
export function moveCartPole(state: ArrayLike<number>, pushesRight: boolean): Float64Array {
  const [sine, cosine, spin] = [sin(state[2]), cos(state[2]), state[3]];
  const drive = ((pushesRight ? PUSH_N : -PUSH_N) + POLE_KG * HALF_POLE_M * spin * spin * sine) / TOTAL_KG;
  const spinRate = (GRAVITY * sine - cosine * drive) / (HALF_POLE_M * (4 / 3 - (POLE_KG * cosine * cosine) / TOTAL_KG));
  const acceleration = drive - (POLE_KG * HALF_POLE_M * spinRate * cosine) / TOTAL_KG;
  const next = new Float64Array(4);
  next[0] = state[0] + STEP_SECONDS * state[1];
  next[1] = state[1] + STEP_SECONDS * acceleration;
  next[2] = state[2] + STEP_SECONDS * spin;
  next[3] = spin + STEP_SECONDS * spinRate;
  return next;
}

function createCartPole(): Env {
  const nextSeed = createEpisodeSeeder();
  let state: Float64Array | undefined;
  return {
    observationSpace,
    actionSpace,
    reset(args) {
      const stream = createStream(nextSeed(args), "cart-pole");
      state = new Float64Array(4).map(() => uniform(stream, -0.05, 0.05));
      return { observation: state.slice(), info: {} };
    },
    step(action) {
      if (!state) throw new InputError(`${ID}: no episode is under way; call reset() first`);
      checkAction(ID, actionSpace, action);
      const observation = moveCartPole(state, action === 1);
      const terminated = Math.abs(observation[0]) > MAX_POSITION_M || Math.abs(observation[2]) > MAX_ANGLE;
      if (terminated) state = undefined;
      else state.set(observation);
      return { observation, reward: 1, terminated, truncated: false, info: {} };
    },
  };
}

export const CART_POLE_V1: EnvDefinition = {
  id: ID,
  options: z.strictObject({}),
  create: () => withTimeLimit(createCartPole(), MAX_STEPS),
};
