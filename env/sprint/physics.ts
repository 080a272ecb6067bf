/**
 * One rider's step. The kinetic energy takes the step's work, less drag, rolling and the height gained, so the
 * ledger closes to rounding. Numbers pass between these functions in the rider's fields: nothing is allocated.
 */
import { DT } from "./constants.ts";
import { lookUp, type SprintModel, TABLE_CELLS } from "./model.ts";
import { EASE, GAS, type Placing, Sprinter } from "./rider.ts";

export function trackCell(model: SprintModel, position: number): number {
  const halfLaps = position * model.halfLapsPerMetre;
  return (halfLaps - Math.floor(halfLaps)) * TABLE_CELLS;
}

export function placeRider(model: SprintModel, { position, speed, lane }: Placing, legs = 1): Sprinter {
  const height = lane * lookUp(model.rise, trackCell(model, position));
  return new Sprinter(model, { position, speed, lane, height }, legs);
}

/** Where the rider's speed and steering lead, before the other rider has a say. */
export function aim(rider: Sprinter): void {
  const { model, lane } = rider;
  let metres = rider.speed * DT;
  if (lane > 0) {
    const cell = trackCell(model, rider.position);
    const level = 1 + lane * lookUp(model.widening, cell);
    const rise = lane * lookUp(model.riseRate, cell);
    metres /= Math.sqrt(level * level + rise * rise);
  }
  rider.nextPosition = rider.position + metres;
  const { laneSpeed, trackWidth } = model.constants;
  rider.nextLane = rider.steer === 0 ? lane : Math.min(Math.max(lane + rider.steer * laneSpeed * DT, 0), trackWidth);
}

export function shelter(behind: Sprinter, ahead: Sprinter): void {
  const { model } = behind;
  const along = (ahead.position - behind.position) * model.cellsPerMetreAlong;
  const across = Math.abs(ahead.lane - behind.lane) * model.cellsPerMetreAcross;
  const inReach = along > 0 && along < TABLE_CELLS && across < TABLE_CELLS;
  behind.draft = inReach ? lookUp(model.draftAlong, along) * lookUp(model.draftAcross, across) : 0;
  ahead.draft = 0;
}

/** Takes the rider to where `aim` pointed. */
export function move(rider: Sprinter): void {
  const { model, speed, cp, nextLane, wPrimeLeft } = rider;
  const { mass, eta, wPrime, lowestSpeed } = model.constants;
  const metres = speed * DT;
  const height = nextLane > 0 ? nextLane * lookUp(model.rise, trackCell(model, rider.nextPosition)) : 0;
  const openAirEnergy = model.dragFactor * speed * speed * metres;
  const dragEnergy = openAirEnergy * (1 - rider.draft);
  const lostEnergy = dragEnergy + model.rollingForce * metres + model.weight * (height - rider.height);

  let power = 0;
  if (rider.effort !== EASE) {
    const wanted = (lostEnergy + mass * rider.acceleration * metres) * model.wattsPerWheelJoule;
    if (rider.effort === GAS) power = rider.peakPower;
    else if (wanted > 0) power = wanted;
    if (power > cp) {
      const fade = lookUp(model.fade, Math.sqrt(wPrimeLeft * model.perWPrime) * TABLE_CELLS);
      power = Math.min(power, cp + (rider.peakPower - cp) * fade);
    }
  }
  const spare = (cp - power) * DT;
  rider.wPrimeLeft =
    spare > 0 ? wPrimeLeft + (wPrime - wPrimeLeft) * spare * model.perWPrime : Math.max(wPrimeLeft + spare, 0);

  const speedSquared = speed * speed + (eta * power * DT - lostEnergy) * model.perHalfMass;
  if (speedSquared < lowestSpeed * lowestSpeed) {
    rider.floorEnergy += 0.5 * mass * (lowestSpeed * lowestSpeed - speedSquared);
    rider.speed = lowestSpeed;
  } else rider.speed = Math.sqrt(speedSquared);

  rider.position = rider.nextPosition;
  rider.distanceLeft = model.raceLength - rider.position;
  rider.lane = nextLane;
  rider.height = height;
  rider.power = power;
  rider.work += power * DT;
  rider.dragEnergy += dragEnergy;
  rider.sparedEnergy += openAirEnergy - dragEnergy;
  rider.metresRidden += metres;
}
