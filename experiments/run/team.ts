/** The threads of one trial, and the links between them. agents/team.ts says how an agent uses them. */
import { setMaxListeners } from "node:events";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { Link, Team } from "../../agents/team.ts";
import { jobOf } from "../host/pool.ts";
import type { Job, JobContext } from "../host/thread.ts";
import type { TrialState } from "../store/trial-store.ts";
import type { Trial } from "./spec/trials.ts";
import { runTrial } from "./trial.ts";

/** About what it costs to sleep and be woken. To poll for longer would take a busy machine's cores from others. */
const POLL_MS = 0.1;

type Ports = (MessagePort | undefined)[];

/** @param failure Once it aborts, a wait throws its reason. */
function linkOf(port: MessagePort, failure?: AbortSignal): Link {
  const inbox: unknown[] = [];
  let wake = (): void => {};
  port.on("message", (message) => {
    inbox.push(message);
    wake();
  });
  failure?.addEventListener("abort", () => wake());
  return {
    send: (message) => port.postMessage(message),
    async receive() {
      for (const deadlineMs = performance.now() + POLL_MS; inbox.length === 0 && performance.now() < deadlineMs; ) {
        const arrived = receiveMessageOnPort(port);
        if (arrived) return arrived.message;
      }
      while (inbox.length === 0) {
        failure?.throwIfAborted();
        await new Promise<void>((resolve) => (wake = resolve));
      }
      return inbox.shift();
    },
  };
}

/** Runs the trial in step with its own thread, which alone reports progress and stores anything. */
export async function runAlongside(
  { ports, resume }: { ports: Ports; resume?: TrialState },
  { shared: trial }: JobContext<never, Trial>,
): Promise<void> {
  await runTrial(trial, { resume, startTeam: () => ports.map((port) => port && linkOf(port)) });
}

/**
 * Makes this thread the first of a team of `size`. If another fails, this one fails with that error at its next wait.
 * The links close as the other threads end.
 *
 * @param ask Runs a job on a thread of its own.
 */
export function startTeam(size: number, resume: TrialState | undefined, ask: (job: Job) => Promise<unknown>): Team {
  const ports = Array.from({ length: size }, (): Ports => Array.from({ length: size }));
  for (let one = 0; one < size; one++) {
    for (let other = 0; other < one; other++) {
      ({ port1: ports[one][other], port2: ports[other][one] } = new MessageChannel());
    }
  }
  const failure = new AbortController();
  setMaxListeners(size, failure.signal);
  // A job is sent only after a turn, by when this thread may have changed its state.
  const start = structuredClone(resume);
  for (const own of ports.slice(1)) {
    const job = jobOf(import.meta.url, runAlongside, { ports: own, resume: start });
    ask({ ...job, transfer: own.filter((port) => port !== undefined) }).catch((error) => failure.abort(error));
  }
  return ports[0].map((port) => port && linkOf(port, failure.signal));
}
