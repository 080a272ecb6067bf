import { createStream, uniform } from "../core/random.ts";
import { DT, KMH } from "./constants.ts";
import { holdSpeed, holdWheel, passingLane, steerTo } from "./control.ts";
import { type Sprinter, ticksIn } from "./rider.ts";

/** The gap at which each kind of rival leaves the slipstream in a sprint. */
const PULL_OUT_GAPS_M = { standard: 1, patient: 0.5 };
export type RivalName = keyof typeof PULL_OUT_GAPS_M;
/** The source's two rivals. The fair rules add `racer`. */
export const RIVALS = Object.keys(PULL_OUT_GAPS_M) as RivalName[];

export const ANSWERS_WITHIN_M = 300;
export const JUMP_ACCELERATION = 0.15;
export const JUMP_GAP_M = 2.1;
/** A rider this far ahead has passed. */
export const CLEAR_M = 0.3;
/** A rival who closes fast pulls out this long before it would touch. */
export const PULL_OUT_SECONDS = 0.35;

export interface Personality {
  jumpAtM: number;
  reactionSeconds: number;
  leadSpeed: number;
  /** How long the leader may sit up before the rival comes through. */
  patienceSeconds: number;
  pullOutGapM: number;
}

export function drawPersonality(seed: number, kind: RivalName): Personality {
  const stream = createStream(seed, "rival");
  return {
    jumpAtM: uniform(stream, 72, 114),
    reactionSeconds: uniform(stream, 0.2, 0.32),
    leadSpeed: uniform(stream, 46, 49) * KMH,
    patienceSeconds: uniform(stream, 2, 4),
    pullOutGapM: PULL_OUT_GAPS_M[kind],
  };
}

export type RivalState = "sit" | "come-through" | "lead" | "sprint";

export class RivalMind {
  readonly personality: Personality;
  state: RivalState = "sit";
  /** @internal */ readonly reactionTicks: number;
  /** @internal In all, so that a touch of the pedals does not start the count again. */ satUpTicks = 0;
  /** @internal When it answers a jump that it has seen; −1 until it sees one. */ answerTick = -1;
  /** @internal It has left the slipstream in its sprint, and stays out until it is past. */ isPassing = false;

  constructor(personality: Personality) {
    this.personality = personality;
    this.reactionTicks = ticksIn(personality.reactionSeconds);
  }

  /** @internal Takes on all that changes in a race. */
  copyFrom({ state, satUpTicks, answerTick, isPassing }: RivalMind): void {
    Object.assign(this, { state, satUpTicks, answerTick, isPassing });
  }
}

/** From speed and gap alone, so no way of pressing the keys hides a jump. */
function seesJump({ reactionTicks }: RivalMind, me: Sprinter, other: Sprinter, tick: number): boolean {
  const gain = other.speed - other.speedAt(tick - reactionTicks);
  return gain > JUMP_ACCELERATION * reactionTicks * DT || other.position - me.position > JUMP_GAP_M;
}

function nextState(mind: RivalMind, me: Sprinter, other: Sprinter, tick: number): RivalState {
  const { personality, state } = mind;
  if (me.distanceLeft <= ANSWERS_WITHIN_M) {
    if (mind.answerTick < 0 && seesJump(mind, me, other, tick)) mind.answerTick = tick + mind.reactionTicks;
    if (tick === mind.answerTick || me.distanceLeft <= personality.jumpAtM) return "sprint";
  }
  const gap = other.position - me.position;
  if (gap < -CLEAR_M) return "lead";
  if (state === "sit") {
    if (other.power === 0) mind.satUpTicks++;
    return mind.satUpTicks * DT > personality.patienceSeconds ? "come-through" : "sit";
  }
  const isOutridden = gap > CLEAR_M && (state === "lead" || other.speed > personality.leadSpeed);
  if (!isOutridden) return state;
  mind.satUpTicks = 0;
  return "sit";
}

function sprint(mind: RivalMind, me: Sprinter, other: Sprinter, seenTick: number): void {
  const gap = other.position - me.position;
  const isClose = gap < mind.personality.pullOutGapM || gap < CLEAR_M + PULL_OUT_SECONDS * (me.speed - other.speed);
  mind.isPassing = gap > -CLEAR_M && (mind.isPassing || isClose);
  me.effort = "gas";
  me.steer = steerTo(me, mind.isPassing ? passingLane(me, other.lane) : gap > 0 ? other.laneAt(seenTick) : 0);
}

/** Gives the rival's orders for this tick. */
export function driveRival(mind: RivalMind, me: Sprinter, other: Sprinter, tick: number): void {
  if (mind.state !== "sprint") mind.state = nextState(mind, me, other, tick);
  const seenTick = tick - mind.reactionTicks;
  if (mind.state === "sit") {
    holdWheel(me, other, seenTick);
    me.steer = steerTo(me, other.laneAt(seenTick));
  } else if (mind.state === "sprint") sprint(mind, me, other, seenTick);
  else {
    holdSpeed(me, mind.personality.leadSpeed);
    me.steer = steerTo(me, mind.state === "lead" ? 0 : passingLane(me, other.lane));
  }
}
