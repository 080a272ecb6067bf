/** `standard` and `patient` under the fair rules: the source's four states, on whole bikes and seeing late. */
import { DT, FAIR, TICKS_PER_DECISION } from "../constants.ts";
import { type Keys, press } from "../input.ts";
import type { Sprinter } from "../rider.ts";
import {
  ANSWERS_WITHIN_M,
  CLEAR_M,
  JUMP_ACCELERATION,
  JUMP_GAP_M,
  PULL_OUT_SECONDS,
  RivalMind,
  type RivalState,
} from "../rival.ts";
import { effortFor, openLane, steerFor } from "./moves.ts";
import { Sight } from "./sight.ts";

/** A whole bike is this much longer than the original's, so every gap to a wheel is this much wider. */
const OVERHANG_M = FAIR.riderLength - CLEAR_M;
/** A rider who slows faster than this has sat up. */
const SITTING_UP_ACCELERATION = -0.02;

export class FairRivalMind extends RivalMind {
  readonly #sight = new Sight();

  #nextState(me: Sprinter): RivalState {
    const { personality, state } = this;
    const { gap, speed, acceleration } = this.#sight;
    const seesJump = acceleration > JUMP_ACCELERATION || gap > JUMP_GAP_M + OVERHANG_M;
    if (me.distanceLeft <= (seesJump ? ANSWERS_WITHIN_M : personality.jumpAtM)) return "sprint";
    if (gap < -FAIR.riderLength) return "lead";
    if (state === "sit") {
      const isSittingUp = acceleration < SITTING_UP_ACCELERATION || speed <= me.model.constants.lowestSpeed;
      if (isSittingUp) this.satUpTicks += TICKS_PER_DECISION;
      return this.satUpTicks * DT > personality.patienceSeconds ? "come-through" : "sit";
    }
    const isOutridden = gap > CLEAR_M && (state === "lead" || speed > personality.leadSpeed);
    if (!isOutridden) return state;
    this.satUpTicks = 0;
    return "sit";
  }

  /** @internal */
  decide(me: Sprinter, other: Sprinter, tick: number, delayTicks: number): Keys {
    const sight = this.#sight;
    sight.look(me, other, tick, Math.max(this.reactionTicks, delayTicks));
    if (this.state !== "sprint") this.state = this.#nextState(me);
    const { gap, closing, lane } = sight;
    const { leadSpeed, pullOutGapM } = this.personality;
    const passingLane = openLane(me.lane, lane, me.model.constants.trackWidth);
    if (this.state === "sit") return press("hold", steerFor(me.lane, lane));
    if (this.state !== "sprint") {
      return press(effortFor(me.speed, leadSpeed), steerFor(me.lane, this.state === "lead" ? 0 : passingLane));
    }
    const isClose = gap - OVERHANG_M < Math.max(pullOutGapM, CLEAR_M + PULL_OUT_SECONDS * closing);
    this.isPassing = gap > -FAIR.riderLength && (this.isPassing || isClose);
    return press("gas", steerFor(me.lane, this.isPassing ? passingLane : gap > 0 ? lane : 0));
  }
}
