/** Threads for the local pool and for a queue's worker. A job's error comes back with its class. */
import type { MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import { messageOf } from "../../env/core/errors.ts";
import { errorOf, type Failure, failureOf } from "./failure.ts";

/** Left alone, V8 enlarges a busy worker's young heap as time passes, so a long grid would need more memory. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 12 };

export type Reply<Value> = { value: Value } | { failure: Failure };

/** Starts `count` threads, which run the functions that `module` exports. Each of those is made by `threadTask`. */
export function startThreads(module: URL, count: number, workerData?: unknown): Piscina {
  const pool = new Piscina({
    filename: module.href,
    minThreads: count,
    maxThreads: count,
    workerData,
    recordTiming: false,
    resourceLimits: RESOURCE_LIMITS,
  });
  // A thread that fails with a task rejects that task. One that fails while idle is replaced.
  pool.on("error", () => {});
  return pool;
}

/** Makes `work` a function that `runTask` can call from another thread. */
export function threadTask<Job, Value>(work: (job: Job) => Promise<Value>): (job: Job) => Promise<Reply<Value>> {
  return async (job) => {
    try {
      return { value: await work(job) };
    } catch (error) {
      return { failure: failureOf(error) };
    }
  };
}

/** Gives `job`, and any `ports` in it, to the export called `name` on a free thread. Returns or throws as that does. */
export async function runTask<Value>(pool: Piscina, name: string, job: unknown, ports?: MessagePort[]): Promise<Value> {
  const reply: Reply<Value> = await pool.run(job, { name, transferList: ports }).catch((cause) => {
    throw new Error(`the trial's thread failed: ${messageOf(cause)}`, { cause });
  });
  if ("failure" in reply) throw errorOf(reply.failure);
  return reply.value;
}
