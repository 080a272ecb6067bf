import { sprintBaselinesUnder } from "../../../../agents/baselines.ts";
import { firstSeeds, type SeedRange, TEST_SEEDS } from "../../../../env/core/random.ts";
import { CONSTANTS, type Rules, type SprintConstants } from "../../../../env/sprint/constants.ts";
import { rulesOf, SPRINT_IDS } from "../../../../env/sprint/ids.ts";
import { keysOf } from "../../../../env/sprint/input.ts";
import type { SprintOptions } from "../../../../env/sprint/options.ts";
import { createRace } from "../../../../env/sprint/race.ts";
import { SEEDED_RIVALS } from "../../../../env/sprint/seeded.ts";
import { STARTS } from "../../../../env/sprint/setup.ts";
import type { SprintPolicy } from "../../../../env/sprint/view.ts";
import type { Board } from "../../../store/leaderboard.ts";
import { isAmong, rideContests, seedsOr } from "../../contests.ts";
import type { Entrant, PolicyFacts, Ranking } from "../../ranking.ts";
import { AGAINST_RIVALS, type RivalContest, rivalRows } from "./by-rival.ts";
import { finalistsOf, rateField } from "./field.ts";
import { panelPolicies } from "./panel.ts";
import { roundRobin } from "./round-robin.ts";

const [FIELD_SEEDS, FINALS_SEEDS, ORIGINAL_SEEDS, ROUND_ROBIN_SEEDS, HANDICAP_SEEDS] = [40, 50, 25, 20, 100];

const OPEN_BOARD = "Open sprint: against the field";

function contestsOn(asked?: SeedRange) {
  const named = <Kind extends string, OwnRules extends Rules>(
    kind: Kind,
    rules: OwnRules,
    name: string,
    count: number,
  ) => {
    const id = `${rules === "fair" ? "Fair sprint" : "Sprint"}: ${name}`;
    return { kind, game: "sprint" as const, rules, id, seeds: seedsOr(asked, count) };
  };
  const byRival = (kind: "fair-sprint" | "sprint", rules: Rules) =>
    SEEDED_RIVALS[rules].flatMap((rival) =>
      STARTS.map((start) => {
        const contest = named(kind, rules, `${rival} rival, you ${start}`, TEST_SEEDS.count);
        return { ...contest, rival, start, handicapSeeds: firstSeeds(contest.seeds, HANDICAP_SEEDS) } as RivalContest;
      }),
    );
  const field = named("fair-field", "fair", "against the field", FIELD_SEEDS);
  const open = { ...field, kind: "open-field" as const, id: OPEN_BOARD };
  const finals = named("finals", "fair", "finals", FINALS_SEEDS);
  const robins = [
    named("fair-round-robin", "fair", "round robin", ROUND_ROBIN_SEEDS),
    named("round-robin", "original", "round robin", ROUND_ROBIN_SEEDS),
  ] as const;
  const fair = byRival("fair-sprint", "fair");
  const original = [
    named("original", "original", "the source's game", ORIGINAL_SEEDS),
    ...byRival("sprint", "original"),
  ];
  const inOrder = [field, finals, robins[0], ...fair, open, ...original, robins[1]];
  return { field, open, finals, robins, alone: [...fair, ...original], inOrder };
}

/** A policy for any legs has a board of its own, and is on no other. */
const isOpen = ({ environment, onlyOn }: Entrant): boolean =>
  onlyOn?.includes(OPEN_BOARD) ?? environment === SPRINT_IDS.open;

const environmentOf = ({ training }: PolicyFacts) => (training?.spec.environment ?? {}) as Partial<SprintOptions>;

/** Whatever rides the original rules can ride the fair ones too, but not the other way round. */
function takesPart({ source, policy, environment, onlyOn }: Entrant, { id, rules }: { id: string; rules: Rules }) {
  if (onlyOn) return onlyOn.includes(id);
  return source ? rules === "fair" || rulesOf(environment) === rules : sprintBaselinesUnder(rules).includes(policy);
}

export const SPRINT_RANKING: Ranking = {
  matchModule: new URL("./matches.js", import.meta.url).href,
  boardsFor(entrants, seeds) {
    const hasOpenEntry = entrants.some((entrant) => isOpen(entrant) && !entrant.onlyOn);
    return contestsOn(seeds).inOrder.filter(({ id }) => id !== OPEN_BOARD || hasOpenEntry);
  },
  extraKinds: ["fair-round-robin", "fair-sprint", "round-robin", "sprint"],
  /** They are rated, and are on no other board. */
  moreBaselines: SEEDED_RIVALS.fair,
  reservedNames: () => panelPolicies().map(({ name }) => name),

  async rank(everyone, arena) {
    const shownLegs = everyone.filter((entrant) => environmentOf(entrant).showsLegs);
    const entrants = everyone.filter((entrant) => !isOpen(entrant));
    const openField = everyone.filter(
      (entrant) => !entrant.source || (isOpen(entrant) && !shownLegs.includes(entrant)),
    );
    const { field, open, finals, robins, alone, inOrder } = contestsOn(arena.seeds);
    const isChosen = ({ id }: { id: string }): boolean => arena.chosen.has(id);
    async function rateAndRideFinals(): Promise<Board[]> {
      if (![field, finals].some(isChosen)) return [];
      const rated = await rateField(field, entrants, arena);
      if (!isChosen(finals)) return [rated];
      const board = await roundRobin(finals, finalistsOf(rated, entrants), arena);
      return [rated, isChosen(field) ? board : { ...board, failed: [...rated.failed, ...board.failed] }];
    }
    const [main, ridden, ...others] = await Promise.all([
      rateAndRideFinals(),
      rideContests(arena, AGAINST_RIVALS, entrants, alone, takesPart),
      ...[open].filter(isChosen).map((contest) => rateField(contest, openField, arena)),
      ...robins.filter(isChosen).map((contest) => {
        const own = entrants.filter((entrant) => takesPart(entrant, contest));
        return roundRobin(contest, own, arena);
      }),
    ]);
    const byRival = ridden.contests.map(
      ({ contest, rides, shipped, failed }) => ({ ...contest, rows: rivalRows(rides, shipped), failed }) as Board,
    );
    const all = [...main, ...byRival, ...others];
    const boards = inOrder.filter(isChosen).flatMap(({ id }) => all.filter((board) => board.id === id));
    const rows = boards.flatMap(({ rows }) => [...rows]);
    const failures = boards.flatMap(({ failed }) => failed);
    // One that fails on some boards keeps its other scores.
    const scoreless = everyone.filter(({ id }) => !isAmong(rows, id));
    return {
      boards,
      entered: everyone.filter(({ id }) => isAmong(rows, id) || isAmong(failures, id)),
      failed: scoreless.flatMap(({ id }) => failures.find(({ entry }) => entry === id) ?? []),
      skipped: shownLegs.map(({ id }) => ({ entry: id, cause: "it trained with showsLegs, and no board shows them" })),
    };
  },

  changedConstants(facts) {
    const { constants = {} } = environmentOf(facts);
    return Object.fromEntries(
      Object.entries(constants).filter(([name, value]) => value !== CONSTANTS[name as keyof SprintConstants]),
    );
  },

  tryFirstMove(policy) {
    keysOf((policy as SprintPolicy)(createRace().view));
    return "Sprint-v1";
  },
};
