import { InputError } from "../../env/core/errors.ts";
import { TEST_SEEDS } from "../../env/core/random.ts";
import { unknownName } from "../../env/core/validate.ts";
import { POLICIES, SCRIPTS, type ScriptName } from "../../env/sprint/policies.ts";
import { raceFields } from "../../env/sprint/race.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import type { SeedRange } from "../../experiments/games/game.ts";
import type { Entrant } from "../../experiments/games/sprint/races.ts";
import { checkGame, loadPolicy, splitReference } from "../../experiments/spec/code.ts";
import { type Flags, valued } from "./command.ts";
import { numberFlag, textFlag } from "./flags.ts";

const MAX_RACES = 1_000_000;

export const POLICY_ARGUMENT = `A scripted policy (${SCRIPTS.fair.join(", ")}), or file.mjs#name`;

export async function entrantFrom(text: string, otherNames: readonly string[] = []): Promise<Entrant> {
  const reference = splitReference(text);
  if (reference) {
    const { name, policy } = await loadPolicy(reference.path, reference.name);
    checkGame(name, policy, "Sprint-v1");
    return { name, policy: policy as SprintPolicy };
  }
  if (!Object.hasOwn(POLICIES, text))
    throw unknownName("policy", text, [...otherNames, ...SCRIPTS.fair, "file.mjs#name"]);
  return { name: text, policy: POLICIES[text as ScriptName] };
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
  delay: valued("Seconds by which policies see the other rider late", { defaultDescription: "0" }),
};
export const delayFrom = (flags: Flags): number => numberFlag(flags, "delay", raceFields.delay);
