import { dirname, join } from "node:path";
import { workersSchema } from "../../experiments/run/run.ts";
import { withLiveEvents, writeEvents } from "../../experiments/run/tensorboard/index.ts";
import { executorOf } from "../../experiments/run/trials.ts";
import type { Command } from "../cli/command.ts";
import { numberFlag, overwriteFrom, warn } from "../cli/flags.ts";
import { runInTerminal, seedFrom } from "../cli/running.ts";
import { specFrom, specOptions, specRunOptions, trialsTable } from "../cli/spec.ts";

export const run: Command = {
  usage: "run <spec>",
  summary: "Run the experiment in a spec, or resume or extend it",
  positionals: { spec: "A spec, as JSON, or the name of a published one, such as sprint-tactics" },
  options: {
    ...specOptions,
    tensorboard: { type: "boolean", describe: "Also write the metrics as event files, in the run's tensorboard/" },
  },
  examples: [
    ["derny run spec.json --out runs/first", "Run it; the same command resumes it"],
    ["derny run spec.json --out runs/first --set 'seeds=[0,1,2]'", "Add seeds, and keep the trials that it has"],
    ["derny run spec.json --out runs/first --steps 2000000", "Train on from where the run ended"],
    ["derny run spec.json --steps 500 --set agent.sigma=0.5", "A short run with another setting"],
    ["derny run spec.json --queue redis://127.0.0.1:6379", "Run it on other machines; see derny worker"],
  ],
  loadsUsersCode: true,
  async run(flags) {
    const spec = specFrom(flags);
    const seed = seedFrom(flags);
    if (seed !== undefined) spec.seeds = [seed];
    const options = specRunOptions(flags);
    const workers = numberFlag(flags, "workers", workersSchema);
    const finished = await runInTerminal("Running", spec, flags, {
      baseDir: dirname(flags.spec as string),
      ...options,
      executor: flags.tensorboard ? withLiveEvents(executorOf({ ...options, workers, onWarning: warn })) : undefined,
    });
    const { dir, digest, result } = finished;
    const tensorboard = flags.tensorboard ? writeEvents(finished, overwriteFrom(flags)) : undefined;
    return {
      json: { dir, digest, tensorboard, trials: result.trials },
      text: `${trialsTable(result)}\n\nDigest: ${digest}\nReport: ${join(dir, "report.html")}${tensorboard ? `\nEvents: ${tensorboard}` : ""}`,
    };
  },
};
