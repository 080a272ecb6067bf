/** The parts of `race` and `exploit` that ride a user's policy. Each takes the command's flags. */
import { join } from "node:path";
import type { Rules } from "../../env/sprint/constants.ts";
import { SCRIPTS } from "../../env/sprint/policies.ts";
import { STARTS } from "../../env/sprint/race.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { containedTask } from "../../experiments/executors/contained.ts";
import { exploitabilityOf, JITTER } from "../../experiments/games/sprint/exploit.ts";
import { checkRaceRepeats } from "../../experiments/games/sprint/races.ts";
import { loadPolicies } from "../../experiments/spec/code.ts";
import { raceSeeds } from "../commands/race.ts";
import type { Flags } from "./command.ts";
import { delayFrom, entrantFrom, rulesFrom, seedsFrom } from "./racing.ts";

export const race = containedTask(raceSeeds);

/** Finds a target's faults before any training: it meets each script, as a sample of the responses, from both starts. */
export const tryTarget = containedTask(async (flags: Flags, beat) => {
  const target = await entrantFrom(flags.policy as string, () => beat(0));
  const rules = rulesFrom(flags, [target]);
  const options = { rules, jitter: JITTER, delay: delayFrom(flags, rules), seed: seedsFrom(flags).first };
  for (const rival of SCRIPTS[rules])
    for (const start of STARTS) checkRaceRepeats(target, { ...options, rival, start });
  return { name: target.name, rules };
});

/** Races the responses in the run folder `flags.dir` against their target. */
export const raceResponses = containedTask(async (flags: Flags, beat) => {
  const target = await entrantFrom(flags.policy as string, () => beat(0));
  const policies = Object.entries(await loadPolicies(join(flags.dir as string, "policies.mjs")));
  const responses = policies.map(([name, policy]) => ({ name, policy: policy as SprintPolicy }));
  const rules = flags.rules as Rules;
  return exploitabilityOf(target, responses, seedsFrom(flags), delayFrom(flags, rules), rules);
});
