/** How a game makes its boards. It plans them in the main thread, and its policies run only in watched threads. */
import type { Policy } from "../../../agents/export/source.ts";
import type { SeedRange } from "../../games/game.ts";
import type { Entrant } from "./entrants.ts";
import type { PolicyFacts } from "./inspect.ts";
import type { Absence, Board } from "./types.ts";

/** A loaded policy, in a watched thread. */
export interface Player {
  name: string;
  policy: Policy;
  /** Tells the watchdog that this player's code runs next, and that the heat is still making progress. */
  beat(): void;
}

/** One kind of riding, such as one policy against a seeded rival. Its terms and its result are plain data. */
export interface Play<Terms = never, Result = unknown> {
  /** Unique within its game. */
  name: string;
  run(terms: Terms, players: Player[]): Result;
}

/** One use of a play. Heats that have the same first entrant share a thread, and run in their order. */
export interface Heat<Terms> {
  entrants: readonly Entrant[];
  terms: Terms;
}

/** A heat's result; or else why it has none, and whose code threw, hung or exited. */
export type HeatOutcome<Result> = { value: Result } | { cause: string; culprit: Entrant };

export interface Arena {
  /** The seeds that the boards were asked for. */
  seeds: SeedRange;
  ride<Terms, Result>(play: Play<Terms, Result>, heats: readonly Heat<Terms>[]): Promise<HeatOutcome<Result>[]>;
}

export interface Standings {
  boards: Board[];
  /** Those that were entered on some board, whether or not they earned a score. */
  entered: Entrant[];
  failed: Absence[];
  skipped: Absence[];
}

export interface Ranking {
  plays: readonly Play[];
  /** `entrants` are the game's baselines, and then the given policies. */
  rank(entrants: readonly Entrant[], arena: Arena): Promise<Standings>;
  /** The constants of the game that a policy's training changed, with their values there. */
  changedConstants?(facts: PolicyFacts): Record<string, number>;
  /** Throws unless `policy` makes a valid first move. Gives the id of the environment that it made it in. */
  tryFirstMove?(policy: Policy): string;
}
