import { GRAVITY } from "../core/math.ts";
import { DT, MAX_DELAY_SECONDS, type SprintConstants } from "./constants.ts";
import type { SprintModel } from "./model.ts";

/** What the legs are asked for. `pace` is an acceleration, within what they have. */
type Effort = "pace" | "gas" | "ease";

/** A power of two above the longest delay, in ticks. */
export const MEMORY_TICKS = 128;

/** A tick long before the start. */
const NEVER = -MEMORY_TICKS;

export const ticksIn = (seconds: number): number => Math.round(Math.min(seconds, MAX_DELAY_SECONDS) / DT);

/** A rider's memory holds three numbers for each tick. */
const slotOf = (tick: number): number => (tick & (MEMORY_TICKS - 1)) * 3;

/** A plain array of doubles is quicker to make and to write than a typed one. */
const BLANK_MEMORY: readonly number[] = new Array(3 * MEMORY_TICKS).fill(NaN);

/** Energies are in joules: work + floorEnergy equals the sum of the six energies after them. */
export interface Ledger {
  /** Null while the rider is under way. */
  time: number | null;
  /** Whether the rider reached the line within the time limit. */
  finished: boolean;
  finishSpeed: number;
  metresLed: number;
  /** Along the rider's own path. */
  metresRidden: number;
  wPrimeLeft: number;
  /** The work at the pedals that the slipstream spared. */
  saved: number;
  /** At the pedals. */
  work: number;
  /** Added to keep the lowest speed. */
  floorEnergy: number;
  drivetrainEnergy: number;
  dragEnergy: number;
  rollingEnergy: number;
  potentialEnergy: number;
  kineticEnergy: number;
  /** Lost by running into the rider in front. */
  blockedEnergy: number;
  /** Tenths of a second in which the rules refused the rider's steering. */
  refusedMoves: number;
}

export interface Placing {
  position: number;
  speed: number;
  lane: number;
}

/** @internal What sets one rider apart from the model's. */
export interface Build {
  constants?: Readonly<SprintConstants>;
  /** A factor on CP and peak power. */
  strength?: number;
  /** That of a rider who is done with, to spare making another. */
  memory?: number[];
}

/** Every number has an initial value: a field that starts undefined makes V8 allocate at each store. */
export class Sprinter implements Placing {
  /** Metres of track from the start line. */
  position = 0;
  /** Along the rider's own path. */
  speed = 0;
  /** Metres up the surface. */
  lane = 0;
  height = 0;
  /** In joules. */
  wPrimeLeft = 0;
  /** At the pedals, in the last step. */
  power = 0;
  /** The share of the drag that the slipstream took in the last step. */
  draft = 0;

  /** @internal */ readonly model: SprintModel;
  /** @internal Those of the model, with this rider's own legs. */ readonly constants: Readonly<SprintConstants>;
  /** @internal */ readonly cp: number = 0;
  /** @internal */ readonly peakPower: number = 0;
  /** @internal */ readonly mass: number = 0;
  /** @internal */ readonly perHalfMass: number = 0;
  /** @internal */ readonly perWPrime: number = 0;
  /** @internal */ readonly dragFactor: number = 0;
  /** @internal */ readonly weight: number = 0;
  /** @internal */ readonly rollingForce: number = 0;
  /** @internal */ readonly start: Placing & { height: number };
  /** @internal The last second. Before the start, it holds the start. */ readonly memory: number[];
  /** @internal Closed when the rider crosses the line, or time runs out. */ ledger: Ledger | null = null;

  // The orders for the coming step, and where they lead.
  /** @internal */ effort: Effort = "pace";
  /** @internal */ acceleration = 0;
  /** @internal */ steer = 0;
  /** @internal */ nextPosition = 0;
  /** @internal */ nextLane = 0;
  /** @internal Metres of track for each metre of path, here. */ trackPerMetre = 1;
  /** @internal */ finishLine = 0;

  /** @internal */ work = 0;
  /** @internal */ openAirEnergy = 0;
  /** @internal */ sparedEnergy = 0;
  /** @internal */ floorEnergy = 0;
  /** @internal */ blockedEnergy = 0;
  /** @internal */ metresRidden = 0;
  /** @internal */ metresLed = 0;
  /** @internal */ refusedMoves = 0;
  /** @internal The last ticks at which steering was refused, and at which the rider was against a wheel. */
  refusedTick = NEVER;
  /** @internal */ blockedTick = NEVER;
  /** @internal It has steered down while leading on the last lap. */ hasComeDown = false;

  /** @internal */
  constructor(model: SprintModel, start: Placing & { height: number }, build: Build) {
    const { constants = model.constants, strength = 1, memory = BLANK_MEMORY.slice() } = build;
    const { mass, wPrime } = constants;
    this.model = model;
    this.constants = constants;
    this.start = start;
    this.memory = memory;
    this.position = start.position;
    this.speed = start.speed;
    this.lane = start.lane;
    this.height = start.height;
    this.finishLine = model.raceLength;
    this.wPrimeLeft = wPrime;
    this.cp = strength * constants.cp;
    this.peakPower = strength * constants.peakPower;
    this.mass = mass;
    this.perHalfMass = 2 / mass;
    this.perWPrime = 1 / wPrime;
    this.dragFactor = 0.5 * constants.rho * constants.cda;
    this.weight = mass * GRAVITY;
    this.rollingForce = constants.crr * mass * GRAVITY;
    this.nextLane = start.lane;
    for (let tick = 0; tick < MEMORY_TICKS; tick++) this.remember(tick);
  }

  get distanceLeft(): number {
    return this.finishLine - this.position;
  }

  /** @internal Takes on all that changes in a race, from a rider with the same legs. */
  copyFrom(other: Sprinter): void {
    const { memory } = this;
    for (let i = 0; i < memory.length; i++) memory[i] = other.memory[i];
    Object.assign(this, other, { memory, ledger: other.ledger && { ...other.ledger } });
  }

  /** @internal */
  remember(tick: number): void {
    const { memory } = this;
    const slot = slotOf(tick);
    memory[slot + 2] = this.lane;
    memory[slot + 1] = this.speed;
    memory[slot] = this.position;
  }
  /** @internal */
  positionAt(tick: number): number {
    return this.memory[slotOf(tick)];
  }
  /** @internal */
  speedAt(tick: number): number {
    return this.memory[slotOf(tick) + 1];
  }
  /** @internal */
  laneAt(tick: number): number {
    return this.memory[slotOf(tick) + 2];
  }
}

export function ledgerOf(rider: Sprinter, time: number | null, finished: boolean): Ledger {
  const { start, speed } = rider;
  const { mass, eta } = rider.constants;
  return {
    time,
    finished,
    finishSpeed: speed,
    metresLed: rider.metresLed,
    metresRidden: rider.metresRidden,
    wPrimeLeft: rider.wPrimeLeft,
    saved: rider.sparedEnergy / eta,
    work: rider.work,
    floorEnergy: rider.floorEnergy,
    drivetrainEnergy: (1 - eta) * rider.work,
    dragEnergy: rider.openAirEnergy - rider.sparedEnergy,
    rollingEnergy: rider.rollingForce * rider.metresRidden,
    potentialEnergy: rider.weight * (rider.height - start.height),
    kineticEnergy: 0.5 * mass * (speed * speed - start.speed * start.speed),
    blockedEnergy: rider.blockedEnergy,
    refusedMoves: rider.refusedMoves,
  };
}
