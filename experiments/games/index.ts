import type { Task } from "../../agents/agent.ts";
import type { PacingOptions } from "../../env/pacing/environment.ts";
import type { Game } from "./game.ts";
import { pacingGame } from "./pacing.ts";

export function gameOf({ options }: Task["environment"]): Game {
  return pacingGame(options as PacingOptions);
}
