import { InputError } from "../../env/core/errors.ts";
import { type Box, typicalOf } from "../../env/core/spaces.ts";

/** A network's input is `(observation - centre) / spread`, held within ±`INPUT_LIMIT`. */
export interface Scaling {
  centre: number[];
  spread: number[];
}

export const INPUT_LIMIT = 5;

export function scalingOf(space: Box): Scaling {
  const pairs = typicalOf(space);
  return { centre: pairs.map(([centre]) => centre), spread: pairs.map(([, spread]) => spread) };
}

/** Scales the observation that starts at `offset` into the same place in `out`. */
export function scaleInto(
  { centre, spread }: Scaling,
  observation: ArrayLike<number>,
  out: Float32Array | Float64Array,
  offset = 0,
): void {
  for (let i = 0; i < centre.length; i++) {
    const scaled = (observation[offset + i] - centre[i]) / spread[i];
    // Quicker than `clamp`, whose minimum and maximum must mind the sign of zero.
    out[offset + i] = Math.abs(scaled) > INPUT_LIMIT ? Math.sign(scaled) * INPUT_LIMIT : scaled;
  }
}

/**
 * Scales an observation as an exported network does: `(observation − centre) / spread`, held within ±5.
 *
 * @param space The observation space, whose typical values or bounds give each centre and spread.
 * @param observation One observation, as the environment gave it.
 * @returns A new array, for a network's input.
 */
export function scaleObservation(space: Box, observation: ArrayLike<number>): Float32Array {
  if (observation.length !== space.names.length) {
    throw new InputError(`an observation of this space has ${space.names.length} entries, not ${observation.length}`);
  }
  const scaled = new Float32Array(observation.length);
  scaleInto(scalingOf(space), observation, scaled);
  return scaled;
}
