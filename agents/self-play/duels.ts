/** What self-play needs of a game: two players who act at once, and whose payoffs add up to zero. */
import type { Box, Discrete } from "../../env/core/spaces.ts";
import type { PolicySource } from "../export/source.ts";

export type Seat = 0 | 1;

/** Many games side by side, each at a table with two seats. */
export interface Duels {
  readonly observationSpace: Box;
  readonly actionSpace: Discrete;
  /** How many numbers `reveal` writes. */
  readonly secretWidth: number;
  /** A beat is the shortest time for which an action can be held. The exported policy decides once in this many. */
  readonly beatsPerDecision: number;
  /** A game's usual length. */
  readonly usualBeats: number;
  /** Starts a game. With `againstRival`, one of the environment's own rivals takes seat 1, and ignores its actions. */
  start(table: number, seed: number, againstRival: boolean): void;
  /** Holds both seats' actions for a number of beats, or until the game ends. */
  step(table: number, action: number, otherAction: number, beats: number): void;
  /** Writes what a seat sees, unscaled, from the start of `out`. */
  observe(table: number, seat: Seat, out: Float64Array): void;
  /** Writes what only a critic may know, on a scale of about ±1, from index `at` on. */
  reveal(table: number, seat: Seat, out: Float32Array, at: number): void;
  isOver(table: number): boolean;
  /** All that seat 0 has earned so far. At the end it is the payoff. */
  earned(table: number): number;
  /** Seat 0's result in the game's own unit, at the end. */
  score(table: number): number;
}

export interface DuelForms {
  createDuels(tables: number): Duels;
  /** Source that declares `policy`, given `decide(observation, coin, step)`, which samples an action. */
  controls: PolicySource;
}
