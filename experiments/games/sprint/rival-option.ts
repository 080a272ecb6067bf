/** A spec may name a policy in a file as a rival. The run stores the file's hash, and each trial loads the file. */
import { InputError } from "../../../env/core/errors.ts";
import { rulesOf } from "../../../env/sprint/ids.ts";
import { raceOptionsOf, type SprintOptions } from "../../../env/sprint/options.ts";
import { POLICIES } from "../../../env/sprint/policies.ts";
import { createRace, finishRace } from "../../../env/sprint/race.ts";
import { rowPolicyOf } from "../../../env/sprint/row-policy.ts";
import type { SprintPolicy } from "../../../env/sprint/view.ts";
import { loadPolicy, splitReference } from "../../host/code.ts";
import { findCode } from "../../host/code-files.ts";
import { refuseExits } from "../../host/failure.ts";
import { jobOf, runIsolated } from "../../host/pool.ts";
import { isPoolThread } from "../../host/thread.ts";
import { codeFileSchema } from "../../store/spec.ts";
import type { FileOption, OwnGame } from "../game.ts";
import { asRival, checkRaceRepeats, checkRules } from "./races.ts";

const SPARRING = { name: "lead-and-jump", policy: POLICIES["lead-and-jump"] };

/** Loads a policy, lets it ride one race, and gives its name. */
export async function tryRival({
  path,
  wanted,
  trust,
}: {
  path: string;
  wanted?: string;
  trust: boolean;
}): Promise<string> {
  refuseExits();
  const { name, policy } = await loadPolicy(path, wanted, { label: `the rival in ${path}`, trust });
  try {
    const race = createRace({ rules: rulesOf(policy.about?.environment), rival: policy as SprintPolicy });
    finishRace(race, SPARRING.policy);
  } catch {
    // Only a hang matters here. The run finds any other fault, under its own rules and options.
  }
  return name;
}

/** By the file's hash and the name asked for, since a grid names the same rival for each of its trials. */
const triedNames = new Map<string, string>();

export const RIVAL_OPTION: FileOption = {
  async embed(rival, context) {
    if (typeof rival === "function") throw new InputError('a spec is data: name a rival as "file.mjs#name"');
    const stored = codeFileSchema.loose().safeParse(rival);
    if (stored.success) return findCode(stored.data, context);
    const reference = typeof rival === "string" ? splitReference(rival) : undefined;
    if (!reference) return rival;
    const file = findCode(reference.path, context);
    const trust = !context.isSandboxed;
    const key = JSON.stringify([file.sha256, reference.name, trust]);
    const job = jobOf(import.meta.url, tryRival, { path: context.code[file.sha256], wanted: reference.name, trust });
    const policy = triedNames.get(key) ?? (await runIsolated(job, context.hangSeconds));
    triedNames.set(key, policy);
    return { ...file, policy };
  },
};

export const RIVAL_CODE: OwnGame["optionCode"] = {
  files: (options) =>
    (options as SprintOptions).rivals.map(({ rival }) => rival).filter((rival) => typeof rival === "object"),

  async load(options, code, environmentId, trust) {
    const rules = rulesOf(environmentId);
    const rivals = (options as SprintOptions).rivals.map(async (lineup) => {
      if (typeof lineup.rival !== "object") return lineup;
      // A trial's thread is ours to change. The main one may be that of a user's program.
      if (isPoolThread()) refuseExits();
      const { sha256, policy: wanted } = lineup.rival;
      const { name, policy } = await loadPolicy(code[sha256], wanted, {
        sha256,
        trust,
        label: `the rival "${wanted}"`,
      });
      checkRules(name, policy, rules);
      const rider = policy as SprintPolicy;
      const loaded = { ...lineup, rival: asRival({ name, policy: rider }) };
      const race = { ...raceOptionsOf(rules, options as SprintOptions, loaded), seed: 0 };
      // A row policy is a network's data, which has no state.
      if (!rowPolicyOf(rider)) checkRaceRepeats(SPARRING, race);
      return loaded;
    });
    return { ...options, rivals: await Promise.all(rivals) };
  },
};
