/** The races between riders who differ: who should go long, and what it is worth to know the other's legs. */
import { InputError } from "../../env/core/errors.ts";
import { mean, square, sum } from "../../env/core/math.ts";
import { type Estimate, pairedDifference } from "../../env/core/statistics.ts";
import { KINDS } from "../../env/sprint/legs.ts";
import { STARTS } from "../../env/sprint/setup.ts";
import { traceRace } from "../../env/sprint/telemetry.ts";
import { studentPercentile } from "../../experiments/compare/few-seeds.ts";
import { roundsOf } from "../../experiments/games/sprint/boards/field.ts";
import { asRival, marginsOf, type NamedPolicy, withRace } from "../../experiments/games/sprint/races.ts";
import { adviceFrom, type Outcome, outcomeOf } from "../../planning/sprint/advice.ts";
import type { Kind } from "../../planning/sprint/legs.ts";
import { fromTheGun } from "./orders.ts";

const PAIRS: [Kind, Kind][] = [
  ["long", "kicker"],
  ["long", "usual"],
  ["usual", "kicker"],
];
const LEAST_TRAINING_SEEDS = 3;

/** Each seed's mean over its two starts. */
const perSeed = ([lead, follow]: number[][]): number[] => lead.map((value, i) => (value + follow[i]) / 2);

function matchUp(champion: NamedPolicy, kind: Kind, rivalKind: Kind, seeds: readonly number[]) {
  const options = { riders: { you: KINDS[kind], rival: KINDS[rivalKind] }, rival: asRival(champion) };
  const outcomes = STARTS.map((start) =>
    seeds.map((seed) =>
      withRace(champion.name, { ...options, start, seed }, (race) => outcomeOf(race, traceRace(race, champion.policy))),
    ),
  );
  const figure = (read: (outcome: Outcome) => number): number[] => perSeed(outcomes.map((some) => some.map(read)));
  const ordered = { ...champion, policy: fromTheGun(champion.policy) };
  return {
    kind,
    rivalKind,
    starts: outcomes.map(adviceFrom),
    /** Metres by which its sprint is longer than the rival's. No sprint at all has no length. */
    longerBy: pairedDifference(
      figure(({ jumpM }) => jumpM ?? 0),
      figure(({ rivalJumpM }) => rivalJumpM ?? 0),
    ),
    /** Seconds that full power from the start gains on the champion's own way. */
    gunGain: pairedDifference(
      perSeed(STARTS.map((start) => marginsOf(ordered, { ...options, start }, seeds))),
      figure(({ margin }) => margin),
    ),
  };
}

const varianceOfMean = (values: readonly number[], centre: number): number =>
  sum(values.map((value) => square(value - centre))) / (values.length * (values.length - 1));

/**
 * The mean of `table[training seed][race seed]`. Both kinds of seed are luck, so the variances of both margins of the
 * table add, which errs on the wide side. There are few training seeds, so it takes Student's t for that many.
 */
export function meanOverBothSeeds(table: readonly (readonly number[])[]): Estimate {
  const byTraining = table.map((row) => mean(row));
  const byRace = table[0].map((_, column) => mean(table.map((row) => row[column])));
  const value = mean(byTraining);
  const reach =
    studentPercentile(table.length - 1) * Math.sqrt(varianceOfMean(byTraining, value) + varianceOfMean(byRace, value));
  return { value, low: value - reach, high: value + reach };
}

/** Two riders from one training seed. Only the first is shown the other rider's legs. */
export type Arms = [sighted: NamedPolicy, blind: NamedPolicy];

function worthOfSight(champion: NamedPolicy, arms: readonly Arms[], seeds: readonly number[]) {
  if (arms.length < LEAST_TRAINING_SEEDS) {
    throw new InputError(`the worth of sight needs both arms on ${LEAST_TRAINING_SEEDS} seeds, not ${arms.length}`);
  }
  const options = { riders: "drawn", showsLegs: true, rival: asRival(champion) } as const;
  const margins = arms.map((pair) =>
    pair.map((rider) => STARTS.map((start) => marginsOf(rider, { ...options, start }, seeds))),
  );
  const gainIn = (score: (byStart: number[][]) => number[]): Estimate =>
    meanOverBothSeeds(
      margins.map((pair) => pair.map(score)).map(([sighted, blind]) => sighted.map((value, i) => value - blind[i])),
    );
  const [sighted, blind] = [0, 1].map((arm) => meanOverBothSeeds(margins.map((pair) => perSeed(pair[arm]))));
  return {
    trainingSeeds: arms.length,
    sighted,
    blind,
    marginGain: gainIn(perSeed),
    winsGain: gainIn(([lead, follow]) => roundsOf({ lead, follow }).map((round) => mean(round))),
  };
}

/** @param arms Fine-tuned from `champion` against itself, or null to leave that part out. */
export const measureUnequal = (champion: NamedPolicy, arms: readonly Arms[] | null, seeds: readonly number[]) => ({
  name: champion.name,
  /** Each pair of kinds from both sides, the one with more W′ first. */
  pairs: PAIRS.map(([one, other]) => [matchUp(champion, one, other, seeds), matchUp(champion, other, one, seeds)]),
  sight: arms && worthOfSight(champion, arms, seeds),
});

export type Unequal = ReturnType<typeof measureUnequal>;
