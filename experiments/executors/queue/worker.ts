import { once } from "node:events";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "bullmq";
import { messageOf } from "../../../env/core/errors.ts";
import { VERSION } from "../../store/version.ts";
import { errorOf, failureOf } from "../failure.ts";
import type { Address } from "./address.ts";
import { modulesIn } from "./code-folder.ts";
import { type Connection, type Listeners, withConnection } from "./connection.ts";
import { type Envelope, KEEP_SECONDS, KEYS, PREFIX, QUEUE_NAME, readRequest } from "./protocol.ts";
import { trialThreads } from "./trial-threads.ts";

/** A killed worker's trial moves on once its lock has lapsed and a check has seen that. */
const RECOVERY = { lockDuration: 10_000, stalledInterval: 2000, maxStalledCount: 10, runRetryDelay: 1000 };
const HEARTBEAT = { everyMs: 1000, lastsSeconds: 5 };
/** How long a worker that is stopping waits for Redis to take its trials back. */
const HAND_BACK_MS = 3000;

export interface WorkerOptions extends Listeners {
  /** Trials at a time. */
  workers: number;
  /** The only folder whose plug-ins and policy files may run. */
  codeDir?: string;
  onEvent(line: string): void;
}

/** Sets keys, and keeps only the newest value of each while Redis is slow or away, so that memory stays flat. */
function latestWriter({ redis, describe }: Connection, { onWarning }: Listeners) {
  const unsent = new Map<string, { value: string; seconds: number }>();
  let isSending = false;
  const sendAll = async (): Promise<void> => {
    isSending = true;
    for (const [key, { value, seconds }] of unsent) {
      unsent.delete(key);
      await redis.set(key, value, "EX", seconds).catch((error) => {
        if (redis.status !== "end") onWarning?.(describe(error));
      });
    }
    isSending = false;
  };
  return {
    set(key: string, value: string, seconds: number): void {
      unsent.set(key, { value, seconds });
      if (!isSending) void sendAll();
    },
    /** Settles when a key's newest value has been sent. Redis runs later commands after it. */
    async sent(key: string): Promise<void> {
      while (unsent.has(key)) await redis.ping();
    },
  };
}

async function takeJobs(connection: Connection, options: WorkerOptions, label: string): Promise<number> {
  const { bullmq, redis, describe } = connection;
  const { workers, codeDir, signal, onEvent, onWarning } = options;
  const writer = latestWriter(connection, options);
  const threads = trialThreads();
  const stopFlags = new Map<string, Int32Array>();
  const computing = new Set<Promise<unknown>>();
  let finished = 0;

  const stop = (jobId: string): void => {
    const stopFlag = stopFlags.get(jobId);
    if (stopFlag) Atomics.store(stopFlag, 0, 1);
  };

  async function compute(id: string, data: unknown): Promise<Envelope | undefined> {
    const request = readRequest(data);
    const checkpoint = await redis.get(KEYS.checkpoint(id));
    if (signal.aborted) return undefined;
    // A Redis that lost its data can hand out a job that is still running here.
    stop(id);
    const stopFlag = new Int32Array(new SharedArrayBuffer(4));
    stopFlags.set(id, stopFlag);
    const name = JSON.stringify(request.trial.name);
    onEvent(`${checkpoint === null ? "Started" : "Resumed"} ${name}`);
    const running = threads.run({ ...request, codeDir, checkpoint, stopFlag }, ({ kind, value }) =>
      writer.set(KEYS[kind](id), value, KEEP_SECONDS),
    );
    computing.add(running);
    const result = await running.finally(() => {
      computing.delete(running);
      if (stopFlags.get(id) === stopFlag) stopFlags.delete(id);
    });
    await Promise.all([writer.sent(KEYS.checkpoint(id)), writer.sent(KEYS.steps(id))]);
    onEvent(`${result ? "Finished" : "Handed back"} ${name}`);
    return result;
  }

  async function processJob(job: Job, token?: string): Promise<Envelope> {
    const result = await compute(job.id as string, job.data).catch(async (error) => {
      if (redis.status === "end") return undefined;
      onWarning?.(`a job failed: ${messageOf(error)}`);
      const failure = { ...failureOf(error), message: `on ${hostname()}: ${messageOf(error)}` };
      // BullMQ keeps only the text of an error. The job's progress holds any JSON, so the submitter reads it there.
      await job.updateProgress(failure).catch(() => {});
      throw errorOf(failure);
    });
    if (result) return result;
    // This fails if the lock is lost, and then the job is no longer this worker's to give back.
    await job.moveToWait(token).catch(() => {});
    throw new bullmq.WaitingError();
  }

  const worker = new bullmq.Worker(QUEUE_NAME, processJob, {
    connection: redis,
    prefix: PREFIX,
    concurrency: workers,
    ...RECOVERY,
  });
  worker.on("completed", () => finished++);
  worker.on("lockRenewalFailed", (jobIds) => jobIds.forEach(stop));
  worker.on("error", (error) => {
    // A lost connection is reported once, not at every attempt to restore it.
    if (redis.status === "ready" && !signal.aborted && !("syscall" in error)) onWarning?.(describe(error));
  });
  const beat = (): void => writer.set(KEYS.heartbeat, VERSION, HEARTBEAT.lastsSeconds);
  const heartbeat = setInterval(beat, HEARTBEAT.everyMs);
  beat();
  onEvent(`derny ${VERSION} takes trials from ${label}, ${workers} at a time`);

  if (!signal.aborted) await once(signal, "abort");
  clearInterval(heartbeat);
  const handedBack = worker.close();
  for (const jobId of stopFlags.keys()) stop(jobId);
  await Promise.allSettled(computing);
  await Promise.race([handedBack, sleep(HAND_BACK_MS, undefined, { ref: false })]);
  await threads.close();
  return finished;
}

/** Runs the queue's trials until the signal aborts, then hands back the unfinished ones. Gives how many it finished. */
export async function serveQueue(address: Address, options: WorkerOptions): Promise<number> {
  // A misspelt folder should stop the worker now, and not fail a run later.
  if (options.codeDir !== undefined) modulesIn(options.codeDir);
  return withConnection(address, options, (connection) => takeJobs(connection, options, address.label));
}
