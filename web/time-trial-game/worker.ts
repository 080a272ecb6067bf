/** Runs a slow job on a thread of its own, so that the page keeps answering. */
import { messageOf } from "../../env/core/errors.ts";
import type { PlanProgress } from "../../planning/plan-race.ts";
import { JOBS } from "./jobs.ts";

type JobName = keyof typeof JOBS;
type Input<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
type Output<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
type Answer<Name extends JobName> = { output: Output<Name> } | { error: string };

/** In the worker. */
export function serveJob(): void {
  addEventListener("message", async ({ data: { name, input } }: MessageEvent<{ name: JobName; input: never }>) => {
    try {
      postMessage({ output: await JOBS[name](input, (progress) => postMessage({ progress })) });
    } catch (error) {
      postMessage({ error: messageOf(error) });
    }
  });
}

let scriptUrl: string | undefined;

/** A classic worker, since Chromium refuses a module worker to a page on disk. */
function startWorker(): Worker {
  const script = document.querySelector("script[type=module]")?.textContent ?? "";
  scriptUrl ??= URL.createObjectURL(new Blob(['"use strict";', script], { type: "text/javascript" }));
  return new Worker(scriptUrl);
}

/** A place for one job at a time. Starting a job ends the one before it. */
export class JobSlot {
  #cancel: (() => void) | undefined;
  readonly #showBusy: (isBusy: boolean) => void;

  constructor(showBusy: (isBusy: boolean) => void) {
    this.#showBusy = showBusy;
  }

  get isBusy(): boolean {
    return this.#cancel !== undefined;
  }

  /** Gives undefined if the job is cancelled. */
  run<Name extends JobName>(
    name: Name,
    input: Input<Name>,
    onProgress?: (progress: PlanProgress) => void,
  ): Promise<Output<Name> | undefined> {
    this.cancel();
    const worker = startWorker();
    this.#showBusy(true);
    return new Promise((resolve, reject) => {
      const end = (answer: Answer<Name> | { output: undefined }): void => {
        worker.terminate();
        worker.onmessage = null;
        this.#cancel = undefined;
        this.#showBusy(false);
        if ("error" in answer) reject(new Error(answer.error));
        else resolve(answer.output);
      };
      this.#cancel = () => end({ output: undefined });
      worker.onmessage = ({ data }) => ("progress" in data ? onProgress?.(data.progress) : end(data));
      worker.onerror = ({ message }) => end({ error: `the page's worker failed: ${message}` });
      worker.postMessage({ name, input });
    });
  }

  cancel(): void {
    this.#cancel?.();
  }
}
