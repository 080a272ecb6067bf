/**
 * What it costs to ride a run of short blocks at one power, in place of the best plan's many.
 *
 * The best plan sets a price in seconds on the speed and the W′ at each block's start, and on the cap: its Lagrange
 * multipliers. At those prices, each block has a cost at any power, and the costs add up. A step costs the least such
 * sum over the powers. So a step's end goes where it saves the most time, and not where the watts merely swing most.
 */
import { square } from "../../env/core/math.ts";
import { changedModel, type SearchModel } from "../../env/pacing/search-model.ts";
import { pricesAlong, ridePath } from "../optimal/newton.ts";
import { BlockRide, rideSmoothBlock } from "../optimal/smooth-model.ts";
import { type SolverState, termsOf } from "../optimal/solver.ts";
import { DELIVERED_SHARE, freeWatts } from "./plan-model.ts";

const QUANTILES = 24;
const SHARES_OF_CP = [0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.5, 2];
const STALL_SECONDS = 1e6;

/** The powers to try: close together where the best plan has many blocks. */
function powersToTry({ rider }: SearchModel, watts: Float64Array): number[] {
  const sorted = watts.slice().sort();
  const quantiles = Array.from(
    { length: QUANTILES },
    (_, i) => sorted[Math.floor(((i + 0.5) * sorted.length) / QUANTILES)],
  );
  return [...new Set([...quantiles, ...SHARES_OF_CP.map((share) => Math.min(share * rider.cp, rider.maxPower))])];
}

/** Steps are drawn this much longer than needed, since the rider may take them faster than foreseen. */
export const LENGTH_MARGIN = 1.3;

/**
 * Gives the seconds that the blocks from `first` up to `end` lose as one step, or infinity for a step that is too short.
 */
export function stepLosses(model: SearchModel, solved: SolverState): (first: number, end: number) => number {
  const { rider } = model;
  const terms = termsOf(model, solved);
  const best = ridePath(model, terms, (block) => solved.watts[block]);
  const prices = pricesAlong(best);
  // The price of W′ already stands for its floor.
  const free = changedModel(model, { floorJ: -1e9, fading: "none" });
  /** Speed is priced by its energy, which stays true further from the best plan's. */
  const costOfSpeed = (at: number, speed: number): number =>
    at === 0 ? 0 : (prices.speed[at] * square(speed)) / (2 * best.speed[at]);
  const ride = new BlockRide();
  /** Running totals of a ride that starts each block with the best plan's W′. */
  const totalsOf = (wattsIn: (block: number) => number) => {
    const [cost, seconds, work] = [0, 0, 0].map(() => new Float64Array(best.speed.length));
    for (let block = 0, speed = 0; block < best.watts.length; block++) {
      rideSmoothBlock(free, terms, block, speed, best.balance[block], wattsIn(block), ride);
      const stalls = ride.cost.value === Infinity;
      const spent = prices.balance[block] * (ride.balance.value - best.balance[block]);
      const momentum = costOfSpeed(block + 1, ride.speed.value) - costOfSpeed(block, speed);
      cost[block + 1] = cost[block] + (stalls ? STALL_SECONDS : ride.cost.value + spent + momentum);
      seconds[block + 1] = seconds[block] + ride.seconds;
      work[block + 1] = work[block] + ride.work;
      speed = stalls ? best.speed[block + 1] : ride.speed.value;
    }
    return { cost, seconds, work };
  };
  const { cost: bestCost } = totalsOf((block) => best.watts[block]);
  const freeW = rider.minStep === undefined ? Infinity : freeWatts(model);
  const totals = powersToTry(model, best.watts).map((watts) => ({
    ...totalsOf(() => watts),
    leastWatts: watts > freeW ? DELIVERED_SHARE * watts : 0,
  }));
  const leastSeconds = LENGTH_MARGIN * (rider.minStep ?? 0);
  return (first, end) => {
    let least = Infinity;
    let isLongEnough = false;
    for (const { cost, seconds, work, leastWatts } of totals) {
      const sum = cost[end] - cost[first];
      if (sum >= least) continue;
      const duration = seconds[end] - seconds[first];
      if (leastWatts > 0 && work[end] - work[first] < leastWatts * duration) continue;
      least = sum;
      isLongEnough = duration >= leastSeconds;
    }
    return isLongEnough ? least - (bestCost[end] - bestCost[first]) : Infinity;
  };
}
