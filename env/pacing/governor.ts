/** Applies the realism options to a step of the engine: changing air, tiring and fading legs, coasting and speed limits. */

import { fadedPower } from "./model/fade.ts";
import { resistance } from "./physics.ts";
import { along, coastsAt, readAir } from "./road.ts";
import type { RideState } from "./state.ts";

/** Sets the air and the legs to what they are here and now. */
export function readRoad(ride: RideState): void {
  const { road, distance } = ride;
  ride.legs.tire(ride.physique, ride.work, road?.cpShare ? along(road.cpShare, distance) : 1);
  if (road !== null) readAir(road, ride);
}

/** The most of `watts` that the rider gives in the next `seconds`: the legs fade, and nobody pedals into the brakes. */
export function governedPower(ride: RideState, watts: number, seconds: number): number {
  const { physique, legs, road, speed, distance } = ride;
  let power = watts;
  if (legs.fade !== undefined && power > legs.cp) {
    // The power is held for a whole step, which could overdraw W′. So one step spends at most half of what is left.
    const mostToSpend = legs.cp + (legs.wPrimeShare * ride.wPrimeLeft) / (2 * ride.stepSeconds);
    power = Math.min(fadedPower(legs, power, ride.wPrimeLeft), mostToSpend);
  }
  if (road === null || road.limitSquared === null) return power;
  if (coastsAt(road, distance)) return 0;
  const room = along(road.limitSquared, distance + speed * seconds) - speed * speed;
  // Even a free fall at full power could not reach the limit in this step, so the forces need not be worked out.
  if (room * physique.mass > 2 * seconds * (power + 10 * physique.mass * speed)) return power;
  const wattsToLimit = ((0.5 * physique.mass * room) / seconds + resistance(ride) * speed) / physique.eta;
  return speed > 0 ? Math.min(power, Math.max(wattsToLimit, 0)) : power;
}

/** Cuts the speed to the limit here, and books the lost energy as braking. */
export function brakeToLimit(ride: RideState): void {
  const limits = ride.road?.limitSquared;
  if (!limits) return;
  const limitSquared = along(limits, ride.distance);
  const excess = ride.speed * ride.speed - limitSquared;
  if (excess <= 0) return;
  ride.brakedEnergy += 0.5 * ride.physique.mass * excess;
  ride.speed = Math.sqrt(limitSquared);
}
