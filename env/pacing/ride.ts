import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { clamp } from "../core/math.ts";
import { under, validate } from "../core/validate.ts";
import type { Course } from "../course/course.ts";
import { elevationAt, profileOf } from "../course/profile.ts";
import { resolveCourse } from "../course/resolve.ts";
import type { Challenge } from "./challenge.ts";
import { advance, isStranded, rideTo, setTarget } from "./engine.ts";
import { type Ghost, ghostDistanceAt, steadyCpGhost } from "./ghost.ts";
import { pedalPower, weightOf } from "./model/forces.ts";
import { observe, type PacingObservation } from "./observation.ts";
import { DEFAULT_BLOCKS, equalEdges, MAX_BLOCKS, type Plan } from "./plan.ts";
import { normalisedPower } from "./power-log.ts";
import { type Rider, resolveRider } from "./rider.ts";
import { RideState, STEP_SECONDS } from "./state.ts";
import { recordTelemetry, type Telemetry } from "./telemetry.ts";
import { viewOf } from "./view.ts";

/** What a rider under manual control resumes at after an unlock. */
export const RESUME_WATTS = 330;

export interface RideOptions {
  /** A course, or the name of a built-in one. */
  course: Course | string;
  /** The fields that differ from `DEFAULT_RIDER`. */
  rider?: Partial<Rider>;
  /** How many equal blocks `rideBlock` divides the road into. */
  blocks?: number;
  /** Steady CP unless given. */
  ghost?: Ghost;
  /** Coarser steps are for training. Reported results use the default. */
  stepSeconds?: number;
}

export interface BlockInput {
  power: number;
  /** Where the block ends, for a policy with edges of its own. */
  untilM?: number;
}

export type PacingPolicy = (ride: Ride) => BlockInput;

export const blocksSchema = z.int().min(1).max(MAX_BLOCKS).default(DEFAULT_BLOCKS);
export const stepSchema = z.number().min(0.001).max(1).default(STEP_SECONDS);

interface RideSetup extends Required<Pick<RideOptions, "blocks" | "stepSeconds">>, Pick<RideOptions, "ghost"> {
  course: Course;
  rider: Rider;
  announced?: Rider;
}

export class Ride extends RideState {
  /** @internal The rider that policies and the ghost go by. It is `rider` itself unless the day is uncertain. */
  readonly announced: Rider;
  /** Where each block ends. */
  readonly edges: readonly number[];
  /** @internal Where the block that `followPolicy` is riding ends. */ followedEdgeM = 0;
  /** @internal Live seconds asked for and not yet ridden, since the engine takes whole steps. */ owedSeconds = 0;
  #ghost: Ghost | undefined;
  #block = 0;
  #view: Ride | undefined;

  /** @internal `createRide` checks and completes the options. */
  constructor({ course, rider, announced = rider, blocks, ghost, stepSeconds }: RideSetup) {
    super(course, rider, stepSeconds);
    this.announced = announced;
    this.edges = equalEdges(this.length, blocks);
    this.#ghost = ghost;
  }

  /** @internal A ride at its start, on the same course and day. */
  again(): Ride {
    const { course, rider, announced, edges, stepSeconds } = this;
    return new Ride({ course, rider, announced, blocks: edges.length, ghost: this.#ghost, stepSeconds });
  }

  /** @internal This ride, read-only: what a policy is shown wherever it is scored. */
  get view(): Ride {
    this.#view ??= viewOf(this);
    return this.#view;
  }

  /** The index of the block under the rider. */
  get block(): number {
    while (this.#block < this.edges.length - 1 && this.distance >= this.edges[this.#block]) this.#block++;
    return this.#block;
  }

  /** At the pedals, now. */
  get power(): number {
    return pedalPower(this.physique, this.effort, this.speed);
  }

  get ghost(): Ghost {
    this.#ghost ??= steadyCpGhost(this.course, this.announced, this.stepSeconds);
    return this.#ghost;
  }

  /** Metres ahead of the ghost. */
  get gap(): number {
    return this.distance - ghostDistanceAt(this.ghost, this.time);
  }

  get observation(): PacingObservation {
    return observe(this);
  }
}

export function createRide({ course, rider, blocks, ghost, stepSeconds }: RideOptions): Ride {
  return new Ride({
    course: resolveCourse(course),
    rider: resolveRider(rider),
    stepSeconds: validate(stepSchema, stepSeconds, under("stepSeconds")),
    blocks: validate(blocksSchema, blocks, under("blocks")),
    ghost,
  });
}

/** An independent copy, which rides on to the same bits. It records no telemetry, and calls no `onStep`. */
export function cloneRide(ride: Ride): Ride {
  if (!(ride instanceof Ride))
    throw new InputError("cloneRide needs a ride from createRide, not a policy's view of one");
  return Object.assign(ride.again(), ride.clone(), { onStep: undefined });
}

function targetOf(ride: Ride, input: BlockInput): number {
  if (!Number.isFinite(input?.power)) {
    throw new InputError(
      `a ride needs { power } in watts, not ${typeof input === "object" && input ? `power ${input.power}` : input}`,
    );
  }
  return clamp(input.power, 0, ride.rider.maxPower);
}

function edgeOf(ride: Ride, { untilM = ride.edges[ride.block] }: BlockInput): number {
  if (!(untilM > ride.distance)) throw new InputError(`untilM must lie beyond ${ride.distance} m, not at ${untilM}`);
  return Math.min(untilM, ride.length);
}

/** Rides to the end of the present block. After an unlock the block's power resumes. */
export function rideBlock(ride: Ride, input: BlockInput): void {
  if (!ride.done) rideTo(ride, targetOf(ride, input), edgeOf(ride, input));
}

/** Runs `move` until the clock has gone on by `seconds`. Whole steps only, so frame rates cannot change a ride. */
function playFor(ride: Ride, seconds: number, move: () => void): void {
  if (!(seconds >= 0)) throw new InputError(`a ride steps by seconds, not by ${seconds}`);
  ride.owedSeconds += seconds;
  while (!ride.done && ride.owedSeconds >= ride.stepSeconds - 1e-9) {
    ride.owedSeconds -= ride.stepSeconds;
    for (const step = ride.steps; !ride.done && ride.steps === step; ) move();
  }
}

/**
 * Live riding. An unlock sets `ride.target` to `RESUME_WATTS` for the rest of the call; a control that shows
 * the power should read it back from there.
 */
export function stepRide(ride: Ride, seconds: number, input: { power: number }): void {
  setTarget(ride, targetOf(ride, input));
  ride.followedEdgeM = 0;
  playFor(ride, seconds, () => {
    if (ride.recovering) ride.target = Math.min(RESUME_WATTS, ride.rider.maxPower);
    advance(ride, ride.length);
  });
}

/** Lets a policy ride for `seconds`, for watching. It ends exactly as the loop over `rideBlock` does. */
export function followPolicy(ride: Ride, seconds: number, policy: PacingPolicy): void {
  playFor(ride, seconds, () => {
    if (ride.distance >= ride.followedEdgeM) {
      const input = policy(ride);
      setTarget(ride, targetOf(ride, input));
      ride.followedEdgeM = edgeOf(ride, input);
    }
    if (isStranded(ride)) ride.done = true;
    else advance(ride, ride.followedEdgeM);
  });
}

export function planPolicy(plan: Plan): PacingPolicy {
  return (ride) => {
    const { watts, untilM } = plan.find((block) => ride.distance < block.untilM) ?? plan[plan.length - 1];
    return { power: watts, untilM };
  };
}

/** Rides what is left of the course, showing the policy only its view. */
export function finishRide(ride: Ride, policy: PacingPolicy): Ride {
  while (!ride.done) rideBlock(ride, policy(ride.view));
  return ride;
}

export function telemetryOf({ course, rider, plan }: Challenge, stepSeconds?: number): Telemetry {
  const ride = createRide({ course, rider, stepSeconds });
  const telemetry = recordTelemetry(ride);
  finishRide(ride, planPolicy(plan));
  return telemetry;
}

export interface RideSummary {
  finished: boolean;
  /** Null unless the ride finished. */
  time: number | null;
  finishSpeed: number | null;
  distance: number;
  wPrimeLeft: number;
  lowestWPrime: number;
  depletions: number;
  /** In watts. Coggan's if the rider has an `npWindow`, and otherwise the fourth root of the mean fourth power. */
  normalisedPower: number;
  /** The ledger, in joules: the work at the pedals equals the sum of the six entries after it. */
  work: number;
  drivetrainEnergy: number;
  dragEnergy: number;
  rollingEnergy: number;
  potentialEnergy: number;
  kineticEnergy: number;
  brakedEnergy: number;
}

export function summary(ride: RideState): RideSummary {
  const { rider, finished } = ride;
  const profile = profileOf(ride.course);
  return {
    finished,
    time: finished ? ride.time : null,
    finishSpeed: finished ? ride.speed : null,
    distance: ride.distance,
    wPrimeLeft: ride.wPrimeLeft,
    lowestWPrime: ride.lowestWPrime,
    depletions: ride.depletions,
    normalisedPower: normalisedPower(ride),
    work: ride.work,
    drivetrainEnergy: (1 - rider.eta) * ride.work,
    dragEnergy: ride.dragEnergy,
    rollingEnergy: ride.rollingEnergy,
    potentialEnergy: weightOf(rider) * (elevationAt(profile, ride.distance) - profile.height[0]),
    kineticEnergy: 0.5 * rider.mass * ride.speed * ride.speed,
    brakedEnergy: ride.brakedEnergy,
  };
}
