/** The threads in which trials, boards and all users' code run. A thread that hangs or fails is ended and replaced. */
import { type ResourceLimits, Worker } from "node:worker_threads";
import { InputError, messageOf } from "../../env/core/errors.ts";
import { errorOf } from "./failure.ts";
import { createHeartbeat, HANG_SECONDS, type HangLimit, lastLabelOf, watchForHang } from "./heartbeat.ts";
import { type Job, replyOf, scriptOf, type ThreadData, type ThreadMessage } from "./thread.ts";

/** The job of calling `work`, which the module at the URL `module` must export under its own name. */
export const jobOf = <Input, Value>(
  module: string,
  work: (input: Input, context: never) => Promise<Value>,
  input: NoInfer<Input>,
): Job<Value> => ({ module, name: work.name, input });

export interface PoolOptions {
  /** The most threads at once. */
  size: number;
  /** Plain data for the jobs' context, which is copied only once for each thread. */
  shared?: unknown;
  resourceLimits?: ResourceLimits;
  /** What a thread prints goes to stderr, until it has printed this much. */
  mostPrintedBytes?: number;
}

export interface JobOptions<Report> extends HangLimit {
  onReport?(report: Report): void;
}

export interface Thread {
  /** Returns or throws as the job does. A hang is an `InputError`, and the thread's death a `Crash`. */
  run<Value, Report = never>(job: Job<Value>, options?: JobOptions<Report>): Promise<Value>;
  /** The label of the users' code that ran last. */
  culprit(): string;
}

/** A thread exited, ran out of memory, or met an error that nothing could catch. */
class Crash extends Error {}

/** Started from text, since a thread would inherit an `--input-type` that Node refuses for a file. */
const ENTRY = `import(${JSON.stringify(new URL("./thread.js", import.meta.url))}).then(({ takeJobs }) => takeJobs());`;

function startThread({ shared, resourceLimits, mostPrintedBytes = Infinity }: PoolOptions) {
  const heartbeat = createHeartbeat();
  const workerData: ThreadData = { heartbeat, shared, mostPrintedBytes };
  const worker = new Worker(ENTRY, { eval: true, workerData, resourceLimits });
  let current: { resolve(value: never): void; reject(error: Error): void; onReport?(report: never): void } | undefined;
  let ending: Promise<unknown> | undefined;
  /** A job that failed may have left half of a plug-in loaded, so any failure ends the thread. */
  const fail = (error: Error): void => {
    ending ??= worker.terminate();
    current?.reject(error);
  };
  const crash = (cause: unknown): void => fail(new Crash(`its thread failed: ${messageOf(cause)}`, { cause }));
  worker.on("error", crash).on("exit", (code) => crash(`worker exited with code: ${code}`));
  worker.on("message", async (message: ThreadMessage) => {
    if ("compile" in message) message.answer.postMessage(await replyOf(() => scriptOf(...message.compile)));
    else if ("failure" in message) fail(errorOf(message.failure));
    else if ("report" in message) current?.onReport?.(message.report as never);
    else current?.resolve(message.value as never);
  });
  const culprit = (): string => lastLabelOf(heartbeat);

  async function run<Value, Report>(job: Job<Value>, { onReport, ...limit }: JobOptions<Report> = {}): Promise<Value> {
    const advice = `no progress for ${limit.hangSeconds} s. If it is only slow, raise --hang-seconds`;
    const endWatch = watchForHang(heartbeat, limit, () => fail(new InputError(`${culprit()} hung: ${advice}`)));
    worker.ref();
    try {
      return await new Promise<Value>((resolve, reject) => {
        current = { resolve, reject, onReport };
        worker.postMessage(job, job.transfer);
      });
    } finally {
      endWatch();
      if (!ending) worker.unref();
    }
  }
  return { run, culprit, group: "", isAlive: () => !ending, end: () => (ending ??= worker.terminate()) };
}

export interface Pool {
  /**
   * Lends `work` a thread, once one is free.
   *
   * @param group Names the users' code that the work loads, or is empty for none. A thread cannot unload code, nor undo
   * what it did, so one that has served a group never serves another.
   */
  use<Value>(group: string, work: (thread: Thread) => Promise<Value>): Promise<Value>;
  /** Ends the threads, and fails any jobs that they still run. */
  close(): Promise<unknown>;
}

export function createPool(options: PoolOptions): Pool {
  type OwnThread = ReturnType<typeof startThread>;
  const [idle, lent] = [new Set<OwnThread>(), new Set<OwnThread>()];
  const waiting = new Map<string, ((thread: OwnThread) => void)[]>();

  /** A new thread must load and compile the engine again. So a group keeps its thread, and gets a second one last. */
  function nextGroup(): string {
    const kept = [...idle].find(({ group }) => waiting.has(group));
    if (kept) return kept.group;
    const groups = [...waiting.keys()];
    return groups.find((group) => ![...lent].some((thread) => thread.group === group)) ?? groups[0];
  }

  function takeThread(group: string): OwnThread {
    const free = [...idle];
    const fitting = free.find((thread) => thread.group === group) ?? free.find((thread) => thread.group === "");
    const taken = fitting ?? (idle.size + lent.size >= options.size ? free[0] : undefined);
    if (taken) idle.delete(taken);
    if (fitting?.isAlive()) return fitting;
    void taken?.end();
    return startThread(options);
  }

  function lendThreads(): void {
    while (waiting.size > 0 && lent.size < options.size) {
      const group = nextGroup();
      const thread = Object.assign(takeThread(group), { group });
      lent.add(thread);
      waiting.get(group)?.shift()?.(thread);
      if (waiting.get(group)?.length === 0) waiting.delete(group);
    }
  }

  return {
    async use(group, work) {
      const thread = await new Promise<OwnThread>((lend) => {
        if (!waiting.get(group)?.push(lend)) waiting.set(group, [lend]);
        // After a turn, so that the choice sees all the work that is asked for at once.
        queueMicrotask(lendThreads);
      });
      try {
        return await work(thread);
      } finally {
        lent.delete(thread);
        idle.add(thread);
        lendThreads();
      }
    },
    close() {
      waiting.clear();
      return Promise.all([...idle, ...lent].map((thread) => thread.end()));
    },
  };
}

/** Lends `work` a pool, and closes it afterwards. */
export async function withPool<Value>(options: PoolOptions, work: (pool: Pool) => Promise<Value>): Promise<Value> {
  const pool = createPool(options);
  try {
    return await work(pool);
  } finally {
    await pool.close();
  }
}

/**
 * Runs one job that loads users' code, in a new thread, so that a hang, an exit or a timer ends with it. In the main
 * thread, a hang could not even be interrupted.
 */
export const runIsolated = <Value>(
  job: Job<Value>,
  hangSeconds = HANG_SECONDS,
  countsCpuTime = false,
): Promise<Value> =>
  withPool({ size: 1 }, (pool) =>
    pool.use("", ({ run, culprit }) =>
      run(job, { hangSeconds, countsCpuTime }).catch((error) => {
        if (!(error instanceof Crash && culprit())) throw error;
        throw new InputError(`${culprit()} failed: ${messageOf(error.cause)}`);
      }),
    ),
  );
