/** A game is one object. The runner and the boards know nothing of it beyond the members here. */

import type { z } from "zod";
import type { PolicyForms, Task } from "../../agents/agent.ts";
import type { Policy } from "../../agents/export/source.ts";
import type { Team } from "../../agents/team.ts";
import type { SeedRange } from "../../env/core/random.ts";
import type { EnvDefinition } from "../../env/core/registry.ts";
import type { CodePaths } from "../host/code.ts";
import type { FileContext } from "../host/code-files.ts";
import type { Recipes } from "../store/recipes.ts";
import type { TestResult } from "../store/records.ts";
import type { CodeFile } from "../store/spec.ts";
import type { Ranking } from "./ranking.ts";

/** A board that ranks a game's policies by their mean score in one environment. */
export interface GameBoard {
  /** The board's title is the game's name, a colon, and this. */
  name: string;
  /** The id of one of the game's environments, and its options, as in a spec. */
  environment: { id: string; [option: string]: unknown };
  /** The most test seeds to play; by default all that are asked for. */
  episodes?: number;
}

/** A game, as a plug-in exports it in `games`. Its policies take `{ observation }`, by name, and give an action. */
export interface Game {
  /** Names the game on the boards. */
  name: string;
  /** Registering the game registers these too. */
  environments: readonly EnvDefinition[];
  /** Policies that ride on every board of the game, by name. */
  baselines?: Record<string, Policy>;
  boards?: readonly GameBoard[];
  /** What a spec gets where it is silent, such as `{ "Gears-v0": { ppo: { environment: {…}, agent: {…} } } }`. */
  recipes?: Recipes;
}

/**
 * @internal Scores a policy in one environment, in the plain loop and on the exact engine. Higher is better. The
 * threads of a team share the seeds.
 */
export interface Scorer {
  score(policy: Policy, seeds: SeedRange, team: Team): Promise<number>;
  test(policy: Policy, seeds: SeedRange, team: Team): Promise<TestResult>;
}

/** @internal An option of an environment that a spec may give as a file. */
export interface FileOption {
  /** Gives what the resolved spec stores in place of `value`: the file's content, or its hash. */
  embed(value: unknown, context: FileContext): Promise<unknown>;
  /** The forms that only a spec may use, for editors. */
  writtenAs?: z.ZodType[];
}

type Options = Task["environment"]["options"];

/** @internal A game in derny's own source may also replace any of the defaults that a plug-in's game gets. */
export interface OwnGame extends Game, PolicyForms {
  /** By default, the mean score of the environment's episodes. */
  scorer?(environment: Task["environment"], policyName: string): Scorer;
  /** The options that change only how an agent acts or is paid. Scores can be compared across them. */
  agentOptions?: readonly string[];
  /** How a stored network acts: the options that give it its rhythm, and whether it draws its actions. */
  actingOf?(policy: Policy): { options: Options; samples: boolean };
  /** By the agent's type: what replaces part of its recipe when it starts from a stored network. */
  fineTuning?: Recipes[string];
  /** By the option's dotted path. A list's members share the list's path. */
  fileOptions?: Record<string, FileOption>;
  /** The files of code that resolved options name, and the same options with that code loaded. */
  optionCode?: {
    files(options: Options): CodeFile[];
    load(options: Options, code: CodePaths, environmentId: string, trust: boolean): Promise<Options>;
  };
  /** What the game's policies may say of themselves in `about`, besides their environment. */
  aboutFields?: z.ZodRawShape;
  /** Makes the game's boards, in place of the plain ones that `boards` lists. */
  ranking?: Ranking;
}
