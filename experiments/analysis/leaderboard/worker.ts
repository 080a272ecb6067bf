import { Piscina } from "piscina";
import { BASELINES } from "../../../agents/baselines.ts";
import type { Policy } from "../../../agents/export/source.ts";
import { mean } from "../../../env/core/math.ts";
import type { PacingPolicy } from "../../../env/pacing/ride.ts";
import { STARTS } from "../../../env/sprint/race.ts";
import type { SprintPolicy } from "../../../env/sprint/view.ts";
import { type SeedRange, seedsIn } from "../../games/game.ts";
import { exploitabilityOf, JITTER } from "../../games/sprint/exploit.ts";
import { asRival, type Entrant, marginsOf, RivalFailure } from "../../games/sprint/races.ts";
import { loadPolicy } from "../../spec/code.ts";
import { environmentOf, inspectSource, type PolicyFacts } from "./inspect.ts";
import { BEATS, SEAT } from "./pulse.ts";
import { type Contest, type Results, raceAll, rideAll } from "./rides.ts";
import type { Source } from "./sources.ts";
import type { Estimate } from "./types.ts";

const pulse: Uint32Array = Piscina.workerData;
function beat(): void {
  pulse[BEATS]++;
}

// What a policy prints would spoil the boards on stdout, and millions of lines would pile up in memory.
process.stdout.write = () => true;
process.stderr.write = () => true;

/** Without a source, it is a baseline. */
interface PolicyJob {
  source?: Source;
  policy: string;
}

async function load(source: Source, name: string): Promise<Policy> {
  beat();
  const { policy } = await loadPolicy(source.path, name);
  beat();
  return policy;
}

function watched(name: string, policy: Policy, seat = 0): Entrant {
  const beating: SprintPolicy = (race) => {
    pulse[SEAT] = seat;
    beat();
    return (policy as SprintPolicy)(race);
  };
  return { name, policy: beating };
}

export function inspect({ source }: { source: Source }): Promise<PolicyFacts[]> {
  beat();
  return inspectSource(source);
}

export async function findEnvironment({ source, policy }: Required<PolicyJob>): Promise<string> {
  return environmentOf(await load(source, policy));
}

export async function ride({
  source,
  policy: name,
  contests,
}: PolicyJob & { contests: Contest[] }): Promise<Results[]> {
  const policy = source ? await load(source, name) : BASELINES[contests[0].game][name];
  return contests.map((contest) =>
    contest.game === "sprint"
      ? raceAll(watched(name, policy), contest)
      : rideAll(policy as PacingPolicy, contest, beat),
  );
}

async function seated(jobs: readonly PolicyJob[]): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  for (const [seat, { source, policy: name }] of jobs.entries()) {
    pulse[SEAT] = seat;
    entrants.push(watched(name, source ? await load(source, name) : BASELINES.sprint[name], seat));
  }
  return entrants;
}

/** The mean margin over each opponent. An opponent's failure is its own. */
export async function meet(
  job: PolicyJob & { opponents: PolicyJob[]; seeds: SeedRange },
): Promise<({ margin: number } | { rivalFault: string })[]> {
  const [entrant, ...opponents] = await seated([job, ...job.opponents]);
  return opponents.map((opponent) => {
    const options = { rival: asRival(opponent), jitter: JITTER };
    try {
      return {
        margin: mean(STARTS.map((start) => mean(marginsOf(entrant, { ...options, start }, seedsIn(job.seeds))))),
      };
    } catch (error) {
      if (error instanceof RivalFailure) return { rivalFault: error.message };
      pulse[SEAT] = 0;
      throw error;
    }
  });
}

export async function exploit(job: {
  source?: Source;
  target: PolicyJob;
  responses: PolicyJob[];
  seeds: SeedRange;
}): Promise<Estimate> {
  const [target, ...responses] = await seated([job.target, ...job.responses]);
  return exploitabilityOf(target, responses, job.seeds).margin;
}
