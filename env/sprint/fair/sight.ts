import { DT } from "../constants.ts";
import type { Sprinter } from "../rider.ts";
import { GLANCE_SECONDS, GLANCE_TICKS } from "../side.ts";

/** What a seeded rival makes of the other rider, from nothing newer than one reaction time ago. */
export class Sight {
  /** Metres by which the other rider should be ahead by now, front wheel to front wheel. */
  gap = 0;
  /** How fast that gap is shrinking, in metres of track a second. */
  closing = 0;
  /** Of the other rider, as they were. */
  speed = 0;
  acceleration = 0;
  lane = 0;
  /** Metres a second up the track. */
  laneRate = 0;

  look(me: Sprinter, other: Sprinter, tick: number, reactionTicks: number): void {
    const then = Math.max(tick - reactionTicks, 0);
    const earlier = then - GLANCE_TICKS;
    this.speed = other.speedAt(then);
    this.acceleration = (this.speed - other.speedAt(earlier)) / GLANCE_SECONDS;
    this.lane = other.laneAt(then);
    this.laneRate = (this.lane - other.laneAt(earlier)) / GLANCE_SECONDS;
    const trackSpeed = earlier < 0 ? this.speed : (other.positionAt(then) - other.positionAt(earlier)) / GLANCE_SECONDS;
    const unseenSeconds = (tick - then) * DT;
    const unseenGain = this.acceleration * unseenSeconds;
    this.gap = other.positionAt(then) + (trackSpeed + unseenGain / 2) * unseenSeconds - me.position;
    this.closing = me.speed * me.trackPerMetre - (trackSpeed + unseenGain);
  }
}
