import { GRAVITY } from "../../core/math.ts";
import { DT } from "../constants.ts";
import type { Keys } from "../input.ts";
import { heightAt } from "../physics.ts";
import type { Sprinter } from "../rider.ts";
import { RivalMind, type RivalState } from "../rival.ts";
import { GLANCE_SECONDS, GLANCE_TICKS } from "../side.ts";

/** What a seeded rival makes of the other rider, from nothing newer than one reaction time ago. */
class Sight {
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
  /** The speed that it would have after coming down to this rider's height. A rider high on the banking hides speed there. */
  swoopSpeed = 0;

  look(me: Sprinter, other: Sprinter, tick: number, reactionTicks: number): void {
    const then = Math.max(tick - reactionTicks, 0);
    const earlier = then - GLANCE_TICKS;
    this.speed = other.speedAt(then);
    this.acceleration = (this.speed - other.speedAt(earlier)) / GLANCE_SECONDS;
    this.lane = other.laneAt(then);
    this.laneRate = (this.lane - other.laneAt(earlier)) / GLANCE_SECONDS;
    const height = heightAt(me.model, other.positionAt(then), this.lane);
    this.swoopSpeed = Math.sqrt(this.speed * this.speed + 2 * GRAVITY * Math.max(height - me.height, 0));
    const trackSpeed = earlier < 0 ? this.speed : (other.positionAt(then) - other.positionAt(earlier)) / GLANCE_SECONDS;
    const unseenSeconds = (tick - then) * DT;
    const unseenGain = this.acceleration * unseenSeconds;
    this.gap = other.positionAt(then) + (trackSpeed + unseenGain / 2) * unseenSeconds - me.position;
    this.closing = me.speed * me.trackPerMetre - (trackSpeed + unseenGain);
  }
}

/** A seeded rival under the fair rules. It presses keys, as a policy does, and sees the other rider no sooner. */
export abstract class FairMind extends RivalMind {
  protected readonly sight = new Sight();
  protected abstract nextState(me: Sprinter): RivalState;
  protected abstract keysFor(me: Sprinter): Keys;

  decide(me: Sprinter, other: Sprinter, tick: number, delayTicks: number): Keys {
    this.sight.look(me, other, tick, Math.max(this.reactionTicks, delayTicks));
    if (this.state !== "sprint") this.state = this.nextState(me);
    return this.keysFor(me);
  }
}
