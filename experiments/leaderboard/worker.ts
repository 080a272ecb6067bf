import { Piscina } from "piscina";
import { BASELINES } from "../../agents/baselines.ts";
import type { Policy } from "../../agents/export/source.ts";
import type { PacingPolicy } from "../../env/pacing/ride.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { loadPolicy } from "../code.ts";
import { environmentOf, inspectSource, type PolicyFacts } from "./inspect.ts";
import { type Contest, type Results, raceAll, rideAll } from "./rides.ts";
import type { Source } from "./sources.ts";

/** Zero until the first job begins; after that, any change is a sign of life. */
const pulse: Uint32Array = Piscina.workerData;
function beat(): void {
  pulse[0]++;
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
      ? raceAll(name, policy as SprintPolicy, contest, beat)
      : rideAll(policy as PacingPolicy, contest, beat),
  );
}
