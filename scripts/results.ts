/**
 * Regenerates results/. With no argument it runs every spec, with names only those, and with `boards` none.
 * `open-panel` makes that panel anew, and rides only what the published boards then lack.
 */

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError, messageOf } from "../env/core/errors.ts";
import { unknownName } from "../env/core/validate.ts";
import { RESULTS_DIR } from "../experiments/boards/index.ts";
import { readPublishedBoards } from "../experiments/boards/published.ts";
import { panelPath } from "../experiments/games/sprint/boards/panel.ts";
import { runSpec } from "../experiments/run/run.ts";
import { prettyJson, readJson, writeWhole } from "../experiments/store/files.ts";
import { parseWrittenSpec, type Spec } from "../experiments/store/spec.ts";
import { STATES_DIR } from "../experiments/store/trial-store.ts";
import { warn } from "./cli/flags.ts";
import { progressLine } from "./cli/progress.ts";
import { leaderboard } from "./commands/leaderboard.ts";
import { makeOpenPanel } from "./open-panel.ts";

const SPECS_DIR = join("experiments", "specs");
const STAGING_DIR = join("runs", ".results");
const [ONLY_BOARDS, OPEN_PANEL] = ["boards", "open-panel"];

function chosenSpecs(words: string[]): { name: string; spec: Spec }[] {
  const nameOf = (file: string): string => basename(file, ".json");
  const files = readdirSync(SPECS_DIR).filter((file) => file.endsWith(".json"));
  const known = files.map(nameOf).sort();
  const names =
    words.length === 0 ? known : words.filter((word) => word !== ONLY_BOARDS && word !== OPEN_PANEL).map(nameOf);
  return names.map((name) => {
    if (!known.includes(name)) throw unknownName("spec", name, [...known, ONLY_BOARDS, OPEN_PANEL]);
    return { name, spec: readJson(join(SPECS_DIR, `${name}.json`), parseWrittenSpec) };
  });
}

/** The old run stays where it is until the new one is complete. */
async function regenerate(name: string, spec: Spec): Promise<void> {
  const [fresh, retired] = ["new", "old"].map((age) => join(STAGING_DIR, age, name));
  const published = join(RESULTS_DIR, name);
  const remove = (dir: string): void => rmSync(dir, { recursive: true, force: true });
  remove(fresh);
  const progress = progressLine(name);
  const options = { out: fresh, baseDir: SPECS_DIR, onProgress: progress.update, onWarning: warn };
  const { digest } = await runSpec(spec, options).finally(progress.end);
  remove(join(fresh, STATES_DIR));

  for (const dir of [RESULTS_DIR, join(STAGING_DIR, "old")]) mkdirSync(dir, { recursive: true });
  if (existsSync(published)) {
    remove(retired);
    renameSync(published, retired);
  }
  renameSync(fresh, published);
  remove(retired);
  console.log(`${published}: ${digest}`);
}

/** The rows and the cached races that were ridden against the old one go too. */
function replaceOpenPanel(): void {
  writeWhole(panelPath("open-field"), prettyJson(makeOpenPanel()));
  const stored = readPublishedBoards();
  const boards = stored?.boards.filter(({ kind }) => kind !== "open-field");
  writeWhole(join(RESULTS_DIR, "leaderboard.json"), prettyJson({ ...stored, boards }));
  process.env.DERNY_CACHE = join(STAGING_DIR, "cache");
  rmSync(process.env.DERNY_CACHE, { recursive: true, force: true });
}

try {
  const words = process.argv.slice(2);
  for (const { name, spec } of chosenSpecs(words)) await regenerate(name, spec);
  if (words.includes(OPEN_PANEL)) replaceOpenPanel();
  const fresh = words.join() !== OPEN_PANEL;
  console.log((await leaderboard.run({ out: RESULTS_DIR, force: true, fresh, alone: true })).text);
} catch (error) {
  console.error(`results: ${messageOf(error)}`);
  process.exitCode = error instanceof InputError ? 2 : 1;
}
