/**
 * CartPole, from the equations of Barto, Sutton and Anderson (1983) without friction, and with the constants and
 * limits of Gymnasium's CartPole-v1. It is a known check for the learners, and the pattern for a built-in environment.
 */
import { z } from "zod";
import { cos, radians, sin } from "./core/math.ts";
import { createStream, uniform } from "./core/random.ts";
import { defineSimulator } from "./core/registry.ts";
import { checkNumber, createBatchArrays, raceSeedOf, type Simulator } from "./core/simulator.ts";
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

/** One Euler step, in place. From index `at` on, `state` is the position, speed, angle and spin. */
export function moveCartPole(state: Float64Array, pushesRight: boolean, at = 0): void {
  const sine = sin(state[at + 2]);
  const cosine = cos(state[at + 2]);
  const spin = state[at + 3];
  const drive = ((pushesRight ? PUSH_N : -PUSH_N) + POLE_KG * HALF_POLE_M * spin * spin * sine) / TOTAL_KG;
  const spinRate = (GRAVITY * sine - cosine * drive) / (HALF_POLE_M * (4 / 3 - (POLE_KG * cosine * cosine) / TOTAL_KG));
  const acceleration = drive - (POLE_KG * HALF_POLE_M * spinRate * cosine) / TOTAL_KG;
  state[at] += STEP_SECONDS * state[at + 1];
  state[at + 1] += STEP_SECONDS * acceleration;
  state[at + 2] += STEP_SECONDS * spin;
  state[at + 3] += STEP_SECONDS * spinRate;
}

/** The observations show the whole state, but a caller may write to them. */
function simulate(size: number, states = new Float64Array(4 * size), steps = new Int32Array(size)): Simulator {
  const arrays = createBatchArrays({ observationSpace, actionSpace }, size);
  const { observations, rewards, terminated, truncated, scores } = arrays;
  return {
    ...arrays,
    infoOf: () => ({}),
    copy: () => simulate(size, states.slice(), steps.slice()),

    reset(slot, args) {
      const stream = createStream(raceSeedOf(args), "cart-pole");
      for (let i = 4 * slot; i < 4 * slot + 4; i++) observations[i] = states[i] = uniform(stream, -0.05, 0.05);
      steps[slot] = 0;
    },

    step(actions, active) {
      for (let slot = 0; slot < size; slot++) {
        if (!active[slot]) continue;
        checkNumber(ID, actionSpace, actions[slot]);
        const at = 4 * slot;
        moveCartPole(states, actions[slot] === 1, at);
        for (let i = at; i < at + 4; i++) observations[i] = states[i];
        const hasFailed = Math.abs(states[at]) > MAX_POSITION_M || Math.abs(states[at + 2]) > MAX_ANGLE;
        rewards[slot] = 1;
        terminated[slot] = hasFailed ? 1 : 0;
        truncated[slot] = ++steps[slot] >= MAX_STEPS && !hasFailed ? 1 : 0;
        if (hasFailed || truncated[slot]) scores[slot] = steps[slot];
      }
    },
  };
}

export const CART_POLE_V1 = defineSimulator(ID, z.strictObject({}), (_options, size) => simulate(size));
