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
import type { SearchModel } from "../../env/pacing/search-model.ts";
import {
  BlockRide,
  JOULES_PER_WATT,
  rideSmoothBlock,
  SPEED_PER_WATT,
  type Tangent,
  type Terms,
} from "./smooth-model.ts";

/** A plan, and the state at the start of each block. */
export interface Path {
  watts: Float64Array;
  speed: Float64Array;
  balance: Float64Array;
  cost: number;
  time: number;
  fourthPowerSum: number;
}

/** The change of each block's power: `change` is k above, and the two gains are K. */
interface Step {
  change: Float64Array;
  speedGain: Float64Array;
  balanceGain: Float64Array;
  /** The derivative of the cost by each block's power, with the other powers held. */
  gradient: Float64Array;
  /** What the quadratic model expects the cost to fall by. */
  expectedGain: number;
}

const ride = new BlockRide();

/** Rides the whole road on the smooth model. `wattsFor` gives each block's power from the state that the rider arrives in. */
export function ridePath(
  model: SearchModel,
  terms: Terms,
  wattsFor: (block: number, speed: number, balance: number) => number,
): Path {
  const blocks = model.firstCell.length - 1;
  const [watts, speed, balance] = [blocks, blocks + 1, blocks + 1].map((length) => new Float64Array(length));
  const path = { watts, speed, balance, cost: 0, time: 0, fourthPowerSum: 0 };
  balance[0] = model.rider.wPrime;
  for (let block = 0; block < blocks; block++) {
    watts[block] = clamp(wattsFor(block, speed[block], balance[block]), 0, model.rider.maxPower);
    rideSmoothBlock(model, terms, block, speed[block], balance[block], watts[block], ride);
    speed[block + 1] = ride.speed.value;
    balance[block + 1] = ride.balance.value;
    path.cost += ride.cost.value;
    path.time += ride.seconds;
    path.fourthPowerSum += ride.fourthPowerSum;
  }
  return path;
}

const [SPEED, BALANCE, POWER] = [0, 1, 2];
const partsOf = ({ bySpeed, byBalance, byPower }: Tangent): number[] => [bySpeed, byBalance, byPower];
/** Second derivatives are differences of exact first ones, taken over this share of a rounding's width. */
const NUDGE = 0.05;

/** `damping`, in s/W², shortens the step where the quadratic model has proved poor. */
export function newtonStep(model: SearchModel, terms: Terms, path: Path, damping: number): Step {
  const blocks = path.watts.length;
  const [change, speedGain, balanceGain, gradient] = [0, 0, 0, 0].map(() => new Float64Array(blocks));
  const nudges = [SPEED_PER_WATT, JOULES_PER_WATT, 1].map((unit) => NUDGE * unit * terms.softness);
  let expectedGain = 0;
  // `slope` is V_x, and vv, vw and ww are V_xx, where v is the speed and w the balance. The costates are what V_x
  // would be if the later powers stayed as they are, and they give the plain gradient.
  let slope = [0, 0];
  let [vv, vw, ww] = [0, 0, 0];
  let costate = [0, 0];

  for (let block = blocks - 1; block >= 0; block--) {
    const slopesUnder = ([bySpeed, byBalance]: number[]): number[] => [
      ride.cost.bySpeed + bySpeed * ride.speed.bySpeed + byBalance * ride.balance.bySpeed,
      ride.cost.byBalance + bySpeed * ride.speed.byBalance + byBalance * ride.balance.byBalance,
      ride.cost.byPower + bySpeed * ride.speed.byPower + byBalance * ride.balance.byPower,
    ];
    const slopesAt = (nudged: number): number[] => {
      const point = [path.speed[block], path.balance[block], path.watts[block]];
      if (nudged >= 0) point[nudged] += nudges[nudged];
      rideSmoothBlock(model, terms, block, point[SPEED], point[BALANCE], point[POWER], ride);
      return slopesUnder(slope);
    };
    const nudgedSlopes = [SPEED, BALANCE, POWER].map(slopesAt);
    const q = slopesAt(-1);
    costate = slopesUnder(costate);
    gradient[block] = costate[POWER];
    const [v, w] = [partsOf(ride.speed), partsOf(ride.balance)];
    const curvature = (i: number, j: number): number =>
      ((nudgedSlopes[i][j] - q[j]) / nudges[i] + (nudgedSlopes[j][i] - q[i]) / nudges[j]) / 2 +
      v[i] * (vv * v[j] + vw * w[j]) +
      w[i] * (vw * v[j] + ww * w[j]);

    // In these names p is the power: (pv, pw) is Q_ux, and pp is H.
    const [pv, pw] = [curvature(POWER, SPEED), curvature(POWER, BALANCE)];
    const pp = Math.abs(curvature(POWER, POWER)) + damping;
    const free = -q[POWER] / pp;
    const k = clamp(free, -path.watts[block], model.rider.maxPower - path.watts[block]);
    const [kv, kw] = k === free ? [-pv / pp, -pw / pp] : [0, 0];
    change[block] = k;
    speedGain[block] = kv;
    balanceGain[block] = kw;
    expectedGain -= k * (q[POWER] + (pp * k) / 2);

    slope = [q[SPEED] + pv * k, q[BALANCE] + pw * k];
    [vv, vw, ww] = [
      curvature(SPEED, SPEED) + pv * kv,
      curvature(SPEED, BALANCE) + pv * kw,
      curvature(BALANCE, BALANCE) + pw * kw,
    ];
  }
  return { change, speedGain, balanceGain, gradient, expectedGain };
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
  );
}
