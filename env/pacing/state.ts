import { type Course, courseLength } from "../course/course.ts";
import { type Profile, profileOf } from "../course/profile.ts";
import { type Body, dragFactorOf } from "./model/forces.ts";
import { Legs } from "./model/legs.ts";
import { type PowerLog, powerLogFor } from "./power-log.ts";
import type { Rider } from "./rider.ts";
import { type Road, readAir, roadOf } from "./road.ts";

/** The exact engine's fixed Runge–Kutta step. */
export const STEP_SECONDS = 0.025;
/** Ten times as quick. Where the rider brakes, it is right to about 0.05% of the time. */
export const COARSE_STEP_SECONDS = 0.25;
/** For rides of a long race that only have to show whether W′ lasts, or whether a policy repeats itself. */
const ROUGH_STEP_SECONDS = 1;
const LONG_RACE_M = 20_000;

/** On a person's long race, work whose result is not reported is done more roughly. */
export const isLongRace = (course: Course, { minStep }: Rider): boolean =>
  minStep !== undefined && courseLength(course) > LONG_RACE_M;

export const trialStep = (course: Course, rider: Rider): number =>
  isLongRace(course, rider) ? COARSE_STEP_SECONDS : STEP_SECONDS;

export const roughStep = (course: Course, rider: Rider): number =>
  isLongRace(course, rider) ? ROUGH_STEP_SECONDS : STEP_SECONDS;

/** The rider's numbers that every step reads. Riders come in many shapes, and V8 reads one shape much faster. */
export class Physique implements Body {
  mass = NaN;
  crr = NaN;
  eta = NaN;
  maxForce = NaN;
  cp = NaN;
  durability = NaN;

  constructor({ mass, crr, eta, maxForce, cp, durability = Infinity }: Rider) {
    Object.assign(this, { mass, crr, eta, maxForce, cp, durability });
  }
}

/**
 * Everything that the engine knows about one ride, in SI units. The constructor sets the fields that start as NaN. V8
 * then stores them as doubles from the first, and a step allocates nothing.
 */
export class RideState {
  readonly course: Course;
  readonly rider: Rider;
  readonly length: number = NaN;
  readonly stepSeconds: number = NaN;

  time = NaN;
  distance = NaN;
  speed = NaN;
  wPrimeLeft = NaN;
  /** The power asked for. The rider gives none of it while `recovering`. */
  target = NaN;
  recovering = false;
  depletions = 0;
  /** The ride is over: `finished`, or unable to finish. */
  done = false;
  finished = false;

  /** At the pedals. */
  work = NaN;
  dragEnergy = NaN;
  rollingEnergy = NaN;
  brakedEnergy = NaN;

  /** The lowest that `wPrimeLeft` has been. */
  lowestWPrime = NaN;
  /** The headwind where the rider is, in m/s. */
  headwind = NaN;

  /** Called after each step, and after each event within a step. */
  onStep: ((ride: RideState) => void) | undefined = undefined;

  /** @internal */ readonly profile: Profile;
  /** @internal */ readonly physique: Physique;
  /** @internal */ readonly legs: Legs;
  /** @internal */ readonly road: Road | null;
  /** @internal The road or the legs may cut the power. */ readonly isGoverned: boolean;
  /** @internal ½·ρ·CdA where the rider is. */ dragFactor = NaN;
  /** @internal The wind across the road there, where it counts. */ crosswind = NaN;
  /** @internal Null unless something needs the power of each second. */ powerLog: PowerLog | null;
  /** @internal A head unit's log, for display. Unlike `powerLog`, it has no say in any limit. */ meterLog: PowerLog | null =
    null;
  /** @internal The integral of the fourth power of the pedals' watts. */ fourthPowerSum = NaN;
  /** @internal The profile's interval under the rider. */ interval = 0;
  /** @internal Whole steps taken. Events split a step, but never move the next one. */ steps = 0;
  /** @internal Seconds of the present step that are already ridden. */ stepUsed = NaN;
  /** @internal The power that the legs try to give. */ effort = NaN;
  /** @internal */ effortRecoveryRate = NaN;
  /** @internal The speed does not follow the forces: the game's brake is on, or the rider crawls. */ speedHeld = false;
  /** @internal Time outside recoveries. */ activeSeconds = NaN;
  /** @internal The distance at regular marks of `activeSeconds`. */ readonly marks: number[] = [0];

  constructor(course: Course, rider: Rider, stepSeconds = STEP_SECONDS) {
    this.course = course;
    this.rider = rider;
    this.length = courseLength(course);
    this.stepSeconds = stepSeconds;
    this.profile = profileOf(course);
    this.physique = new Physique(rider);
    this.legs = new Legs(rider);
    this.powerLog = powerLogFor(rider, this.length);
    this.time = this.stepUsed = this.activeSeconds = this.distance = this.speed = 0;
    this.target = this.effort = this.effortRecoveryRate = 0;
    this.work = this.dragEnergy = this.rollingEnergy = this.brakedEnergy = this.fourthPowerSum = 0;
    this.wPrimeLeft = rider.wPrime;
    this.lowestWPrime = rider.wPrime;
    this.road = roadOf(course, rider);
    this.isGoverned = this.road !== null || (rider.fade ?? rider.durability) !== undefined;
    this.headwind = rider.wind;
    this.crosswind = 0;
    this.dragFactor = dragFactorOf(rider);
    if (this.road) readAir(this.road, this);
  }

  /** @internal A copy to try a block on. */
  clone(): RideState {
    const own = {
      marks: this.marks.slice(),
      legs: new Legs(this.legs),
      powerLog: this.powerLog?.clone() ?? null,
      meterLog: null,
    };
    return Object.assign(new RideState(this.course, this.rider), this, own);
  }
}
