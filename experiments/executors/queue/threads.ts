import { Worker } from "node:worker_threads";
import { InputError } from "../../../env/core/errors.ts";
import { RESOURCE_LIMITS } from "../pool.ts";
import type { Envelope } from "./protocol.ts";
import type { ThreadJob, ThreadMessage } from "./thread-entry.ts";

export type OnReport = (kind: "steps" | "checkpoint", value: string) => void;

export interface TrialThreads {
  /** Gives the sealed outcome, or nothing if the trial was asked to stop. */
  run(job: ThreadJob, onReport: OnReport): Promise<Envelope | undefined>;
  close(): Promise<unknown>;
}

function runOn(thread: Worker, job: ThreadJob, onReport: OnReport): Promise<Envelope | undefined> {
  return new Promise((resolve, reject) => {
    const onExit = (code: number): void => reject(new Error(`the trial's thread ended with code ${code}`));
    const onMessage = (message: ThreadMessage): void => {
      if ("value" in message) {
        onReport(message.kind, message.value);
        return;
      }
      thread.off("message", onMessage).off("error", reject).off("exit", onExit);
      if (message.kind === "failed") reject(new (message.isInput ? InputError : Error)(message.message));
      else resolve(message.kind === "finished" ? message.result : undefined);
    };
    thread.on("message", onMessage).on("error", reject).on("exit", onExit).postMessage(job);
  });
}

/**
 * Not the local pool: a thread can never unload a plug-in, and a worker outlives many runs and their plug-ins' versions.
 * So a thread is used again only for a trial with the same plug-ins.
 */
export function trialThreads(): TrialThreads {
  const idle = new Map<Worker, string>();
  const alive = new Set<Worker>();

  function threadFor(plugins: string): Worker {
    for (const [thread, loaded] of idle) {
      idle.delete(thread);
      if (loaded === plugins) return thread;
      void thread.terminate();
    }
    const thread = new Worker(new URL("./thread-entry.js", import.meta.url), { resourceLimits: RESOURCE_LIMITS });
    alive.add(thread);
    const forget = (): void => {
      idle.delete(thread);
      alive.delete(thread);
    };
    return thread.on("error", forget).on("exit", forget);
  }

  return {
    async run(job, onReport) {
      const plugins = job.trial.spec.plugins.map(({ sha256 }) => sha256).join();
      const thread = threadFor(plugins);
      try {
        const result = await runOn(thread, job, onReport);
        idle.set(thread, plugins);
        return result;
      } catch (error) {
        // It may hold half a plug-in.
        await thread.terminate();
        throw error;
      }
    },
    close: () => Promise.all([...alive].map((thread) => thread.terminate())),
  };
}
