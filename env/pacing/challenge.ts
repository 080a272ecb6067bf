import { z } from "zod";
import { checkFormatVersion, validate } from "../core/validate.ts";
import { type Course, courseLength } from "../course/course.ts";
import { resolveCourse } from "../course/resolve.ts";
import { courseSchema } from "../course/schema.ts";
import { type Plan, resolvePlan } from "./plan.ts";
import { type Rider, resolveRider, riderSchema } from "./rider.ts";

const FORMAT = "derny-challenge";
const VERSION = 1;

/** The exact course, physics and plan of a ride. */
export interface Challenge {
  course: Course;
  rider: Rider;
  plan: Plan;
}

const challengeSchema = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  rider: riderSchema,
  plan: z.array(z.unknown()),
  course: courseSchema,
});

/**
 * Gives the text of a challenge file. As for `createRide`, the course may be the name of a built-in one, and the rider
 * only the fields that differ from `DEFAULT_RIDER`.
 */
export function challengeJson(challenge: { course: Course | string; rider?: Partial<Rider>; plan: Plan }): string {
  const { course, rider = {}, plan } = challenge;
  // This only checks the rider, so that no file is written that `parseChallenge` would refuse for it.
  resolveRider(rider);
  return `${JSON.stringify({ format: FORMAT, version: VERSION, rider, plan, course: resolveCourse(course) })}\n`;
}

/** Takes the parsed JSON of a challenge file. */
export function parseChallenge(document: unknown): Challenge {
  checkFormatVersion(document, "challenge", VERSION);
  const { course, rider, plan } = validate(challengeSchema, document);
  return { course, rider, plan: resolvePlan(plan, courseLength(course), rider) };
}
