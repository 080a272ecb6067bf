import { courseFingerprint } from "../../agents/export/plan.ts";
import { clamp } from "../../env/core/math.ts";
import { type Course, courseLength } from "../../env/course/course.ts";
import { type Ghost, steadyCpGhost } from "../../env/pacing/ghost.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import { presetPlan } from "../../env/pacing/presets.ts";
import { createRide, followPolicy, planPolicy, type Ride, stepRide } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { recordTelemetry, type Telemetry } from "../../env/pacing/telemetry.ts";

export interface Setting {
  course: Course;
  rider: Rider;
}

/** A policy's ride as the blocks that it chose, which can be ridden again without it. */
export interface Recording {
  name: string;
  plan: Plan;
  trace: Telemetry;
  finished: boolean;
  seconds: number;
}

export type Control = "manual" | "plan" | "mixed";
type GameEvent = "setting" | "plan" | "replay" | "start" | "finish";

/** Rides are comparable when this is equal. */
export const settingKey = (fingerprint: string, rider: Rider): string => `${fingerprint} ${JSON.stringify(rider)}`;

/** All that the page shows, and the rules for changing it. It knows nothing of the DOM. */
export class Game {
  course!: Course;
  rider!: Rider;
  fingerprint!: string;
  plan!: Plan;
  ride!: Ride;
  telemetry!: Telemetry;
  /** For display only: an agent always observes the steady-CP ghost that it trained against. */
  ghost: { name: string; trace: Ghost } | undefined;
  replay: Recording | undefined;
  /** How the present ride has been ridden so far. */
  control: Control | undefined;
  watts = 0;
  followsPlan = false;
  isRunning = false;
  playbackSpeed = 1;
  #replayedSeconds = 0;
  readonly #events = new EventTarget();

  constructor(setting: Setting) {
    this.change(setting, presetPlan("steady-cp", setting.course, setting.rider));
  }

  get key(): string {
    return settingKey(this.fingerprint, this.rider);
  }

  get takesPower(): boolean {
    return !(this.replay || this.followsPlan || this.ride.recovering);
  }

  on(event: GameEvent, listener: () => void): void {
    this.#events.addEventListener(event, listener);
  }

  #emit(event: GameEvent): void {
    this.#events.dispatchEvent(new Event(event));
  }

  /** Changes nothing if the rider cannot finish the course. Without a new plan, the old one is stretched to fit. */
  change({ course, rider }: Setting, plan?: Plan): void {
    steadyCpGhost(course, rider);
    const lengthM = courseLength(course);
    this.plan =
      plan ??
      this.plan.map(({ untilM, watts }) => ({
        untilM: course === this.course ? untilM : (untilM / this.ride.length) * lengthM,
        watts: Math.min(watts, rider.maxPower),
      }));
    this.course = course;
    this.rider = rider;
    this.fingerprint = courseFingerprint(course);
    this.watts = rider.cp;
    this.watch(undefined);
    this.#emit("setting");
    this.#emit("plan");
  }

  setPlan(plan: Plan): void {
    this.plan = plan;
    this.#emit("plan");
  }

  setPower(watts: number): void {
    if (this.takesPower && Number.isFinite(watts)) this.watts = clamp(watts, 0, this.rider.maxPower);
  }

  restart(): void {
    this.ride = createRide({ course: this.course, rider: this.rider });
    this.telemetry = recordTelemetry(this.ride);
    this.control = undefined;
    this.isRunning = false;
    this.#replayedSeconds = 0;
    this.#emit("start");
  }

  toggle(): void {
    if (this.ride.done) this.restart();
    this.isRunning = !this.isRunning;
  }

  advance(realSeconds: number): void {
    if (!this.isRunning) return;
    const { ride } = this;
    const seconds = realSeconds * this.playbackSpeed;
    const control = this.followsPlan ? "plan" : "manual";
    this.control = (this.control ?? control) === control ? control : "mixed";
    if (this.followsPlan) followPolicy(ride, seconds, planPolicy(this.plan));
    else {
      stepRide(ride, seconds, { power: this.watts });
      this.watts = ride.target;
    }
    if (!ride.done) return;
    this.isRunning = false;
    this.#emit("finish");
  }

  watch(replay: Recording | undefined): void {
    this.replay = replay;
    this.restart();
    this.#emit("replay");
  }

  /** The engine only runs forwards, so an earlier moment is ridden again from the start. */
  seekReplay(seconds: number): void {
    if (!this.replay || seconds === this.#replayedSeconds) return;
    if (seconds < this.#replayedSeconds) this.restart();
    followPolicy(this.ride, seconds - this.#replayedSeconds, planPolicy(this.replay.plan));
    this.#replayedSeconds = seconds;
  }
}
