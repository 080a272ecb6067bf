/** Stores a trained network as a policy, and reads one back. */
import type { Env } from "../../env/core/env.ts";
import { InputError } from "../../env/core/errors.ts";
import type { Box } from "../../env/core/spaces.ts";
import { under, validate } from "../../env/core/validate.ts";
import type { Task } from "../agent.ts";
import type { Activation } from "../networks/forward.ts";
import { layersOf, outputCount, weightCount } from "../networks/layers.ts";
import { scalingOf } from "../networks/scaling.ts";
import { codeOf, type NetworkSource, networkSchema, type StoredNetwork } from "./source.ts";

type Spaces = Pick<Env, "observationSpace" | "actionSpace">;

/** The network in a policy's `parameters`. */
export function storedNetwork(parameters: unknown): StoredNetwork {
  const network = (parameters as { network?: unknown } | undefined)?.network;
  if (!network) throw new InputError("the stored policy is not a network");
  return validate(networkSchema, network, under("network"));
}

/** As `storedNetwork`, but undefined for any other parameters. */
export const networkIn = (parameters: unknown): StoredNetwork | undefined =>
  networkSchema.safeParse((parameters as { network?: unknown } | undefined)?.network).data;

/**
 * The stored network's first layer for other inputs. A new input starts at zero weights, and a lost one stays at its
 * centre. With c and s for a centre and a spread, an input on another scale is x = (x′ s′ + c′ − c) / s, so its weights
 * w become w s′ / s, and the biases gain w (c′ − c) / s. A repeated name is a close-up, and counts only on its own scale.
 */
function firstLayerFor(stored: StoredNetwork, space: Box): number[] {
  const { centre, spread } = scalingOf(space);
  const [{ outputs, kernel, biases }] = layersOf(stored.sizes, Float64Array.from(stored.weights));
  const free = new Set(stored.observations.keys());
  const take = (fits: (j: number) => boolean): number | undefined => [...free].find((j) => fits(j) && free.delete(j));
  const sources = space.names
    .map((name, i) =>
      take((j) => stored.observations[j] === name && stored.centre[j] === centre[i] && stored.spread[j] === spread[i]),
    )
    .map((same, i) => {
      const name = space.names[i];
      return same ?? take((j) => j === stored.observations.indexOf(name) && i === space.names.indexOf(name));
    });
  if (sources.every((j) => j === undefined)) {
    throw new InputError(`startFrom observes ${stored.observations.join(", ")}, and this spec none of them`);
  }
  const rows = sources.flatMap((j, i) => {
    if (j === undefined) return new Array<number>(outputs).fill(0);
    return Array.from(kernel.subarray(j * outputs, (j + 1) * outputs), (weight, unit) => {
      biases[unit] += weight * ((centre[i] - stored.centre[j]) / stored.spread[j]);
      return weight * (spread[i] / stored.spread[j]);
    });
  });
  return [...rows, ...biases];
}

/** The weights of the task's stored policy, if it has one, for the task's observations. Its later layers must fit. */
export function startingWeights(
  { startFrom }: Task,
  { observationSpace }: Spaces,
  sizes: readonly number[],
): number[] | undefined {
  if (startFrom === undefined) return undefined;
  const stored = storedNetwork(startFrom);
  const first = firstLayerFor(stored, observationSpace);
  if (String(stored.sizes.slice(1)) !== String(sizes.slice(1))) {
    throw new InputError(`startFrom has layers of ${stored.sizes.join(", ")}, but this spec ${sizes.join(", ")}`);
  }
  if (stored.activation !== "relu") {
    throw new InputError(`startFrom has ${stored.activation} between its layers, but derny's agents train only ReLU`);
  }
  return first.concat(stored.weights.slice(weightCount(stored.sizes.slice(0, 2))));
}

/** Five significant digits halve the file. Scores come from the rounded weights. */
export const roundedWeights = (weights: ArrayLike<number>): number[] =>
  Array.from(weights, (weight) => Number(weight.toPrecision(5)));

const PLAIN_CONTROLS = { code: "function policy({ observation }) {\n  return decide(observation);\n}" };

export interface TrainedNetwork {
  /** One input for each entry of an observation, the hidden layers, and then the outputs. */
  sizes: readonly number[];
  /** As in a `NetworkState`. */
  weights: ArrayLike<number>;
  /** What lies between the layers; "relu" by default. */
  activation?: Activation;
  /** Draws each action from the softmax of the outputs. It takes the sprint, whose riders have a coin. */
  samples?: boolean;
}

/**
 * Stores a network as a policy for the task's game, which is what an agent's `export` returns. The policy scales its
 * observations as `playerOf` does, and its weights keep five significant digits.
 *
 * @param task The agent's task, which gives the observations, the actions and the game's controls.
 * @param network For discrete actions it has one output for each, and the largest is chosen unless it samples. For
 * continuous ones it has one output for each entry, with −1 to 1 laid over that entry's bounds.
 * @param spaces What the network sees and does, if that is not what the task's environment says.
 * @returns The policy as data, which the run scores, stores and writes into `policies.mjs`.
 */
export function networkSource(task: Task, network: TrainedNetwork, spaces: Spaces = task.makeEnv()): NetworkSource {
  const { sizes, weights, activation = "relu", samples = false } = network;
  const { observationSpace, actionSpace } = spaces;
  const { id } = task.environment;
  const [inputs, outputs] = [observationSpace.names.length, outputCount(actionSpace)];
  if (sizes[0] !== inputs || sizes.at(-1) !== outputs) {
    throw new InputError(
      `a network for ${id} has ${inputs} inputs and ${outputs} outputs, not ${sizes[0]} and ${sizes.at(-1)}`,
    );
  }
  if (weights.length !== weightCount(sizes)) {
    throw new InputError(`layers of ${sizes.join(", ")} have ${weightCount(sizes)} weights, not ${weights.length}`);
  }
  if (!Array.from(weights).every(Number.isFinite)) {
    throw new InputError("a weight is NaN or infinite; did the training diverge?");
  }
  const controls = task.game?.networkControls?.(task.environment) ?? PLAIN_CONTROLS;
  if (samples && !("ticksPerDecision" in controls)) {
    throw new InputError(`a network for ${id} cannot sample its actions, since only a race gives it a coin`);
  }
  const inputsSeen = { observations: observationSpace.names, ...scalingOf(observationSpace) };
  return {
    kind: "network",
    about: { environment: id },
    network: storedNetwork({ network: { ...inputsSeen, sizes, activation, weights: roundedWeights(weights) } }),
    samples,
    ...(actionSpace.kind === "box" && { bounds: actionSpace.low.map((low, i) => [low, actionSpace.high[i]]) }),
    controls,
  };
}

/**
 * Gives the policy of `networkSource` as JavaScript, for an agent that adds code of its own to it.
 *
 * @returns Statements that declare `function policy(view)`. They are ridden as they are, without the fast evaluator.
 */
export const exportNetwork = (task: Task, network: TrainedNetwork): string => codeOf(networkSource(task, network));
