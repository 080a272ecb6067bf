/** The categorical distribution for users' own agents. PPO uses the form beneath it, which allocates nothing. */
import { InputError } from "../../env/core/errors.ts";
import type { Stream } from "../../env/core/random.ts";
import { discrete, whyOutside } from "../../env/core/spaces.ts";
import { distributionOver } from "./distributions.ts";

/** A distribution over the actions from 0 to one less than the number of logits. Logarithms are natural ones. */
export interface Categorical {
  /** Draws an action, with one number from `stream`. */
  sample(stream: Stream): number;
  /** Gives the logarithm of the probability of `action`. */
  logProbability(action: number): number;
  /** Gives the derivative of `logProbability(action)` with respect to each logit. */
  logProbabilityGradient(action: number): Float32Array;
  entropy(): number;
  /** Gives the derivative of `entropy()` with respect to each logit. */
  entropyGradient(): Float32Array;
}

/**
 * Makes the softmax distribution, in which an action's probability is proportional to the exponential of its logit.
 *
 * @param logits One finite number for each action, such as one row of a network's outputs.
 * @returns The distribution, which later changes to `logits` do not affect.
 */
export function categorical(logits: ArrayLike<number>): Categorical {
  const space = discrete(logits.length);
  const distribution = distributionOver(space);
  distribution.load(logits, 0);
  if (Number.isNaN(distribution.entropy())) {
    throw new InputError(`the logits must be finite numbers, not ${Array.from(logits).join(", ")}`);
  }

  function choiceOf(action: number): Float32Array {
    const fault = whyOutside(space, action);
    if (fault) throw new InputError(`the action ${fault}`);
    return Float32Array.of(action);
  }

  function gradient(action: number, logWeight: number, entropyWeight: number): Float32Array {
    const slopes = new Float32Array(space.count);
    distribution.differentiate(choiceOf(action), 0, logWeight, entropyWeight, slopes, 0);
    return slopes;
  }

  return {
    sample: (stream) => distribution.draw(stream, new Float32Array(1), 0) as number,
    logProbability: (action) => distribution.logProbability(choiceOf(action), 0),
    logProbabilityGradient: (action) => gradient(action, 1, 0),
    entropy: distribution.entropy,
    entropyGradient: () => gradient(0, 0, 1),
  };
}
