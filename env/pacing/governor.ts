/** What a real road and real legs do to a step of the engine. The plain model never comes here. */
import { resistance } from "./physics.ts";
import { fadedPower } from "./rider.ts";
import { along } from "./road.ts";
import type { RideState } from "./state.ts";

/** The most of `watts` that the rider gives in the next `seconds`: the legs fade, and nobody pedals into the brakes. */
export function governedPower(ride: RideState, watts: number, seconds: number): number {
  const { rider, road, speed, distance } = ride;
  let power = watts;
  if (rider.fade !== undefined && power > rider.cp) {
    // Half of what is left, at most: the fade reaches CP as W′ empties, and a whole step would overshoot that.
    const mostToSpend = rider.cp + ride.wPrimeLeft / (2 * ride.stepSeconds);
    power = Math.min(fadedPower(rider, power, ride.wPrimeLeft), mostToSpend);
  }
  if (road === null) return power;
  ride.headwind = along(road.headwind, distance);
  ride.dragFactor = along(road.dragFactor, distance);
  if (road.limitSquared === null) return power;
  const room = along(road.limitSquared, distance + speed * seconds) - speed * speed;
  // No road resists by less than minus the rider's weight, so with this much room the limit cannot bind.
  if (room * rider.mass > 2 * seconds * (power + 10 * rider.mass * speed)) return power;
  const wattsToLimit = ((0.5 * rider.mass * room) / seconds + resistance(ride) * speed) / rider.eta;
  return speed > 0 ? Math.min(power, Math.max(wattsToLimit, 0)) : power;
}

export function brakeToLimit(ride: RideState): void {
  const limits = ride.road?.limitSquared;
  if (!limits) return;
  const limitSquared = along(limits, ride.distance);
  const excess = ride.speed * ride.speed - limitSquared;
  if (excess <= 0) return;
  ride.brakedEnergy += 0.5 * ride.rider.mass * excess;
  ride.speed = Math.sqrt(limitSquared);
}
