import type { Executor } from "../../experiments/executor.ts";
import { localPool } from "../../experiments/pool.ts";
import { queueExecutor } from "../../experiments/queue/submit.ts";
import { workersSchema } from "../../experiments/run.ts";
import { withLiveEvents } from "../../experiments/tensorboard/index.ts";
import type { Flags } from "./command.ts";
import { numberFlag, warn } from "./flags.ts";

/** The executor that the flags ask for, writing event files as it goes. */
export const executorWithEvents = (flags: Flags, queue?: string): Executor =>
  withLiveEvents(
    queue === undefined ? localPool(numberFlag(flags, "workers", workersSchema)) : queueExecutor(queue, warn),
  );
