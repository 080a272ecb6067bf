import type { Task } from "../agent.ts";
import { literal, type PolicySource } from "../export/source.ts";

/** A network's action is the block's watts, or an index into the multiples of CP. */
export function pacingControls({ options }: Task["environment"]): PolicySource {
  if (options.actions === "watts") {
    return "function policy(ride) {\n  return { power: decide(ride.observation)[0] };\n}";
  }
  return `const levels = ${literal(options.levels)};
function policy(ride) {
  return { power: levels[decide(ride.observation)] * ride.rider.cp };
}`;
}
