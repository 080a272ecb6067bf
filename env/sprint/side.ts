import { square } from "../core/math.ts";
import { DECISION_SECONDS, DT, TICKS_PER_DECISION } from "./constants.ts";
import { KEYS } from "./input.ts";
import { LEG_NAMES } from "./legs.ts";
import { lookUp } from "./model.ts";
import { FAIR_WIDTH, nameObservation, OBSERVATION_SPACES, OPEN_WIDTH, type SprintObservation } from "./observation.ts";
import { draftAt, heightAt, trackCell } from "./physics.ts";
import type { Placing, Sprinter } from "./rider.ts";

/** A rider judges how the other's speed and lane are changing over this many ticks. */
export const GLANCE_TICKS = 6;
export const GLANCE_SECONDS = GLANCE_TICKS * DT;

const scratchRow = new Float64Array(OBSERVATION_SPACES.shown.names.length);

/** One rider's side of a race: its keys, and what it can see. It shows neither the seed nor the other rider's W′. */
export class Side {
  tick = 0;
  readonly you: Sprinter;
  lastInput = KEYS[0];
  readonly coin: number;
  /** The number of entries in its observation. */
  readonly width: number;
  /** Where riders differ: the watts and joules that it would take for this rider to ride as the other is seen to. */
  readonly matching: { energy: number; power: number; highestPower: number; wPrimeLeft: number };
  readonly #other: Sprinter;
  readonly #delayTicks: number;
  readonly #seen: Placing;

  constructor(you: Sprinter, other: Sprinter, coin: number, delayTicks: number, width: number) {
    this.you = you;
    this.width = width;
    this.matching = { energy: 0, power: 0, highestPower: 0, wPrimeLeft: you.wPrimeLeft };
    this.coin = coin;
    this.#other = other;
    this.#delayTicks = delayTicks;
    this.#seen = { position: other.position, speed: other.speed, lane: other.lane };
  }

  /** Takes on all that changes in a race, but for its rider. */
  copyFrom({ tick, lastInput, matching }: Side): void {
    this.tick = tick;
    this.lastInput = lastInput;
    Object.assign(this.matching, matching);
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
    return nameObservation(scratchRow, this.width);
  }

  /** Brings `matching` up to date, from the energy that the other rider is seen to gain and lose. Call it each tenth. */
  watch(): void {
    if (this.width <= FAIR_WIDTH) return;
    const { you, matching } = this;
    const other = this.#other;
    const { model, cp, constants } = you;
    const then = this.tick - this.#delayTicks;
    const lastEnergy = matching.energy;
    const height = heightAt(model, other.positionAt(then), other.laneAt(then));
    matching.energy = square(other.speedAt(then)) / you.perHalfMass + you.weight * height;
    if (then <= 0) return;
    const middle = then - TICKS_PER_DECISION / 2;
    const speed = other.speedAt(middle);
    const gap = you.positionAt(middle) - other.positionAt(middle);
    const draft = draftAt(model, gap, you.laneAt(middle) - other.laneAt(middle));
    const resistance = you.dragFactor * (1 - draft) * speed * speed + you.rollingForce;
    const wheelPower = (matching.energy - lastEnergy) / DECISION_SECONDS + resistance * speed;
    const power = Math.max(wheelPower / constants.eta, 0);
    const recovering = power < cp ? 1 - matching.wPrimeLeft * you.perWPrime : 1;
    matching.power = power;
    matching.highestPower = Math.max(matching.highestPower, power);
    matching.wPrimeLeft += (cp - power) * DECISION_SECONDS * recovering;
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
    if (this.width > FAIR_WIDTH) this.#writeLegs(out, at);
  }

  #writeLegs(out: Float64Array, at: number): void {
    const { you, matching } = this;
    const { peakPower, wPrime, cp, mass, cda } = you.constants;
    out[at + 17] = peakPower;
    out[at + 18] = wPrime;
    out[at + 19] = cp;
    out[at + 20] = mass;
    out[at + 21] = cda;
    out[at + 22] = matching.power / peakPower;
    out[at + 23] = matching.highestPower / peakPower;
    out[at + 24] = matching.wPrimeLeft / wPrime;
    if (this.width === OPEN_WIDTH) return;
    for (const [i, name] of LEG_NAMES.entries())
      out[at + OPEN_WIDTH + i] = this.#other.constants[name] / you.constants[name];
  }
}
