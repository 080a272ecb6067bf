import { dirname, join } from "node:path";
import { readJson } from "../../experiments/files.ts";
import { parseWrittenSpec } from "../../experiments/spec.ts";
import type { Command } from "../cli/command.ts";
import { runInTerminal, runOptions, seedFrom } from "../cli/running.ts";
import { table } from "../cli/table.ts";

export const run: Command = {
  usage: "run <spec>",
  summary: "Run the experiment in a spec, or resume it",
  positionals: { spec: "A spec, as JSON" },
  options: runOptions,
  examples: [["derny run spec.json --out runs/first", "Run it; the same command resumes it"]],
  async run(flags) {
    const path = flags.spec as string;
    const spec = readJson(path, parseWrittenSpec);
    const seed = seedFrom(flags);
    if (seed !== undefined) spec.seeds = [seed];
    const { dir, digest, result } = await runInTerminal("Running", spec, flags, { baseDir: dirname(path) });
    const rows = result.trials.map(({ name, chosen, test }) => [
      name,
      chosen.validation.toFixed(3),
      test.score.toFixed(3),
    ]);
    return {
      json: { dir, digest, trials: result.trials },
      text: `${table([["Trial", "Validation", "Test"], ...rows])}\n\nDigest: ${digest}\nReport: ${join(dir, "report.html")}`,
    };
  },
};
