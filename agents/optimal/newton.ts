/**
 * Differential dynamic programming (Jacobson and Mayne 1970) over the blocks of a plan: Newton's method, at a cost
 * that is linear in the length of the road.
 *
 * A block takes the state x = (speed, W′ balance) to f(x, u) under its power u, and costs l(x, u). Both come from
 * `smooth-model.ts`. Let V(x) be the least cost of the rest of the road, which is zero at the finish. Going backwards,
 * each block expands Q(x, u) = l(x, u) + V(f(x, u)) to second order about the present plan. For i and j among x and u:
 *
 *   Q_i  = l_i + V_x·f_i
 *   Q_ij = l_ij + V_x·f_ij + f_iᵀ·V_xx·f_j
 *
 * The change of power that minimises it is δu = k + K·δx, where
 *
 *   k = −Q_u/H,     K = −Q_ux/H,     H = |Q_uu| + damping
 *
 * If k would take the power outside 0 to maxPower, it is cut to that bound and K is zero. The block before then sees
 *
 *   V_x = Q_x + Q_ux·k,     V_xx = Q_xx + Q_uxᵀ·K
 *
 * and the whole step is expected to lower the cost by −Σ k·(Q_u + H·k/2). Going forwards, `takeStep` rides
 * u + share·k + K·δx. First derivatives are exact, and l_ij + V_x·f_ij is a finite difference of them.
 */
import { clamp } from "../../env/core/math.ts";
import { type PowerRecord, powerLogFor } from "../../env/pacing/power-log.ts";
import { highestTarget, type SearchModel } from "../../env/pacing/search-model.ts";
import {
  BlockRide,
  JOULES_PER_WATT,
  rideSmoothBlock,
  SPEED_PER_WATT,
  type Tangent,
  type Terms,
} from "./smooth-model.ts";

/** A plan, and the state at the start of each block. */
export interface Path extends PowerRecord {
  watts: Float64Array;
  speed: Float64Array;
  balance: Float64Array;
  /** Each block's first derivatives, as `storeSlopes` lays them out. A Newton step starts from them. */
  slopes: Float64Array;
  /** How far each block's W′ stays above its floor. */
  slack: Float64Array;
  cost: number;
}

/** The change of each block's power: `change` is k above, and the two gains are K. */
interface Step {
  change: Float64Array;
  speedGain: Float64Array;
  balanceGain: Float64Array;
  /** What the quadratic model expects the cost to fall by. */
  expectedGain: number;
}

/** What a derivative is taken by: the block's first speed, its first W′ balance, or its power. */
const [SPEED, BALANCE, POWER] = [0, 1, 2];
/** Where the three derivatives of each of a block's results begin, and how many there are in all. */
const [END_SPEED, END_BALANCE, COST, SLOPES] = [0, 3, 6, 9];

const ride = new BlockRide();

function storeTangent(slopes: Float64Array, at: number, { bySpeed, byBalance, byPower }: Tangent): void {
  slopes[at + SPEED] = bySpeed;
  slopes[at + BALANCE] = byBalance;
  slopes[at + POWER] = byPower;
}

/** Copies the derivatives of the block just ridden into row `row` of `slopes`. */
function storeSlopes(slopes: Float64Array, row: number): void {
  storeTangent(slopes, SLOPES * row + END_SPEED, ride.speed);
  storeTangent(slopes, SLOPES * row + END_BALANCE, ride.balance);
  storeTangent(slopes, SLOPES * row + COST, ride.cost);
}

/** Gives a block's power from the state that the rider arrives in. */
type Feedback = (block: number, speed: number, balance: number) => number;

/**
 * In a block of half an hour, one watt too many overdraws W′, and Newton's method does not see that wall from afar.
 * So, as in an interior-point method, a step on a long race leaves each block this share of its slack.
 */
const SLACK_KEPT = 0.3;
const MOST_CUTS = 3;

/** Rides the next block of a path. Its power is cut if it would use up too much of `slackBefore`. */
function extend(
  model: SearchModel,
  terms: Terms,
  path: Path,
  block: number,
  wattsFor: Feedback,
  slackBefore: number,
): void {
  const speed = path.speed[block];
  const balance = path.balance[block];
  let watts = clamp(wattsFor(block, speed, balance), 0, highestTarget(model, block));
  rideSmoothBlock(model, terms, block, speed, balance, watts, ride);
  const least = Math.min(slackBefore, SLACK_KEPT * slackBefore);
  for (let cuts = 0; cuts < MOST_CUTS && ride.slack < least - Math.abs(least) / 2 && ride.slackByPower < 0; cuts++) {
    watts = Math.max(watts + (least - ride.slack) / ride.slackByPower, 0);
    rideSmoothBlock(model, terms, block, speed, balance, watts, ride);
  }
  storeSlopes(path.slopes, block);
  path.slack[block] = ride.slack;
  path.watts[block] = watts;
  path.speed[block + 1] = ride.speed.value;
  path.balance[block + 1] = ride.balance.value;
  path.cost += ride.cost.value;
  path.time += ride.seconds;
  path.fourthPowerSum += ride.fourthPowerSum;
}

/**
 * Rides the whole road on the smooth model. It keeps the power of each second only if it `measures` that. A step gives
 * the `slackBefore` of the path that it leaves.
 */
export function ridePath(
  model: SearchModel,
  terms: Terms,
  wattsFor: Feedback,
  { measures = false, slackBefore }: { measures?: boolean; slackBefore?: Float64Array } = {},
): Path {
  const blocks = model.firstCell.length - 1;
  const watts = new Float64Array(blocks);
  const speed = new Float64Array(blocks + 1);
  const balance = new Float64Array(blocks + 1);
  const slopes = new Float64Array(SLOPES * blocks);
  const powerLog = measures ? powerLogFor(model.rider, model.startM[model.cellM.length]) : null;
  const path = {
    watts,
    speed,
    balance,
    slopes,
    slack: new Float64Array(blocks),
    cost: 0,
    time: 0,
    fourthPowerSum: 0,
    powerLog,
  };
  ride.powerLog = powerLog;
  speed[0] = model.start?.speed ?? 0;
  balance[0] = model.start?.wPrimeLeft ?? model.rider.wPrime;
  for (let block = 0; block < blocks; block++) {
    extend(model, terms, path, block, wattsFor, slackBefore?.[block] ?? -Infinity);
  }
  ride.powerLog = null;
  return path;
}

/**
 * Second derivatives are differences of exact first ones, taken over this share of a rounding's width. It is small,
 * since a step of some minutes turns a nudge in power into many times its size in W′.
 */
const NUDGE = 5e-4;

// The records below describe one block at a time, and are reused so that a step allocates nothing for each block.
const nudges = new Float64Array(3);
/** The block's first derivatives, with a row for each of the three nudges. */
const nudgedSlopes = new Float64Array(3 * SLOPES);
/** Q_i. */
const q = new Float64Array(3);
/** Entry 3i + j is the change in l_j + V_x·f_j for each unit of nudge i. */
const differences = new Float64Array(9);
/** Entry 3i + j is Q_ij. */
const curvature = new Float64Array(9);

/** The cost of the rest of the road, to second order. In these names v is the speed and w the balance. */
interface Rest {
  /** V_x. */
  v: number;
  w: number;
  /** V_xx. */
  vv: number;
  vw: number;
  ww: number;
}

/** l_i + V_x·f_i, from one row of `slopes`, where V_x is (`bySpeed`, `byBalance`). */
export function slopeUnder(slopes: Float64Array, row: number, i: number, bySpeed: number, byBalance: number): number {
  const at = SLOPES * row + i;
  return slopes[at + COST] + bySpeed * slopes[at + END_SPEED] + byBalance * slopes[at + END_BALANCE];
}

/** What one more m/s, and one more joule of W′, add to the cost at each block's start and at the finish. */
export function pricesAlong({ slopes, watts }: Path): Record<"speed" | "balance", Float64Array> {
  const [speed, balance] = [0, 0].map(() => new Float64Array(watts.length + 1));
  for (let block = watts.length - 1; block >= 0; block--) {
    speed[block] = slopeUnder(slopes, block, SPEED, speed[block + 1], balance[block + 1]);
    balance[block] = slopeUnder(slopes, block, BALANCE, speed[block + 1], balance[block + 1]);
  }
  return { speed, balance };
}

/** What one more watt in each block adds to the cost. */
export function powerSlopes(path: Path): Float64Array {
  const { speed, balance } = pricesAlong(path);
  return path.watts.map((_, block) => slopeUnder(path.slopes, block, POWER, speed[block + 1], balance[block + 1]));
}

/** A long race's blocks are so long that their first speed hardly bends the cost, so it is not nudged. */
const firstNudged = ({ isLongRace }: SearchModel): number => (isLongRace ? BALANCE : SPEED);

/** Rides a block with each of its speed, balance and power nudged in turn, into `nudgedSlopes`. */
function rideNudged(model: SearchModel, terms: Terms, { speed, balance, watts }: Path, block: number): void {
  for (let i = firstNudged(model); i < 3; i++) {
    const nudge = nudges[i];
    const firstSpeed = speed[block] + (i === SPEED ? nudge : 0);
    const firstBalance = balance[block] + (i === BALANCE ? nudge : 0);
    rideSmoothBlock(model, terms, block, firstSpeed, firstBalance, watts[block] + (i === POWER ? nudge : 0), ride);
    storeSlopes(nudgedSlopes, i);
  }
}

/** Sets `q` and `curvature` for a block whose `nudgedSlopes` are known. */
function expand(model: SearchModel, { slopes }: Path, block: number, rest: Rest): void {
  for (let j = 0; j < 3; j++) {
    q[j] = slopeUnder(slopes, block, j, rest.v, rest.w);
    for (let i = 0; i < 3; i++) {
      differences[3 * i + j] = (slopeUnder(nudgedSlopes, i, j, rest.v, rest.w) - q[j]) / nudges[i];
    }
  }
  if (firstNudged(model) !== SPEED) {
    differences[3 * SPEED + SPEED] = 0;
    differences[3 * SPEED + BALANCE] = differences[3 * BALANCE + SPEED];
    differences[3 * SPEED + POWER] = differences[3 * POWER + SPEED];
  }
  const v = SLOPES * block + END_SPEED;
  const w = SLOPES * block + END_BALANCE;
  for (let i = 0; i < 3; i++) {
    for (let j = 0; j < 3; j++) {
      curvature[3 * i + j] =
        (differences[3 * i + j] + differences[3 * j + i]) / 2 +
        slopes[v + i] * (rest.vv * slopes[v + j] + rest.vw * slopes[w + j]) +
        slopes[w + i] * (rest.vw * slopes[v + j] + rest.ww * slopes[w + j]);
    }
  }
}

/** Adds to `step` the change of a block that is expanded, and moves `rest` back to that block's start. */
function chooseChange(step: Step, block: number, rest: Rest, watts: number, maxPower: number, damping: number): void {
  // In these names p is the power: (pv, pw) is Q_ux, and pp is H.
  const pv = curvature[3 * POWER + SPEED];
  const pw = curvature[3 * POWER + BALANCE];
  const pp = Math.abs(curvature[3 * POWER + POWER]) + damping;
  const free = -q[POWER] / pp;
  const k = clamp(free, -watts, maxPower - watts);
  const kv = k === free ? -pv / pp : 0;
  const kw = k === free ? -pw / pp : 0;
  step.change[block] = k;
  step.speedGain[block] = kv;
  step.balanceGain[block] = kw;
  step.expectedGain -= k * (q[POWER] + (pp * k) / 2);

  rest.v = q[SPEED] + pv * k;
  rest.w = q[BALANCE] + pw * k;
  rest.vv = curvature[3 * SPEED + SPEED] + pv * kv;
  rest.vw = curvature[3 * SPEED + BALANCE] + pv * kw;
  rest.ww = curvature[3 * BALANCE + BALANCE] + pw * kw;
}

/** Drops any negative curvature from V_xx. Over a long descent it can otherwise grow from block to block without bound. */
function makeConvex(rest: Rest): void {
  rest.vv = Math.max(rest.vv, 0);
  rest.ww = Math.max(rest.ww, 0);
  const bound = Math.sqrt(rest.vv * rest.ww);
  rest.vw = clamp(rest.vw, -bound, bound);
}

/**
 * `path` must have been ridden under `terms`. `damping`, in s/W², shortens the step where the quadratic model has proved
 * poor.
 */
export function newtonStep(model: SearchModel, terms: Terms, path: Path, damping: number): Step {
  const blocks = path.watts.length;
  const step = {
    change: new Float64Array(blocks),
    speedGain: new Float64Array(blocks),
    balanceGain: new Float64Array(blocks),
    expectedGain: 0,
  };
  nudges[SPEED] = NUDGE * SPEED_PER_WATT * terms.softness;
  nudges[BALANCE] = NUDGE * JOULES_PER_WATT * terms.softness;
  nudges[POWER] = NUDGE * terms.softness;
  const rest = { v: 0, w: 0, vv: 0, vw: 0, ww: 0 };
  for (let block = blocks - 1; block >= 0; block--) {
    rideNudged(model, terms, path, block);
    expand(model, path, block, rest);
    chooseChange(step, block, rest, path.watts[block], highestTarget(model, block), damping);
    makeConvex(rest);
  }
  return step;
}

/** Rides `share` of the step. The gains steer each block back, so an early change does not empty a later W′. */
export function takeStep(model: SearchModel, terms: Terms, from: Path, step: Step, share: number): Path {
  return ridePath(
    model,
    terms,
    (block, speed, balance) =>
      from.watts[block] +
      share * step.change[block] +
      step.speedGain[block] * (speed - from.speed[block]) +
      step.balanceGain[block] * (balance - from.balance[block]),
    { slackBefore: model.isLongRace ? from.slack : undefined },
  );
}
