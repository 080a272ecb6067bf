import { type MessagePort, parentPort } from "node:worker_threads";
import { InputError, messageOf } from "../../../env/core/errors.ts";
import { gameOf } from "../../games/index.ts";
import { Interrupted, runResumable } from "../../runner/resumable.ts";
import type { TrialOutcome } from "../../runner/trial.ts";
import type { CodeFile } from "../../spec/code.ts";
import { loadPlugins } from "../../spec/plugins.ts";
import { type ResolvedSpec, withDefaults } from "../../spec/spec.ts";
import { decodeCheckpoint, encodeCheckpoint } from "../../store/checkpoint.ts";
import { findModules } from "./code-folder.ts";
import { type Envelope, seal, type TrialRequest } from "./protocol.ts";

export interface ThreadJob extends TrialRequest {
  codeDir?: string;
  checkpoint: string | null;
  /** Shared memory, set to 1 to ask for a stop. */
  stopFlag: Int32Array;
}

export type ThreadMessage =
  | { kind: "steps" | "checkpoint"; value: string }
  | { kind: "finished"; result: Envelope }
  | { kind: "stopped" }
  | { kind: "failed"; message: string; isInput: boolean };

const port = parentPort as MessagePort;
const send = (message: ThreadMessage): void => port.postMessage(message);

const optionFiles = ({ environment: { id, ...options } }: ResolvedSpec): CodeFile[] =>
  gameOf(id)?.optionCode?.files(options) ?? [];

async function perform({ trial, checkpointSeconds, codeDir, checkpoint, stopFlag }: ThreadJob): Promise<TrialOutcome> {
  const plugins = findModules(trial.spec.plugins, codeDir);
  await loadPlugins(trial.spec.plugins, plugins);
  // Only now are all the schemas of the options and settings known.
  const checked = withDefaults(trial.spec);
  return runResumable(
    { ...trial, code: { ...plugins, ...findModules(optionFiles(checked), codeDir) } },
    {
      checkpointSeconds,
      loadState: () => (checkpoint === null ? undefined : decodeCheckpoint(checkpoint)),
      saveState: (state) => send({ kind: "checkpoint", value: encodeCheckpoint(state) }),
      shouldStop: () => Atomics.load(stopFlag, 0) === 1,
      onSteps: (steps) => send({ kind: "steps", value: String(steps) }),
    },
  );
}

port.on("message", async (job: ThreadJob) => {
  try {
    send({ kind: "finished", result: seal(await perform(job)) });
  } catch (error) {
    if (error instanceof Interrupted) send({ kind: "stopped" });
    else send({ kind: "failed", message: messageOf(error), isInput: error instanceof InputError });
  }
});
