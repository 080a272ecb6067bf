// The kernels exist only in the build.
import { agentOf } from "../../../dist/agents/registry.js";
import { box, discrete, make, withTimeLimit } from "../../../dist/env/index.js";

/** The largest difference between two lists of equal length. */
export function farthest(actual, expected) {
  if (actual.length !== expected.length) throw new Error(`${actual.length} numbers, not ${expected.length}`);
  return Math.max(...Array.from(actual, (value, i) => Math.abs(value - expected[i])));
}

/** Observes its step and its episode, pays `rewards` in turn, and is then truncated or terminated. */
export function counter(rewards, ending) {
  let [step, episode] = [0, -1];
  const env = {
    observationSpace: box({ step: [0, 10], episode: [0, 100] }, { step: [0, 1], episode: [0, 1] }),
    actionSpace: discrete(2),
    reset() {
      [step, episode] = [0, episode + 1];
      return { observation: Float64Array.of(step, episode), info: {} };
    },
    step() {
      const reward = rewards[step++];
      const terminated = ending === "terminated" && step === rewards.length;
      return { observation: Float64Array.of(step, episode), reward, terminated, truncated: false, info: {} };
    },
  };
  return withTimeLimit(env, rewards.length);
}

export function taskFor({ type, ...settings }, steps, makeEnv = () => make("CartPole-v1"), startFrom?) {
  const agent = agentOf(type);
  const environment = { id: "Toy-v0", options: {} };
  return { agent, environment, makeEnv, settings: agent.settings.parse(settings), seed: 0, steps, startFrom };
}

export async function train(task) {
  const state = await task.agent.start(task);
  while ((await task.agent.advance(state, task)).steps < task.steps);
  return state;
}
