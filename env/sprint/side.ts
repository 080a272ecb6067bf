import { DT, TICKS_PER_DECISION } from "./constants.ts";
import { KEYS } from "./input.ts";
import { lookUp } from "./model.ts";
import { nameObservation, OBSERVATION_SPACES, type SprintObservation } from "./observation.ts";
import { trackCell } from "./physics.ts";
import type { Placing, Sprinter } from "./rider.ts";

/** A rider judges how the other's speed and lane are changing over this many ticks. */
export const GLANCE_TICKS = 6;
export const GLANCE_SECONDS = GLANCE_TICKS * DT;

const scratchRow = new Float64Array(OBSERVATION_SPACES.fair.names.length);

/** One rider's side of a race: its keys, and what it can see. It shows neither the seed nor the other rider's W′. */
export class Side {
  tick = 0;
  readonly you: Sprinter;
  lastInput = KEYS[0];
  readonly coin: number;
  readonly #other: Sprinter;
  readonly #delayTicks: number;
  readonly #seen: Placing;

  constructor(you: Sprinter, other: Sprinter, coin: number, delayTicks: number) {
    this.you = you;
    this.coin = coin;
    this.#other = other;
    this.#delayTicks = delayTicks;
    this.#seen = { position: other.position, speed: other.speed, lane: other.lane };
  }

  get time(): number {
    return this.tick * DT;
  }

  /** With a delay, the other rider's speed, lane and gap as they were then. */
  get rival(): Placing {
    const other = this.#other;
    const seen = this.#seen;
    if (this.#delayTicks === 0) {
      seen.position = other.position;
      seen.speed = other.speed;
      seen.lane = other.lane;
    } else {
      const then = this.tick - this.#delayTicks;
      seen.position = other.positionAt(then) + (this.you.position - this.you.positionAt(then));
      seen.speed = other.speedAt(then);
      seen.lane = other.laneAt(then);
    }
    return seen;
  }

  get observation(): SprintObservation {
    this.writeObservation(scratchRow, 0);
    return nameObservation(scratchRow, this.you.model.isFair);
  }

  /** Writes the observation into `out`, from index `at` on, in the order of its space. */
  writeObservation(out: Float64Array, at: number): void {
    const { you, rival, tick, lastInput } = this;
    const { model, position, speed, lane } = you;
    const halfLaps = position * model.halfLapsPerMetre;
    out[at] = speed;
    out[at + 1] = you.wPrimeLeft / you.constants.wPrime;
    out[at + 2] = position - rival.position;
    out[at + 3] = you.distanceLeft;
    out[at + 4] = speed - rival.speed;
    out[at + 5] = lane;
    out[at + 6] = rival.lane;
    out[at + 7] = lane - rival.lane;
    out[at + 8] = halfLaps - Math.floor(halfLaps);
    out[at + 9] = lookUp(model.turnFactor, trackCell(model, position));
    out[at + 10] = this.time;
    if (!model.isFair) return;
    const earlier = tick - this.#delayTicks - GLANCE_TICKS;
    out[at + 11] = lastInput.gas ? 1 : lastInput.ease ? -1 : 0;
    out[at + 12] = lastInput.lane;
    out[at + 13] = tick - you.refusedTick < TICKS_PER_DECISION ? 1 : 0;
    out[at + 14] = tick - you.blockedTick < TICKS_PER_DECISION ? 1 : 0;
    out[at + 15] = (rival.speed - this.#other.speedAt(earlier)) / GLANCE_SECONDS;
    out[at + 16] = (rival.lane - this.#other.laneAt(earlier)) / GLANCE_SECONDS;
  }
}
