import type { Task } from "../../agents/agent.ts";
import type { EnvMaker } from "../../env/core/batch.ts";
import { InputError } from "../../env/core/errors.ts";
import { makeSimulator } from "../../env/core/registry.ts";
import type { Selected } from "../../env/core/selection.ts";
import type { Box } from "../../env/core/spaces.ts";
import { unknownName } from "../../env/core/validate.ts";
import { selectColumns } from "../../env/core/wrappers.ts";
import { make, selectObservations } from "../../env/index.ts";
import { gameOf } from "../games/index.ts";
import type { ResolvedSpec } from "../store/spec.ts";
import { loadPlugins } from "./spec/plugins.ts";
import { withReward } from "./spec/rewards.ts";
import { inputsFrom } from "./spec/start.ts";
import type { Trial } from "./spec/trials.ts";

/** What the agent sees of `space`, unless that is all of it. */
function observationsOf(spec: ResolvedSpec, space: Box): readonly Selected[] | undefined {
  const { hide = [] } = spec;
  const unknown = hide.find((name) => !space.names.includes(name));
  if (unknown !== undefined) throw unknownName("observation", unknown, space.names);
  const chosen = spec.observations ?? inputsFrom(spec, space) ?? space.names;
  const seen = chosen.filter((entry) => !hide.includes(typeof entry === "string" ? entry : entry.name));
  if (seen.length === 0 && hide.length > 0) throw new InputError("hide leaves the agent no observation");
  return seen.length === space.names.length && seen.every((entry, i) => entry === space.names[i]) ? undefined : seen;
}

async function loaded(
  { id, ...written }: ResolvedSpec["environment"],
  { code, isSandboxed }: Trial,
): Promise<Task["environment"]> {
  return { id, options: (await gameOf(id)?.optionCode?.load(written, code, id, !isSandboxed)) ?? written };
}

/** Where a trial's policy is validated and tested. There, an arm still acts as it learned to. */
export async function scoringEnvironmentOf(trial: Trial, { environment }: Task): Promise<Task["environment"]> {
  if (!trial.spec.scoredOn) return environment;
  const { id, options } = await loaded(trial.spec.scoredOn, trial);
  const own = Object.entries(environment.options).filter(([key]) => gameOf(id)?.agentOptions?.includes(key));
  return { id, options: { ...options, ...(id === environment.id && Object.fromEntries(own)) } };
}

/** Loads into this thread the code that a trial names, and gives what its agent is asked to do. */
export async function taskOf(trial: Trial): Promise<Task> {
  const { spec, seed, code } = trial;
  await loadPlugins(spec.plugins, code);
  const { id, options } = await loaded(spec.environment, trial);
  const { type: _type, ...settings } = spec.agent;
  const selections = new WeakMap<Box, readonly Selected[] | undefined>();
  const seenOf = ({ observationSpace: space }: { observationSpace: Box }) => {
    if (!selections.has(space)) selections.set(space, observationsOf(spec, space));
    return selections.get(space);
  };
  const makeEnv: EnvMaker = (changes) => {
    const plain = make(id, { ...options, ...changes });
    const rewarded = spec.reward === undefined ? plain : withReward(plain, spec.reward);
    const seen = seenOf(plain);
    return seen ? selectObservations(rewarded, seen) : rewarded;
  };
  makeEnv.simulate = (size, changes) => {
    // A spec's own reward reads each step's info, which only the plain environment gives.
    const simulator = spec.reward === undefined ? makeSimulator(id, size, { ...options, ...changes }) : undefined;
    const seen = simulator && seenOf(simulator);
    return simulator && seen ? selectColumns(simulator, seen) : simulator;
  };
  return {
    environment: { id, options },
    game: gameOf(id),
    makeEnv,
    settings,
    seed,
    steps: spec.budget.steps,
    startFrom: spec.startFrom?.parameters,
  };
}
