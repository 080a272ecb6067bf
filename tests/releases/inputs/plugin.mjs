import { box, createEpisodeSeeder, createStream, discrete, z } from "derny";

/** Five guesses at whether a hint lies above a threshold. */
function create({ threshold }) {
  const nextSeed = createEpisodeSeeder();
  let draw, hint, guesses, score;
  const observe = () => {
    hint = draw();
    return Float64Array.of(hint);
  };
  return {
    observationSpace: box({ hint: [0, 1] }),
    actionSpace: discrete(2),
    reset(args) {
      [draw, guesses, score] = [createStream(nextSeed(args), "hint"), 0, 0];
      return { observation: observe(), info: {} };
    },
    step(action) {
      const reward = Number(action === Number(hint > threshold));
      score += reward;
      return { observation: observe(), reward, terminated: ++guesses === 5, truncated: false, info: { score } };
    },
  };
}

function totalReward(env, cut, seed) {
  let step = env.reset({ seed });
  let total = 0;
  while (!step.terminated) {
    step = env.step(Number(step.observation[0] > cut));
    total += step.reward;
  }
  return total;
}

export const environments = [
  { id: "Guess-v0", options: z.strictObject({ threshold: z.number().default(0.3) }), create },
];
export const rewards = { strict: ({ reward }) => (reward > 0 ? 1 : -5) };
export const agents = [
  {
    type: "climber",
    settings: z.strictObject({ reach: z.number().default(0.4) }),
    start: () => ({ tries: 0, cut: 0.9 }),
    cost:
      ({ makeEnv }) =>
      ([cut], round) =>
        -totalReward(makeEnv(), cut, round),
    async advance(state, { seed, settings }, evaluate) {
      const cut = state.cut + settings.reach * (createStream(seed, "try", state.tries)() - 0.5);
      const [held, tried] = await evaluate([Float64Array.of(state.cut), Float64Array.of(cut)], state.tries++);
      if (tried <= held) state.cut = cut;
      return { steps: state.tries, metrics: { cost: Math.min(held, tried) } };
    },
    export: ({ cut }) => `const policy = ({ observation }) => Number(observation.hint > ${cut});`,
    details: ({ cut }) => ({ cut }),
  },
];
