/**
 * The ride stepped in distance, for searching: about a hundred times faster than the engine, and continuous
 * where the engine jumps. Across a cell of length d, from speed v₀ to v₁ with s = v₀ + v₁, energy balances:
 *
 *   m/2 · s·(s − 2v₀) + (road + drag(s/2))·d = drive·d,   drive = min(2ηP/s, maxForce)
 *
 * and the cell takes 2d/s seconds. The rule is implicit, so it stays stable on slow, steep climbs. An empty W′
 * does not stop the rider: the missing joules add up as a deficit, which the search pays for in seconds.
 */

import { square } from "../core/math.ts";
import { type Course, courseLength } from "../course/course.ts";
import { elevationAt, profileOf, slopeAt } from "../course/profile.ts";
import { STALL_SPEED } from "./engine.ts";
import { fourthPower } from "./limits.ts";
import { fadedPower } from "./model/fade.ts";
import { dragFactorOf, dragForce, dragSlope, isForceLimited, pedalPower, roadForce } from "./model/forces.ts";
import { Legs } from "./model/legs.ts";
import { balanceAfter, RECOVERY_MODELS, type RecoveryModel } from "./model/recovery.ts";
import { cappedMetres, type PowerRecord, powerLogFor } from "./power-log.ts";
import { type Rider, wPrimeFloor } from "./rider.ts";
import { along, coastsAt, type Road, readAir, roadOf } from "./road.ts";
import { isLongRace, Physique } from "./state.ts";

const CELL_M = 10;
/** Cells start this short at the launch, where the speed changes fastest, and grow with the distance. */
const FIRST_CELL_M = 0.05;
const CELL_GROWTH = 0.25;
/** A person's long race has about this many cells, of at most this length, except where they may brake. */
const LONG_RACE_CELLS = 1500;
const LONGEST_CELL_M = 50;
/** On a climb of this grade, nobody is fast enough to brake. */
const SLOW_GRADE = 0.04;

/** A class, so that every model has one shape. V8 would compile the solver again for each other one. */
export class SearchModel {
  rider!: Rider;
  physique!: Physique;
  /** The cap on normalised power, or else CP. */
  capWatts!: number;
  /** What becomes of a target that fading legs cannot give: it is cut, or in a plan for a person it is not asked. */
  fading!: "none" | "cuts" | "forbidden";
  road!: Road | null;
  isLongRace!: boolean;
  recoveryModel!: RecoveryModel;
  /** Scratch space: a ride of the model sets its `cp` for each cell. */
  legs!: Legs;
  /** Block `b` holds the cells from `firstCell[b]` up to `firstCell[b + 1]`. */
  firstCell!: Int32Array;
  cellM!: Float64Array;
  /** Where each cell begins, and then the finish. */
  startM!: Float64Array;
  /** The cells from this one on are the finishing effort, which the cap leaves out. */
  firstUncappedCell!: number;
  /** Gravity and rolling resistance, in newtons. */
  roadForce!: Float64Array;
  /** ½·ρ·CdA. */
  dragFactor!: Float64Array;
  headwind!: Float64Array;
  crosswind!: Float64Array;
  /** The share of CP that each cell's altitude leaves. */
  altitudeShare!: Float64Array;
  /** These two follow the work done, and a forecast's air follows the clock. They are as the model's last ride met them. */
  cp!: Float64Array;
  wPrimeShare!: Float64Array;
  /** What a second lost in each cell costs by the finish. It is over 1 before the weather worsens, and under 1 before it improves. */
  delayCost!: Float64Array;
  /** 1 for a cell where the rider coasts whatever the target. */
  coasts!: Uint8Array;
  /** The speed limit at each cell's end, or infinity. */
  speedLimit!: Float64Array;
  /** The power or CP may change within a block. */
  isGoverned!: boolean;
  /** W′ below this counts as a deficit. */
  floorJ!: number;
  /** The highest target of each block, where that is not the rider's `maxPower`. */
  highestWatts?: Float64Array;
  /** The state at the first cell, for a plan made on the way. By default the rider is at rest, with a full W′. */
  start?: Pick<ModelRide, "speed" | "wPrimeLeft" | "time" | "work">;
}

const modelOf = (fields: SearchModel): SearchModel => Object.assign(new SearchModel(), fields);

/** A copy with these changes. It shares the model's arrays. */
export const changedModel = (model: SearchModel, changes: Partial<SearchModel>): SearchModel =>
  modelOf({ ...model, ...changes });

/** Gives the longest that a cell may be, by where it starts. */
function cellLengths(course: Course, rider: Rider): (fromM: number) => number {
  const longM = isLongRace(course, rider) ? Math.min(courseLength(course) / LONG_RACE_CELLS, LONGEST_CELL_M) : CELL_M;
  const limits = roadOf(course, rider)?.limitSquared;
  const profile = profileOf(course);
  const freeSquared = square(rider.topSpeed ?? 30);
  const mayBrake = (metres: number): boolean =>
    Boolean(limits && along(limits, metres) < freeSquared) && slopeAt(profile, metres) < SLOW_GRADE;
  return (fromM) =>
    Math.min(
      FIRST_CELL_M + CELL_GROWTH * fromM,
      longM > CELL_M && !mayBrake(fromM) && !mayBrake(fromM + longM) ? longM : CELL_M,
    );
}

/** One of the road's values at each of these distances, or `otherwise` if it has none. */
function sampled(values: Float64Array | null | undefined, distances: Float64Array, otherwise: number): Float64Array {
  const samples = new Float64Array(distances.length).fill(otherwise);
  for (let i = 0; values && i < samples.length; i++) samples[i] = along(values, distances[i]);
  return samples;
}

export function buildSearchModel(course: Course, rider: Rider, edges: readonly number[]): SearchModel {
  const nodes = [0];
  const firstCell = [0];
  const longestFrom = cellLengths(course, rider);
  for (const edge of edges) {
    for (let at = nodes[nodes.length - 1]; at < edge; ) {
      const cellsLeft = Math.ceil((edge - at) / longestFrom(at) - 1e-6);
      at = cellsLeft > 1 ? at + (edge - at) / cellsLeft : edge;
      nodes.push(at);
    }
    firstCell.push(nodes.length - 1);
  }
  const [profile, road, physique] = [profileOf(course), roadOf(course, rider), new Physique(rider)];
  const startM = Float64Array.from(nodes);
  const cells = nodes.length - 1;
  const [cellM, roadForces] = [new Float64Array(cells), new Float64Array(cells)];
  const middleM = new Float64Array(cells);
  for (let cell = 0, height = elevationAt(profile, 0); cell < cells; cell++) {
    const endHeight = elevationAt(profile, startM[cell + 1]);
    cellM[cell] = startM[cell + 1] - startM[cell];
    middleM[cell] = (startM[cell] + startM[cell + 1]) / 2;
    roadForces[cell] = roadForce(physique, (endHeight - height) / cellM[cell]);
    height = endHeight;
  }
  const limits = road?.limitSquared;
  const cappedM = cappedMetres(rider, startM[cells]);
  const altitudeShare = sampled(road?.cpShare, middleM, 1);
  return modelOf({
    rider,
    physique,
    capWatts: rider.maxNp ?? rider.cp,
    fading: rider.fade === undefined ? "none" : rider.minStep === undefined ? "cuts" : "forbidden",
    road,
    isLongRace: isLongRace(course, rider),
    altitudeShare,
    legs: new Legs(rider),
    startM,
    firstUncappedCell: nodes.findIndex((metres) => metres >= cappedM),
    recoveryModel: RECOVERY_MODELS[rider.recovery],
    firstCell: Int32Array.from(firstCell),
    cellM,
    roadForce: roadForces,
    dragFactor: sampled(road?.dragFactor, middleM, dragFactorOf(rider)),
    headwind: sampled(road?.headwind, middleM, rider.wind),
    crosswind: sampled(road?.crosswind, middleM, 0),
    cp: altitudeShare.map((share) => rider.cp * share),
    wPrimeShare: new Float64Array(cells).fill(1),
    delayCost: new Float64Array(cells).fill(1),
    coasts: new Uint8Array(cells).map((_, i) => Number(road !== null && coastsAt(road, middleM[i]))),
    speedLimit: sampled(limits, startM.subarray(1), Infinity).map(Math.sqrt),
    isGoverned: Boolean(limits) || (rider.fade ?? rider.cpAltitude ?? rider.durability) !== undefined,
    floorJ: wPrimeFloor(rider),
  });
}

export const highestTarget = ({ highestWatts, rider }: SearchModel, block: number): number =>
  highestWatts?.[block] ?? rider.maxPower;

export interface ModelRide extends PowerRecord {
  speed: number;
  wPrimeLeft: number;
  /** At the pedals. */
  work: number;
  /** Joules that the rider did not have: W′ below its floor, and the push that kept a stalling bike moving. */
  deficit: number;
}

/** The sum of the speeds at a cell's two ends, by Newton's method on the balance above. */
export function speedSum(
  model: SearchModel,
  cell: number,
  startSpeed: number,
  wheelWatts: number,
  tolerance: number,
): number {
  const { physique } = model;
  const inertia = physique.mass / (2 * model.cellM[cell]);
  const road = model.roadForce[cell];
  const dragFactor = model.dragFactor[cell];
  const headwind = model.headwind[cell];
  const crosswind = model.crosswind[cell];
  const slowest = startSpeed + STALL_SPEED;
  let sum = Math.max(2 * startSpeed, 1);
  for (let pass = 0; pass < 30; pass++) {
    const meanSpeed = sum / 2;
    const needed =
      inertia * sum * (sum - 2 * startSpeed) + road + dragForce(dragFactor, meanSpeed, headwind, crosswind);
    // The mean speed is half the sum. Halving the factor, and not the slope, keeps that work out of the loop.
    const neededSlope = 2 * inertia * (sum - startSpeed) + dragSlope(dragFactor / 2, meanSpeed, headwind, crosswind);
    // Short of the force limit, the drive is 2ηP/s. Multiplying the balance through by s spares that division.
    // The rare case's arithmetic stays outside the branch, or V8 would compile this again on first meeting it.
    const overLimit = needed - physique.maxForce;
    const isLimited = isForceLimited(physique, wheelWatts, meanSpeed);
    const imbalance = isLimited ? overLimit : needed * sum - 2 * wheelWatts;
    const change = imbalance / (isLimited ? neededSlope : neededSlope * sum + Math.max(needed, 0));
    sum -= change;
    if (sum < slowest) return slowest;
    if (Math.abs(change) < tolerance * sum) break;
  }
  return sum;
}

/** The pedal power that takes the rider from `startSpeed` to just the cell's limit; none, if that needs the brakes. */
export function wattsToLimit(model: SearchModel, cell: number, startSpeed: number): number {
  const { mass, eta } = model.physique;
  const limit = model.speedLimit[cell];
  const meanSpeed = (startSpeed + limit) / 2;
  const drag = dragForce(model.dragFactor[cell], meanSpeed, model.headwind[cell], model.crosswind[cell]);
  const inertia = (mass * (limit - startSpeed) * meanSpeed) / model.cellM[cell];
  return Math.max(((inertia + model.roadForce[cell] + drag) * meanSpeed) / eta, 0);
}

/** Adds a stretch at one pedal power to the ride: its time, its W′ and any deficit. */
function book({ legs, floorJ }: SearchModel, ride: ModelRide, watts: number, seconds: number): void {
  const balance = balanceAfter(legs, ride.wPrimeLeft, watts, seconds);
  ride.time += seconds;
  ride.work += watts * seconds;
  ride.fourthPowerSum += fourthPower(watts) * seconds;
  ride.wPrimeLeft = Math.max(balance, floorJ);
  ride.deficit += Math.max(floorJ - balance, 0);
}

/** Whether what the rider meets in a cell depends on how they rode up to it. */
export const dependsOnRide = ({ durability, weather }: Rider): boolean => (durability ?? weather) !== undefined;

const air = { distance: NaN, time: NaN, headwind: NaN, crosswind: NaN, dragFactor: NaN };

/** Sets `air` to that of a cell's middle at this time. */
function readCellAir({ road, startM, cellM }: SearchModel, cell: number, time: number): void {
  air.distance = startM[cell] + cellM[cell] / 2;
  air.time = time;
  readAir(road as Road, air);
}

/** Sets a cell's air and legs to what this ride meets there. */
function meet(model: SearchModel, cell: number, { time, work }: ModelRide): void {
  const { legs, road } = model;
  legs.tire(model.physique, work, model.altitudeShare[cell]);
  model.cp[cell] = legs.cp;
  model.wPrimeShare[cell] = legs.wPrimeShare;
  if (!road?.forecast) return;
  readCellAir(model, cell, time);
  model.headwind[cell] = air.headwind;
  model.crosswind[cell] = air.crosswind;
  model.dragFactor[cell] = air.dragFactor;
}

/** The share by which a rider who came to this cell a second later would take longer over it, at a steady speed. */
function slowingBySecond(model: SearchModel, cell: number, time: number, speed: number, watts: number): number {
  const [dragFactor, headwind, crosswind] = [model.dragFactor[cell], model.headwind[cell], model.crosswind[cell]];
  readCellAir(model, cell, time + 1);
  const moreDrag =
    dragForce(air.dragFactor, speed, air.headwind, air.crosswind) - dragForce(dragFactor, speed, headwind, crosswind);
  const stiffness = (model.physique.eta * watts) / speed + speed * dragSlope(dragFactor, speed, headwind, crosswind);
  return moreDrag / Math.max(stiffness, 1);
}

function rideCells(
  model: SearchModel,
  ride: ModelRide,
  block: number,
  target: number,
  changes: boolean,
  hasOneCp: boolean,
): void {
  const { physique, legs, firstCell, cellM, startM, speedLimit, delayCost } = model;
  let speed = ride.speed;
  // Cells ridden at the target and at one CP are booked together, which spares an exponential for each.
  let secondsAtTarget = 0;
  for (let cell = firstCell[block]; cell < firstCell[block + 1]; cell++) {
    if (changes) meet(model, cell, ride);
    legs.cp = model.cp[cell];
    let power = model.coasts[cell] ? 0 : target;
    if (legs.fade !== undefined && power > legs.cp) {
      power = fadedPower(legs, target, ride.wPrimeLeft - (target - legs.cp) * secondsAtTarget);
    }
    let sum = speedSum(model, cell, speed, physique.eta * power, 1e-4);
    power = pedalPower(physique, power, sum / 2);
    if (sum - speed > speedLimit[cell]) {
      power = Math.min(power, wattsToLimit(model, cell, speed));
      sum = speed + speedLimit[cell];
    }
    const seconds = (2 * cellM[cell]) / sum;
    const next = sum - speed;
    if (next < 1.001 * STALL_SPEED) {
      const needed = 0.5 * physique.mass * (next * next - speed * speed) + model.roadForce[cell] * cellM[cell];
      ride.deficit += Math.max(needed - physique.eta * power * seconds, 0);
    }
    ride.powerLog?.add(power, seconds, startM[cell]);
    if (model.road?.forecast) {
      const isFree = next < speedLimit[cell] - 1e-9;
      delayCost[cell] = 1 + (isFree ? seconds * slowingBySecond(model, cell, ride.time, sum / 2, power) : 0);
    }
    if (power === target && hasOneCp) secondsAtTarget += seconds;
    else {
      if (secondsAtTarget > 0) book(model, ride, target, secondsAtTarget);
      secondsAtTarget = 0;
      book(model, ride, power, seconds);
    }
    speed = next;
  }
  book(model, ride, target, secondsAtTarget);
  ride.speed = speed;
}

export function rideModel(model: SearchModel, watts: ArrayLike<number>): ModelRide {
  const { rider, firstCell, cellM, startM, delayCost } = model;
  const powerLog = powerLogFor(rider, startM[cellM.length]);
  const ride = {
    time: 0,
    work: 0,
    speed: 0,
    wPrimeLeft: rider.wPrime,
    deficit: 0,
    fourthPowerSum: 0,
    powerLog,
    ...model.start,
  };
  const changes = dependsOnRide(rider);
  const hasOneCp = rider.cpAltitude === undefined && !changes;
  for (let block = 0; block < watts.length; block++) rideCells(model, ride, block, watts[block], changes, hasOneCp);
  // Each cell multiplies a delay, so a second costs the product of the factors from there on.
  for (let cell = cellM.length - 2; rider.weather && cell >= firstCell[0]; cell--)
    delayCost[cell] *= delayCost[cell + 1];
  return ride;
}

/** Sets what depends on the ride to what one at steady CP meets. */
export function rideSteadily(model: SearchModel): SearchModel {
  if (dependsOnRide(model.rider)) rideModel(model, new Float64Array(model.firstCell.length - 1).fill(model.rider.cp));
  return model;
}
