/**
 * One block of the search model, with its derivatives by the block's first speed, first W′ balance and power.
 *
 * Newton's method needs a smooth cost, so each corner max(x, 0) of the model is rounded over a width ε, which the
 * solver shrinks. At width zero this is the search model.
 *
 *   ramp(x) = (x + √(x² + ε²))/2,     and so min(a, b) becomes a − ramp(a − b)
 *
 * A cell of length d, entered at speed v₀ and balance B₀ with a target of P watts, is ridden in four steps.
 *
 * 1. Fade. The pedals give p = min(P, CP + reach(B₀)), or nothing where the rider coasts.
 * 2. Drive. The sum s = v₀ + v₁ of the speeds at the cell's ends solves the energy balance
 *
 *      F = m/(2d)·s·(s − 2v₀) + road + drag(s/2) − drive(p, s/2) = 0
 *
 *    and the implicit function theorem gives ∂s/∂v₀ = (m·s/d)/Fₛ and ∂s/∂p = (2η/s)/Fₛ, where Fₛ = ∂F/∂s.
 * 3. Speed limit. v₁ becomes min(v₁, limit), and p becomes min(p, the power that just reaches the limit).
 * 4. Account. The cell takes t = 2d/s seconds. With the recovery rate r at ramp(CP − p) watts under CP,
 *
 *      B₁   = B₀ + (W′ − B₀)·rt/(1 + rt/2) − ramp(p − CP)·t/share
 *      cost = t·(delayCost + λ·((p/maxNp)⁴ − 1))
 *
 *    where λ is the Lagrange multiplier of the cap on normalised power, or 0 without a cap and in the finishing effort.
 *    CP, the share of W′ that fatigue has left, the air and delayCost are held as the last ride of the search model met them.
 *
 * The block costs the sum of its cells, plus DEFICIT_PRICE/CP·ramp(floor − B) for its lowest balance B. In a plan
 * for a person the legs must not fade, so the floor rises to the balance at which they just give P. Derivatives are
 * carried forwards from cell to cell by the chain rule. The forces, the fade and r come from `env/pacing/model/`.
 */
import { STALL_SPEED } from "../../env/pacing/engine.ts";
import { balanceToGive, fadeReach, fadeReachSlope } from "../../env/pacing/model/fade.ts";
import {
  type Body,
  dragForce,
  dragSlope,
  driveSlope,
  isForceLimited,
  limitedPowerSlope,
} from "../../env/pacing/model/forces.ts";
import { Recovery } from "../../env/pacing/model/recovery.ts";
import type { PowerLog } from "../../env/pacing/power-log.ts";
import { type SearchModel, speedSum } from "../../env/pacing/search-model.ts";

/** For each watt of `softness`, a corner in W′ is rounded over this many joules, and one in speed over this many m/s. */
export const JOULES_PER_WATT = 10;
export const SPEED_PER_WATT = 0.002;
/** A block's lowest W′ is rounded at each of its cells. Those roundings add up, so each is narrower. */
const LOWEST_JOULES_PER_WATT = 3;
/**
 * Each joule of W′ below its floor costs this many seconds, divided by CP. A joule saves at most about 1/CP seconds,
 * so any price well above 1 makes overdrawing a loss.
 */
const DEFICIT_PRICE = 3;

/** What the solver varies in the cost from one solve to the next. */
export class Terms {
  // A field that starts as NaN is stored as a double. One that starts whole costs a recompilation at its first fraction.
  /** ε above: the width over which a corner in power is rounded, in watts. */
  softness = NaN;
  /** λ above: the multiplier of the cap on normalised power, from 0 to 1. */
  fatigueWeight = NaN;

  constructor(softness: number, fatigueWeight: number) {
    this.softness = softness;
    this.fatigueWeight = fatigueWeight;
  }
}

/** A number and its derivatives by the block's first speed, first W′ and power. */
export class Tangent {
  value = NaN;
  bySpeed = NaN;
  byBalance = NaN;
  byPower = NaN;

  set(value: number, bySpeed: number, byBalance: number, byPower: number): void {
    this.value = value;
    this.bySpeed = bySpeed;
    this.byBalance = byBalance;
    this.byPower = byPower;
  }
}

export class BlockRide {
  readonly speed = new Tangent();
  readonly balance = new Tangent();
  /** Seconds, with the fatigue term and the price of any W′ below the floor. Infinite if the rider stalls. */
  readonly cost = new Tangent();
  /** How far the lowest W′ balance stays above its floor, and the derivative of that by the power. */
  slack = NaN;
  slackByPower = NaN;
  seconds = NaN;
  work = NaN;
  fourthPowerSum = NaN;
  /** Each cell's power is added to this, if it is set. */
  powerLog: PowerLog | null = null;
}

/** max(x, 0), with its corner rounded over `width`. */
const ramp = (x: number, width: number): number => (x + Math.sqrt(x * x + width * width)) / 2;
/** The ramp's derivative at x. It takes the ramp's `value` there, which spares a second square root. */
const rampSlope = (x: number, value: number): number => (2 * value === x ? 0.5 : value / (2 * value - x));

/** One cell's results, with derivatives by that cell's own first speed and W′, and by the block's power. */
const pedal = new Tangent();
const endSpeed = new Tangent();
/** The block's lowest balance so far. */
const lowest = new Tangent();
const recovery = new Recovery();

/** Sets `pedal` to the most of `watts` that fading legs give. */
function fadePedal({ legs }: SearchModel, balance: number, watts: number, softness: number): void {
  const share = Math.max(balance / legs.wPrime, 1e-9);
  const reach = fadeReach(legs, share);
  const excess = watts - legs.cp - reach;
  const cut = ramp(excess, softness);
  const slope = rampSlope(excess, cut);
  pedal.set(watts - cut, 0, share > 1e-9 ? fadeReachSlope(legs, reach, balance, slope) : 0, 1 - slope);
}

/**
 * The cell's balance can overshoot to a stop where the rider would only slow to a crawl. It is a true stall only if
 * the power or the force limit cannot keep up even that crawl.
 */
function cannotCrawl(rider: Body, roadForce: number): boolean {
  const isOverForceLimit = roadForce >= rider.maxForce;
  return pedal.value <= 2 * ((roadForce * STALL_SPEED) / rider.eta) || isOverForceLimit;
}

/** Solves the cell's energy balance for `endSpeed`, and differentiates it implicitly. The force limit may cut `pedal`. */
function drive(model: SearchModel, cell: number, ride: BlockRide): void {
  const { physique: rider } = model;
  const speed = ride.speed.value;
  const wheelWatts = rider.eta * pedal.value;
  const sum = speedSum(model, cell, speed, wheelWatts, 1e-6);
  const inertia = rider.mass / (2 * model.cellM[cell]);
  const meanSpeed = sum / 2;
  const isLimited = isForceLimited(rider, wheelWatts, meanSpeed);
  // This is Fₛ above. The forces act at the mean speed, s/2, so their slopes are halved.
  const imbalanceBySum =
    2 * inertia * (sum - speed) +
    dragSlope(model.dragFactor[cell], meanSpeed, model.headwind[cell], model.crosswind[cell]) / 2 -
    driveSlope(rider, pedal.value, meanSpeed) / 2;
  const sumBySpeed = (2 * inertia * sum) / imbalanceBySum;
  const sumByPedal = isLimited ? 0 : (2 * rider.eta) / (sum * imbalanceBySum);
  const isCrawling = sum - speed < 1.001 * STALL_SPEED;
  endSpeed.value = sum - speed;
  endSpeed.bySpeed = isCrawling ? 0 : sumBySpeed - 1;
  endSpeed.byBalance = isCrawling ? 0 : sumByPedal * pedal.byBalance;
  endSpeed.byPower = isCrawling ? 0 : sumByPedal * pedal.byPower;
  // The limit and a crawl are rare. With arithmetic inside a branch that it has not yet seen taken, V8 would compile this function twice.
  const wattsPerSum = limitedPowerSlope(rider) / 2;
  const limitedWatts = wattsPerSum * sum;
  const limitedBySpeed = wattsPerSum * sumBySpeed;
  pedal.value = isLimited ? limitedWatts : pedal.value;
  pedal.bySpeed = isLimited ? limitedBySpeed : pedal.bySpeed;
  pedal.byBalance = isLimited ? 0 : pedal.byBalance;
  pedal.byPower = isLimited ? 0 : pedal.byPower;
  ride.cost.value = cannotCrawl(rider, model.roadForce[cell]) && isCrawling ? Infinity : ride.cost.value;
}

/** Holds `endSpeed` to the cell's limit, and `pedal` to what just reaches that limit. */
function obeyLimit(model: SearchModel, cell: number, speed: number, softness: number): void {
  const { mass, eta } = model.physique;
  const limit = model.speedLimit[cell];
  const over = endSpeed.value - limit;
  const braked = ramp(over, SPEED_PER_WATT * softness);
  const kept = 1 - rampSlope(over, braked);
  endSpeed.set(endSpeed.value - braked, kept * endSpeed.bySpeed, kept * endSpeed.byBalance, kept * endSpeed.byPower);

  const meanSpeed = (speed + limit) / 2;
  const drag = dragForce(model.dragFactor[cell], meanSpeed, model.headwind[cell], model.crosswind[cell]);
  const dragBySpeed = dragSlope(model.dragFactor[cell], meanSpeed, model.headwind[cell], model.crosswind[cell]) / 2;
  const inertia = mass / model.cellM[cell];
  const force = (inertia * (limit * limit - speed * speed)) / 2 + model.roadForce[cell] + drag;
  const needed = (force * meanSpeed) / eta;
  const allowed = ramp(needed, softness);
  const allowedBySpeed = (rampSlope(needed, allowed) * ((dragBySpeed - inertia * speed) * meanSpeed + force / 2)) / eta;
  const excess = pedal.value - allowed;
  const cut = ramp(excess, softness);
  const bound = rampSlope(excess, cut);
  const free = 1 - bound;
  pedal.set(
    pedal.value - cut,
    free * pedal.bySpeed + bound * allowedBySpeed,
    free * pedal.byBalance,
    free * pedal.byPower,
  );
}

/** The chain rule: sets `out` from a value's derivatives by the cell's own first speed and W′, and by the power. */
function chain(
  out: Tangent,
  value: number,
  bySpeed: number,
  byBalance: number,
  byPower: number,
  { speed, balance }: BlockRide,
): void {
  out.value = value;
  out.bySpeed = bySpeed * speed.bySpeed + byBalance * balance.bySpeed;
  out.byBalance = bySpeed * speed.byBalance + byBalance * balance.byBalance;
  out.byPower = bySpeed * speed.byPower + byBalance * balance.byPower + byPower;
}

const nextSpeed = new Tangent();
const nextBalance = new Tangent();
const cellCost = new Tangent();
const copy = (to: Tangent, from: Tangent): void => to.set(from.value, from.bySpeed, from.byBalance, from.byPower);

/** The time, W′ and cost of the cell whose `pedal` and `endSpeed` are known. */
function account(model: SearchModel, cell: number, terms: Terms, ride: BlockRide): void {
  const { legs, recoveryModel } = model;
  const { cp, wPrime, wPrimeShare } = legs;
  const drain = 1 / wPrimeShare;
  const { capWatts } = model;
  const { softness } = terms;
  const fatigueWeight = cell < model.firstUncappedCell ? terms.fatigueWeight : 0;
  const sum = ride.speed.value + endSpeed.value;
  const seconds = (2 * model.cellM[cell]) / sum;
  const secondsBySum = -seconds / sum;
  const secondsBySpeed = secondsBySum * (1 + endSpeed.bySpeed);
  const secondsByBalance = secondsBySum * endSpeed.byBalance;
  const secondsByPower = secondsBySum * endSpeed.byPower;

  const excess = pedal.value - cp;
  const above = ramp(excess, softness);
  const below = above - excess;
  const aboveSlope = rampSlope(excess, above);
  // The ramp's slope is a rounded step at CP.
  const under = softness > 0 ? 1 - aboveSlope : Number(excess < 0);
  const underSlope = recoveryModel.jumpsAtCp && softness > 0 ? (-2 * aboveSlope * under) / (above + below) : 0;
  recoveryModel.recover(legs, below, under, underSlope, recovery);
  const { rate, slope: rateSlope } = recovery;
  // Within one cell x = rate·seconds is small, so x/(1 + x/2) stands in for 1 − exp(−x).
  const damping = 1 / (1 + (rate * seconds) / 2);
  const refill = rate * seconds * damping;
  const spent = wPrime - ride.balance.value;
  const balanceBySeconds = spent * damping * damping * rate - above * drain;
  const balanceByPedal = (spent * damping * damping * rateSlope - aboveSlope * drain) * seconds;
  chain(
    nextBalance,
    ride.balance.value + spent * refill - above * drain * seconds,
    balanceBySeconds * secondsBySpeed + balanceByPedal * pedal.bySpeed,
    balanceBySeconds * secondsByBalance + balanceByPedal * pedal.byBalance + 1 - refill,
    balanceBySeconds * secondsByPower + balanceByPedal * pedal.byPower,
    ride,
  );

  const intensity = pedal.value / capWatts;
  const cube = intensity * intensity * intensity;
  const costBySeconds = model.delayCost[cell] + fatigueWeight * (cube * intensity - 1);
  const costByPedal = (4 * fatigueWeight * cube * seconds) / capWatts;
  chain(
    cellCost,
    costBySeconds * seconds,
    costBySeconds * secondsBySpeed + costByPedal * pedal.bySpeed,
    costBySeconds * secondsByBalance + costByPedal * pedal.byBalance,
    costBySeconds * secondsByPower + costByPedal * pedal.byPower,
    ride,
  );
  chain(nextSpeed, endSpeed.value, endSpeed.bySpeed, endSpeed.byBalance, endSpeed.byPower, ride);
  ride.seconds += seconds;
  ride.work += pedal.value * seconds;
  ride.fourthPowerSum += pedal.value * pedal.value * pedal.value * pedal.value * seconds;
  ride.powerLog?.add(pedal.value, seconds, model.startM[cell]);
}

/** Adds `value` to the total. The value depends on `part` alone, and `slope` is its derivative by that. */
function addTo(total: Tangent, value: number, slope: number, part: Tangent): void {
  total.value += value;
  total.bySpeed += slope * part.bySpeed;
  total.byBalance += slope * part.byBalance;
  total.byPower += slope * part.byPower;
}

/**
 * Lowers `lowest` to the cell's last balance, with the corner rounded. At a target near a CP that changes with the
 * altitude, the lowest balance can leap from one end of a block to the other, and Newton's steps would stall there.
 */
function lowerSmoothly(softness: number): void {
  const gap = lowest.value - nextBalance.value;
  const fall = ramp(gap, LOWEST_JOULES_PER_WATT * softness);
  const share = rampSlope(gap, fall);
  lowest.value -= fall;
  lowest.bySpeed += share * (nextBalance.bySpeed - lowest.bySpeed);
  lowest.byBalance += share * (nextBalance.byBalance - lowest.byBalance);
  lowest.byPower += share * (nextBalance.byPower - lowest.byPower);
}

/** Takes from `lowest` the W′ above the floor that fading legs need in order to give `watts`. */
function raiseFloor({ legs, floorJ }: SearchModel, watts: number, softness: number): void {
  const needed = balanceToGive(legs, watts);
  const extra = ramp(needed - floorJ, JOULES_PER_WATT * softness);
  lowest.value -= extra;
  if (needed > 0)
    lowest.byPower -= rampSlope(needed - floorJ, extra) / fadeReachSlope(legs, watts - legs.cp, needed, 1);
}

/** Rides one block from `speed` and `balance` at `watts`, into `ride`. */
export function rideSmoothBlock(
  model: SearchModel,
  terms: Terms,
  block: number,
  speed: number,
  balance: number,
  watts: number,
  ride: BlockRide,
): void {
  const { physique, legs, firstCell, isGoverned } = model;
  const holdsTarget = model.fading === "forbidden";
  const hasSmoothLowest = holdsTarget || physique.durability < Infinity;
  const fades = model.fading === "cuts";
  ride.speed.set(speed, 1, 0, 0);
  ride.balance.set(balance, 0, 1, 0);
  ride.cost.set(0, 0, 0, 0);
  ride.seconds = 0;
  ride.work = 0;
  ride.fourthPowerSum = 0;
  lowest.value = Infinity;
  for (let cell = firstCell[block]; cell < firstCell[block + 1]; cell++) {
    legs.cp = model.cp[cell];
    legs.wPrimeShare = model.wPrimeShare[cell];
    if (model.coasts[cell]) pedal.set(0, 0, 0, 0);
    else if (fades && watts > legs.cp - 10 * terms.softness)
      fadePedal(model, ride.balance.value, watts, terms.softness);
    else pedal.set(watts, 0, 0, 1);
    drive(model, cell, ride);
    // Far below the limit, its rounding has died away.
    if (2 * endSpeed.value > model.speedLimit[cell]) obeyLimit(model, cell, ride.speed.value, terms.softness);
    account(model, cell, terms, ride);
    addTo(ride.cost, cellCost.value, 1, cellCost);
    copy(ride.speed, nextSpeed);
    copy(ride.balance, nextBalance);
    // At one power W′ only falls or only rises, so it is enough to price each block's last balance. A speed limit or
    // fading legs change the power within a block, and then the lowest balance must be looked for.
    if (hasSmoothLowest && cell > firstCell[block]) lowerSmoothly(terms.softness);
    else if (nextBalance.value < lowest.value || !isGoverned) copy(lowest, nextBalance);
  }
  if (holdsTarget) raiseFloor(model, watts, terms.softness);
  const deficit = model.floorJ - lowest.value;
  ride.slack = -deficit;
  ride.slackByPower = lowest.byPower;
  const priced = ramp(deficit, JOULES_PER_WATT * terms.softness);
  const price = DEFICIT_PRICE / physique.cp;
  addTo(ride.cost, price * priced, -price * rampSlope(deficit, priced), lowest);
}
