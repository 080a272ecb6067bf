/** The games that one learner plays side by side during a slice of training, and its opponent in each. */
import { sum } from "../../env/core/math.ts";
import { createStream, deriveSeed, indexByWeight, integer, type Stream } from "../../env/core/random.ts";
import { hasEnded } from "../../env/core/simulator.ts";
import type { DuelSimulator } from "../agent.ts";
import { type Distribution, distributionOver } from "../learning/distributions.ts";
import type { Rollout } from "../learning/ppo.ts";
import type { Network } from "../networks/network.ts";
import { type Scaling, scaleInto, scalingOf } from "../networks/scaling.ts";

/** Against `self` and `noisy` the learner is both players. From the `pool` comes a frozen network. */
const OPPONENT_KINDS = ["self", "noisy", "rival", "pool"] as const;
export type OpponentKind = (typeof OPPONENT_KINDS)[number];

/** How many of a game's two players are the learner. */
export const learnersIn = (kind: OpponentKind): number => (kind === "self" || kind === "noisy" ? 2 : 1);

/** The critic sees what the actor does, then the privileged numbers, then the kind of opponent. */
export const criticWidthOf = ({ observationSpace, privilegedWidth }: DuelSimulator): number =>
  observationSpace.names.length + privilegedWidth + OPPONENT_KINDS.length;

/** Sums over finished games, from the learner's side. */
export interface Tally {
  games: number;
  payoff: number;
  score: number;
}

const emptyTally = (): Tally => ({ games: 0, payoff: 0, score: 0 });

/** Of one slot's finished games. Each slot keeps its own, so that no sum depends on how threads share the slots. */
export interface Tallies {
  againstPool: Tally[];
  againstRivals: Tally;
}

export function sumTallies(slots: readonly Tallies[]): Tallies {
  const total = (tallies: Tally[]): Tally => {
    const of = (name: keyof Tally): number => sum(tallies.map((tally) => tally[name]));
    return { games: of("games"), payoff: of("payoff"), score: of("score") };
  };
  return {
    againstPool: slots[0].againstPool.map((_, i) => total(slots.map(({ againstPool }) => againstPool[i]))),
    againstRivals: total(slots.map(({ againstRivals }) => againstRivals)),
  };
}

/** A noisy player starts to hold a random action about this many times a game. */
const NOISE_SPELLS_A_GAME = 2;
/** Against a fixed rival it is the win that counts. Moves that only win by more would be open to a better player. */
const RIVAL_REWARD_SHARE = 0.25;
/** The chance that a game lost to a fixed rival is played again. Most are won, and teach nothing. */
const REMATCH_CHANCE = 0.95;

interface Game {
  readonly slot: number;
  readonly kind: OpponentKind;
  /** The learner's first row in each step of a rollout. */
  readonly row: number;
  /** Its own, so that it plays the same whichever slots are beside it. */
  readonly stream: Stream;
  /** How many of this slot's seeds it is done with. */
  seedsUsed: number;
  /** An index into the pool. */
  opponent: number;
  /** The first player's rewards: over the whole game, and since its last decision. */
  payoff: number;
  reward: number;
  /** Until the learner's next decision. */
  stepsLeft: number;
  /** What the second player holds, as noise or as a frozen network's last decision. */
  heldAction: number;
  heldStepsLeft: number;
}

export interface GameOptions {
  /** With a slot for each of `kinds`. */
  simulator: DuelSimulator;
  kinds: readonly OpponentKind[];
  /** Each is drawn for a game with a chance in proportion to its weight. */
  pool: readonly { network: Pick<Network, "forward">; weight: number; actionRepeat: number }[];
  /** The simulator's steps between the learner's decisions, and the decisions in a usual game. */
  actionRepeat: number;
  usualDecisions: number;
  noiseSteps: number;
  rewardScale: number;
  winBonus: number;
  /** What the learner pays for each change of action, and for each step in which the rules refuse it. */
  costs: { change: number; refusal: number };
  seed: number;
  /** Where `kinds` begins among all of the learner's games, which several threads may share, and how many those are. */
  first: number;
  count: number;
}

export class Games {
  /** The learner's inputs, with a row for each player that it is. */
  readonly inputs: Float32Array;
  readonly tallies: Tallies[];
  readonly #options: GameOptions;
  readonly #games: Game[];
  readonly #width: number;
  readonly #scaling: Scaling;
  readonly #policy: Distribution;
  readonly #observations: Float64Array[];
  readonly #scaled: Float32Array;
  readonly #opponentInputs: Float32Array;
  /** For each of the learner's rows: its last action in this game or −1, and the refusals that it has paid for. */
  readonly #lastActions: Int32Array;
  readonly #refusals: Int32Array;
  readonly #actions: Float64Array;
  readonly #repeats: Int32Array;
  readonly #choice = new Float32Array(1);

  constructor(options: GameOptions) {
    const { simulator, kinds, pool, seed, first } = options;
    const { observationSpace, actionSpace, observations, rewards } = simulator;
    const { length } = observationSpace.names;
    let rows = 0;
    this.#games = kinds.map((kind, slot) => {
      const row = rows;
      rows += learnersIn(kind);
      const stream = createStream(seed, "game", first + slot);
      return {
        slot,
        kind,
        row,
        stream,
        seedsUsed: 0,
        opponent: 0,
        payoff: 0,
        reward: 0,
        stepsLeft: 0,
        heldAction: 0,
        heldStepsLeft: 0,
      };
    });
    this.#options = options;
    this.#width = criticWidthOf(simulator);
    this.#scaling = scalingOf(observationSpace);
    this.#policy = distributionOver(actionSpace);
    this.#observations = Array.from(rewards, (_, row) => observations.subarray(row * length, (row + 1) * length));
    this.#scaled = new Float32Array(length);
    this.#opponentInputs = new Float32Array(kinds.length * length);
    this.#lastActions = new Int32Array(rows);
    this.#refusals = new Int32Array(rows);
    this.#actions = new Float64Array(rewards.length);
    this.#repeats = new Int32Array(kinds.length);
    this.inputs = new Float32Array(rows * this.#width);
    this.tallies = kinds.map(() => ({ againstPool: pool.map(emptyTally), againstRivals: emptyTally() }));
    for (const game of this.#games) this.#start(game);
  }

  /** Starts afresh the games whose turn is this decision. Games that all begin together would stay in step. */
  stagger(decision: number): void {
    const { first, count, usualDecisions } = this.#options;
    // A stride that shares no factor with a likely count spreads each kind of opponent over the whole game.
    for (const game of this.#games) {
      const turn = Math.floor(((((first + game.slot) * 257) % count) * usualDecisions) / count);
      if (turn === decision) this.#start(game);
    }
  }

  /** Plays one decision of the learner's in each game, and records the results in the rollout from `firstRow` on. */
  step(actions: Float64Array, { rewards, ended, skipped }: Rollout, firstRow: number): void {
    const { simulator, actionRepeat, winBonus } = this.#options;
    for (const game of this.#games) {
      game.stepsLeft = actionRepeat;
      game.reward = 0;
      // The learner must not learn from an action that it did not choose.
      if (game.kind === "noisy") skipped[firstRow + game.row + 1] = Number(this.#holdsNoise(game));
    }
    while (this.#playUntilAnActionEnds(actions));
    for (const game of this.#games) {
      const { slot, kind, reward } = game;
      const row = firstRow + game.row;
      const isOver = hasEnded(simulator, 2 * slot);
      const bonus = isOver ? winBonus * Math.sign(simulator.scores[2 * slot]) : 0;
      rewards[row] = (kind === "rival" ? RIVAL_REWARD_SHARE * reward + bonus : reward) - this.#costOf(game, 0, actions);
      ended[row] = Number(isOver);
      if (learnersIn(kind) === 2) {
        rewards[row + 1] = 0 - reward - this.#costOf(game, 1, actions);
        ended[row + 1] = Number(isOver);
      }
      game.payoff += reward;
      if (isOver) this.#finish(game);
      else this.#show(game);
    }
  }

  #costOf({ slot, row: firstRow }: Game, player: number, actions: Float64Array): number {
    const { simulator, costs } = this.#options;
    const row = firstRow + player;
    const isChange = this.#lastActions[row] >= 0 && actions[row] !== this.#lastActions[row];
    const newRefusals = simulator.refusalsOf(2 * slot + player) - this.#refusals[row];
    this.#lastActions[row] = actions[row];
    this.#refusals[row] += newRefusals;
    return (isChange ? costs.change : 0) + costs.refusal * newRefusals;
  }

  /** What the second player holds may end part way through the learner's action. Gives true if that is so in any game. */
  #playUntilAnActionEnds(actions: Float64Array): boolean {
    const { simulator, rewardScale } = this.#options;
    this.#askOpponents();
    for (const game of this.#games) {
      const { slot, kind, row, stepsLeft } = game;
      const isHeld = game.heldStepsLeft > 0;
      this.#actions[2 * slot] = actions[row];
      this.#actions[2 * slot + 1] = isHeld ? game.heldAction : learnersIn(kind) === 2 ? actions[row + 1] : 0;
      this.#repeats[slot] = isHeld ? Math.min(stepsLeft, game.heldStepsLeft) : stepsLeft;
      if (isHeld) game.heldStepsLeft -= this.#repeats[slot];
    }
    simulator.step(this.#actions, this.#repeats);
    let hasStepsLeft = false;
    for (const game of this.#games) {
      if (game.stepsLeft === 0) continue;
      game.reward += rewardScale * simulator.rewards[2 * game.slot];
      game.stepsLeft = hasEnded(simulator, 2 * game.slot) ? 0 : game.stepsLeft - this.#repeats[game.slot];
      hasStepsLeft ||= game.stepsLeft > 0;
    }
    return hasStepsLeft;
  }

  #holdsNoise(game: Game): boolean {
    const { simulator, noiseSteps, actionRepeat, usualDecisions } = this.#options;
    const { stream } = game;
    if (game.heldStepsLeft > 0) return true;
    if (stream() * (usualDecisions + NOISE_SPELLS_A_GAME) >= NOISE_SPELLS_A_GAME) return false;
    game.heldStepsLeft = 1 + integer(stream, noiseSteps * actionRepeat);
    game.heldAction = integer(stream, simulator.actionSpace.count);
    return true;
  }

  /** Each member of the pool decides for all its games in one batch. */
  #askOpponents(): void {
    let due = this.#games.filter((game) => game.kind === "pool" && game.stepsLeft > 0 && game.heldStepsLeft === 0);
    while (due.length > 0) {
      const { opponent } = due[0];
      const { network, actionRepeat } = this.#options.pool[opponent];
      const games = due.filter((game) => game.opponent === opponent);
      due = due.filter((game) => game.opponent !== opponent);
      for (let i = 0; i < games.length; i++) {
        this.#opponentInputs.set(this.#seenIn(2 * games[i].slot + 1), i * this.#scaled.length);
      }
      const outputs = network.forward(this.#opponentInputs, games.length);
      for (let i = 0; i < games.length; i++) {
        this.#policy.load(outputs, i * this.#policy.outputs);
        games[i].heldAction = this.#policy.draw(games[i].stream, this.#choice, 0) as number;
        games[i].heldStepsLeft = actionRepeat;
      }
    }
  }

  /** One of the simulator's rows, scaled. The next call overwrites it. */
  #seenIn(row: number): Float32Array {
    scaleInto(this.#scaling, this.#observations[row], this.#scaled);
    return this.#scaled;
  }

  #finish(game: Game): void {
    const score = this.#options.simulator.scores[2 * game.slot];
    if (learnersIn(game.kind) === 1) {
      const { againstPool, againstRivals } = this.tallies[game.slot];
      const tally = game.kind === "pool" ? againstPool[game.opponent] : againstRivals;
      tally.games++;
      tally.payoff += game.payoff;
      tally.score += score;
    }
    const isRematch = game.kind === "rival" && score < 0 && game.stream() < REMATCH_CHANCE;
    if (!isRematch) game.seedsUsed++;
    this.#start(game);
  }

  #start(game: Game): void {
    const { simulator, seed, first, pool } = this.#options;
    simulator.reset(game.slot, {
      options: { raceSeed: deriveSeed(seed, `race-${first + game.slot}`, game.seedsUsed) },
    });
    if (game.kind === "pool") game.opponent = indexByWeight(game.stream, pool);
    game.payoff = game.heldStepsLeft = 0;
    this.#lastActions.fill(-1, game.row, game.row + learnersIn(game.kind));
    this.#refusals.fill(0, game.row, game.row + learnersIn(game.kind));
    this.#show(game);
  }

  #show({ slot, kind, row }: Game): void {
    for (let player = 0; player < learnersIn(kind); player++) {
      const at = (row + player) * this.#width;
      this.inputs.set(this.#seenIn(2 * slot + player), at);
      this.#options.simulator.writePrivileged(2 * slot + player, this.inputs, at + this.#scaled.length);
      // In a noisy game the players differ: only the second suffers the noise.
      const kindAt = at + this.#width - OPPONENT_KINDS.length + OPPONENT_KINDS.indexOf(kind);
      this.inputs[kindAt] = kind === "noisy" && player === 1 ? -1 : 1;
    }
  }
}
