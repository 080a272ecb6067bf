import { DT, TICKS_PER_DECISION } from "./constants.ts";
import { KEYS } from "./input.ts";
import { lookUp } from "./model.ts";
import type { SprintObservation } from "./observation.ts";
import { trackCell } from "./physics.ts";
import type { Placing, Sprinter } from "./rider.ts";

/** A rider judges how the other's speed and lane are changing over this many ticks. */
export const GLANCE_TICKS = 6;
export const GLANCE_SECONDS = GLANCE_TICKS * DT;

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
    const { you, rival, time, tick } = this;
    const { model, speed, lane, distanceLeft } = you;
    const wPrime = you.wPrimeLeft / model.constants.wPrime;
    const gap = you.position - rival.position;
    const closingSpeed = speed - rival.speed;
    const rivalLane = rival.lane;
    const across = lane - rivalLane;
    const halfLaps = you.position * model.halfLapsPerMetre;
    const lapPlace = halfLaps - Math.floor(halfLaps);
    const turn = lookUp(model.turnFactor, trackCell(model, you.position));
    if (!model.isFair) {
      return { speed, wPrime, gap, distanceLeft, closingSpeed, lane, rivalLane, across, lapPlace, turn, time };
    }
    const earlier = tick - this.#delayTicks - GLANCE_TICKS;
    return {
      speed,
      wPrime,
      gap,
      distanceLeft,
      closingSpeed,
      lane,
      rivalLane,
      across,
      lapPlace,
      turn,
      time,
      effort: this.lastInput.gas ? 1 : this.lastInput.ease ? -1 : 0,
      steer: this.lastInput.lane,
      refused: tick - you.refusedTick < TICKS_PER_DECISION ? 1 : 0,
      blocked: tick - you.blockedTick < TICKS_PER_DECISION ? 1 : 0,
      rivalAcceleration: (rival.speed - this.#other.speedAt(earlier)) / GLANCE_SECONDS,
      rivalSteer: (rivalLane - this.#other.laneAt(earlier)) / GLANCE_SECONDS,
    };
  }
}
