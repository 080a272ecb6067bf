import { dirname, sep } from "node:path";
import { Piscina } from "piscina";
import { messageOf } from "../../../env/core/errors.ts";
import { BEATS, createPulse, SEAT } from "./pulse.ts";
import type { Source } from "./sources.ts";
import type * as worker from "./worker.ts";

/** Looks are counted, not seconds, so that a machine that stalls or sleeps fails nobody. */
const LOOKS = 10;
const HEAP_LIMIT_MB = 2048;

type Jobs = typeof worker;
type JobOf<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0];
/** A failure's `seat` is 0 if the job's own policy ran last, and counts its opponents from 1. */
export type Outcome<Name extends keyof Jobs> =
  { value: Awaited<ReturnType<Jobs[Name]>> } | { cause: string; seat: number };

export interface Supervision {
  workers: number;
  hangSeconds: number;
  onJobDone?: () => void;
}

interface Thread {
  pool: Piscina;
  pulse: Uint32Array;
}

function startThread(): Thread {
  const pulse = createPulse();
  const pool = new Piscina({
    filename: new URL("./worker.js", import.meta.url).href,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: Infinity,
    workerData: pulse,
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB },
  });
  // A failure during a job rejects that job. One after it changes nothing.
  pool.on("error", () => {});
  return { pool, pulse };
}

async function runWatched({ pool, pulse }: Thread, name: string, job: unknown, hangSeconds: number): Promise<unknown> {
  const stop = new AbortController();
  let [lastPulse, stillLooks] = [0, 0];
  const look = (): void => {
    const now = Atomics.load(pulse, BEATS);
    stillLooks = now !== 0 && now === lastPulse ? stillLooks + 1 : 0;
    lastPulse = now;
    if (stillLooks >= LOOKS) stop.abort();
  };
  const timer = setInterval(look, (1000 * hangSeconds) / LOOKS);
  try {
    return await pool.run(job, { name, signal: stop.signal });
  } catch (error) {
    throw stop.signal.aborted ? new Error(`it hung: no progress for ${hangSeconds} s`) : error;
  } finally {
    clearInterval(timer);
  }
}

/** Published boards must not depend on where the files lay. */
const causeOf = (error: unknown, { path }: Source): string => messageOf(error).replaceAll(dirname(path) + sep, "");

/**
 * Gives each job's value, or why it has none. A job that runs a user's file is the last in its thread, so that
 * nothing it changes there can reach another entry.
 */
export async function runJobs<Name extends keyof Jobs>(
  name: Name,
  jobs: readonly JobOf<Name>[],
  { workers, hangSeconds, onJobDone }: Supervision,
): Promise<Outcome<Name>[]> {
  const outcomes: Outcome<Name>[] = [];
  const waiting = jobs.entries();
  const takeJobs = async (): Promise<void> => {
    let thread: Thread | undefined;
    try {
      for (const [index, job] of waiting) {
        thread ??= startThread();
        const { source } = job;
        if (source) {
          const { pulse } = thread;
          outcomes[index] = (await runWatched(thread, name, job, hangSeconds).then(
            (value) => ({ value }),
            (error) => ({ cause: causeOf(error, source), seat: Atomics.load(pulse, SEAT) }),
          )) as Outcome<Name>;
          await thread.pool.destroy();
          thread = undefined;
        } else outcomes[index] = { value: await thread.pool.run(job, { name }) };
        onJobDone?.();
      }
    } finally {
      await thread?.pool.destroy();
    }
  };
  await Promise.all(Array.from({ length: workers }, takeJobs));
  return outcomes;
}
