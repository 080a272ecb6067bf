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

// Scratch space, so that a step allocates nothing. `rates` has four stages for each quantity, in the order of `Motion`.
const rates = new Float64Array(6 * 4);
const weighted = (at: number): number => rates[at] + 2 * (rates[at + 1] + rates[at + 2]) + rates[at + 3];
const next: Motion = { distance: NaN, speed: NaN, wPrimeLeft: NaN, work: NaN, dragEnergy: NaN, rollingEnergy: NaN };

/**
 * Where one Runge–Kutta step of `seconds` would take the ride. The next call overwrites the result. Each quantity moves
 * by seconds/6 · (k₀ + 2·(k₁ + k₂) + k₃), where kᵢ is its rate at stage i. Stored runs depend on that order of the sum.
 */
export function tryStep(ride: RideState, seconds: number): Motion {
  const { rider, effort, dragFactor, headwind } = ride;
  // The rates of the stage before. Local variables stay in registers, and each stage waits for the last one's rates.
  let speed = 0;
  let acceleration = 0;
  let wPrimeRate = 0;
  // With one stage in a loop, V8 inlines every force. With four calls it may run out of its budget for inlining.
  for (let stage = 0; stage < 4; stage++) {
    const secondsAhead = stage === 0 ? 0 : stage === 3 ? seconds : 0.5 * seconds;
    const grade = gradeUnder(ride, ride.distance + secondsAhead * speed);
    const spent = rider.wPrime - (ride.wPrimeLeft + secondsAhead * wPrimeRate);
    speed = Math.max(ride.speed + secondsAhead * acceleration, 0);
    const drag = dragForce(dragFactor, speed, headwind);
    const rolling = rollingForce(rider, grade);
    const power = pedalPower(rider, effort, speed);
    const drive = driveForce(rider, effort, speed);
    const recovery = power === effort ? ride.effortRecoveryRate : recoveryRate(rider, power);
    acceleration = ride.speedHeld ? 0 : netForce(rider, drive, drag, rolling, grade) / rider.mass;
    wPrimeRate = power > rider.cp ? rider.cp - power : spent * recovery;
    rates[stage] = speed;
    rates[4 + stage] = acceleration;
    rates[8 + stage] = wPrimeRate;
    rates[12 + stage] = power;
    rates[16 + stage] = drag * speed;
    rates[20 + stage] = rolling * speed;
  }
  const sixth = seconds / 6;
  next.distance = ride.distance + sixth * weighted(0);
  next.speed = Math.max(ride.speed + sixth * weighted(4), 0);
  next.wPrimeLeft = ride.wPrimeLeft + sixth * weighted(8);
  next.work = ride.work + sixth * weighted(12);
  next.dragEnergy = ride.dragEnergy + sixth * weighted(16);
  next.rollingEnergy = ride.rollingEnergy + sixth * weighted(20);
  return next;
}
