import { InputError } from "../core/errors.ts";
import { interpolate } from "../core/math.ts";
import type { Course } from "../course/course.ts";
import { rideTo } from "./engine.ts";
import type { Rider } from "./rider.ts";
import { RideState, STEP_SECONDS } from "./state.ts";
import { sampleRide } from "./telemetry.ts";

/** The trace of a finished ride, to race against. It gives no draft. Any ride's telemetry is one. */
export interface Ghost {
  time: number[];
  distance: number[];
}

export const ghostFinishTime = (ghost: Ghost): number => ghost.time[ghost.time.length - 1];
export const ghostDistanceAt = (ghost: Ghost, seconds: number): number =>
  interpolate(ghost.time, ghost.distance, seconds);
export const ghostTimeAt = (ghost: Ghost, metres: number): number => interpolate(ghost.distance, ghost.time, metres);

const lastGhosts = new WeakMap<Course, { key: string; ghost: Ghost }>();

/** The default ghost. Each course keeps the one last asked for, since episodes ask for it again and again. */
export function steadyCpGhost(course: Course, rider: Rider, stepSeconds = STEP_SECONDS): Ghost {
  const key = JSON.stringify([rider, stepSeconds]);
  const last = lastGhosts.get(course);
  if (last?.key === key) return last.ghost;
  const ride = new RideState(course, rider, stepSeconds);
  ride.powerLog = null;
  const ghost: Ghost = { time: [], distance: [] };
  sampleRide(ride, 1, () => {
    ghost.time.push(ride.time);
    ghost.distance.push(ride.distance);
  });
  rideTo(ride, rider.cp, ride.length);
  if (!ride.finished) {
    throw new InputError(
      `this rider cannot finish ${course.name} at critical power: the ride stalls at ${Math.round(ride.distance)} m. ` +
        "Check the course's gradients, and the rider's mass, power, force limit and wind",
    );
  }
  lastGhosts.set(course, { key, ghost });
  return ghost;
}
