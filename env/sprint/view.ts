import { DT } from "./constants.ts";
import { KEYS, type Keys, type SprintInput } from "./input.ts";
import { lookUp } from "./model.ts";
import { trackCell } from "./physics.ts";
import type { Placing, Sprinter } from "./rider.ts";

export const SPRINT_OBSERVATIONS = [
  "speed", // m/s
  "wPrime", // share left
  "gap", // m ahead of the other rider
  "distanceLeft", // m
  "closingSpeed", // m/s faster than the other rider
  "lane", // m up the track
  "rivalLane",
  "across", // m above the other rider
  "lapPlace", // share of the half lap behind: a turn, then a straight
  "turn", // 0 on a straight, 1 in a turn
  "time", // s
] as const;

export type SprintObservation = Record<(typeof SPRINT_OBSERVATIONS)[number], number>;

/** All that a policy may know. `you` is always the rider that it controls. */
export interface SprintView {
  readonly tick: number;
  readonly time: number;
  readonly you: Readonly<Sprinter>;
  readonly rival: Readonly<Placing>;
  readonly lastInput: Keys;
  /** A number from 0 to 1, drawn for this rider and this race. */
  readonly coin: number;
  readonly observation: SprintObservation;
}

export type SprintPolicy = (race: SprintView) => SprintInput;

/** One rider's side of a race. It holds no way to the seed, the personality or the other rider's W′. */
export class Side implements SprintView {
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
    const { you, rival } = this;
    const { model } = you;
    const halfLaps = you.position * model.halfLapsPerMetre;
    return {
      speed: you.speed,
      wPrime: you.wPrimeLeft / model.constants.wPrime,
      gap: you.position - rival.position,
      distanceLeft: you.distanceLeft,
      closingSpeed: you.speed - rival.speed,
      lane: you.lane,
      rivalLane: rival.lane,
      across: you.lane - rival.lane,
      lapPlace: halfLaps - Math.floor(halfLaps),
      turn: lookUp(model.turnFactor, trackCell(model, you.position)),
      time: this.time,
    };
  }
}
