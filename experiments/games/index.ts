import type { Task } from "../../agents/agent.ts";
import { make } from "../../env/index.ts";
import type { PacingOptions } from "../../env/pacing/environment.ts";
import type { SprintOptions } from "../../env/sprint/environment.ts";
import { episodesGame } from "./episodes.ts";
import type { Game } from "./game.ts";
import { pacingGame } from "./pacing/scores.ts";
import { sprintGame } from "./sprint/scores.ts";

export function gameOf({ id, options }: Task["environment"], policyName: string): Game {
  if (id === "Pacing-v1") return pacingGame(options as PacingOptions);
  return id === "Sprint-v1" ? sprintGame(options as SprintOptions, policyName) : episodesGame(make(id, options));
}
