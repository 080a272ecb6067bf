/** The engine's equation of motion, and one Runge–Kutta step of it. The forces themselves are in `model/`. */

import { slopeIn } from "../course/profile.ts";
import { dragForce, driveForce, netForce, pedalPower, resistingForce, rollingForce } from "./model/forces.ts";
import { recoveryRate } from "./model/recovery.ts";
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

function gradeUnder(ride: RideState, distance: number): number {
  const { knots } = ride.profile;
  let interval = ride.interval;
  while (distance >= knots[interval + 1] && interval < knots.length - 2) interval++;
  return slopeIn(ride.profile, interval, distance);
}

/** The force that resists the rider here and now, in newtons. */
export function resistance(ride: RideState): number {
  const drag = dragForce(ride.dragFactor, ride.speed, ride.headwind);
  return resistingForce(ride.rider, drag, gradeUnder(ride, ride.distance));
}

/** One Runge–Kutta stage: writes into `rates` the time derivatives after `seconds` at the rates `towards`. */
function differentiate(ride: RideState, towards: Motion, seconds: number, rates: Motion): void {
  const { rider, effort } = ride;
  const speed = Math.max(ride.speed + seconds * towards.speed, 0);
  const grade = gradeUnder(ride, ride.distance + seconds * towards.distance);
  const spent = rider.wPrime - (ride.wPrimeLeft + seconds * towards.wPrimeLeft);
  const drag = dragForce(ride.dragFactor, speed, ride.headwind);
  const rolling = rollingForce(rider, grade);
  const power = pedalPower(rider, effort, speed);
  const drive = driveForce(rider, effort, speed);
  const recovery = power === effort ? ride.effortRecoveryRate : recoveryRate(rider, power);
  rates.distance = speed;
  rates.speed = ride.speedHeld ? 0 : netForce(rider, drive, drag, rolling, grade) / rider.mass;
  rates.wPrimeLeft = power > rider.cp ? rider.cp - power : spent * recovery;
  rates.work = power;
  rates.dragEnergy = drag * speed;
  rates.rollingEnergy = rolling * speed;
}

// Scratch records, so that a step allocates nothing.
const stages = Array.from({ length: 5 }, zeroMotion);
const [, k1, k2, k3, k4] = stages;
const next = zeroMotion();
/** How far into the step each stage looks, at the rates of the stage before. */
const STAGE_SHARES = [0, 0.5, 0.5, 1];

/** Where one Runge–Kutta step of `seconds` would take the ride. The next call overwrites the result. */
export function tryStep(ride: RideState, seconds: number): Motion {
  // With one call in a loop, V8 inlines every force. With four calls it may run out of its budget for inlining.
  for (let i = 0; i < 4; i++) differentiate(ride, stages[i], STAGE_SHARES[i] * seconds, stages[i + 1]);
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
