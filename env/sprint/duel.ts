/** The sprint with both riders under your control, in the shape of PettingZoo's parallel API. */
import { z } from "zod";
import { checkAction, createEpisodeSeeder, type Info, type ResetArguments } from "../core/env.ts";
import { InputError, readingFrom } from "../core/errors.ts";
import { type Box, type Discrete, discrete } from "../core/spaces.ts";
import { pathText, unknownName, validate } from "../core/validate.ts";
import { DT, RULES, type Rules } from "./constants.ts";
import { observe } from "./environment.ts";
import { KEYS } from "./input.ts";
import { OBSERVATION_SPACES } from "./observation.ts";
import { drawLineup, fairOptionsSchema, raceOptionsOf, SPRINT_IDS, sprintOptionsSchema } from "./options.ts";
import { Race, type RaceSummary, STARTS, type Start, setUpRace, stepRace, summary } from "./race.ts";
import { earnedSoFar } from "./reward.ts";

const NAME = "the duel";
/** The first is the engine's `you`, and the second its rival. */
const RIDERS = Object.freeze(["rider_0", "rider_1"] as const);

export type DuelRider = (typeof RIDERS)[number];

/** The one-rider environment's options without `rivals`, and two more. `jitter` is for the original rules. */
export interface DuelOptions extends Omit<z.input<typeof sprintOptionsSchema>, "rivals"> {
  /** By default the fair ones. */
  rules?: Rules;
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
}

const duelFields = { rules: z.enum(RULES).default("fair"), leader: z.enum(RIDERS).optional() };
const OPTION_SCHEMAS = {
  original: sprintOptionsSchema.omit({ rivals: true }).extend(duelFields),
  fair: fairOptionsSchema.omit({ rivals: true }).extend(duelFields),
};

function parseOptions(options: DuelOptions): z.output<(typeof OPTION_SCHEMAS)[Rules]> {
  const schema = OPTION_SCHEMAS[options?.rules === "original" ? "original" : "fair"];
  return readingFrom(NAME, () => validate(schema, options, (path) => pathText(path) || "options"));
}

/** @internal The environment, as a spec writes it, whose observations and actions are those of this duel. */
export function oneRiderEnvironment(options: DuelOptions): { id: string } {
  const { rules, leader: _leader, ...shared } = parseOptions(options);
  return { id: SPRINT_IDS[rules], ...shared };
}

const byRider = <T>(first: T, second: T): Record<DuelRider, T> => ({ rider_0: first, rider_1: second });

function finalInfos(race: Race): Record<DuelRider, Info> {
  const result = summary(race);
  // Subtracted from 0, a dead heat is 0 and not −0.
  const margin = 0 - (result.margin as number);
  const mirrored: RaceSummary = { margin, won: margin > 0, you: { ...result.rival }, rival: { ...result.you } };
  return byRider({ score: result.margin as number, summary: result }, { score: margin, summary: mirrored });
}

function checkActions(actions: Record<DuelRider, number>, space: Discrete): void {
  if (typeof actions !== "object" || actions === null || Array.isArray(actions)) {
    throw new InputError(`${NAME}: the actions must be an object, such as { rider_0: 3, rider_1: 0 }`);
  }
  for (const name in actions) if (!RIDERS.includes(name as DuelRider)) throw unknownName("rider", name, RIDERS);
  for (const rider of RIDERS) checkAction(rider, space, actions[rider]);
}

/**
 * Makes a sprint environment for two riders, who act at once. Each gets the observation, reward and info that
 * `Sprint-v2` would give it against the other, or `Sprint-v1` under the original rules.
 *
 * @param options The rules, who leads, and the one-rider environment's options other than `rivals`.
 * @returns The duel, which needs a `reset` before its first `step`.
 */
export function createDuel(options: DuelOptions = {}): Duel {
  const { rules, leader, ...shared } = parseOptions(options);
  const actionSpace = discrete(KEYS.length);
  const nextSeed = createEpisodeSeeder();
  let secondKeys = KEYS[0];
  let race: Race | undefined;
  let paid = byRider(0, 0);

  const starts: readonly Start[] = leader === undefined ? STARTS : [leader === RIDERS[0] ? "lead" : "follow"];
  const rivals = starts.map((start) => ({ rival: () => secondKeys, start, legs: 1, weight: 1 }));
  const settings = { ...shared, rivals };
  const setups = rivals.map((lineup) => setUpRace(raceOptionsOf(rules, settings, lineup)));
  const observeBoth = ({ yourSide, rivalSide }: Race): DuelReset["observations"] =>
    byRider(observe(rules, yourSide), observe(rules, rivalSide));

  return {
    possibleAgents: RIDERS,
    observationSpace: OBSERVATION_SPACES[rules],
    actionSpace,

    get agents() {
      return race && !race.done ? RIDERS : [];
    },

    reset(args) {
      const raceSeed = nextSeed(args);
      race = new Race({ ...setups[starts.indexOf(drawLineup(settings, raceSeed).start)], seed: raceSeed });
      paid = byRider(0, 0);
      return { observations: observeBoth(race), infos: byRider({ raceSeed }, { raceSeed }) };
    },

    step(actions) {
      if (!race || race.done) throw new InputError(`${NAME}: no race is under way; call reset() first`);
      checkActions(actions, actionSpace);
      secondKeys = KEYS[actions.rider_1];
      for (let tick = 0; tick < settings.ticksPerDecision; tick++) stepRace(race, DT, KEYS[actions.rider_0]);
      const earned = byRider(earnedSoFar(race, settings), earnedSoFar(race, settings, race.hidden.rival));
      const rewards = byRider(earned.rider_0 - paid.rider_0, earned.rider_1 - paid.rider_1);
      paid = earned;
      return {
        observations: observeBoth(race),
        rewards,
        terminations: byRider(race.done, race.done),
        truncations: byRider(false, false),
        infos: race.done ? finalInfos(race) : byRider({}, {}),
      };
    },
  };
}
