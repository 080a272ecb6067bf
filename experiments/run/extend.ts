/**
 * Extends a finished run with more seeds, arms, points of the grid or steps. The larger run is made in a folder inside
 * it, from the stored trials and the new ones, and replaces it only when complete. It has the bytes that a new run of
 * its stored spec would have.
 */

import { existsSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../env/core/errors.ts";
import { percent } from "../../env/core/format.ts";
import { storeCode } from "../host/code-files.ts";
import { readBytes, sha256, writeWhole } from "../store/files.ts";
import { dataPathOf, readSources } from "../store/policy-files.ts";
import type { MetricsRow, RunRecord } from "../store/records.ts";
import {
  claimFolder,
  clearWork,
  holdsRunOf,
  isComplete,
  isOfThisRelease,
  isRunFolder,
  MANIFEST,
  makeFolder,
  readManifest,
  readRun,
  readSpec,
  specHash,
} from "../store/run-folder.ts";
import type { ResolvedSpec } from "../store/spec.ts";
import type { Settings } from "../store/study.ts";
import {
  lastStatePath,
  STATES_DIR,
  statesIn,
  type TrialOutcome,
  type TrialState,
  trialStore,
} from "../store/trial-store.ts";
import { fillFolder } from "./fill.ts";
import type { Resolved } from "./spec/resolve.ts";
import { type Trial, trialsOf } from "./spec/trials.ts";
import { refuseStaleRun } from "./stored-scores.ts";
import type { TrialsOptions } from "./trials.ts";

/** Hidden, so that the boards do not take it for a run. Each larger spec has its own, which ends in its hash. */
const EXTENSION_PREFIX = ".extension";

const isFinished = (dir: string): boolean => isRunFolder(dir) && readManifest(dir).digest !== null;

const extensionsIn = (dir: string): string[] =>
  readdirSync(dir)
    .filter((name) => name.startsWith(EXTENSION_PREFIX))
    .map((name) => join(dir, name))
    .filter(isRunFolder);

/** Moves the files, which takes no room on the disk. The manifest goes last, so after a kill it can be done again. */
function adopt(dir: string, extension: string): void {
  clearWork(extension);
  const states = join(extension, STATES_DIR);
  const names = readdirSync(extension).filter((name) => name !== MANIFEST && name !== STATES_DIR);
  // The smaller run's states go, even if none takes their place.
  if (names.length > 0) for (const name of statesIn(dir)) rmSync(join(dir, name));
  if (existsSync(states)) makeFolder(join(dir, STATES_DIR));
  for (const name of [...names, ...statesIn(extension)]) renameSync(join(extension, name), join(dir, name));
  rmSync(states, { recursive: true, force: true });
  renameSync(join(extension, MANIFEST), join(dir, MANIFEST));
  rmdirSync(extension);
}

function discard(extension: string): void {
  // The manifest goes first, so that a half-removed folder is never read.
  rmSync(join(extension, MANIFEST));
  rmSync(extension, { recursive: true });
}

/** All that decides a trial's result. Its place and name in the run do not. */
const identityOf = ({ seed, spec }: Trial): unknown => JSON.parse(JSON.stringify({ ...spec, seeds: [seed] }));

/** For each of `trials`, the index of the same trial among `stored`, or −1. No index is given twice. */
function placesIn(stored: readonly Trial[], trials: readonly Trial[]): number[] {
  const free = new Map(stored.map((trial) => [trial, identityOf(trial)]));
  return trials.map((trial) => {
    const wanted = identityOf(trial);
    for (const [held, identity] of free) {
      if (held.seed !== trial.seed || !isDeepStrictEqual(identity, wanted)) continue;
      free.delete(held);
      return held.index;
    }
    return -1;
  });
}

const includesAll = (trials: readonly Trial[], some: readonly Trial[]): boolean => !placesIn(trials, some).includes(-1);

/** The trials of the run in `dir`. None unless it has the plug-ins that are loaded, and the same search. */
function trialsIn(dir: string, { spec, code }: Resolved, best?: Settings): Trial[] | undefined {
  const stored = readSpec(dir);
  const isComparable = isDeepStrictEqual([stored.plugins, stored.tune], [spec.plugins, spec.tune]);
  return isComparable ? trialsOf(stored, code, best) : undefined;
}

/** Whether the run in `dir` has just these trials, in whatever format its spec is stored. */
export function hasSameTrials(dir: string, resolved: Resolved): boolean {
  const [stored = [], trials] = [trialsIn(dir, resolved), trialsOf(resolved.spec, resolved.code)];
  return stored.length === trials.length && placesIn(stored, trials).every((place, i) => place === i);
}

/** The outcomes from which a finished run was written. */
function outcomesOf(dir: string, { manifest, metrics, result, policies }: RunRecord): TrialOutcome[] {
  const modulePath = join(dir, "policies.mjs");
  const sources = readSources(modulePath, sha256(policies));
  if (!sources) {
    throw new InputError(
      `${dataPathOf(modulePath)} is missing or was changed, so the run cannot be extended; choose another folder`,
    );
  }
  const outcomes: TrialOutcome[] = [];
  for (const { name, source } of sources) {
    const index = outcomes.length;
    if (name !== result.trials[index]?.name) outcomes[index - 1]?.earlier?.push({ name, source });
    else {
      const [seconds, kernels] = [manifest.seconds[index], manifest.kernels?.[index] as string];
      outcomes.push({ result: result.trials[index], metrics: [], source, earlier: [], seconds, kernels });
    }
  }
  for (const row of metrics) outcomes[row.trial].metrics.push(row);
  return outcomes;
}

const renumbered = (metrics: MetricsRow[], trial: number): MetricsRow[] => metrics.map((row) => ({ ...row, trial }));

/** A stored outcome, under the index and name that its trial has in the larger run. */
function renamed(outcome: TrialOutcome, { index, name, variant }: Trial): TrialOutcome {
  const { result, metrics, earlier } = outcome;
  return {
    ...outcome,
    result: { ...result, name, variant },
    metrics: renumbered(metrics, index),
    earlier: earlier?.map((policy) => ({ ...policy, name: name + policy.name.slice(result.name.length) })),
  };
}

function copyLastState(from: string, to: string): void {
  if (existsSync(from)) writeWhole(to, readBytes(from));
}

/** Copies into `extension` the work on `trials` that another extension had done when it was stopped. */
function takeWork(extension: string, trials: readonly Trial[], other: string, itsTrials: readonly Trial[]): void {
  for (const [index, place] of placesIn(itsTrials, trials).entries()) {
    const [from, to] = [trialStore(other, place), trialStore(extension, index)];
    if (to.loadOutcome()) continue;
    const [outcome, state] = [from.loadOutcome(), from.loadState()];
    if (outcome) {
      copyLastState(lastStatePath(other, place), lastStatePath(extension, index));
      to.saveOutcome(renamed(outcome as TrialOutcome, trials[index]));
    } else if (state) goOnFrom(state, extension, index);
  }
}

function goOnFrom(state: TrialState, extension: string, index: number): void {
  const store = trialStore(extension, index);
  if (store.loadOutcome() || state.steps <= (store.loadState()?.steps ?? 0)) return;
  store.saveState({ ...state, metrics: renumbered(state.metrics, index) });
}

/** The spec with the budgets that the run in `dir` has finished on the way to this one's. */
export function withEarlierBudgets(dir: string, spec: ResolvedSpec): ResolvedSpec {
  if (!isRunFolder(dir) || spec.tune) return spec;
  // A kill may have left a finished extension that has still to take the run's place.
  const latest = extensionsIn(dir).find((other) => isFinished(other) && existsSync(join(other, "spec.json"))) ?? dir;
  const [{ budget }, { steps }] = [readSpec(latest), spec.budget];
  if (steps === budget.steps) return { ...spec, budget };
  if (steps < budget.steps || !isFinished(dir)) return spec;
  return { ...spec, budget: { steps, earlier: [...(budget.earlier ?? []), budget.steps] } };
}

function longerRunNote(before: number, trials: readonly Trial[], stateless: number): string {
  const { steps } = trials[0].spec.budget;
  const [from, to] = [before, steps].map((count) => count.toLocaleString("en"));
  const anneals = trials.some(({ spec: { agent } }) => "learningRate" in agent && agent.anneal !== false);
  return [
    `the run goes on from step ${from} to ${to}.`,
    anneals &&
      `Its learning rate had annealed to its end. It rises again, to where a run of ${to} steps has it ` +
        `${percent(before / steps, 0)} of the way through, so the result is not that of a new run of ${to} steps.`,
    stateless > 0 && `With no last state in ${STATES_DIR}/, ${stateless} of its trials first train those steps again.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Gives false unless the locked folder `dir` holds a finished run of some of this spec's trials, and of no others. */
export async function extendIfLarger(dir: string, resolved: Resolved, options: TrialsOptions): Promise<boolean> {
  const { spec, code } = resolved;
  for (const finished of extensionsIn(dir).filter(isFinished)) adopt(dir, finished);
  if (!isFinished(dir) || holdsRunOf(dir, spec) || !isComplete(dir)) return false;
  const run = readRun(dir);
  const { study } = run.result;
  const [stored, trials] = [trialsIn(dir, resolved, study?.best), trialsOf(spec, code, study?.best)];
  const { budget } = run.spec;
  const isLonger = !study && spec.budget.steps > budget.steps;
  // A grid's or an arm's own budget would leave it unclear which trials go on.
  if (isLonger && !trials.every((trial) => isDeepStrictEqual(trial.spec.budget, spec.budget))) return false;
  const asBefore = isLonger ? trials.map((trial) => ({ ...trial, spec: { ...trial.spec, budget } })) : trials;
  if (!stored || (!isLonger && trials.length === stored.length) || !includesAll(asBefore, stored)) return false;
  if (!isOfThisRelease(run.manifest)) {
    const { derny, begunBy = derny } = run.manifest;
    throw new InputError(
      `${dir} holds trials of derny ${begunBy}, and only the release that made a run extends it; choose another folder`,
    );
  }
  await refuseStaleRun(dir, stored, options);
  const outcomes = outcomesOf(dir, run);

  const extension = join(dir, `${EXTENSION_PREFIX}-${specHash(spec)}`);
  const others = extensionsIn(dir)
    .filter((other) => other !== extension && isOfThisRelease(readManifest(other)))
    .map((other) => ({ other, itsTrials: trialsOf(readSpec(other), code, study?.best) }));
  makeFolder(extension);
  claimFolder(extension, spec);
  const places = placesIn(stored, asBefore);
  const kept = trials.filter(({ index }) => places[index] >= 0);
  let stateless = 0;
  for (const trial of kept) {
    const [index, place] = [trial.index, places[trial.index]];
    if (isLonger) {
      const state = trialStore(dir, place).loadLastState();
      if (state) goOnFrom(state, extension, index);
      else stateless++;
    } else {
      copyLastState(lastStatePath(dir, place), lastStatePath(extension, index));
      trialStore(extension, index).saveOutcome(renamed(outcomes[place], trial));
    }
  }
  if (isLonger) options.onWarning?.(longerRunNote(budget.steps, trials, stateless));
  for (const { other, itsTrials } of others) takeWork(extension, trials, other, itsTrials);
  storeCode(dir, code);
  await fillFolder(extension, spec, code, options, study);
  adopt(dir, extension);
  for (const { other, itsTrials } of others) if (includesAll(trials, itsTrials)) discard(other);
  const moved = kept.find(({ index, name }) => name !== stored[places[index]].name);
  if (moved) {
    const before = stored[places[moved.index]].name;
    options.onWarning?.(`the kept trials and their policies have new names: "${before}" is now "${moved.name}"`);
  }
  return true;
}
