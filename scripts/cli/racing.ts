import type { Policy } from "../../agents/export/source.ts";
import { InputError } from "../../env/core/errors.ts";
import { type SeedRange, TEST_SEEDS } from "../../env/core/random.ts";
import { unknownName } from "../../env/core/validate.ts";
import { FAIR, RULES, type Rules } from "../../env/sprint/constants.ts";
import { isForOpenSprint, SPRINT_IDS } from "../../env/sprint/ids.ts";
import { POLICIES, SCRIPTS, type ScriptName } from "../../env/sprint/policies.ts";
import { SEEDED_RIVALS, type SeededRival } from "../../env/sprint/seeded.ts";
import { raceFields } from "../../env/sprint/setup.ts";
import { checkRules, type NamedPolicy } from "../../experiments/games/sprint/races.ts";
import { loadPolicy, splitReference } from "../../experiments/host/code.ts";
import { type Flags, valued } from "./command.ts";
import { numberFlag, textFlag } from "./flags.ts";

const MAX_RACES = 1_000_000;

export const POLICY_ARGUMENT = `A scripted policy (${SCRIPTS.fair.join(", ")}), champion, or file.mjs#name`;

/** A scripted policy, or one from a file. */
export async function policyFrom(text: string, trust: boolean, role = "policy"): Promise<NamedPolicy> {
  const reference = splitReference(text);
  if (reference)
    return loadPolicy(reference.path, reference.name, {
      trust,
      label: `the ${role} "${text}"`,
    }) as Promise<NamedPolicy>;
  const otherNames = role === "rival" ? SEEDED_RIVALS.fair : [];
  if (!Object.hasOwn(POLICIES, text))
    throw unknownName("policy", text, [...otherNames, ...SCRIPTS.fair, "champion", "open-champion", "file.mjs#name"]);
  return { name: text, policy: POLICIES[text as ScriptName] };
}

export const rulesOption = {
  rules: valued("The rules of the race", {
    choices: RULES,
    defaultDescription: "fair, unless the policies are all made for the original rules",
  }),
};

/** The rules that a rider is made for, if it says. `standard` and `patient` count with the source's scripts. */
function ownRulesOf(rider: NamedPolicy | SeededRival): Rules | undefined {
  if (typeof rider === "string") return SEEDED_RIVALS.original.includes(rider) ? "original" : "fair";
  const script = SCRIPTS.fair.find((name) => POLICIES[name] === rider.policy);
  if (script) return SCRIPTS.original.includes(script) ? "original" : "fair";
  if (isForOpenSprint(rider.policy)) return "fair";
  return RULES.find((rules) => SPRINT_IDS[rules] === (rider.policy as Policy).about?.environment);
}

/** The rules that the flag names, or else the fair ones, unless all `riders` are made for the original ones. */
export function rulesFrom(flags: Flags, riders: readonly (NamedPolicy | SeededRival)[]): Rules {
  const isOriginal = riders.every((rider) => ownRulesOf(rider) === "original");
  const rules = (flags.rules as Rules | undefined) ?? (isOriginal ? "original" : "fair");
  const fairOnly = riders.find((rider) => ownRulesOf(rider) === "fair");
  if (fairOnly && rules !== "fair") {
    const name = typeof fairOnly === "string" ? fairOnly : fairOnly.name;
    throw new InputError(`"${name}" rides only the fair rules; leave out --rules ${rules}`);
  }
  for (const rider of riders) if (typeof rider !== "string") checkRules(rider.name, rider.policy, rules);
  return rules;
}

export const seedsOption = {
  seeds: valued("One seed, or a range A..B", { defaultDescription: "the test seeds, 0..999" }),
};

export function seedsFrom(flags: Flags): SeedRange {
  const text = textFlag(flags, "seeds");
  if (text === undefined) return TEST_SEEDS;
  const [, first, last = first] = /^\s*(\d{1,15})(?:\s*\.\.\s*(\d{1,15}))?\s*$/.exec(text) ?? [];
  const count = Number(last) - Number(first) + 1;
  if (!(count >= 1)) throw new InputError(`--seeds must be a seed or a rising range such as 0..99, not "${text}"`);
  if (count > MAX_RACES) throw new InputError(`--seeds names ${count} races; the limit is ${MAX_RACES}`);
  return { first: Number(first), count };
}

export const delayOption = {
  delay: valued("Seconds by which policies see the other rider late", {
    defaultDescription: `0, or ${FAIR.reactionSeconds} under the fair rules`,
  }),
};

export function delayFrom(flags: Flags, rules: Rules): number {
  const least = rules === "fair" ? FAIR.reactionSeconds : 0;
  const delay = flags.delay === undefined ? least : numberFlag(flags, "delay", raceFields.delay);
  if (delay < least) {
    throw new InputError(
      `--delay cannot be ${delay}: under the fair rules riders see each other at least ${least} s late`,
    );
  }
  return delay;
}

/** A seeded rival varies by itself. Two fixed policies would ride one race on every seed, so their start varies. */
export function jitterFrom(flags: Flags, rules: Rules, isSeededRival: boolean): number {
  if (flags.jitter === undefined) return isSeededRival ? 0 : 1;
  const jitter = numberFlag(flags, "jitter", raceFields.jitter);
  if (rules === "fair" && jitter !== 1) {
    throw new InputError(`--jitter cannot be ${jitter}: under the fair rules the seed always varies the start in full`);
  }
  return jitter;
}
