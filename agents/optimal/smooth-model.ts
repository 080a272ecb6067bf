/**
 * One block of the search model, with its derivatives. The model's corners (at CP, at a speed limit, at the fading
 * peak, at the W′ floor) are rounded over a width that the solver shrinks. At width zero it is the search model.
 */
import { pow } from "../../env/core/math.ts";
import { empiricalSeconds } from "../../env/core/w-prime.ts";
import { STALL_SPEED } from "../../env/pacing/engine.ts";
import { type SearchModel, speedSum } from "../../env/pacing/search-model.ts";

/** The width of each rounding, for each watt of `softness`. */
export const JOULES_PER_WATT = 10;
export const SPEED_PER_WATT = 0.002;
/** Over CP, in seconds a joule. It must exceed what a joule can save, which is about 1. */
const DEFICIT_PRICE = 3;

export interface Terms {
  /** In watts. */
  softness: number;
  /** The multiplier of the cap on normalised power. */
  fatigueWeight: number;
}

/** A number and its derivatives by the block's first speed, first W′ and power. */
export class Tangent {
  value = 0;
  bySpeed = 0;
  byBalance = 0;
  byPower = 0;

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
  seconds = 0;
  fourthPowerSum = 0;
}

/** max(x, 0), rounded; and its slope, given that value. */
const ramp = (x: number, width: number): number => (x + Math.sqrt(x * x + width * width)) / 2;
const rampSlope = (x: number, value: number): number => (2 * value === x ? 0.5 : value / (2 * value - x));

/** One cell's results, with derivatives by that cell's own first speed and W′, and by the block's power. */
const pedal = new Tangent();
const endSpeed = new Tangent();
const lowest = new Tangent();

function fadePedal({ rider }: SearchModel, balance: number, watts: number, softness: number): void {
  const exponent = rider.fade as number;
  const share = Math.max(balance / rider.wPrime, 1e-9);
  const reach = (rider.maxPower - rider.cp) * pow(share, exponent);
  const excess = watts - rider.cp - reach;
  const cut = ramp(excess, softness);
  const slope = rampSlope(excess, cut);
  pedal.set(watts - cut, 0, share > 1e-9 ? (slope * exponent * reach) / balance : 0, 1 - slope);
}

/** Solves the cell's energy balance for `endSpeed`, and differentiates it implicitly. The force limit may cut `pedal`. */
function drive(model: SearchModel, cell: number, speed: number): void {
  const { rider } = model;
  const wheelWatts = rider.eta * pedal.value;
  const sum = speedSum(model, cell, speed, wheelWatts, 1e-6);
  const inertia = rider.mass / (2 * model.cellM[cell]);
  const isForceLimited = 2 * wheelWatts > rider.maxForce * sum;
  const resistanceSlope =
    2 * inertia * (sum - speed) + model.dragFactor[cell] * Math.abs(sum / 2 + model.headwind[cell]);
  const stiffness = resistanceSlope + (isForceLimited ? 0 : (2 * wheelWatts) / (sum * sum));
  const sumBySpeed = (2 * inertia * sum) / stiffness;
  const byPedal = isForceLimited ? 0 : (2 * rider.eta) / (sum * stiffness);
  endSpeed.set(sum - speed, sumBySpeed - 1, byPedal * pedal.byBalance, byPedal * pedal.byPower);
  const wattsPerSum = rider.maxForce / (2 * rider.eta);
  if (isForceLimited) pedal.set(wattsPerSum * sum, wattsPerSum * sumBySpeed, 0, 0);
}

/** Holds `endSpeed` to the cell's limit, and `pedal` to what just reaches that limit. */
function obeyLimit(model: SearchModel, cell: number, speed: number, softness: number): void {
  const { mass, eta } = model.rider;
  const limit = model.speedLimit[cell];
  const over = endSpeed.value - limit;
  const braked = ramp(over, SPEED_PER_WATT * softness);
  const kept = 1 - rampSlope(over, braked);
  endSpeed.set(endSpeed.value - braked, kept * endSpeed.bySpeed, kept * endSpeed.byBalance, kept * endSpeed.byPower);

  const meanSpeed = (speed + limit) / 2;
  const air = meanSpeed + model.headwind[cell];
  const drag = model.dragFactor[cell] * Math.abs(air);
  const inertia = mass / model.cellM[cell];
  const force = (inertia * (limit * limit - speed * speed)) / 2 + model.roadForce[cell] + drag * air;
  const needed = (force * meanSpeed) / eta;
  const allowed = ramp(needed, softness);
  const allowedBySpeed = (rampSlope(needed, allowed) * ((drag - inertia * speed) * meanSpeed + force / 2)) / eta;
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
function account(model: SearchModel, cell: number, { softness, fatigueWeight }: Terms, ride: BlockRide): void {
  const { cp, wPrime, alpha, recovery, maxNp = cp } = model.rider;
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
  let rate = below / (alpha * wPrime);
  let rateSlope = (aboveSlope - 1) / (alpha * wPrime);
  if (recovery === "empirical") {
    // Its rate jumps at CP. The rounded ramp's slope is a rounded step.
    const tau = empiricalSeconds(below);
    const step = softness > 0 ? 1 - aboveSlope : Number(excess < 0);
    const stepSlope = softness > 0 ? (-2 * aboveSlope * step) / (above + below) : 0;
    rate = step / (alpha * tau);
    rateSlope = stepSlope / (alpha * tau) - rate * step * 0.01 * (1 - empiricalSeconds(Infinity) / tau);
  }
  // 1 − exp(−x) for the small x of one cell.
  const damping = 1 / (1 + (rate * seconds) / 2);
  const refill = rate * seconds * damping;
  const spent = wPrime - ride.balance.value;
  const balanceBySeconds = spent * damping * damping * rate - above;
  const balanceByPedal = (spent * damping * damping * rateSlope - aboveSlope) * seconds;
  chain(
    nextBalance,
    ride.balance.value + spent * refill - above * seconds,
    balanceBySeconds * secondsBySpeed + balanceByPedal * pedal.bySpeed,
    balanceBySeconds * secondsByBalance + balanceByPedal * pedal.byBalance + 1 - refill,
    balanceBySeconds * secondsByPower + balanceByPedal * pedal.byPower,
    ride,
  );

  const intensity = pedal.value / maxNp;
  const cube = intensity * intensity * intensity;
  const costBySeconds = 1 + fatigueWeight * (cube * intensity - 1);
  const costByPedal = (4 * fatigueWeight * cube * seconds) / maxNp;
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
  ride.fourthPowerSum += pedal.value * pedal.value * pedal.value * pedal.value * seconds;
}

function addTo(total: Tangent, value: number, slope: number, part: Tangent): void {
  total.value += value;
  total.bySpeed += slope * part.bySpeed;
  total.byBalance += slope * part.byBalance;
  total.byPower += slope * part.byPower;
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
  const { rider, firstCell } = model;
  ride.speed.set(speed, 1, 0, 0);
  ride.balance.set(balance, 0, 1, 0);
  ride.cost.set(0, 0, 0, 0);
  ride.seconds = 0;
  ride.fourthPowerSum = 0;
  lowest.value = Infinity;
  for (let cell = firstCell[block]; cell < firstCell[block + 1]; cell++) {
    if (rider.fade !== undefined && watts > rider.cp - 10 * terms.softness)
      fadePedal(model, ride.balance.value, watts, terms.softness);
    else pedal.set(watts, 0, 0, 1);
    drive(model, cell, ride.speed.value);
    if (endSpeed.value < 1.001 * STALL_SPEED) {
      // The rule also overshoots to a stop where a rider only slows to a crawl. That rider goes on.
      const crawlWatts = (model.roadForce[cell] * STALL_SPEED) / rider.eta;
      if (pedal.value <= 2 * crawlWatts || model.roadForce[cell] >= rider.maxForce) ride.cost.value = Infinity;
      endSpeed.set(endSpeed.value, 0, 0, 0);
    }
    if (model.speedLimit[cell] < Infinity) obeyLimit(model, cell, ride.speed.value, terms.softness);
    account(model, cell, terms, ride);
    addTo(ride.cost, cellCost.value, 1, cellCost);
    copy(ride.speed, nextSpeed);
    copy(ride.balance, nextBalance);
    // W′ only falls or only rises in a block, unless the rider has to stop pedalling within it.
    if (nextBalance.value < lowest.value || !model.isGoverned) copy(lowest, nextBalance);
  }
  const deficit = model.floorJ - lowest.value;
  const priced = ramp(deficit, JOULES_PER_WATT * terms.softness);
  const price = DEFICIT_PRICE / rider.cp;
  addTo(ride.cost, price * priced, -price * rampSlope(deficit, priced), lowest);
}
