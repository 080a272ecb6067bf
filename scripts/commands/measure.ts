import type { Figure } from "../../experiments/games/sprint/figures/figure.ts";
import { sprintFigures } from "../../experiments/games/sprint/figures/index.ts";
import type { Command } from "../cli/command.ts";
import { table } from "../cli/table.ts";

const decimalsOf = (value: number): number => String(value).split(".")[1]?.length ?? 0;

function rowOf({ name, unit, source, measured, tolerance, agrees }: Figure): string[] {
  const digits = tolerance === 0 ? 0 : Math.max(decimalsOf(source) + 1, decimalsOf(tolerance));
  return [name, unit, String(source), measured.toFixed(digits), `±${tolerance}`, agrees ? "agrees" : "DIFFERS"];
}

export const measure: Command = {
  usage: "measure",
  summary: "Regenerate the original match-sprint game's figures from the engine",
  options: {},
  examples: [
    ["$0 measure", "Each figure beside the source's, with those that differ marked"],
    ["$0 measure --json", "The same, unrounded"],
  ],
  async run() {
    const figures = sprintFigures();
    const rows = [["Figure", "Unit", "Source", "Measured", "Tolerance", ""], ...figures.map(rowOf)];
    const agreeing = figures.filter(({ agrees }) => agrees).length;
    return { json: { figures }, text: `${table(rows, 2)}\n\n${agreeing} of ${figures.length} figures agree.` };
  },
};
