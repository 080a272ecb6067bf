/**
 * `racer`, the seeded rival of the fair rules. It presses the same keys as a policy, ten times a second, and sees the
 * other rider no sooner. Until its own sprint it only matches what it sees, so an attack is answered for exactly as
 * long as it lasts, and a feint costs it no more than it costs the other rider.
 */

import { pow } from "../../core/math.ts";
import { createStream, uniform } from "../../core/random.ts";
import { DECISION_SECONDS, DT, FAIR, KMH, TICKS_PER_DECISION } from "../constants.ts";
import { holdPower, maxPower } from "../formulas.ts";
import { type Keys, press } from "../input.ts";
import type { Sprinter } from "../rider.ts";
import type { Personality, RivalState } from "../rival.ts";
import { mustHoldLine } from "../rules.ts";
import { FairMind } from "./mind.ts";
import { effortFor, openLane, secondsToClear, steerFor } from "./moves.ts";

export interface RacerPersonality extends Personality {
  /** Metres to go at which it attacks from behind, with all its W′. From the front, that is `jumpAtM`. */
  attackAtM: number;
}

export function drawRacer(seed: number): RacerPersonality {
  const stream = createStream(seed, "racer");
  return {
    jumpAtM: uniform(stream, 220, 260),
    attackAtM: uniform(stream, 210, 250),
    reactionSeconds: uniform(stream, 0.2, 0.32),
    leadSpeed: uniform(stream, 33, 39) * KMH,
    patienceSeconds: uniform(stream, 2, 4),
    pullOutGapM: FAIR.riderLength + uniform(stream, 0.1, 0.3),
  };
}

/** Its sprint's length goes as the share of W′ left, to this power. */
const PACING_EXPONENT = 0.3;
/** A leader answers the speed that the other rider will have this soon. */
const ANSWER_AHEAD_SECONDS = 0.3;
/** It lets a rider on its wheel be this much faster, in m/s, and more for each metre of clear track between them. */
const ANSWER_SLACK = 0.45;
const ANSWER_SLACK_PER_METRE = 0.18;
/** A rider up the banking may be this much faster again, since it has further to ride. */
const SWOOP_SLACK = 1.5;
/** A leader who accelerates harder than this, in m/s², is attacking. */
const ATTACK_ACCELERATION = 0.7;
/** A leader under this share of the racer's own leading speed is dawdling. */
const DAWDLING_SHARE = 0.8;
/** A wheel that is higher up the track, or further ahead, costs more to follow than it saves. */
const HIGHEST_WHEEL_M = 2;
const FURTHEST_WHEEL_M = 8;
/** With no brakes, a follower can lose closing speed at about this rate, in m/s². */
const COASTING_DECELERATION = 0.35;
const CLOSING_SLACK = 0.2;
const RETURNING_GAP_M = 2.1;
/** It picks the side that will be open this soon. */
const STEERING_AHEAD_SECONDS = 0.5;
/** Before its sprint, it keeps out of the line of a wheel that it would reach this soon. */
const CAUTION_SECONDS = 1.2;

/** About what full power would give, in m/s². */
function sprintAcceleration({ constants, wPrimeLeft, speed, draft }: Sprinter): number {
  return (maxPower(wPrimeLeft, constants) - holdPower(speed, draft, 0, constants)) / (constants.mass * speed);
}

export class RacerMind extends FairMind {
  declare readonly personality: RacerPersonality;

  protected keysFor(me: Sprinter): Keys {
    return this.sight.gap > 0 ? this.#follow(me) : this.#lead(me);
  }

  protected nextState(me: Sprinter): RivalState {
    const { jumpAtM, attackAtM, leadSpeed, patienceSeconds } = this.personality;
    const { gap, speed } = this.sight;
    const fullSprintM = gap > 0 ? attackAtM : jumpAtM;
    const isDue = (share: number): boolean => me.distanceLeft <= fullSprintM * share;
    if (isDue(1) && isDue(pow(me.wPrimeLeft / me.constants.wPrime, PACING_EXPONENT))) return "sprint";
    this.satUpTicks = gap > 0 && speed < DAWDLING_SHARE * leadSpeed ? this.satUpTicks + TICKS_PER_DECISION : 0;
    if (gap <= 0) return "lead";
    return this.satUpTicks * DT > patienceSeconds ? "come-through" : "sit";
  }

  #lead(me: Sprinter): Keys {
    const { gap, swoopSpeed, acceleration, lane, closing } = this.sight;
    const slack = ANSWER_SLACK + ANSWER_SLACK_PER_METRE * Math.max(-gap - FAIR.riderLength, 0);
    const answeringSpeed =
      swoopSpeed + ANSWER_AHEAD_SECONDS * acceleration - slack - SWOOP_SLACK * Math.min(lane / HIGHEST_WHEEL_M, 1);
    const cruising = effortFor(me.speed, Math.max(this.personality.leadSpeed, answeringSpeed));
    // Speed that costs no W′ to hold is kept.
    const effort = this.state === "sprint" ? "gas" : cruising === "ease" && me.power <= me.cp ? "hold" : cruising;
    const isHeld = lane < me.lane && mustHoldLine(me, -gap, -closing);
    return press(effort, isHeld ? 0 : steerFor(me.lane, 0));
  }

  #follow(me: Sprinter): Keys {
    const { gap, closing, lane, laneRate, acceleration, swoopSpeed } = this.sight;
    const { leadSpeed, pullOutGapM } = this.personality;
    const { trackWidth, laneSpeed } = me.model.constants;
    const passingLane = openLane(me.lane, lane + STEERING_AHEAD_SECONDS * laneRate, trackWidth);
    const isSprinting = this.state === "sprint";
    const ownAcceleration = isSprinting ? sprintAcceleration(me) : 0;
    const metresGainedIn = (seconds: number): number =>
      Math.max(closing + (Math.max(ownAcceleration - acceleration, 0) * seconds) / 2, 0) * seconds;

    // The keys that it presses now stay down until its next decision.
    const clearingSeconds = secondsToClear(me.lane, passingLane, lane, laneSpeed) + DECISION_SECONDS;
    const pullOutSeconds = isSprinting ? Math.max(clearingSeconds, FAIR.riderWidth / laneSpeed) : CAUTION_SECONDS;
    // Once out of line it wants more room to come back, or it would waver between the two.
    const isArriving = gap - metresGainedIn(pullOutSeconds) < (this.isPassing ? RETURNING_GAP_M : pullOutGapM);
    this.isPassing = isArriving;
    const hasWheel = lane < HIGHEST_WHEEL_M && gap < FURTHEST_WHEEL_M;
    const steer = steerFor(me.lane, isArriving || this.state === "come-through" ? passingLane : hasWheel ? lane : 0);

    const isInLine = Math.abs(me.lane - lane) < FAIR.riderWidth;
    const isBoxedIn = isInLine && gap - metresGainedIn(clearingSeconds) < FAIR.riderLength;
    if (isBoxedIn) return press("ease", steer);
    if (this.state === "come-through") return press(effortFor(me.speed, leadSpeed), steer);
    const isAttacked =
      (acceleration > ATTACK_ACCELERATION && !isArriving) || swoopSpeed > me.speed + ANSWER_SLACK + SWOOP_SLACK;
    if (isSprinting || isAttacked) return press("gas", steer);
    const safeClosing = CLOSING_SLACK + Math.sqrt(2 * COASTING_DECELERATION * Math.max(gap - FAIR.followingGap, 0));
    return press(hasWheel && closing > safeClosing ? "ease" : "hold", steer);
  }
}
