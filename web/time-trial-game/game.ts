import { courseFingerprint } from "../../agents/export/plan.ts";
import { DEFAULT_STEPS } from "../../agents/pacing/steps.ts";
import { clamp } from "../../env/core/math.ts";
import type { Units } from "../../env/core/units.ts";
import type { Course } from "../../env/course/course.ts";
import type { Ghost } from "../../env/pacing/ghost.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import { createRide, followPolicy, planPolicy, type Ride, stepRide } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { recordTelemetry, type Telemetry } from "../../env/pacing/telemetry.ts";
import { type Briefing, briefingOf } from "../../planning/briefing.ts";
import { impliedBy } from "../../planning/given.ts";
import {
  blocksOf,
  FIRST_SETUP,
  isBuiltIn,
  limitedTo,
  ownRiderIn,
  type RiderChoices,
  type Road,
  type Setup,
  settingOf,
} from "./setup.ts";

/** A policy's ride as the blocks that it chose, which can be ridden again without it. */
export interface Recording {
  name: string;
  plan: Plan;
  trace: Telemetry;
  finished: boolean;
  seconds: number;
}

/** Choices that change no ride, and that Undo leaves alone. */
export interface Preferences {
  player: string;
  /** A value of the ghost's menu. */
  ghost: string;
  /** For Optimise. Null asks for equal blocks. */
  steps: number | null;
}

/** What lasts from one visit to the next. In each list the latest is last. */
export interface Memory {
  preferences: Preferences;
  /** Those that are not built in. */
  roads: Road[];
  /** Undo goes back through them. */
  setups: Setup[];
}

export const STEADY_GHOST = "entry:steady-cp";
const FIRST_MEMORY: Memory = {
  preferences: { player: "", ghost: STEADY_GHOST, steps: DEFAULT_STEPS },
  roads: [],
  setups: [FIRST_SETUP],
};

export type Control = "manual" | "plan" | "mixed";
/**
 * "setup" follows every change to what is shown, and "setting" only one that brings another course or rider.
 * "memory" follows every change to what lasts, and "edit" only one that was made in this tab.
 */
type GameEvent = "setup" | "setting" | "memory" | "edit" | "replay" | "start" | "finish";

/** Rides are comparable when this is equal. */
export const settingKey = (fingerprint: string, rider: Rider): string => `${fingerprint} ${JSON.stringify(rider)}`;

const SETTING_CHOICES = ["road", "route", "fields", "realism", "day"] as const;
const STALE_PLAN = "the plan was optimised for another course or rider; optimise it again";

/** All that the page shows, and the rules for changing it. It knows nothing of the DOM. */
export class Game {
  memory: Memory;
  /** The last of the memory's setups, unless a link or a ride under way keeps another. */
  setup!: Setup;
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
  #setting!: ReturnType<typeof settingOf>;
  #briefing: Briefing | undefined;
  readonly #events = new EventTarget();

  constructor(memory = FIRST_MEMORY) {
    this.memory = memory;
    this.show(this.ownSetup);
  }

  get preferences(): Preferences {
    return this.memory.preferences;
  }

  get ownSetup(): Setup {
    return this.memory.setups[this.memory.setups.length - 1];
  }

  get canUndo(): boolean {
    return this.setup !== this.ownSetup || this.memory.setups.length > 1;
  }

  get key(): string {
    return settingKey(this.fingerprint, this.rider);
  }

  /** The plan as it rides from rest, with all its warnings. */
  get briefing(): Briefing {
    if (!this.#briefing) {
      const { course, rider, plan, setup } = this;
      const search = setup.search?.key === this.key ? setup.search : undefined;
      const findings = { ...this.#setting, name: setup.race?.name, goalSeconds: search?.goal?.seconds };
      const maxNp = search?.goal?.maxNp;
      const eased = maxNp ? { ...impliedBy({ maxNp }), ...rider, maxNp } : rider;
      const briefing = briefingOf({ course, rider: eased, plan }, findings);
      const searchWarnings = search?.warnings ?? (setup.search ? [STALE_PLAN] : []);
      this.#briefing = { ...briefing, warnings: [...new Set([...briefing.warnings, ...searchWarnings])] };
    }
    return this.#briefing;
  }

  get units(): Units {
    return this.setup.fields.units ?? "metric";
  }

  get estimates(): readonly string[] {
    return this.#setting.estimates ?? [];
  }

  /** What a plan would have to guess of the rider or the day, if anything. */
  get guess(): string | undefined {
    return this.#setting.guess;
  }

  get takesPower(): boolean {
    return !(this.replay || this.followsPlan || this.ride.recovering);
  }

  on(event: GameEvent, listener: () => void): void {
    this.#events.addEventListener(event, listener);
  }

  /** For what draws the state, and so must also run once at the start. */
  onAndNow(event: GameEvent, listener: () => void): void {
    this.on(event, listener);
    listener();
  }

  #emit(event: GameEvent): void {
    this.#events.dispatchEvent(new Event(event));
  }

  /** Shows a setup without keeping it. One that cannot be ridden throws, and changes nothing. */
  show(setup: Setup): void {
    const keepsSetting = SETTING_CHOICES.every((choice) => setup[choice] === this.setup?.[choice]);
    const setting = keepsSetting ? this.#setting : settingOf(setup);
    const { course, rider } = setting;
    this.plan = limitedTo(blocksOf(setup.plan, setting), rider);
    this.setup = setup;
    this.#setting = setting;
    this.#briefing = undefined;
    const isNewSetting = course !== this.course || JSON.stringify(rider) !== JSON.stringify(this.rider);
    if (isNewSetting) {
      this.course = course;
      this.rider = rider;
      this.fingerprint = courseFingerprint(course);
      this.watts = rider.cp;
      this.watch(undefined);
      this.#emit("setting");
    }
    // A ride under way asks the plan again at its next step, and does not wait for the end of its block.
    if (!this.replay) this.ride.followedEdgeM = 0;
    this.#emit("setup");
  }

  /** Changes what is shown, and keeps the result as one step for Undo. */
  change(changes: Partial<Setup>): void {
    const outdated = {
      ...(changes.plan && { search: undefined }),
      ...(changes.road && { race: undefined, day: undefined, ...ownRiderIn(this.setup), setAside: undefined }),
    };
    const setup = { ...this.setup, ...outdated, ...changes };
    this.show(setup);
    this.#keep([...this.memory.setups, setup]);
  }

  /** What the user says of the rider also goes to their own, if that is set aside. */
  changeRider(edit: (rider: RiderChoices) => Partial<RiderChoices>, others: Partial<Setup> = {}): void {
    const { setAside } = this.setup;
    this.change({ ...edit(this.setup), setAside: setAside && { ...setAside, ...edit(setAside) }, ...others });
  }

  /** Takes over what another tab has stored. A link or a ride under way stays on the screen. */
  catchUp(memory: Memory): void {
    const follows = this.setup === this.ownSetup && (this.ride.time === 0 || this.ride.done);
    const latest = memory.setups[memory.setups.length - 1];
    const isChanged = latest !== this.ownSetup;
    this.memory = memory;
    if (isChanged) this.show(follows ? latest : { ...this.setup, setAside: ownRiderIn(latest) });
    this.#emit("memory");
  }

  undo(): void {
    const { setups } = this.memory;
    const kept = this.setup === this.ownSetup && setups.length > 1 ? setups.slice(0, -1) : setups;
    this.show(kept[kept.length - 1]);
    this.#keep(kept);
  }

  #keep(setups: Setup[]): void {
    const { road } = this.setup;
    const roads = this.memory.roads.filter((other) => other !== road);
    this.#edit({ setups, roads: isBuiltIn(road) ? roads : [...roads, road] });
  }

  prefer(changes: Partial<Preferences>): void {
    this.#edit({ preferences: { ...this.preferences, ...changes } });
  }

  #edit(changes: Partial<Memory>): void {
    this.memory = { ...this.memory, ...changes };
    this.#emit("edit");
    this.#emit("memory");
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
