import { TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import { KEYS } from "../../env/sprint/input.ts";
import type { Task } from "../agent.ts";
import { literal, type PolicySource } from "../export/source.ts";

/** A network's action is an index into the keys, which it holds until its next decision. */
export function sprintControls({ options }: Task["environment"]): PolicySource {
  return `const keys = ${literal(KEYS)};
function policy(race) {
  return race.tick % ${options.ticksPerDecision ?? TICKS_PER_DECISION} === 0 ? keys[decide(race.observation)] : race.lastInput;
}`;
}

/** The same for a network that samples its action, from the rider's coin and the tick. */
export function samplingControls({ options }: Task["environment"]): PolicySource {
  return `const keys = ${literal(KEYS)};
function policy(race) {
  if (race.tick % ${options.ticksPerDecision ?? TICKS_PER_DECISION} !== 0) return race.lastInput;
  return keys[decide(race.observation, race.coin, race.tick)];
}`;
}
