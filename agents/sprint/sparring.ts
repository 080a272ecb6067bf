/**
 * Self-play's sparring partner: a rider who draws a plain plan for each race, and keeps to it whatever the other does.
 * A champion that has met only riders who answer its moves can lose to one who does not.
 */
import { FAIR, KMH, TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import { effortFor, openLane, PASSING_ROOM_M, steerFor } from "../../env/sprint/fair/moves.ts";
import { type Keys, press } from "../../env/sprint/input.ts";
import { FAIR_WIDTH, nameObservation, type SprintObservation } from "../../env/sprint/observation.ts";
import { setRowPolicy } from "../../env/sprint/row-policy.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";

/** From here up, a sprinting leader would leave the whole low lane open. */
const HIGHEST_SPRINT_LANE_M = 0.65;

/** Each part reads other digits of the coin, which is cheap enough to do at every decision. */
function planOf(coin: number) {
  const draw = (prime: number, low = 0, high = 1): number => low + (high - low) * ((coin * prime) % 1);
  const [line, style] = [draw(101), draw(1009)];
  const isBeside = style < 0.75;
  return {
    sprintFromM: draw(1, 200, 460),
    cruiseSpeed: draw(3001, 30, 54) * KMH,
    /** Low, near the lane that just shuts the way below, or up the banking. */
    leadingLane: line < 0.3 ? 0 : line < 0.75 ? draw(5003, 0.3, HIGHEST_SPRINT_LANE_M) : draw(5003, 0, 5),
    /** It fights for the front until then. Half of the plans do not. */
    fightsForSeconds: draw(7919, -15, 15),
    /** A quarter of the plans ride in surges: full power for this share of each period, and otherwise none. */
    surgeShare: draw(10_007, -1.5, 0.5),
    surgeSeconds: draw(20_011, 3, 8),
    /** Behind, half of the plans hold the wheel. The others ride at the leader's shoulder, or lay off. */
    holdsWheel: style < 0.5,
    isBeside,
    wantedGapM: isBeside ? draw(30_011, -0.5, 1.5) : draw(30_011, 3, 9),
    layingOffLane: draw(40_009, 0, 4),
    pullOutSeconds: draw(50_021, 0.4, 1.1),
  };
}

function keysFor(seen: SprintObservation, coin: number): Keys {
  const { speed, gap, distanceLeft, closingSpeed, lane, rivalLane, time } = seen;
  const plan = planOf(coin);
  const isSprinting = distanceLeft < plan.sprintFromM;
  const isSurging = time % plan.surgeSeconds < plan.surgeShare * plan.surgeSeconds;
  const isAtFullPower = isSprinting || isSurging || (gap < 1 && time < plan.fightsForSeconds);
  if (gap > 0) {
    const effort = isAtFullPower ? "gas" : plan.surgeShare > 0 ? "ease" : effortFor(speed, plan.cruiseSpeed);
    const comesDown = isSprinting && plan.leadingLane > HIGHEST_SPRINT_LANE_M;
    return press(effort, steerFor(lane, comesDown ? 0 : plan.leadingLane));
  }
  if (isAtFullPower || plan.holdsWheel) {
    const isArriving = -gap < FAIR.riderLength + 0.3 + plan.pullOutSeconds * closingSpeed;
    return press(isAtFullPower ? "gas" : "hold", steerFor(lane, isArriving ? openLane(lane, rivalLane) : rivalLane));
  }
  const wantedSpeed = speed - closingSpeed + (-gap - plan.wantedGapM) / 2;
  const wantedLane = plan.isBeside ? rivalLane + PASSING_ROOM_M : plan.layingOffLane;
  return press(effortFor(speed, wantedSpeed), steerFor(lane, wantedLane));
}

export const sparringPartner: SprintPolicy = (race) =>
  race.tick % TICKS_PER_DECISION === 0 ? keysFor(race.observation, race.coin) : race.lastInput;

setRowPolicy(sparringPartner, {
  ticksPerDecision: TICKS_PER_DECISION,
  width: FAIR_WIDTH,
  decide: (row, coin) => keysFor(nameObservation(row, FAIR_WIDTH), coin),
});
