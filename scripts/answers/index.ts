/** Regenerates docs/sprint-answers.md and its charts from the champion's races. */

import { join } from "node:path";
import yargs from "yargs";
import { InputError, messageOf } from "../../env/core/errors.ts";
import { seedsIn } from "../../env/core/random.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { checkRules, type NamedPolicy, readsOthersLegs } from "../../experiments/games/sprint/races.ts";
import { loadPolicies } from "../../experiments/host/code.ts";
import { writeWhole } from "../../experiments/store/files.ts";
import { publishedRun } from "../../experiments/store/published.ts";
import { readRun } from "../../experiments/store/run-folder.ts";
import { OPEN_CHAMPION } from "../../planning/sprint/advice.ts";
import { policyFrom, seedsFrom } from "../cli/racing.ts";
import { measureAnswers } from "./measure.ts";
import { answerFiles } from "./page.ts";
import { type Arms, measureUnequal } from "./unequal.ts";

const NO_RIDER = "none";

const text = (describe: string, fallback: string) =>
  ({ describe, default: fallback, type: "string", requiresArg: true }) as const;

const readFlags = () =>
  yargs(process.argv.slice(2))
    .usage("npm run answers -- [options]")
    .options({
      champion: text("The rider, as file.mjs, file.mjs#name or a script", "results/sprint-champion/policies.mjs"),
      flat: text(`The rider trained without banking, or ${NO_RIDER}`, "results/sprint-champion-flat/policies.mjs"),
      open: text(`The rider for legs that differ, or ${NO_RIDER}`, OPEN_CHAMPION),
      sighted: text(
        `The run that trains it on, with and without sight of the other's legs, or ${NO_RIDER}`,
        publishedRun("sprint-open-sighted") ? "results/sprint-open-sighted" : NO_RIDER,
      ),
      seeds: text("The seeds, as A..B", "0..999"),
      out: text("The folder for the page, with its charts in images/", "docs"),
    })
    .parserConfiguration({ "duplicate-arguments-array": false, "boolean-negation": false })
    .strict()
    .version(false)
    .fail((message) => {
      throw new InputError(message);
    })
    .parseSync();

async function riderFrom(reference: string): Promise<NamedPolicy> {
  const rider = await policyFrom(reference, true);
  checkRules(rider.name, rider.policy, "fair");
  return rider;
}

/** An arm is known by what its network reads, and a pair by its training seed. */
async function armsIn(dir: string): Promise<Arms[]> {
  const { trials } = readRun(dir).result;
  const policies = await loadPolicies(join(dir, "policies.mjs"), { trust: true });
  const riders = trials.map(({ name, seed }) => ({ name, seed, policy: policies[name] as SprintPolicy }));
  const [sighted, blind] = [true, false].map((sees) => riders.filter(({ policy }) => readsOthersLegs(policy) === sees));
  return sighted.flatMap((one) => blind.filter(({ seed }) => seed === one.seed).map((other): Arms => [one, other]));
}

try {
  const flags = readFlags();
  const seeds = seedsFrom(flags);
  const champion = await riderFrom(flags.champion);
  const flatRider = flags.flat === NO_RIDER ? null : await riderFrom(flags.flat);
  const open = flags.open === NO_RIDER ? undefined : await riderFrom(flags.open);
  const arms = open && flags.sighted !== NO_RIDER ? await armsIn(flags.sighted) : null;
  const answers = measureAnswers(champion, flatRider, seeds);
  const files = await answerFiles(answers, open && measureUnequal(open, arms, seedsIn(seeds)));
  for (const [path, content] of Object.entries(files)) {
    writeWhole(join(flags.out, path), content);
    console.log(join(flags.out, path));
  }
} catch (error) {
  console.error(`answers: ${messageOf(error)}`);
  process.exitCode = error instanceof InputError ? 2 : 1;
}
