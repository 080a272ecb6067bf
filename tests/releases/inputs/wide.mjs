import { box, make, z } from "derny";

/** CartPole with the bounds that Gymnasium gives it. */
function create() {
  const env = make("CartPole-v1");
  const largest = 3.4028235e38;
  const bounds = [4.8, largest, 0.42, largest].map((bound, i) => [env.observationSpace.names[i], [-bound, bound]]);
  return {
    observationSpace: box(Object.fromEntries(bounds)),
    actionSpace: env.actionSpace,
    reset: (args) => env.reset(args),
    step: (action) => env.step(action),
  };
}

export const environments = [{ id: "Wide-v0", options: z.strictObject({}), create }];
