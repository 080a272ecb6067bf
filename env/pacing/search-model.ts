/**
 * The ride stepped in distance, for searching: about a hundred times faster than the engine, and continuous
 * where the engine jumps. Across a cell of length d, from speed v₀ to v₁ with s = v₀ + v₁, energy balances:
 *
 *   m/2 · s·(s − 2v₀) + (road + k·(s/2 + wind)·|s/2 + wind|)·d = drive·d,   drive = min(2ηP/s, maxForce)
 *
 * and the cell takes 2d/s seconds. The rule is implicit, so it stays stable on slow, steep climbs. An empty W′
 * does not stop the rider: the missing joules add up as a deficit, which the search pays for in seconds.
 */
import { balanceAfter } from "../core/w-prime.ts";
import type { Course } from "../course/course.ts";
import { elevationAt, profileOf } from "../course/profile.ts";
import { STALL_SPEED } from "./engine.ts";
import { hillForce, rollingForce } from "./physics.ts";
import type { Rider } from "./rider.ts";

const CELL_M = 10;
/** Cells start this short at the launch, where the speed changes fastest, and grow with the distance. */
const FIRST_CELL_M = 0.05;
const CELL_GROWTH = 0.25;

export interface SearchModel {
  rider: Rider;
  /** Block `b` holds the cells from `firstCell[b]` up to `firstCell[b + 1]`. */
  firstCell: Int32Array;
  cellM: Float64Array;
  /** Gravity and rolling resistance, in newtons. */
  roadForce: Float64Array;
}

export function buildSearchModel(course: Course, rider: Rider, edges: readonly number[]): SearchModel {
  const nodes = [0];
  const firstCell = [0];
  for (const edge of edges) {
    for (let at = nodes[nodes.length - 1]; at < edge; ) {
      const cellsLeft = Math.ceil((edge - at) / Math.min(FIRST_CELL_M + CELL_GROWTH * at, CELL_M) - 1e-6);
      at = cellsLeft > 1 ? at + (edge - at) / cellsLeft : edge;
      nodes.push(at);
    }
    firstCell.push(nodes.length - 1);
  }
  const profile = profileOf(course);
  const cellM = Float64Array.from(nodes.slice(1), (end, i) => end - nodes[i]);
  const roadForce = cellM.map((metres, i) => {
    const slope = (elevationAt(profile, nodes[i + 1]) - elevationAt(profile, nodes[i])) / metres;
    return hillForce(rider, slope) + rollingForce(rider, slope);
  });
  return { rider, firstCell: Int32Array.from(firstCell), cellM, roadForce };
}

export interface ModelRide {
  time: number;
  speed: number;
  wPrimeLeft: number;
  /** Joules that the rider did not have: W′ below zero, and the push that kept a stalling bike moving. */
  deficit: number;
}

/** The sum of the speeds at a cell's two ends, by Newton's method on the balance above. */
function speedSum(rider: Rider, startSpeed: number, metres: number, roadForce: number, wheelWatts: number): number {
  const inertia = rider.mass / (2 * metres);
  const dragFactor = 0.5 * rider.rho * rider.cda;
  let sum = Math.max(2 * startSpeed, 1);
  for (let pass = 0; pass < 30; pass++) {
    const air = sum / 2 + rider.wind;
    const needed = inertia * sum * (sum - 2 * startSpeed) + roadForce + dragFactor * air * Math.abs(air);
    const neededSlope = 2 * inertia * (sum - startSpeed) + dragFactor * Math.abs(air);
    // The powered balance is multiplied through by the sum, which spares a division.
    const change =
      2 * wheelWatts > rider.maxForce * sum
        ? (needed - rider.maxForce) / neededSlope
        : (needed * sum - 2 * wheelWatts) / (neededSlope * sum + Math.max(needed, 0));
    sum -= change;
    if (sum < startSpeed + STALL_SPEED) return startSpeed + STALL_SPEED;
    if (Math.abs(change) < 1e-4 * sum) break;
  }
  return sum;
}

export function rideModel(model: SearchModel, watts: ArrayLike<number>): ModelRide {
  const { rider, firstCell, cellM, roadForce } = model;
  const ride = { time: 0, speed: 0, wPrimeLeft: rider.wPrime, deficit: 0 };
  for (let block = 0; block < watts.length; block++) {
    const wheelWatts = rider.eta * watts[block];
    let speed = ride.speed;
    let fullPowerSeconds = 0;
    for (let cell = firstCell[block]; cell < firstCell[block + 1]; cell++) {
      const sum = speedSum(rider, speed, cellM[cell], roadForce[cell], wheelWatts);
      const seconds = (2 * cellM[cell]) / sum;
      const next = sum - speed;
      if (next < 1.001 * STALL_SPEED) {
        const needed = 0.5 * rider.mass * (next * next - speed * speed) + roadForce[cell] * cellM[cell];
        ride.deficit += Math.max(needed - wheelWatts * seconds, 0);
      }
      if (2 * wheelWatts > rider.maxForce * sum) {
        ride.wPrimeLeft = balanceAfter(rider, ride.wPrimeLeft, (rider.maxForce * sum) / (2 * rider.eta), seconds);
        ride.time += seconds;
      } else fullPowerSeconds += seconds;
      speed = next;
    }
    const balance = balanceAfter(rider, ride.wPrimeLeft, watts[block], fullPowerSeconds);
    ride.time += fullPowerSeconds;
    ride.speed = speed;
    ride.wPrimeLeft = Math.max(balance, 0);
    ride.deficit += Math.max(-balance, 0);
  }
  return ride;
}
