/** The sprint with both riders under your control, in the shape of PettingZoo's parallel API. */

import { z } from "zod";
import { checkAction, type Info, type ResetArguments } from "../core/env.ts";
import { Episodes } from "../core/episodes.ts";
import { InputError, readingFrom } from "../core/errors.ts";
import type { Box, Discrete } from "../core/spaces.ts";
import { pathText, unknownName, validate } from "../core/validate.ts";
import { RULES, type Rules } from "./constants.ts";
import { simulateSprint, twoPlayers } from "./environment.ts";
import { sprintIdOf } from "./ids.ts";
import type { Riders } from "./legs.ts";
import { fairOptionsSchema, openOptionsSchema, sprintOptionsSchema } from "./options.ts";
import { STARTS } from "./setup.ts";

const NAME = "the duel";
/** The first is the engine's `you`, and the second its rival. */
const RIDERS = Object.freeze(["rider_0", "rider_1"] as const);

export type DuelRider = (typeof RIDERS)[number];

/** The one-rider environment's options without `rivals`, and a few more. `jitter` is for the original rules. */
export interface DuelOptions extends Omit<z.input<typeof sprintOptionsSchema>, "rivals"> {
  /** By default the fair ones. */
  rules?: Rules;
  /** Riders who differ, as in `OpenSprint-v1`. `you` is `rider_0`. */
  riders?: Riders;
  showsLegs?: boolean;
  /** Who starts in front. By default each race's seed decides. */
  leader?: DuelRider;
}

export interface DuelReset {
  observations: Record<DuelRider, Float64Array>;
  infos: Record<DuelRider, Info>;
}

export interface DuelStep extends DuelReset {
  rewards: Record<DuelRider, number>;
  /** Both become true together, when the second rider finishes. */
  terminations: Record<DuelRider, boolean>;
  truncations: Record<DuelRider, boolean>;
}

export interface Duel {
  readonly possibleAgents: readonly DuelRider[];
  /** Both riders while a race is under way, and otherwise none. */
  readonly agents: readonly DuelRider[];
  /** The spaces of either rider. */
  readonly observationSpace: Box;
  readonly actionSpace: Discrete;
  reset(args?: ResetArguments): DuelReset;
  step(actions: Record<DuelRider, number>): DuelStep;
  /** These three are as in `Env`. */
  clone(): Duel;
  getState(): unknown;
  setState(state: unknown): void;
}

const duelFields = { rules: z.enum(RULES).default("fair"), leader: z.enum(RIDERS).optional() };
const OPTION_SCHEMAS = {
  original: sprintOptionsSchema.omit({ rivals: true }).extend(duelFields),
  fair: fairOptionsSchema.omit({ rivals: true }).extend(duelFields),
  open: openOptionsSchema.omit({ rivals: true }).extend(duelFields),
};

function parseOptions(options: DuelOptions): z.output<(typeof OPTION_SCHEMAS)[keyof typeof OPTION_SCHEMAS]> {
  const schema = OPTION_SCHEMAS[options?.rules === "original" ? "original" : options?.riders ? "open" : "fair"];
  return readingFrom(NAME, () => validate(schema, options, (path) => pathText(path) || "options"));
}

/** @internal The environment, as a spec writes it, whose observations and actions are those of this duel. */
export function oneRiderEnvironment(options: DuelOptions): { id: string } {
  const { rules, leader: _leader, ...shared } = parseOptions(options);
  return { id: sprintIdOf({ rules, ...shared }), ...shared };
}

const byRider = <T>(ofRow: (row: number) => T): Record<DuelRider, T> => ({ rider_0: ofRow(0), rider_1: ofRow(1) });

function checkActions(actions: Record<DuelRider, number>, space: Discrete): void {
  if (typeof actions !== "object" || actions === null || Array.isArray(actions)) {
    throw new InputError(`${NAME}: the actions must be an object, such as { rider_0: 3, rider_1: 0 }`);
  }
  for (const name in actions) if (!RIDERS.includes(name as DuelRider)) throw unknownName("rider", name, RIDERS);
  for (const rider of RIDERS) checkAction(rider, space, actions[rider]);
}

/**
 * Makes a sprint environment for two riders, who act at once. Each gets the observation, reward and info that
 * `Sprint-v2` would give it against the other: or `OpenSprint-v1` with `riders`, or `Sprint-v1` under the original rules.
 *
 * @param options The rules, who leads, and the one-rider environment's options other than `rivals`.
 * @returns The duel, which needs a `reset` before its first `step`.
 */
export function createDuel(options: DuelOptions = {}): Duel {
  const { rules, leader, ...shared } = parseOptions(options);
  const pairings = twoPlayers(leader === undefined ? STARTS : [leader === RIDERS[0] ? "lead" : "follow"]);
  return duelOf(new Episodes(NAME, () => simulateSprint(rules, { ...shared, rivals: [] }, 1, () => pairings)));
}

function duelOf(episodes: Episodes): Duel {
  const { observationSpace } = episodes.simulator;
  const actionSpace = episodes.simulator.actionSpace as Discrete;
  const width = observationSpace.names.length;
  const seen = (): DuelReset => ({
    observations: byRider((row) => episodes.simulator.observations.slice(row * width, (row + 1) * width)),
    infos: byRider(episodes.simulator.infoOf),
  });

  return {
    possibleAgents: RIDERS,
    observationSpace,
    actionSpace,
    clone: () => duelOf(episodes.clone()),
    getState: () => episodes.getState(),
    setState: (state) => episodes.setState(state),

    get agents() {
      return episodes.isUnderWay ? RIDERS : [];
    },

    reset(args) {
      episodes.reset(args);
      return seen();
    },

    step(actions) {
      if (!episodes.isUnderWay) throw new InputError(`${NAME}: no race is under way; call reset() first`);
      checkActions(actions, actionSpace);
      episodes.step([actions.rider_0, actions.rider_1]);
      const { observations, infos } = seen();
      const rewards = byRider((row) => episodes.simulator.rewards[row]);
      const [terminations, truncations] = [byRider(() => !episodes.isUnderWay), byRider(() => false)];
      return { observations, rewards, terminations, truncations, infos };
    },
  };
}
