import { z } from "zod";
import { type Run, type RunOptions, workersSchema } from "../../experiments/runner/run.ts";
import type { Spec } from "../../experiments/spec/spec.ts";
import { run } from "../../library/run.ts";
import { type Flags, valued } from "./command.ts";
import { numberFlag, textFlag, warn } from "./flags.ts";
import { progressLine } from "./progress.ts";

export const workersOption = {
  workers: valued("Threads; the result does not depend on them", { defaultDescription: "one a core" }),
};
export const runOptions = {
  seed: valued("Run this seed alone"),
  ...workersOption,
  out: valued("The run's folder; one that holds the same run is resumed", { defaultDescription: "under runs/" }),
};

export const QUEUE_VARIABLE = "DERNY_QUEUE";
export const queueOption = (describe: string) => ({
  queue: valued(describe, { defaultDescription: `$${QUEUE_VARIABLE}` }),
});
export const queueFrom = (flags: Flags): string | undefined =>
  textFlag(flags, "queue") ?? (process.env[QUEUE_VARIABLE] || undefined);

export const seedFrom = (flags: Flags): number | undefined => numberFlag(flags, "seed", z.int().min(0).optional());

/** Gives `work` the options that show progress and stop at a checkpoint on Ctrl-C. A second Ctrl-C ends it at once. */
export async function inTerminal<T>(
  label: string,
  flags: Flags,
  work: (options: RunOptions & { workers: number; signal: AbortSignal }) => Promise<T>,
): Promise<T> {
  const workers = numberFlag(flags, "workers", workersSchema);
  const progress = progressLine(label);
  const stop = new AbortController();
  const onSignal = (): void => stop.abort();
  const onWarning = (warning: string): void => {
    progress.end();
    warn(warning);
  };
  process.once("SIGINT", onSignal).once("SIGTERM", onSignal);
  try {
    return await work({ workers, signal: stop.signal, onProgress: progress.update, onWarning });
  } finally {
    process.off("SIGINT", onSignal).off("SIGTERM", onSignal);
    progress.end();
  }
}

export function runInTerminal(label: string, spec: Spec, flags: Flags, more: RunOptions = {}): Promise<Run> {
  return inTerminal(label, flags, (options) => run(spec, { ...options, out: textFlag(flags, "out"), ...more }));
}
