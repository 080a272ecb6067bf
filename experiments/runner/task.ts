import type { Task } from "../../agents/agent.ts";
import { make, selectObservations } from "../../env/index.ts";
import type { SprintOptions } from "../../env/sprint/environment.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { asRival } from "../games/sprint/races.ts";
import { type CodePaths, checkGame, loadPolicy } from "../spec/code.ts";
import { loadPlugins, withReward } from "../spec/plugins.ts";
import type { Trial } from "../spec/spec.ts";

async function withRivalsLoaded(options: SprintOptions, code: CodePaths): Promise<SprintOptions> {
  const rivals = options.rivals.map(async (lineup) => {
    if (typeof lineup.rival !== "object") return lineup;
    const { sha256, policy: wanted } = lineup.rival;
    const { name, policy } = await loadPolicy(code[sha256], wanted, sha256);
    checkGame(name, policy, "Sprint-v1");
    return { ...lineup, rival: asRival({ name, policy: policy as SprintPolicy }) };
  });
  return { ...options, rivals: await Promise.all(rivals) };
}

/** Loads into this thread the code that a trial names, and gives what its agent is asked to do. */
export async function taskOf({ spec, seed, code }: Trial): Promise<Task> {
  await loadPlugins(spec.plugins, code);
  const { id, ...written } = spec.environment;
  const { type: _type, ...settings } = spec.agent;
  const options = id === "Sprint-v1" ? await withRivalsLoaded(written as SprintOptions, code) : written;
  return {
    environment: { id, options },
    makeEnv(changes) {
      const plain = make(id, { ...options, ...changes });
      const rewarded = spec.reward === undefined ? plain : withReward(plain, spec.reward);
      return spec.observations ? selectObservations(rewarded, spec.observations) : rewarded;
    },
    settings,
    seed,
    steps: spec.budget.steps,
    startFrom: spec.startFrom?.parameters,
  };
}
