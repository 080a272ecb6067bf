/**
 * One rider's step. The kinetic energy takes the step's work, less drag, rolling and the height gained, so the
 * ledger closes to rounding. Numbers pass between these functions in the rider's fields: nothing is allocated.
 */

import { clamp } from "../core/math.ts";
import { DT } from "./constants.ts";
import { lookUp, type SprintModel, TABLE_CELLS } from "./model.ts";
import { type Build, type Placing, Sprinter } from "./rider.ts";
import { applyRules, easeToWheel, holdBack } from "./rules.ts";

// V8 folds a module's own constants into the code, but reads imported ones at each use.
const STEP = DT;
const CELLS = TABLE_CELLS;

export function trackCell(model: SprintModel, position: number): number {
  const halfLaps = position * model.halfLapsPerMetre;
  return (halfLaps - Math.floor(halfLaps)) * CELLS;
}

export const heightAt = (model: SprintModel, position: number, lane: number): number =>
  lane * lookUp(model.rise, trackCell(model, position));

/** The share of the drag that is spared `gap` metres behind a rider, and `offset` metres to either side. */
export function draftAt(model: SprintModel, gap: number, offset: number): number {
  const along = gap * model.cellsPerMetreAlong;
  const across = Math.abs(offset) * model.cellsPerMetreAcross;
  if (!(along > 0 && along < CELLS && across < CELLS)) return 0;
  const inLine = lookUp(model.draftAlong, along);
  return across > 0 ? inLine * lookUp(model.draftAcross, across) : inLine;
}

export function placeRider(model: SprintModel, { position, speed, lane }: Placing, build: Build = {}): Sprinter {
  const rider = new Sprinter(model, { position, speed, lane, height: heightAt(model, position, lane) }, build);
  rider.nextPosition = position;
  survey(rider);
  return rider;
}

/** The height and the path ratio where the rider is headed. The low lane needs no tables. */
function survey(rider: Sprinter): void {
  const { model, nextLane } = rider;
  const { surface } = model;
  const cell = trackCell(model, rider.nextPosition);
  const at = 6 * (cell | 0);
  const part = cell - (cell | 0);
  const level = 1 + nextLane * (surface[at] + part * surface[at + 1]);
  const rise = nextLane * (surface[at + 2] + part * surface[at + 3]);
  rider.height = nextLane * (surface[at + 4] + part * surface[at + 5]);
  rider.trackPerMetre = 1 / Math.sqrt(level * level + rise * rise);
}

/** Where the rider's speed and steering lead, before the other rider has a say. */
export function aim(rider: Sprinter): void {
  rider.nextPosition = rider.position + rider.speed * STEP * rider.trackPerMetre;
  if (rider.steer === 0) return;
  const { laneSpeed, trackWidth } = rider.model.constants;
  rider.nextLane = clamp(rider.lane + rider.steer * laneSpeed * STEP, 0, trackWidth);
}

/** One step for two riders, from the same previous state. */
export function moveBoth(ahead: Sprinter, behind: Sprinter, tick: number): void {
  const { model } = ahead;
  aim(ahead);
  aim(behind);
  // For most of a race no rule can apply.
  const isInReach = ahead.steer !== 0 || ahead.nextPosition - behind.nextPosition < model.contactGap;
  const isBlocked = isInReach && applyRules(ahead, behind, tick);

  behind.draft = draftAt(model, ahead.position - behind.position, ahead.lane - behind.lane);
  ahead.draft = 0;
  if (ahead.position > behind.position) ahead.metresLed += ahead.nextPosition - ahead.position;

  move(ahead, tick);
  if (isBlocked) moveAgainstWheel(behind, ahead, tick);
  else move(behind, tick);
}

function moveAgainstWheel(behind: Sprinter, ahead: Sprinter, tick: number): void {
  const wheelSpeed = ahead.model.isFair ? easeToWheel(behind, ahead) : ahead.speed;
  move(behind, tick);
  holdBack(behind, wheelSpeed);
  behind.remember(tick);
}

/** Takes the rider to where `aim` pointed, in the step that ends at `tick`. */
export function move(rider: Sprinter, tick: number): void {
  const { model, speed, cp, wPrimeLeft, height, effort } = rider;
  if (rider.nextLane > 0 || rider.lane > 0) survey(rider);
  const metres = speed * STEP;
  const openAirEnergy = rider.dragFactor * speed * speed * metres;
  const sparedEnergy = openAirEnergy * rider.draft;
  const lostEnergy =
    openAirEnergy - sparedEnergy + rider.rollingForce * metres + rider.weight * (rider.height - height);

  let power = 0;
  if (effort === "gas") power = rider.peakPower;
  else if (effort === "pace") {
    const wanted = (lostEnergy + rider.mass * rider.acceleration * metres) * model.wattsPerWheelJoule;
    if (wanted > 0) power = wanted;
  }
  const share = wPrimeLeft * rider.perWPrime;
  const reach = rider.peakPower - cp;
  // The square is a cheap bound below the fade, so an easy effort skips the table.
  if (power > cp + reach * share * share) {
    const limit = cp + reach * lookUp(model.fade, Math.sqrt(share) * CELLS);
    if (power > limit) power = limit;
  }
  const balance = wPrimeLeft + (cp - power) * STEP * (power < cp ? 1 - share : 1);
  rider.wPrimeLeft = Math.max(balance, 0);

  let speedSquared = speed * speed + (power * model.wheelJoulesPerWatt - lostEnergy) * rider.perHalfMass;
  if (speedSquared < model.lowestSpeedSquared) {
    rider.floorEnergy += (model.lowestSpeedSquared - speedSquared) / rider.perHalfMass;
    speedSquared = model.lowestSpeedSquared;
  }
  rider.speed = Math.sqrt(speedSquared);
  rider.position = rider.nextPosition;
  rider.lane = rider.nextLane;
  rider.power = power;
  rider.work += power * STEP;
  rider.openAirEnergy += openAirEnergy;
  rider.sparedEnergy += sparedEnergy;
  rider.metresRidden += metres;
  rider.remember(tick);
}
