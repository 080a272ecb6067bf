import { type Course, courseLength } from "../course/course.ts";
import { type Profile, profileOf } from "../course/profile.ts";
import { dragFactorOf } from "./model/forces.ts";
import type { Rider } from "./rider.ts";
import { type Road, roadOf } from "./road.ts";

/** The exact engine's fixed Runge–Kutta step. */
export const STEP_SECONDS = 0.025;

/** Everything that the engine knows about one ride, in SI units. */
export class RideState {
  readonly course: Course;
  readonly rider: Rider;
  readonly length: number;
  readonly stepSeconds: number;

  time = 0;
  distance = 0;
  speed = 0;
  wPrimeLeft = 0;
  /** The power asked for. The rider gives none of it while `recovering`. */
  target = NaN;
  recovering = false;
  depletions = 0;
  /** The ride is over: `finished`, or unable to finish. */
  done = false;
  finished = false;

  /** At the pedals. */
  work = 0;
  dragEnergy = 0;
  rollingEnergy = 0;
  brakedEnergy = NaN;

  /** The lowest that `wPrimeLeft` has been. */
  lowestWPrime = NaN;
  /** The headwind where the rider is, in m/s. */
  headwind = 0;

  /** Called after each step, and after each event within a step. */
  onStep: ((ride: RideState) => void) | undefined = undefined;

  /** @internal */ readonly profile: Profile;
  /** @internal */ readonly road: Road | null;
  /** @internal The road or the legs may cut the power. */ readonly isGoverned: boolean;
  /** @internal ½·ρ·CdA where the rider is. */ dragFactor = 0;
  /** @internal The integral of the fourth power of the pedals' watts. */ fourthPowerSum = 0;
  /** @internal The profile's interval under the rider. */ interval = 0;
  /** @internal Whole steps taken. Events split a step, but never move the next one. */ steps = 0;
  /** @internal Seconds of the present step that are already ridden. */ stepUsed = 0;
  /** @internal The power that the legs try to give. */ effort = NaN;
  /** @internal */ effortRecoveryRate = NaN;
  /** @internal The speed does not follow the forces: the game's brake is on, or the rider crawls. */ speedHeld = false;
  /** @internal Time outside recoveries. */ activeSeconds = 0;
  /** @internal The distance at regular marks of `activeSeconds`. */ readonly marks: number[] = [0];

  constructor(course: Course, rider: Rider, stepSeconds = STEP_SECONDS) {
    this.course = course;
    this.rider = rider;
    this.length = courseLength(course);
    this.stepSeconds = stepSeconds;
    this.profile = profileOf(course);
    // These may stay whole far into a ride. Starting as NaN, they are doubles from the first, and V8 compiles the engine once.
    this.target = 0;
    this.effort = 0;
    this.effortRecoveryRate = 0;
    this.brakedEnergy = 0;
    this.wPrimeLeft = rider.wPrime;
    this.lowestWPrime = rider.wPrime;
    this.road = roadOf(course, rider);
    this.isGoverned = this.road !== null || rider.fade !== undefined;
    this.headwind = this.road?.headwind[0] ?? rider.wind;
    this.dragFactor = this.road?.dragFactor[0] ?? dragFactorOf(rider);
  }

  /** @internal A copy to try a block on. */
  clone(): RideState {
    return Object.assign(new RideState(this.course, this.rider), this, { marks: this.marks.slice() });
  }
}
