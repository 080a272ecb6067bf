/** What runs inside each of the pool's threads: it takes one job at a time. */
import { once } from "node:events";
import { writeSync } from "node:fs";
import { MessageChannel, type MessagePort, parentPort, workerData } from "node:worker_threads";
import { type CompileOptions, compileFile, type Script } from "./bundle.ts";
import { errorOf, type Failure, failureOf } from "./failure.ts";
import { type Heartbeat, startHeartbeat } from "./heartbeat.ts";

/** What a job's function gets beside its input. */
export interface JobContext<Report = unknown, Shared = unknown> {
  /** Tells the job's caller of its progress. Every report arrives before the result. */
  report(report: Report): void;
  /** What the pool gave each of its threads as it started. */
  shared: Shared;
}

/** A call of a function that a module exports. Its input and its result are plain data. */
export interface Job<Value = unknown> {
  /** The module's URL. */
  module: string;
  name: string;
  input: unknown;
  /** Ports in the input, which move to the thread. */
  transfer?: MessagePort[];
  /** Never set: it carries the type of the result. */
  result?: Value;
}

export interface ThreadData {
  heartbeat: Heartbeat;
  shared: unknown;
  mostPrintedBytes: number;
}

export type Reply<Value = unknown> = { value: Value } | { failure: Failure };
export type ThreadMessage = Reply | { report: unknown } | { compile: [string, CompileOptions]; answer: MessagePort };

/** What `work` returns or throws, as data that can leave its thread. */
export async function replyOf<Value>(work: () => Promise<Value>): Promise<Reply<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

let parent: MessagePort | undefined;

/** Whether this is one of a pool's threads, which is watched, and derny's own to change. */
export const isPoolThread = (): boolean => parent !== undefined;

/** A pool's thread asks its parent, so that one compiler serves the whole process. */
export async function scriptOf(path: string, options: CompileOptions): Promise<Script> {
  if (!parent) return compileFile(path, options);
  const { port1: inbox, port2: answer } = new MessageChannel();
  parent.postMessage({ compile: [path, options], answer } satisfies ThreadMessage, [answer]);
  const [reply] = (await once(inbox, "message")) as [Reply<Script>];
  inbox.close();
  if ("failure" in reply) throw errorOf(reply.failure);
  return reply.value;
}

/** A thread's own streams wait for it to be idle, and would lose all that a policy prints before it hangs. */
function printToStderr(bytesLeft: number): void {
  const write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const bytes = Buffer.from(bytesLeft > 0 ? chunk : "");
    bytesLeft -= bytes.length;
    for (let written = 0; written < bytes.length; ) {
      try {
        written += writeSync(2, bytes, written);
      } catch (error) {
        // A full pipe is tried again. A closed one is no fault of the policy's.
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN") break;
      }
    }
    rest.find((argument) => typeof argument === "function")?.();
    return true;
  };
  process.stdout.write = write;
  process.stderr.write = write;
}

export function takeJobs(): void {
  const { heartbeat, shared, mostPrintedBytes } = workerData as ThreadData;
  const port = parentPort as MessagePort;
  parent = port;
  printToStderr(mostPrintedBytes);
  const context: JobContext = { shared, report: (report) => port.postMessage({ report } satisfies ThreadMessage) };
  const modules: Record<string, Record<string, (input: unknown, context: JobContext) => unknown>> = {};
  port.on("message", async ({ module, name, input }: Job) => {
    startHeartbeat(heartbeat);
    const reply = await replyOf(async () => {
      modules[module] ??= await import(module);
      return modules[module][name](input, context);
    });
    port.postMessage(reply);
  });
}
