import type { Course } from "../../env/course/course.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { literal, type PolicyAbout, type PolicySource } from "./source.ts";

/** 32-bit FNV-1a over a value's JSON, in hexadecimal. */
export function fingerprint(value: unknown): string {
  const text = JSON.stringify(value);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** Tells roads apart, whatever they are called. */
export const courseFingerprint = ({ distance, elevation }: Course): string => fingerprint([distance, elevation]);

export function planSource(plan: Plan, course: Course, rider: Rider): PolicySource {
  const about: PolicyAbout = {
    environment: "Pacing-v1",
    course: { name: course.name, fingerprint: courseFingerprint(course) },
    rider,
  };
  return `const plan = [
${plan.map(({ untilM, watts }) => `  { untilM: ${untilM}, watts: ${watts} },`).join("\n")}
];
function policy(ride) {
  const block = plan.find(({ untilM }) => ride.distance < untilM) ?? plan[plan.length - 1];
  return { power: block.watts, untilM: block.untilM };
}
policy.about = ${literal(about)};
policy.parameters = { plan };`;
}
