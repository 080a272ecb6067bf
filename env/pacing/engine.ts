import { square } from "../core/math.ts";
import { brakeToLimit, governedPower, readRoad } from "./governor.ts";
import { recoveryRate } from "./model/recovery.ts";
import { type Motion, resistance, tryStep } from "./physics.ts";
import { type RideState, STEP_SECONDS } from "./state.ts";

/** A rider who averages less than this for `STALL_SECONDS`, recoveries aside, has not finished. */
export const STALL_SPEED = 0.1;
export const STALL_SECONDS = 600;
const MARK_SECONDS = 10;
/** Below this speed the drive force changes so fast that even a coarse ride takes the exact engine's step. */
const LAUNCH_SPEED = 2;
const EVENT_TOLERANCE = 1e-9;

function applyEffort(ride: RideState): void {
  ride.effort = ride.recovering ? 0 : ride.target;
  ride.effortRecoveryRate = recoveryRate(ride.legs, ride.effort);
}

function govern(ride: RideState): void {
  const { cp, wPrimeShare } = ride.legs;
  readRoad(ride);
  const effort = governedPower(ride, ride.recovering ? 0 : ride.target, ride.stepSeconds - ride.stepUsed);
  if (effort === ride.effort && ride.legs.cp === cp && ride.legs.wPrimeShare === wPrimeShare) return;
  ride.effort = effort;
  ride.effortRecoveryRate = recoveryRate(ride.legs, effort);
}

export function setTarget(ride: RideState, watts: number): void {
  ride.target = watts;
  applyEffort(ride);
}

/**
 * With next to no power against a resistance, the speed settles within one step, and Runge–Kutta would chatter
 * around it and make energy. The rider takes the settled speed instead, which is zero for a coast up a hill.
 */
function settleCrawl(ride: RideState): boolean {
  const { eta, mass, maxForce } = ride.physique;
  const force = resistance(ride);
  if (force <= 0) return false;
  const settled = force >= maxForce ? 0 : (eta * ride.effort) / force;
  const lossInOneStep = (force * STEP_SECONDS) / mass;
  if (settled > lossInOneStep || ride.speed > settled + lossInOneStep) return false;
  ride.speed = settled;
  return true;
}

/**
 * The seconds, up to `longest`, after which `quantity` reaches `level`. Regula falsi with the Illinois rule. `next`
 * must be what `tryStep` last gave, for `longest`, and it is left holding the step to the answer.
 */
function secondsUntil(
  ride: RideState,
  next: Motion,
  quantity: "distance" | "wPrimeLeft",
  level: number,
  longest: number,
): number {
  let near = 0;
  let nearMiss = amountOf(ride, quantity) - level;
  let far = longest;
  let farMiss = amountOf(next, quantity) - level;
  for (let pass = 0; pass < 50 && Math.abs(farMiss) > EVENT_TOLERANCE; pass++) {
    const seconds = far - (farMiss * (far - near)) / (farMiss - nearMiss);
    const miss = amountOf(tryStep(ride, seconds), quantity) - level;
    if (miss * farMiss < 0) {
      near = far;
      nearMiss = farMiss;
    } else nearMiss /= 2;
    far = seconds;
    farMiss = miss;
  }
  return far;
}

/** Faster than `motion[quantity]`, which V8 looks up by name. */
const amountOf = (motion: Motion, quantity: "distance" | "wPrimeLeft"): number =>
  quantity === "distance" ? motion.distance : motion.wPrimeLeft;

function moveTo(ride: RideState, motion: Motion, seconds: number): void {
  if (seconds > 0) {
    const watts = (motion.work - ride.work) / seconds;
    ride.fourthPowerSum += square(square(watts)) * seconds;
    ride.powerLog?.add(watts, seconds, ride.distance);
    ride.meterLog?.add(watts, seconds, ride.distance);
  }
  if (motion.wPrimeLeft < ride.lowestWPrime) ride.lowestWPrime = Math.max(motion.wPrimeLeft, 0);
  ride.distance = motion.distance;
  ride.speed = motion.speed;
  ride.wPrimeLeft = motion.wPrimeLeft;
  ride.work = motion.work;
  ride.dragEnergy = motion.dragEnergy;
  ride.rollingEnergy = motion.rollingEnergy;
  const { knots } = ride.profile;
  while (ride.distance >= knots[ride.interval + 1] && ride.interval < knots.length - 2) ride.interval++;
  ride.stepUsed += seconds;
  if (ride.stepUsed >= ride.stepSeconds - 1e-12) {
    ride.steps++;
    ride.stepUsed = 0;
  }
  ride.time = ride.steps * ride.stepSeconds + ride.stepUsed;
  if (!ride.recovering) ride.activeSeconds += seconds;
}

function deplete(ride: RideState): void {
  ride.wPrimeLeft = 0;
  ride.recovering = true;
  ride.depletions++;
  if (ride.rider.depletion === "stop") {
    ride.brakedEnergy += 0.5 * ride.rider.mass * ride.speed * ride.speed;
    ride.speed = 0;
  }
  applyEffort(ride);
}

function unlock(ride: RideState): void {
  ride.wPrimeLeft = ride.rider.unlock * ride.rider.wPrime;
  ride.recovering = false;
  applyEffort(ride);
}

function hasStalled(ride: RideState): boolean {
  const { marks } = ride;
  if (ride.activeSeconds < marks.length * MARK_SECONDS) return false;
  marks.push(ride.distance);
  const windowStart = marks.length - 1 - STALL_SECONDS / MARK_SECONDS;
  const isCrawling = ride.distance - marks[Math.max(windowStart, 0)] < STALL_SPEED * STALL_SECONDS;
  return windowStart >= 0 && isCrawling;
}

/** Rides to the end of the present step, or to the first event in it: depletion, unlock, or reaching `edgeM`. */
export function advance(ride: RideState, edgeM: number): void {
  const { rider } = ride;
  let seconds = ride.stepSeconds - ride.stepUsed;
  if (ride.isGoverned) govern(ride);
  const slow = ride.speed < LAUNCH_SPEED;
  ride.speedHeld = (ride.recovering && rider.depletion === "stop") || (slow && settleCrawl(ride));
  if (slow && !ride.speedHeld) seconds = Math.min(seconds, STEP_SECONDS);

  const next = tryStep(ride, seconds);
  let atEdge = next.distance >= edgeM;
  if (atEdge) seconds = secondsUntil(ride, next, "distance", edgeM, seconds);
  const switchLevel = ride.recovering ? rider.unlock * rider.wPrime : 0;
  const switches = ride.recovering ? next.wPrimeLeft >= switchLevel : next.wPrimeLeft < 0;
  if (switches) {
    seconds = secondsUntil(ride, next, "wPrimeLeft", switchLevel, seconds);
    atEdge = next.distance >= edgeM;
  }

  moveTo(ride, next, seconds);
  if (atEdge) ride.distance = edgeM;
  if (ride.isGoverned) brakeToLimit(ride);
  if (switches) (ride.recovering ? unlock : deplete)(ride);
  ride.finished = ride.distance >= ride.length;
  ride.done = ride.finished || hasStalled(ride);
  ride.onStep?.(ride);
}

/** Under a target that only changes further down the road, a rider held at rest can never move again. */
export function isStranded(ride: RideState): boolean {
  return ride.speed === 0 && !ride.recovering && settleCrawl(ride) && ride.speed === 0;
}

/** Holds one power target up to `edgeM`, or until the ride is over. */
export function rideTo(ride: RideState, watts: number, edgeM: number): void {
  setTarget(ride, watts);
  while (!ride.done && ride.distance < edgeM) {
    if (isStranded(ride)) ride.done = true;
    else advance(ride, edgeM);
  }
}
