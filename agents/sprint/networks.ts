/** Networks as sprinters: their controls, and their fast path. */

import { TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import { SPRINT_IDS } from "../../env/sprint/ids.ts";
import { KEYS } from "../../env/sprint/input.ts";
import { OBSERVATION_SPACES } from "../../env/sprint/observation.ts";
import { setRowPolicy } from "../../env/sprint/row-policy.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import type { Task } from "../agent.ts";
import { createEvaluator } from "../export/evaluator.ts";
import {
  type Controls,
  compilePolicy,
  literal,
  type MixtureSource,
  type NetworkSource,
  type Policy,
  type PolicySource,
} from "../export/source.ts";
import { compileSample } from "../networks/forward.ts";
import { argMax } from "../networks/layers.ts";

const NEEDS_RIDERS = `it is for ${SPRINT_IDS.open}, so its race needs the option riders; {} gives equal ones`;
const LEGS_CHECK = `
  if (race.tick === 0 && !("peakPower" in race.observation)) throw new Error(${literal(NEEDS_RIDERS)});`;

/** A network's action is an index into the keys, which it holds until its next decision. */
export function sprintControls({ id, options }: Task["environment"]): Controls {
  const ticksPerDecision = (options.ticksPerDecision as number | undefined) ?? TICKS_PER_DECISION;
  const code = `const keys = ${literal(KEYS)};
function policy(race) {
  if (race.tick % ${ticksPerDecision} !== 0) return race.lastInput;${id === SPRINT_IDS.open ? LEGS_CHECK : ""}
  return keys[decide(race.observation, race.coin, race.tick)];
}`;
  return { code, ticksPerDecision };
}

/** Within these bounds no sum overflows. */
const [MOST_LAYERS, LARGEST_WEIGHT] = [16, 1e6];

/** Whether a source is a sprint network with no code of its own, which the fast path rides exactly as its code does. */
export function isPlainNetwork(source: PolicySource): boolean {
  if (typeof source === "string" || source.kind !== "network" || source.bounds) return false;
  const { about, network, controls } = source;
  return (
    controls.ticksPerDecision !== undefined &&
    controls.code === sprintControls({ id: about.environment, options: { ...controls } }).code &&
    network.sizes.length <= MOST_LAYERS &&
    network.sizes.at(-1) === KEYS.length &&
    network.spread.every((spread) => spread > 0) &&
    network.weights.every((weight) => Math.abs(weight) <= LARGEST_WEIGHT)
  );
}

function fastNetwork(
  { network, samples, controls: { ticksPerDecision } }: NetworkSource,
  generated: SprintPolicy,
): SprintPolicy | undefined {
  const names = network.observations;
  const columns = Int32Array.from(names, (name) => OBSERVATION_SPACES.shown.names.indexOf(name));
  if (!ticksPerDecision || columns.includes(-1)) return undefined;
  const evaluate = createEvaluator(network);
  const sample = samples ? compileSample() : undefined;
  const inputs = new Float64Array(names.length);
  const keysFor = (coin: number, tick: number) =>
    KEYS[sample ? sample(evaluate(inputs), coin, tick) : argMax(evaluate(inputs))];

  const policy: SprintPolicy = (race) => {
    if (race.tick % ticksPerDecision !== 0) return race.lastInput;
    const observation: Record<string, number> = race.observation;
    if (race.tick === 0 && !names.every((name) => name in observation)) return generated(race);
    for (let i = 0; i < names.length; i++) inputs[i] = observation[names[i]];
    return keysFor(race.coin, race.tick);
  };
  setRowPolicy(policy, {
    ticksPerDecision,
    width: Math.max(...columns) + 1,
    decide(row, coin, tick) {
      for (let i = 0; i < columns.length; i++) inputs[i] = row[columns[i]];
      return keysFor(coin, tick);
    },
  });
  return policy;
}

/** A member that is code is left to `generated`, whose coin picks the same one. So nothing in the data is ever run. */
function fastMixture({ members }: MixtureSource, generated: SprintPolicy): SprintPolicy {
  const riders = members.map(({ source }) => fastPolicy(source, generated) ?? generated);
  return (race) => {
    let i = 0;
    for (let left = race.coin - members[0].share; left >= 0 && i < members.length - 1; ) left -= members[++i].share;
    return riders[i](race);
  };
}

function fastPolicy(source: PolicySource, generated: SprintPolicy): SprintPolicy | undefined {
  if (typeof source === "string") return undefined;
  return source.kind === "network" ? fastNetwork(source, generated) : fastMixture(source, generated);
}

/**
 * Gives a function that presses the same keys as `generated`, sooner, if `source` holds sprint networks; or else
 * `generated` itself. The caller answers for its being the code that was generated from `source`.
 */
export function withFastPath<Generated extends Policy>(generated: Generated, source: PolicySource): Generated {
  const fast = fastPolicy(source, generated as Policy as SprintPolicy);
  return fast ? Object.assign(fast, generated) : generated;
}

export const compileFast = <View = never, Input = unknown>(source: PolicySource): Policy<View, Input> =>
  withFastPath(compilePolicy<View, Input>(source), source);
