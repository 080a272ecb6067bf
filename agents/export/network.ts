import { z } from "zod";
import type { Env } from "../../env/core/env.ts";
import { InputError } from "../../env/core/errors.ts";
import type { Box, Space } from "../../env/core/spaces.ts";
import { under, validate } from "../../env/core/validate.ts";
import type { Task } from "../agent.ts";
import { FORWARD_BODY } from "../networks/forward.ts";
import { outputCount, weightCount } from "../networks/layers.ts";
import { INPUT_LIMIT, type Scaling, scalingOf } from "../networks/scaling.ts";
import { literal, type PolicyAbout, type PolicySource } from "./source.ts";

/** Halves the file. Scores come from the rounded weights. */
const DIGITS = 5;

const networkSchema = z
  .object({
    observations: z.array(z.string()),
    centre: z.array(z.number()),
    spread: z.array(z.number()),
    sizes: z.array(z.int().min(1)).min(2),
    weights: z.array(z.number()),
  })
  .refine(({ sizes, weights }) => weights.length === weightCount(sizes), "has the wrong number of weights");

/** What a network policy holds as `parameters.network`. `weights` is laid out as in networks/layers.ts. */
export type StoredNetwork = z.output<typeof networkSchema>;

/** The network in a policy's `parameters`, if they hold a sound one. */
export const networkIn = (parameters: unknown): StoredNetwork | undefined =>
  networkSchema.safeParse((parameters as { network?: unknown } | undefined)?.network).data;

export function storedNetwork(parameters: unknown): StoredNetwork {
  const network = (parameters as { network?: unknown } | undefined)?.network;
  if (!network) throw new InputError("the stored policy is not a network");
  return validate(networkSchema, network, under("network"));
}

/** A repeated name is a close-up, and means nothing without its scale. */
const describeInputs = (names: readonly string[], { centre, spread }: Scaling): string =>
  names.map((name, i) => (names.indexOf(name) < i ? `${name} at ${centre[i]} ± ${spread[i]}` : name)).join(", ");

/** The weights of the task's stored policy, if it has one. They must fit the network that the spec asks for. */
export function startingWeights(
  { startFrom }: Task,
  { observationSpace }: Pick<Env, "observationSpace">,
  sizes: readonly number[],
): number[] | undefined {
  if (startFrom === undefined) return undefined;
  const stored = storedNetwork(startFrom);
  const storedInputs = describeInputs(stored.observations, stored);
  const inputs = describeInputs(observationSpace.names, scalingOf(observationSpace));
  if (storedInputs !== inputs) throw new InputError(`startFrom observes ${storedInputs}, but this spec ${inputs}`);
  if (String(stored.sizes) !== String(sizes)) {
    throw new InputError(`startFrom has layers of ${stored.sizes.join(", ")}, but this spec ${sizes.join(", ")}`);
  }
  return stored.weights;
}

/** Declares `outputsFor(observation)`, for the `network` that is declared before it. */
export const FORWARD_SOURCE = `const weights = Float64Array.from(network.weights);
const values = network.sizes.map((size) => new Float64Array(size));
function outputsFor(observation) {
  for (let i = 0; i < network.observations.length; i++) {
    const scaled = (observation[network.observations[i]] - network.centre[i]) / network.spread[i];
    values[0][i] = Math.min(Math.max(scaled, -${INPUT_LIMIT}), ${INPUT_LIMIT});
  }
${FORWARD_BODY}
}`;

function decisionSource(actionSpace: Space): string {
  if (actionSpace.kind === "discrete") {
    return `function decide(observation) {
  const outputs = outputsFor(observation);
  let best = 0;
  for (let i = 1; i < outputs.length; i++) if (outputs[i] > outputs[best]) best = i;
  return best;
}`;
  }
  return `const bounds = ${literal(actionSpace.low.map((low, i) => [low, actionSpace.high[i]]))};
function decide(observation) {
  const outputs = outputsFor(observation);
  return bounds.map(([low, high], i) => Math.min(Math.max(low + ((outputs[i] + 1) / 2) * (high - low), low), high));
}`;
}

const PLAIN_CONTROLS = "function policy({ observation }) {\n  return decide(observation);\n}";

export function storeNetwork(
  observationSpace: Box,
  sizes: readonly number[],
  weights: ArrayLike<number>,
): StoredNetwork {
  return {
    observations: [...observationSpace.names],
    ...scalingOf(observationSpace),
    sizes: [...sizes],
    weights: Array.from(weights, (weight) => Number(weight.toPrecision(DIGITS))),
  };
}

/** A greedy policy. `env` is the training environment, whose observations may be a selection. */
export function networkSource(
  { environment, game }: Task,
  env: Env,
  sizes: readonly number[],
  weights: ArrayLike<number>,
): PolicySource {
  const network = storeNetwork(env.observationSpace, sizes, weights);
  const controls = game?.networkControls?.(environment) ?? PLAIN_CONTROLS;
  return storedNetworkSource(network, env.actionSpace, controls, environment.id);
}

/** `controls` is the source that declares `policy`, given `decide`. */
export function storedNetworkSource(
  network: StoredNetwork,
  actionSpace: Space,
  controls: PolicySource,
  environment: string,
): PolicySource {
  return `const network = ${literal(network)};
${FORWARD_SOURCE}
${decisionSource(actionSpace)}
${controls}
policy.about = ${literal({ environment } satisfies PolicyAbout)};
policy.parameters = { network };`;
}

/**
 * Writes a network as a greedy policy for the task's game, which is what an agent's `export` returns. The policy
 * scales its observations as `playerOf` does, and its weights keep five significant digits.
 *
 * @param task The agent's task, which gives the observations, the actions and the game's controls.
 * @param network Its `sizes` and `weights`, as in a `NetworkState`. It has one input for each entry of an observation.
 * For discrete actions it has one output for each, and the largest is chosen. For continuous ones it has one output
 * for each entry, with −1 to 1 laid over that entry's bounds.
 * @returns The policy's source, which the run scores and writes into `policies.mjs`.
 */
export function exportNetwork(
  task: Task,
  network: { sizes: readonly number[]; weights: ArrayLike<number> },
): PolicySource {
  const { sizes, weights } = network;
  const env = task.makeEnv();
  const [inputs, outputs] = [env.observationSpace.names.length, outputCount(env.actionSpace)];
  if (sizes[0] !== inputs || sizes.at(-1) !== outputs) {
    throw new InputError(
      `a network for ${task.environment.id} has ${inputs} inputs and ${outputs} outputs, not ${sizes[0]} and ${sizes.at(-1)}`,
    );
  }
  if (weights.length !== weightCount(sizes)) {
    throw new InputError(`layers of ${sizes.join(", ")} have ${weightCount(sizes)} weights, not ${weights.length}`);
  }
  if (!Array.from(weights).every(Number.isFinite)) {
    throw new InputError("a weight is NaN or infinite; did the training diverge?");
  }
  return networkSource(task, env, sizes, weights);
}
