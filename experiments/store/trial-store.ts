import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PolicySource } from "../../agents/export/source.ts";
import { readingFrom } from "../../env/core/errors.ts";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint.ts";
import { writeWhole } from "./files.ts";
import type { MetricsRow, TrialResult } from "./records.ts";
import type { AttemptResult } from "./study.ts";

/** Inside a run folder, until the run is complete. */
export const WORK_DIR = "unfinished";

/** Holds each finished trial's last state, from which a larger budget goes on. */
export const STATES_DIR = "states";

export const lastStatePath = (runDir: string, trialIndex: number): string =>
  join(runDir, STATES_DIR, `trial-${trialIndex}.checkpoint`);

/** Their paths, from the run's folder. */
export function statesIn(runDir: string): string[] {
  const names = existsSync(join(runDir, STATES_DIR)) ? readdirSync(join(runDir, STATES_DIR)) : [];
  return names.filter((name) => /^trial-\d+\.checkpoint$/.test(name)).map((name) => join(STATES_DIR, name));
}

export const metricsLines = (rows: readonly MetricsRow[]): string =>
  rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** What a trial ends with. A trial of a study's search has no policy and no test. */
export type Outcome = TrialOutcome | SearchOutcome;

export interface TrialStore {
  loadState(): TrialState | undefined;
  saveState(state: TrialState): void;
  loadLastState(): TrialState | undefined;
  saveLastState(state: TrialState): void;
  loadOutcome(): Outcome | undefined;
  saveOutcome(outcome: Outcome): void;
}

export function trialStore(runDir: string, trialIndex: number): TrialStore {
  const pathOf = (kind: string): string => join(runDir, WORK_DIR, `trial-${trialIndex}.${kind}`);
  const load = <T>(path: string): T | undefined =>
    existsSync(path) ? readingFrom(path, () => decodeCheckpoint<T>(readFileSync(path, "utf8"))) : undefined;
  return {
    loadState: () => load(pathOf("checkpoint")),
    saveState(state) {
      writeWhole(pathOf("checkpoint"), encodeCheckpoint(state));
      writeWhole(pathOf("metrics.jsonl"), metricsLines(state.metrics));
    },
    loadLastState: () => load(lastStatePath(runDir, trialIndex)),
    saveLastState: (state) => writeWhole(lastStatePath(runDir, trialIndex), encodeCheckpoint(state)),
    loadOutcome: () => load(pathOf("outcome")),
    saveOutcome(outcome) {
      writeWhole(pathOf("outcome"), encodeCheckpoint(outcome));
      for (const kind of ["checkpoint", "metrics.jsonl"]) rmSync(pathOf(kind), { force: true });
    },
  };
}

/** All that a trial has done so far, as plain data. */
export interface TrialState {
  agent: unknown;
  steps: number;
  spent: boolean;
  /** Only the budget ended it, so a larger one would take it further. */
  canGoOn?: boolean;
  metrics: MetricsRow[];
  best: { steps: number; validation: number; source: PolicySource; details?: unknown } | null;
  seconds: number;
  /** Only in a study's search: its score at each stage so far, and whether the last of them stopped it. */
  stages?: { scores: number[]; isStopped: boolean };
}

export interface TrialOutcome {
  result: TrialResult;
  metrics: MetricsRow[];
  source: PolicySource;
  /** Further members of `POLICIES`, from earlier in the trial. */
  earlier?: { name: string; source: PolicySource }[];
  seconds: number;
  /** The kernels that were in use when it finished. */
  kernels: string;
}

/** A trial's members of `POLICIES`. */
export const policiesOf = ({ result, source, earlier = [] }: TrialOutcome) => [
  { name: result.name, source },
  ...earlier,
];

export interface SearchOutcome {
  result: AttemptResult & { name: string; seed: number };
  metrics: MetricsRow[];
  /** Why it failed. A message may hold paths, and a later release may reword it, so it stays outside the digest. */
  failure?: string;
}
