/** The search model that plans are made on. For a person's plan it also knows which targets the road can take. */
import type { Course } from "../../env/course/course.ts";
import { pedalPower } from "../../env/pacing/model/forces.ts";
import { highestThat } from "../../env/pacing/presets.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import {
  buildSearchModel,
  changedModel,
  rideModel,
  type SearchModel,
  speedSum,
  wattsToLimit,
} from "../../env/pacing/search-model.ts";

/** A target above CP must be delivered: the mean power of its step is at least this share of it. */
export const DELIVERED_SHARE = 0.92;
/** The road is probed at these watts for each kilogram of rider and bike, so the answers do not depend on CP. */
const BRISK_WATTS_PER_KG = 5;

/** One block at one target, with legs that never tire. */
function probe(model: SearchModel, block: number, startSpeed: number, target: number) {
  const { physique, firstCell, speedLimit } = model;
  const ride = { speed: startSpeed, seconds: 0, joules: 0 };
  for (let cell = firstCell[block]; cell < firstCell[block + 1]; cell++) {
    const asked = model.coasts[cell] ? 0 : target;
    const freeSum = speedSum(model, cell, ride.speed, physique.eta * asked, 1e-4);
    const sum = Math.min(freeSum, ride.speed + speedLimit[cell]);
    const allowed = sum < freeSum ? wattsToLimit(model, cell, ride.speed) : Infinity;
    const seconds = (2 * model.cellM[cell]) / sum;
    ride.seconds += seconds;
    ride.joules += Math.min(pedalPower(physique, asked, sum / 2), allowed) * seconds;
    ride.speed = sum - ride.speed;
  }
  return ride;
}

/** The speed at which a brisk rider enters each block, and the seconds that it takes them. */
export function briskRide(model: SearchModel): { startSpeed: number; seconds: number }[] {
  let speed = 0;
  return Array.from(model.firstCell.subarray(1), (_, block) => {
    const startSpeed = speed;
    const ridden = probe(model, block, startSpeed, BRISK_WATTS_PER_KG * model.rider.mass);
    speed = ridden.speed;
    return { startSpeed, seconds: ridden.seconds };
  });
}

/** The watts that any step may ask for, bends or none: CP, or on a short race the highest that lasts all the way. */
export function freeWatts(model: SearchModel): number {
  const { rider, firstCell } = model;
  const lasts = (watts: number): boolean =>
    rideModel(model, new Float64Array(firstCell.length - 1).fill(watts)).deficit === 0;
  return model.isLongRace ? rider.cp : highestThat(lasts, rider.cp, rider.maxPower, 0.1);
}

/** Where bends or the top speed would leave only bursts of a hard target, a block asks for `freeWatts` at most. */
function highestTargets(model: SearchModel): Float64Array {
  const freeW = freeWatts(model);
  return Float64Array.from(briskRide(model), ({ startSpeed }, block) => {
    const isDelivered = (watts: number): boolean => {
      const { joules, seconds } = probe(model, block, startSpeed, watts);
      return joules >= DELIVERED_SHARE * watts * seconds;
    };
    return Math.max(highestThat(isDelivered, 0, model.rider.maxPower, 2), freeW);
  });
}

export function planModel(course: Course, rider: Rider, edges: readonly number[]): SearchModel {
  const model = buildSearchModel(course, rider, edges);
  return rider.minStep === undefined ? model : changedModel(model, { highestWatts: highestTargets(model) });
}
