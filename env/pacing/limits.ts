/** The limits that a rider sets on a plan. The engine measures them; plans and presets keep to them. */
import { square } from "../core/math.ts";
import type { Course } from "../course/course.ts";
import { rideTo } from "./engine.ts";
import type { Plan } from "./plan.ts";
import { cappedPower } from "./power-log.ts";
import type { Rider } from "./rider.ts";
import { RideState } from "./state.ts";

export function ridePlan(course: Course, rider: Rider, plan: Plan): RideState {
  const ride = new RideState(course, rider);
  for (const { watts, untilM } of plan) rideTo(ride, watts, untilM);
  return ride;
}

export const fourthPower = (watts: number): number => square(square(watts));

const scaled = (plan: Plan, factor: number): Plan =>
  plan.map(({ untilM, watts }) => ({ untilM, watts: Math.floor(1000 * factor * watts) / 1000 }));

/**
 * Scales a plan down until its normalised power on the engine is within the rider's cap. `guess` is a first factor
 * to try, where a model has found one.
 */
export function holdToCap(plan: Plan, course: Course, rider: Rider, guess = 1): Plan {
  const cap = rider.maxNp;
  if (cap === undefined) return plan;
  // A slower ride spends longer on its climbs, so the measure falls a little less than the watts do.
  for (let factor = guess, eagerness = 1.25; ; eagerness *= 2) {
    const trial = factor === 1 ? plan : scaled(plan, factor);
    const excess = cappedPower(ridePlan(course, rider, trial)) / cap - 1;
    if (excess <= 0) return trial;
    factor /= 1 + eagerness * excess + 1e-5;
  }
}
