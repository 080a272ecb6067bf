import { compare as compareFolders } from "../../library/compare.ts";
import { groupRows, pairRows, standingsOf } from "../../web/comparison/tables.ts";
import { type Command, valued } from "../cli/command.ts";
import { forceOption, textFlag, warn } from "../cli/flags.ts";
import { table } from "../cli/table.ts";

export const compare: Command = {
  usage: "compare <dirs..>",
  summary: "Compare runs, or the points of a grid, across their seeds",
  positionals: { dirs: "Run folders, or folders of them" },
  options: {
    out: valued("Write a page with the learning curves, each chart as SVG and each table as CSV to this folder"),
    ...forceOption,
  },
  examples: [
    ["derny compare runs/sweep", "Rank the points of a grid"],
    ["derny compare results/pacing-dqn results/pacing-ppo --out compared", "Two runs, with a report"],
  ],
  async run(flags) {
    const json = await compareFolders(flags.dirs as string[], {
      out: textFlag(flags, "out"),
      force: flags.force === true,
    });
    const blocks = standingsOf(json).flatMap((standing) => [
      table([[standing.title]]),
      table(groupRows(standing)),
      ...(standing.pairs.length > 0 ? [table(pairRows(standing), 2)] : []),
    ]);
    for (const warning of json.warnings) warn(warning);
    const ending = json.report
      ? `Report: ${json.report}, with its figures (SVG) and tables (CSV) beside it`
      : "For a report, figures and tables, add --out DIR.";
    return { json, text: [...blocks, ending].join("\n\n") };
  },
};
