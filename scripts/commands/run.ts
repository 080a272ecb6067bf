import { dirname, join } from "node:path";
import { z } from "zod";
import { readingFrom } from "../../env/core/errors.ts";
import { CHECKPOINT_SECONDS } from "../../experiments/runner/run.ts";
import { type WrittenSpec, withOverride } from "../../experiments/spec/overrides.ts";
import { parseWrittenSpec } from "../../experiments/spec/spec.ts";
import { readJson } from "../../experiments/store/files.ts";
import { writeEvents } from "../../experiments/store/tensorboard/index.ts";
import { type Command, valued } from "../cli/command.ts";
import { numberFlag, warn } from "../cli/flags.ts";
import { hangOption } from "../cli/hangs.ts";
import { queueFrom, queueOption, runInTerminal, runOptions, seedFrom } from "../cli/running.ts";
import { table } from "../cli/table.ts";
import { executorWithEvents } from "../cli/tensorboard.ts";

export const run: Command = {
  usage: "run <spec>",
  summary: "Run the experiment in a spec, or resume it",
  positionals: { spec: "A spec, as JSON, or the name of a published one, such as sprint-tactics" },
  options: {
    set: valued("Override a field, as path=value; may be repeated", { array: true }),
    steps: valued("Override each trial's budget"),
    ...runOptions,
    ...queueOption("Send the trials to the workers of this Redis or Valkey, as a URL"),
    tensorboard: { type: "boolean", describe: "Also write the metrics as event files, in the run's tensorboard/" },
    ...hangOption,
    "checkpoint-seconds": valued("Time between checkpoints", { defaultDescription: String(CHECKPOINT_SECONDS) }),
  },
  examples: [
    ["derny run spec.json --out runs/first", "Run it; the same command resumes it"],
    ["derny run spec.json --steps 500 --set agent.sigma=0.5", "A short run with another setting"],
    ["derny run spec.json --queue redis://127.0.0.1:6379", "Run it on other machines; see derny worker"],
  ],
  loadsUsersCode: true,
  async run(flags) {
    const path = flags.spec as string;
    const overridden = (spec: WrittenSpec, flag: string, assignment: string): WrittenSpec =>
      readingFrom(flag, () => withOverride(spec, assignment));
    let spec = readJson(path, parseWrittenSpec);
    for (const assignment of (flags.set ?? []) as string[]) spec = overridden(spec, `--set ${assignment}`, assignment);
    const steps = numberFlag(flags, "steps", z.int().min(1).optional());
    if (steps !== undefined) spec = overridden(spec, "--steps", `budget.steps=${steps}`);
    const checkpointSeconds = numberFlag(flags, "checkpoint-seconds", z.number().min(0).optional());
    const seed = seedFrom(flags);
    if (seed !== undefined) spec.seeds = [seed];
    const queue = queueFrom(flags);
    if (queue && flags.workers) warn("--workers has no effect with a queue; give it to derny worker");
    const finished = await runInTerminal("Running", spec, flags, {
      baseDir: dirname(path),
      checkpointSeconds,
      queue,
      executor: flags.tensorboard ? executorWithEvents(flags, queue) : undefined,
    });
    const { dir, digest, result } = finished;
    const tensorboard = flags.tensorboard ? writeEvents(finished) : undefined;
    const rows = result.trials.map(({ name, chosen, test }) => [
      name,
      chosen.validation.toFixed(3),
      test.score.toFixed(3),
    ]);
    return {
      json: { dir, digest, tensorboard, trials: result.trials },
      text: `${table([["Trial", "Validation", "Test"], ...rows])}\n\nDigest: ${digest}\nReport: ${join(dir, "report.html")}${tensorboard ? `\nEvents: ${tensorboard}` : ""}`,
    };
  },
};
