/** Many races side by side, with both riders' keys given from outside. It is for training, so it checks little. */
import type { Rules } from "./constants.ts";
import { KEYS } from "./input.ts";
import { OBSERVATION_SPACES } from "./observation.ts";
import type { SprintOptions } from "./options.ts";
import { holdKeys, marginOf, Race, type RaceSetup, type Start, setUpRace } from "./race.ts";
import { earnedSoFar } from "./reward.ts";
import type { Sprinter } from "./rider.ts";
import type { Side } from "./side.ts";

/** 0 is the rider whose `start` was given, and 1 is the other. */
export type RiderIndex = 0 | 1;

export interface RaceSlotOptions
  extends Partial<Pick<SprintOptions, "delay" | "jitter" | "constants" | "shaping" | "marginScale">> {
  /** By default the fair ones. */
  rules?: Rules;
}

/** Each race has a slot, from 0 to `size - 1`. Starting a race builds its two riders; nothing else allocates. */
export class RaceSlots {
  readonly size: number;
  /** How many numbers `observe` writes. */
  readonly observationWidth: number;
  readonly #setup: RaceSetup;
  readonly #payment: Pick<SprintOptions, "shaping" | "marginScale">;
  readonly #races: Race[] = [];

  /** `shaping`, which is on by default, and `marginScale` are the environments' options, and decide `potential`. */
  constructor(size: number, { rules = "fair", shaping = true, marginScale, ...race }: RaceSlotOptions = {}) {
    this.size = size;
    this.observationWidth = OBSERVATION_SPACES[rules].names.length;
    this.#setup = setUpRace({ rules, delay: race.delay, jitter: race.jitter, constants: race.constants });
    this.#payment = { shaping, marginScale };
  }

  /** Starts the race of `createRace({ seed, start, rival, legs })`. Without a rival, `step` gives rider 1 its keys. */
  start(slot: number, seed: number, start: Start, rival: RaceSetup["rival"] = null, legs = 1): void {
    this.#races[slot] = new Race({ ...this.#setup, seed, start, rival, legs });
  }

  /**
   * Rides `ticks` ticks, or to the end of the race. Actions are indices into `KEYS`, and a rival ignores its
   * own. Under the fair rules, `ticks` must be a multiple of `TICKS_PER_DECISION`.
   */
  step(slot: number, ticks: number, action: number, otherAction = 0): void {
    const race = this.#races[slot];
    if (race.hidden.mind === null) race.rivalSide.lastInput = KEYS[otherAction];
    holdKeys(race, KEYS[action], ticks);
  }

  /** Writes what a rider sees into `out`, from index `at` on, unscaled and in the order of the observation space. */
  observe(slot: number, rider: RiderIndex, out: Float64Array, at: number): void {
    this.#side(slot, rider).writeObservation(out, at);
  }

  isDone(slot: number): boolean {
    return this.#races[slot].done;
  }

  /** The seconds by which rider 0 won a race that is done. */
  margin(slot: number): number {
    return marginOf(this.#races[slot]);
  }

  /** All that a rider has earned so far. A step's reward is its change, counted from 0 before the first step. */
  potential(slot: number, rider: RiderIndex = 0): number {
    return earnedSoFar(this.#races[slot], this.#payment, this.#side(slot, rider).you);
  }

  rider(slot: number, rider: RiderIndex): Readonly<Sprinter> {
    return this.#side(slot, rider).you;
  }

  #side(slot: number, rider: RiderIndex): Side {
    return rider === 0 ? this.#races[slot].yourSide : this.#races[slot].rivalSide;
  }
}
