import { recoveryRate } from "../core/w-prime.ts";
import { slopeIn } from "../course/profile.ts";
import { GRAVITY, type Rider } from "./rider.ts";
import type { RideState } from "./state.ts";

/** The integrated quantities: the three that the motion depends on, and the ledger's three. */
export interface Motion {
  distance: number;
  speed: number;
  wPrimeLeft: number;
  work: number;
  dragEnergy: number;
  rollingEnergy: number;
}

const zeroMotion = (): Motion => ({ distance: 0, speed: 0, wPrimeLeft: 0, work: 0, dragEnergy: 0, rollingEnergy: 0 });

export function dragForce({ dragFactor, headwind }: RideState, speed: number): number {
  const air = speed + headwind;
  return dragFactor * air * Math.abs(air);
}

export function rollingForce(rider: Rider, slope: number): number {
  return rider.crr * rider.mass * GRAVITY * Math.sqrt(1 - slope * slope);
}

export const hillForce = (rider: Rider, slope: number): number => rider.mass * GRAVITY * slope;

/**
 * Power at the pedals: the target, or what the force limit allows. The target comes back untouched, because
 * one rounding below CP would switch on the empirical model's recovery.
 */
export function pedalPower(rider: Rider, target: number, speed: number): number {
  return rider.eta * target > rider.maxForce * speed ? (rider.maxForce * speed) / rider.eta : target;
}

function slopeUnder(ride: RideState, distance: number): number {
  const { knots } = ride.profile;
  let interval = ride.interval;
  while (distance >= knots[interval + 1] && interval < knots.length - 2) interval++;
  return slopeIn(ride.profile, interval, distance);
}

export function resistance(ride: RideState): number {
  const slope = slopeUnder(ride, ride.distance);
  return dragForce(ride, ride.speed) + rollingForce(ride.rider, slope) + hillForce(ride.rider, slope);
}

/** Writes into `rates` the time derivative of the ride's motion, `seconds` along the direction `towards`. */
function differentiate(ride: RideState, towards: Motion, seconds: number, rates: Motion): void {
  const { rider, effort } = ride;
  const speed = Math.max(ride.speed + seconds * towards.speed, 0);
  const slope = slopeUnder(ride, ride.distance + seconds * towards.distance);
  const spent = rider.wPrime - (ride.wPrimeLeft + seconds * towards.wPrimeLeft);
  const drag = dragForce(ride, speed);
  const rolling = rollingForce(rider, slope);
  const power = pedalPower(rider, effort, speed);
  const drive = effort > 0 ? Math.min((rider.eta * effort) / speed, rider.maxForce) : 0;
  const recovery = power === effort ? ride.effortRecoveryRate : recoveryRate(rider, power);
  rates.distance = speed;
  rates.speed = ride.speedHeld ? 0 : (drive - drag - rolling - hillForce(rider, slope)) / rider.mass;
  rates.wPrimeLeft = power > rider.cp ? rider.cp - power : spent * recovery;
  rates.work = power;
  rates.dragEnergy = drag * speed;
  rates.rollingEnergy = rolling * speed;
}

// Scratch records, so that a step allocates nothing.
const [still, k1, k2, k3, k4, next] = Array.from({ length: 6 }, zeroMotion);

/** Where one Runge–Kutta step of `seconds` would take the ride. The next call overwrites the result. */
export function tryStep(ride: RideState, seconds: number): Motion {
  differentiate(ride, still, 0, k1);
  differentiate(ride, k1, seconds / 2, k2);
  differentiate(ride, k2, seconds / 2, k3);
  differentiate(ride, k3, seconds, k4);
  const sixth = seconds / 6;
  next.distance = ride.distance + sixth * (k1.distance + 2 * (k2.distance + k3.distance) + k4.distance);
  next.speed = Math.max(ride.speed + sixth * (k1.speed + 2 * (k2.speed + k3.speed) + k4.speed), 0);
  next.wPrimeLeft = ride.wPrimeLeft + sixth * (k1.wPrimeLeft + 2 * (k2.wPrimeLeft + k3.wPrimeLeft) + k4.wPrimeLeft);
  next.work = ride.work + sixth * (k1.work + 2 * (k2.work + k3.work) + k4.work);
  next.dragEnergy = ride.dragEnergy + sixth * (k1.dragEnergy + 2 * (k2.dragEnergy + k3.dragEnergy) + k4.dragEnergy);
  next.rollingEnergy =
    ride.rollingEnergy + sixth * (k1.rollingEnergy + 2 * (k2.rollingEnergy + k3.rollingEnergy) + k4.rollingEnergy);
  return next;
}
