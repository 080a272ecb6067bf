/** What every way of running trials shares: its interface, and a trial that can stop and go on. */
import { Interrupted } from "../host/failure.ts";
import type { MetricsRow } from "../store/records.ts";
import type { Outcome, TrialState } from "../store/trial-store.ts";
import { runSearchTrial } from "./search-trial.ts";
import type { Trial } from "./spec/trials.ts";
import { runTrial, type TrialHost } from "./trial.ts";

const PROGRESS_MS = 100;

/** Left alone, V8 enlarges a busy thread's young heap as time passes, so a long grid would need more memory. */
export const TRIAL_MEMORY = { maxYoungGenerationSizeMb: 12 };

export interface Execution {
  /** The run's folder. */
  dir: string;
  checkpointSeconds: number;
  /** The longest that users' code may show no sign of life. */
  hangSeconds: number;
  signal: AbortSignal;
  /** `metrics` holds all of the trial's rows so far. */
  onSteps(trial: Trial, steps: number, metrics: MetricsRow[]): void;
  /** Stores a finished trial. */
  onOutcome(trial: Trial, outcome: Outcome): void;
}

/**
 * Runs trials somewhere. One trial's failure does not end the others: it settles once all have ended, and then
 * rejects with the first failure.
 */
export type Executor = (trials: readonly Trial[], execution: Execution) => Promise<void>;

export interface TrialControl extends Pick<TrialHost, "evaluate" | "startTeam"> {
  loadState(): TrialState | undefined | Promise<TrialState | undefined>;
  saveState(state: TrialState): void | Promise<void>;
  saveLastState?(state: TrialState): void;
  checkpointSeconds: number;
  shouldStop(): boolean;
  /** `metrics` holds all of the trial's rows so far. */
  onSteps(steps: number, metrics: MetricsRow[]): void;
  /** Called after each slice of work, before the trial asks whether to stop. */
  onAdvance?(state: TrialState): Promise<void>;
}

/** Runs a trial from its last checkpoint, and stores a new one now and then, and before it stops early. */
export async function runResumable(trial: Trial, control: TrialControl): Promise<Outcome> {
  if (control.shouldStop()) throw new Interrupted();
  const resume = await control.loadState();
  if (resume) control.onSteps(resume.steps, resume.metrics);
  let savedMs = performance.now();
  let reportedMs = -Infinity;
  return (trial.stages ? runSearchTrial : runTrial)(trial, {
    resume,
    evaluate: control.evaluate,
    startTeam: control.startTeam,
    async onAdvance(state) {
      await control.onAdvance?.(state);
      if (state.canGoOn && !trial.stages) control.saveLastState?.(state);
      const stopping = control.shouldStop();
      if (stopping || performance.now() - savedMs >= 1000 * control.checkpointSeconds) {
        await control.saveState(state);
        savedMs = performance.now();
      }
      if (stopping) throw new Interrupted();
      if (state.spent || performance.now() - reportedMs >= PROGRESS_MS) {
        control.onSteps(state.steps, state.metrics);
        reportedMs = performance.now();
      }
    },
  });
}
