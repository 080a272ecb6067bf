/** The games that one learner plays during a slice of training, and who sits opposite it in each. */
import { deriveSeed, integer, type Stream } from "../../env/core/random.ts";
import { type Distribution, distributionOver } from "../learning/distributions.ts";
import type { Rollout } from "../learning/ppo-trainer.ts";
import type { Network } from "../networks/network.ts";
import { type Scaling, scaleInto, scalingOf } from "../networks/scaling.ts";
import type { Duels, Seat } from "./duels.ts";

/** At a `self` or `noisy` table the learner has both seats. A `pool` table has a frozen network in seat 1. */
export const TABLE_KINDS = ["self", "noisy", "rival", "pool"] as const;
export type TableKind = (typeof TABLE_KINDS)[number];

export const seatsAt = (kind: TableKind): number => (kind === "self" || kind === "noisy" ? 2 : 1);

/** The critic sees what the actor does, then the game's secrets, then the kind of table. */
export const criticWidthOf = ({ observationSpace, secretWidth }: Duels): number =>
  observationSpace.names.length + secretWidth + TABLE_KINDS.length;

export interface Opponent {
  network: Pick<Network, "forward">;
  /** Its chance of being drawn for a game, relative to the others'. */
  weight: number;
  /** Between its decisions. */
  beats: number;
}

/** Sums over finished games, from the learner's side. */
export interface Tally {
  games: number;
  payoff: number;
  score: number;
}

const emptyTally = (): Tally => ({ games: 0, payoff: 0, score: 0 });

/** A noisy player starts to hold a random action about this many times a game. */
const NOISE_SPELLS_A_GAME = 2;

class Table {
  readonly index: number;
  readonly kind: TableKind;
  /** The learner's first row in each step of a rollout. */
  readonly row: number;
  opponent = 0;
  earned = 0;
  /** What seat 1 holds, as noise or as a frozen network's last decision. */
  heldAction = 0;
  heldBeatsLeft = 0;

  constructor(index: number, kind: TableKind, row: number) {
    this.index = index;
    this.kind = kind;
    this.row = row;
  }
}

export interface TableOptions {
  duels: Duels;
  kinds: readonly TableKind[];
  opponents: readonly Opponent[];
  /** Between the learner's decisions. */
  beats: number;
  noiseSteps: number;
  winBonus: number;
  seed: number;
  stream: Stream;
}

export class Tables {
  /** The learner's inputs, a row for each of its seats. */
  readonly inputs: Float32Array;
  readonly rows: number;
  readonly againstOpponents: Tally[];
  readonly againstRivals = emptyTally();
  readonly #options: TableOptions;
  readonly #tables: Table[];
  readonly #width: number;
  readonly #scaling: Scaling;
  readonly #policy: Distribution;
  readonly #observation: Float64Array;
  readonly #scaled: Float32Array;
  readonly #choice = new Float32Array(1);
  #games = 0;

  constructor(options: TableOptions) {
    const { duels, kinds, opponents } = options;
    let rows = 0;
    this.#tables = kinds.map((kind, index) => {
      rows += seatsAt(kind);
      return new Table(index, kind, rows - seatsAt(kind));
    });
    this.rows = rows;
    this.#options = options;
    this.#width = criticWidthOf(duels);
    this.#scaling = scalingOf(duels.observationSpace);
    this.#policy = distributionOver(duels.actionSpace);
    this.#observation = new Float64Array(duels.observationSpace.names.length);
    this.#scaled = new Float32Array(this.#observation.length);
    this.inputs = new Float32Array(rows * this.#width);
    this.againstOpponents = opponents.map(emptyTally);
    for (const table of this.#tables) this.#start(table);
  }

  /** Starts afresh the tables whose turn is `step` of `steps`. Games that all begin together would stay in step. */
  stagger(step: number, steps: number): void {
    const count = this.#tables.length;
    // A stride that shares no factor with a likely count spreads each kind of table over the whole game.
    for (const table of this.#tables) {
      if (Math.floor((((table.index * 257) % count) * steps) / count) === step) this.#start(table);
    }
  }

  /** Plays the learner's `actions`, and records the results in the rollout from `firstRow` on. */
  step(actions: Float64Array, { rewards, ended, skipped }: Rollout, firstRow: number): void {
    const { duels, winBonus } = this.#options;
    for (const table of this.#tables) {
      const { index, kind, row } = table;
      const isNoise = kind === "noisy" && this.#holdsNoise(table);
      const hasBothSeats = seatsAt(kind) === 2;
      this.#play(table, actions[row], hasBothSeats ? actions[row + 1] : 0);

      const earned = duels.earned(index);
      const isOver = duels.isOver(index);
      const bonus = isOver && kind === "rival" ? winBonus * Math.sign(earned) : 0;
      rewards[firstRow + row] = earned - table.earned + bonus;
      ended[firstRow + row] = Number(isOver);
      if (hasBothSeats) {
        rewards[firstRow + row + 1] = table.earned - earned;
        ended[firstRow + row + 1] = Number(isOver);
        // The learner did not choose that action.
        skipped[firstRow + row + 1] = Number(isNoise);
      }
      table.earned = earned;
      if (isOver) this.#finish(table);
      else this.#show(table);
    }
  }

  /** One decision of the learner's. Whatever seat 1 holds takes the place of `otherAction`, and may end part way. */
  #play(table: Table, action: number, otherAction: number): void {
    const { duels, opponents } = this.#options;
    let beatsLeft = this.#options.beats;
    while (beatsLeft > 0 && !duels.isOver(table.index)) {
      if (table.kind === "pool" && table.heldBeatsLeft === 0) {
        table.heldAction = this.#opponentAction(table);
        table.heldBeatsLeft = opponents[table.opponent].beats;
      }
      const isHeld = table.heldBeatsLeft > 0;
      const beats = isHeld ? Math.min(beatsLeft, table.heldBeatsLeft) : beatsLeft;
      duels.step(table.index, action, isHeld ? table.heldAction : otherAction, beats);
      if (isHeld) table.heldBeatsLeft -= beats;
      beatsLeft -= beats;
    }
  }

  #holdsNoise(table: Table): boolean {
    const { duels, stream, noiseSteps, beats } = this.#options;
    if (table.heldBeatsLeft > 0) return true;
    if (stream() * (duels.usualBeats / beats + NOISE_SPELLS_A_GAME) >= NOISE_SPELLS_A_GAME) return false;
    table.heldBeatsLeft = 1 + integer(stream, noiseSteps * beats);
    table.heldAction = integer(stream, duels.actionSpace.count);
    return true;
  }

  /** A seat's observation, scaled. The next call overwrites it. */
  #seenFrom(index: number, seat: Seat): Float32Array {
    this.#options.duels.observe(index, seat, this.#observation);
    scaleInto(this.#scaling, this.#observation, this.#scaled);
    return this.#scaled;
  }

  #opponentAction({ index, opponent }: Table): number {
    const { opponents, stream } = this.#options;
    this.#policy.load(opponents[opponent].network.forward(this.#seenFrom(index, 1), 1), 0);
    return this.#policy.draw(stream, this.#choice, 0) as number;
  }

  #finish(table: Table): void {
    if (seatsAt(table.kind) === 1) {
      const tally = table.kind === "pool" ? this.againstOpponents[table.opponent] : this.againstRivals;
      tally.games++;
      tally.payoff += table.earned;
      tally.score += this.#options.duels.score(table.index);
    }
    this.#start(table);
  }

  #drawOpponent(): number {
    const { opponents, stream } = this.#options;
    let left = stream() * opponents.reduce((total, { weight }) => total + weight, 0);
    let drawn = 0;
    while (drawn < opponents.length - 1 && left >= opponents[drawn].weight) left -= opponents[drawn++].weight;
    return drawn;
  }

  #start(table: Table): void {
    const { duels, seed } = this.#options;
    duels.start(table.index, deriveSeed(seed, "game", this.#games++), table.kind === "rival");
    if (table.kind === "pool") table.opponent = this.#drawOpponent();
    table.earned = 0;
    table.heldBeatsLeft = 0;
    this.#show(table);
  }

  #show({ index, kind, row }: Table): void {
    const { duels } = this.#options;
    for (let seat: Seat = 0; seat < seatsAt(kind); seat++) {
      const at = (row + seat) * this.#width;
      this.inputs.set(this.#seenFrom(index, seat as Seat), at);
      duels.reveal(index, seat as Seat, this.inputs, at + this.#observation.length);
      // At a noisy table the seats differ: only seat 1 suffers the noise.
      const kindAt = at + this.#width - TABLE_KINDS.length + TABLE_KINDS.indexOf(kind);
      this.inputs[kindAt] = kind === "noisy" && seat === 1 ? -1 : 1;
    }
  }
}
