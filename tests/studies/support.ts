import { resolve } from "node:path";

/** Its best x is 3. A trial scores its steps, less the square of x's distance from there. */
export const bowlStudy = (changes = {}, tune = {}) => ({
  name: "bowl",
  plugins: [resolve("tests/fixtures/bowl-plugin.mjs")],
  environment: { id: "Echo-v0" },
  agent: { type: "bowl" },
  budget: { steps: 8 },
  seeds: [0, 1],
  evaluation: { validationEpisodes: 2, testEpisodes: 3 },
  tune: {
    trials: 16,
    space: { "agent.x": { low: -10, high: 10 }, "agent.idle": { low: 0, high: 9, integer: true } },
    ...tune,
  },
  ...changes,
});
