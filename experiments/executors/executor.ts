import type { TrialOutcome } from "../runner/trial.ts";
import type { Trial } from "../spec/spec.ts";

export interface Execution {
  /** The run's folder. */
  dir: string;
  checkpointSeconds: number;
  /** The longest that users' code may show no sign of life. */
  hangSeconds: number;
  signal: AbortSignal;
  onSteps(trial: Trial, steps: number): void;
  /** Stores a finished trial. */
  onOutcome(trial: Trial, outcome: TrialOutcome): void;
}

/**
 * Runs trials somewhere. One trial's failure does not end the others: it settles once all have ended, and then
 * rejects with the first failure.
 */
export type Executor = (trials: readonly Trial[], execution: Execution) => Promise<void>;
