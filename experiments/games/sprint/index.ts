import { BASELINES } from "../../../agents/baselines.ts";
import { sprintDuel } from "../../../agents/sprint/duels.ts";
import { sprintControls } from "../../../agents/sprint/networks.ts";
import { tacticsProblem } from "../../../agents/sprint/tactics.ts";
import { OPEN_SPRINT_V1, SPRINT_V1, SPRINT_V2 } from "../../../env/sprint/environment.ts";
import { rulesOf } from "../../../env/sprint/ids.ts";
import type { SprintOptions } from "../../../env/sprint/options.ts";
import type { OwnGame } from "../game.ts";
import { actingOf } from "./acting.ts";
import { SPRINT_RANKING } from "./boards/index.ts";
import { FINE_TUNING, SPRINT_RECIPES } from "./recipes.ts";
import { RIVAL_CODE, RIVAL_OPTION } from "./rival-option.ts";
import { sprintScorer } from "./scores.ts";

export const SPRINT: OwnGame = {
  name: "sprint",
  environments: [SPRINT_V1, SPRINT_V2, OPEN_SPRINT_V1],
  baselines: BASELINES.sprint,
  recipes: SPRINT_RECIPES,
  fineTuning: FINE_TUNING,
  actingOf,
  networkControls: sprintControls,
  duel: sprintDuel,
  families: { tactics: tacticsProblem },
  scorer: ({ id, options }, policyName) => sprintScorer(rulesOf(id), options as SprintOptions, policyName),
  agentOptions: ["ticksPerDecision", "shaping", "marginScale"],
  fileOptions: { "rivals.rival": RIVAL_OPTION },
  optionCode: RIVAL_CODE,
  ranking: SPRINT_RANKING,
};
