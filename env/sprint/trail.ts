/** The riders' paths through a race, and what anyone who watched can work out from them. */

import { GRAVITY, square } from "../core/math.ts";
import { DECISION_SECONDS, TICKS_PER_DECISION } from "./constants.ts";
import type { Legs } from "./legs.ts";
import { lookUp, type SprintModel, TABLE_CELLS } from "./model.ts";
import { draftAt, heightAt } from "./physics.ts";
import type { Placing } from "./rider.ts";

/** For each tenth of a second from the start: your position, speed and lane, and then the rival's. */
export type Trail = number[];

export function extendTrail(trail: Trail, you: Placing, rival: Placing): void {
  trail.push(you.position, you.speed, you.lane, rival.position, rival.speed, rival.lane);
}

/** How one rider was seen to ride. Its power in each tenth is `wattsPerKg` × its mass + `wattsPerCda` × its CdA. */
export interface Efforts {
  wattsPerKg: number[];
  wattsPerCda: number[];
  /** It steered down while leading on the last lap. */
  hasComeDown: boolean;
}

/** Balances one rider's energy over each whole tenth before `tick`. */
export function effortsOf(trail: Trail, whose: "you" | "rival", tick: number, model: SprintModel): Efforts {
  const { rho, crr, eta, lapLength } = model.constants;
  const [own, other] = whose === "you" ? [0, 3] : [3, 0];
  function stateAt(tenth: number) {
    const at = 6 * tenth;
    const [position, speed, lane] = [trail[at + own], trail[at + own + 1], trail[at + own + 2]];
    const gap = trail[at + other] - position;
    const joulesPerKg = square(speed) / 2 + GRAVITY * heightAt(model, position, lane);
    const drag = 0.5 * rho * (1 - draftAt(model, gap, trail[at + other + 2] - lane)) * speed * square(speed);
    return { speed, lane, joulesPerKg, drag, leadsLastLap: gap < 0 && model.raceLength - position < lapLength };
  }
  const efforts: Efforts = { wattsPerKg: [], wattsPerCda: [], hasComeDown: false };
  for (let tenth = 1, before = stateAt(0); tenth * TICKS_PER_DECISION <= tick; tenth++) {
    const after = stateAt(tenth);
    const rolling = (crr * GRAVITY * (before.speed + after.speed)) / 2;
    efforts.wattsPerKg.push(((after.joulesPerKg - before.joulesPerKg) / DECISION_SECONDS + rolling) / eta);
    efforts.wattsPerCda.push((before.drag + after.drag) / 2 / eta);
    efforts.hasComeDown ||= after.leadsLastLap && after.lane < before.lane;
    before = after;
  }
  return efforts;
}

/** Within this share of the most that its legs give, a rider may be at full gas. */
const GAS_TOLERANCE = 0.03;
/** Within these watts of none, a rider may be easing. */
const EASE_TOLERANCE_W = 8;
/** The tenths of one effort are far from independent, so each counts for this much of a log likelihood. */
const WEIGHT_OF_A_TENTH = 0.25;

/** What those efforts would have been, and cost, for these legs. */
export function rideEfforts({ wattsPerKg, wattsPerCda }: Efforts, legs: Legs, { fade }: SprintModel) {
  const { peakPower, wPrime, cp, mass, cda } = legs;
  let [wPrimeLeft, power, limit, highestPower, fit] = [wPrime, 0, peakPower, 0, 0];
  /** W′ as an observer reckons it, which may fall below zero. */
  let overdrawn = wPrime;
  for (let i = 0; i < wattsPerKg.length; i++) {
    const balance = wattsPerKg[i] * mass + wattsPerCda[i] * cda;
    const share = wPrimeLeft / wPrime;
    power = Math.max(balance, 0);
    limit = cp + (peakPower - cp) * lookUp(fade, Math.sqrt(share) * TABLE_CELLS);
    // Legs fit if they explain a tenth as full gas or as none, and misfit if they could not have ridden it.
    const excess = (power / limit - 1) / GAS_TOLERANCE;
    fit += (excess > 0 ? 1 - excess : 1 / (1 - excess)) + 0.5 / (1 + square(balance / EASE_TOLERANCE_W));
    highestPower = Math.max(highestPower, power);
    overdrawn += (cp - power) * DECISION_SECONDS * (power < cp ? 1 - overdrawn / wPrime : 1);
    wPrimeLeft = Math.max(wPrimeLeft + (cp - power) * DECISION_SECONDS * (power < cp ? 1 - share : 1), 0);
  }
  const effort = power > 0.9 * limit ? "gas" : wattsPerKg.length > 0 && power < 2 * EASE_TOLERANCE_W ? "ease" : "hold";
  return { wPrimeLeft, overdrawn, power, highestPower, effort, logLikelihood: WEIGHT_OF_A_TENTH * fit } as const;
}
