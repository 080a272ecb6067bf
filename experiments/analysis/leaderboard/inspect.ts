/** What a file's policies are for. All of this runs users' code, so it belongs in a worker. */

import { dirname, join } from "node:path";
import { z } from "zod";
import type { Policy } from "../../../agents/export/source.ts";
import { InputError, messageOf } from "../../../env/core/errors.ts";
import { under, validate } from "../../../env/core/validate.ts";
import { builtInCourse } from "../../../env/course/built-in.ts";
import type { Course } from "../../../env/course/course.ts";
import type { PacingOptions } from "../../../env/pacing/environment.ts";
import { createRide, type PacingPolicy, rideBlock } from "../../../env/pacing/ride.ts";
import { DEFAULT_RIDER, type Rider, riderSchema } from "../../../env/pacing/rider.ts";
import type { SprintOptions } from "../../../env/sprint/environment.ts";
import { keysOf } from "../../../env/sprint/input.ts";
import { SCRIPTS } from "../../../env/sprint/policies.ts";
import { createRace } from "../../../env/sprint/race.ts";
import type { SprintPolicy } from "../../../env/sprint/view.ts";
import { RESPONSE_PREFIX } from "../../games/sprint/exploit.ts";
import { loadPolicies } from "../../spec/code.ts";
import { resolveSpec } from "../../spec/resolve.ts";
import { parseSpec, type Trial, trialsOf } from "../../spec/spec.ts";
import { readJson } from "../../store/files.ts";
import type { Source } from "./sources.ts";
import type { EntryRun } from "./types.ts";

const aboutSchema = z.object({
  environment: z.string().optional(),
  course: z.object({ name: z.string(), fingerprint: z.string() }).optional(),
  rider: riderSchema.prefault({}),
});

export interface PolicyFacts {
  policy: string;
  /** Why it cannot be ridden. */
  fault?: string;
  environment?: string;
  run?: EntryRun;
  /** The name that it shares with the run's other seeds. */
  group?: string;
  trainedOn?: { course: Course; rider: Rider };
  /** For a response from `derny exploit`. A scripted policy has no file to hash. */
  respondsTo?: { policy: string; sha256?: string };
  /** For a fixed plan. */
  onlyFor?: { name: string; fingerprint: string; rider: Rider };
}

async function trialsBeside({ path, isRun }: Source): Promise<Trial[]> {
  if (!isRun) return [];
  const baseDir = dirname(path);
  const { spec, code } = await resolveSpec(readJson(join(baseDir, "spec.json"), parseSpec), { baseDir });
  return trialsOf(spec, code);
}

function trialFacts({ spec, seed, index, name }: Trial): Partial<PolicyFacts> {
  const facts: Partial<PolicyFacts> = {
    environment: spec.environment.id,
    run: { name: spec.name, agent: spec.agent.type, seed, trial: index },
    group: spec.seeds.length > 1 ? name.slice(0, name.lastIndexOf(" seed=")) : undefined,
  };
  const { course, rider } = spec.environment as unknown as PacingOptions;
  if (spec.environment.id === "Pacing-v1" && course !== "generated") {
    facts.trainedOn = {
      course: typeof course === "string" ? builtInCourse(course) : course,
      rider: rider === "generated" ? DEFAULT_RIDER : rider,
    };
  }
  if (spec.environment.id === "Sprint-v1" && spec.name.startsWith(RESPONSE_PREFIX)) {
    const [{ rival }] = (spec.environment as unknown as SprintOptions).rivals;
    if (typeof rival === "object") facts.respondsTo = rival;
    else if (SCRIPTS.some((name) => name === rival)) facts.respondsTo = { policy: String(rival) };
  }
  return facts;
}

function factsOf(name: string, policy: Policy, trial: Trial | undefined): PolicyFacts {
  try {
    if (typeof policy !== "function") throw new InputError("it is not a function");
    const { environment, course, rider } = validate(aboutSchema, policy.about ?? {}, under("about"));
    const facts = { policy: name, ...(trial && trialFacts(trial)) };
    return { ...facts, environment: environment ?? facts.environment, onlyFor: course && { ...course, rider } };
  } catch (error) {
    return { policy: name, fault: messageOf(error) };
  }
}

/** Reads a run's spec and its policies, and none of its results. */
export async function inspectSource(source: Source): Promise<PolicyFacts[]> {
  const trials = new Map((await trialsBeside(source)).map((trial) => [trial.name, trial]));
  const policies = Object.entries(await loadPolicies(source.path));
  if (policies.length === 0) throw new InputError("its POLICIES is empty");
  return policies.map(([name, policy]) => factsOf(name, policy, trials.get(name)));
}

/** For a policy that does not say: the game whose first move it can make. */
export function environmentOf(policy: Policy): string {
  const ride = createRide({ course: "flat-4km" });
  const firstMoves = {
    "Pacing-v1": () => rideBlock(ride, (policy as PacingPolicy)(ride)),
    "Sprint-v1": () => keysOf((policy as SprintPolicy)(createRace().view)),
  };
  const faults: string[] = [];
  for (const [environment, move] of Object.entries(firstMoves)) {
    try {
      move();
      return environment;
    } catch (error) {
      faults.push(`in ${environment}, ${messageOf(error)}`);
    }
  }
  throw new InputError(`it has no about.environment, and its first move fails in both games: ${faults.join("; ")}`);
}
