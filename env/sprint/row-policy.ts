/** A shortcut for policies that are known to read only the observation, and to hold their keys between decisions. */
import type { Keys } from "./input.ts";
import { OBSERVATION_SPACES } from "./observation.ts";
import type { Side } from "./side.ts";
import type { SprintPolicy } from "./view.ts";

/** Does exactly what some policy does, with no view, no named observation and no calls between decisions. */
export interface RowPolicy {
  readonly ticksPerDecision: number;
  /** How many entries, from the start of the row, it may read. The original rules fill fewer than the fair ones. */
  readonly width: number;
  /** Gives one of `KEYS`, for an observation in the order of its space. The coin and the tick are for sampling. */
  decide(row: Float64Array, coin: number, tick: number): Keys;
}

const rowPolicies = new WeakMap<SprintPolicy, RowPolicy>();

/** Lets races run `rowPolicy` in place of `policy`. The caller answers for their being the same. */
export function setRowPolicy(policy: SprintPolicy, rowPolicy: RowPolicy): void {
  rowPolicies.set(policy, rowPolicy);
}

/** Null unless the policy has a row policy, and an observation of `width` entries shows all that it reads. */
export function rowPolicyOf(policy: SprintPolicy, width = Infinity): RowPolicy | null {
  const rowPolicy = rowPolicies.get(policy);
  return rowPolicy && rowPolicy.width <= width ? rowPolicy : null;
}

const row = new Float64Array(OBSERVATION_SPACES.shown.names.length);

/** The keys that the policy would give this side now. */
export function rowPolicyKeys(policy: RowPolicy, side: Side): Keys {
  if (side.tick % policy.ticksPerDecision !== 0) return side.lastInput;
  side.writeObservation(row, 0);
  return policy.decide(row, side.coin, side.tick);
}
