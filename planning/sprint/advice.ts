/** How a policy rides from one start, and how often that wins. The command, the game and the study all ask this. */
import { percent, signed } from "../../env/core/format.ts";
import { mean } from "../../env/core/math.ts";
import { type Estimate, quantile, wilson } from "../../env/core/statistics.ts";
import { marginOf, type Race } from "../../env/sprint/race.ts";
import type { Start } from "../../env/sprint/setup.ts";
import type { RaceSample } from "../../env/sprint/telemetry.ts";
import { RACE_M, rideOf, type Tactics, tacticsOf } from "./tactics.ts";

/** The published policy for any legs. */
export const OPEN_CHAMPION = "open-champion";

export interface Outcome extends Tactics {
  margin: number;
  rivalJumpM: number | null;
}

/** Of a race that is done, and its telemetry. */
export function outcomeOf(race: Race, samples: readonly RaceSample[]): Outcome {
  const [you, rival] = (["you", "rival"] as const).map((rider) => tacticsOf(rideOf(race, samples, rider)));
  // The follower starts behind the line, and its jump from the gun is no longer than the leader's.
  const [jumpM, rivalJumpM] = [you, rival].map((tactics) => tactics.jumpM && Math.min(tactics.jumpM, RACE_M));
  return { margin: marginOf(race), ...you, jumpM, rivalJumpM };
}

/** The median, and the range that holds four values in five. */
export interface Spread {
  median: number;
  low: number;
  high: number;
}

/** Null if most races have no such figure. */
function spreadOf(values: readonly (number | null)[]): Spread | null {
  const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
  const [median, low, high] = [0.5, 0.1, 0.9].map((share) => quantile(sorted, share));
  return 2 * sorted.length < values.length ? null : { median, low, high };
}

export interface Advice extends Record<Exclude<keyof Outcome, "margin">, Spread | null> {
  races: number;
  winRate: Estimate;
  meanMargin: number;
}

export function adviceFrom(outcomes: readonly Outcome[]): Advice {
  const spread = (figure: keyof Outcome) => spreadOf(outcomes.map((outcome) => outcome[figure]));
  return {
    races: outcomes.length,
    winRate: wilson(outcomes.filter(({ margin }) => margin > 0).length, outcomes.length),
    meanMargin: mean(outcomes.map(({ margin }) => margin)),
    firstLapKmh: spread("firstLapKmh"),
    highestLane: spread("highestLane"),
    jumpM: spread("jumpM"),
    rivalJumpM: spread("rivalJumpM"),
  };
}

export const spreadText = (spread: Spread | null, digits: number, unit: string): string =>
  spread
    ? `${spread.median.toFixed(digits)} ${unit} (${spread.low.toFixed(digits)} to ${spread.high.toFixed(digits)})`
    : "no sprint";

export const winsText = ({ value, low, high }: Estimate): string =>
  `${percent(value, 0)} (${(100 * low).toFixed(0)} to ${(100 * high).toFixed(0)})`;

export const START_NAMES: Record<Start, string> = { lead: "Leading", follow: "Following" };

const ROWS: Record<string, (advice: Advice) => string> = {
  Wins: ({ winRate }) => winsText(winRate),
  "Mean margin": ({ meanMargin }) => `${signed(meanMargin, 3)} s`,
  "First lap": ({ firstLapKmh }) => spreadText(firstLapKmh, 0, "km/h"),
  "Up the track": ({ highestLane }) => spreadText(highestLane, 1, "m"),
  "Jump, to go": ({ jumpM }) => spreadText(jumpM, 0, "m"),
  "Rival's jump": ({ rivalJumpM }) => spreadText(rivalJumpM, 0, "m"),
};

/** A table with its headings, and a column for each start. */
export const adviceRows = (byStart: Partial<Record<Start, Advice>>): string[][] => [
  ["", ...Object.keys(byStart).map((start) => START_NAMES[start as Start])],
  ...Object.entries(ROWS).map(([name, show]) => [name, ...Object.values(byStart).map(show)]),
];

export const ADVICE_KEY =
  "Wins have a 95% interval. Speeds and places are medians, with the range of four races in five. " +
  "The height is the greatest before the last turn.";
