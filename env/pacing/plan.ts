import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { under, validate } from "../core/validate.ts";
import type { Rider } from "./rider.ts";

export const DEFAULT_BLOCKS = 80;
export const MAX_BLOCKS = 10_000;

export interface PlanBlock {
  untilM: number;
  watts: number;
}
export type Plan = PlanBlock[];
/** A plan, or the bare watts of equal blocks of road. */
export type PlanInput = readonly PlanBlock[] | readonly number[];

/** Where each of `blocks` equal blocks ends. */
export function equalEdges(lengthM: number, blocks = DEFAULT_BLOCKS): number[] {
  const edges: number[] = [];
  for (let i = 1; i <= blocks; i++) edges.push(i === blocks ? lengthM : (lengthM * i) / blocks);
  return edges;
}

export function planOver(edges: readonly number[], watts: ArrayLike<number>): Plan {
  return edges.map((untilM, i) => ({ untilM, watts: watts[i] }));
}

export const planSchema = z.array(z.strictObject({ untilM: z.number().positive(), watts: z.number().min(0) })).min(1);
const wattsSchema = z.array(z.number().min(0)).min(1);

function checkBlockCount(blocks: number): void {
  if (blocks > MAX_BLOCKS) throw new InputError(`the plan has ${blocks} blocks, over the limit of ${MAX_BLOCKS}`);
}

/** A typed or rounded plan may miss the finish by this share of the course. */
const ROUNDING_ALLOWED = 0.002;

/** Checks the ends of a plan's blocks: they must rise, and stay on a course of this length. A leading 0 is the start, and is dropped. */
export function checkEdges(input: unknown, lengthM: number): number[] {
  const edges = validate(z.array(z.number().min(0)).min(1), input, under("edges"));
  edges.forEach((metres, i) => {
    if (i > 0 && metres <= edges[i - 1])
      throw new InputError(`edges[${i}] must be above ${edges[i - 1]}, not ${metres}`);
    if (metres > lengthM * (1 + ROUNDING_ALLOWED)) {
      throw new InputError(`edges[${i}] is at ${metres} m, but the course is ${Math.round(lengthM)} m long`);
    }
  });
  const ends = edges.filter((metres) => metres > 0);
  if (ends.length === 0) throw new InputError("edges needs the end of a block after the start at 0");
  checkBlockCount(ends.length);
  return ends;
}

/** Checks a plan against its course and rider. The result ends exactly at the finish. */
export function resolvePlan(input: unknown, lengthM: number, rider: Rider): Plan {
  if (Array.isArray(input)) checkBlockCount(input.length);
  const isBare = Array.isArray(input) && typeof input[0] !== "object";
  const plan = isBare
    ? planOver(equalEdges(lengthM, input.length), validate(wattsSchema, input, under("plan")))
    : validate(planSchema, input, under("plan"));
  plan.forEach(({ untilM, watts }, i) => {
    if (i > 0 && untilM <= plan[i - 1].untilM) {
      throw new InputError(`plan[${i}] ends at ${untilM} m, which is not after the block before it`);
    }
    if (watts > rider.maxPower) {
      throw new InputError(`plan[${i}] asks for ${watts} W, above the rider's highest target of ${rider.maxPower} W`);
    }
  });
  const endM = plan[plan.length - 1].untilM;
  if (endM < lengthM * (1 - ROUNDING_ALLOWED)) {
    throw new InputError(`the plan ends at ${Math.round(endM)} m, but the course is ${Math.round(lengthM)} m long`);
  }
  const ridden = plan.filter((_, i) => i === 0 || plan[i - 1].untilM < lengthM);
  ridden[ridden.length - 1].untilM = lengthM;
  return ridden;
}
