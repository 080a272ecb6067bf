import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readRuns } from "../experiments/compare/folders.ts";
import { compareRuns } from "../experiments/compare/index.ts";
import type { Comparison } from "../experiments/compare/types.ts";
import { prettyJson } from "../experiments/store/files.ts";
import { claimOutputs, type OverwriteOptions, removeOutputs } from "../experiments/store/outputs.ts";
import { DIGESTED_FILES } from "../experiments/store/run-folder.ts";
import { isFigureName, paperFiles } from "../web/comparison/files.ts";
import { renderComparison } from "../web/comparison/page.ts";

const [DATA, PAGE] = ["comparison.json", "comparison.html"];

export interface CompareOptions extends OverwriteOptions {
  /** A folder for `comparison.html`, `comparison.json`, each chart as SVG and each table as CSV. Without it, nothing is written. */
  out?: string;
}

/**
 * Compares finished runs, and the points of their grids, by the scores that they stored. `dirs` are run folders, or
 * folders of them. Gives the groups, best first, and the chance that each beats another. With `out`, it also gives the
 * path of the page as `report`.
 */
export async function compare(
  dirs: readonly string[],
  { out, force }: CompareOptions = {},
): Promise<Comparison & { report?: string }> {
  const { dirs: found, runs, warnings } = readRuns(dirs);
  if (out === undefined) return compareRuns(runs, warnings);
  const inputs = found.flatMap((dir) => DIGESTED_FILES.map((name) => join(dir, name)));
  const write = claimOutputs(out, [DATA, PAGE], { force, inputs });
  const comparison = compareRuns(runs, warnings);
  const files = await paperFiles(comparison);
  write({ [DATA]: prettyJson(comparison), [PAGE]: await renderComparison(comparison), ...files });
  // A figure of an earlier comparison would pass for one of this.
  const stale = readdirSync(out).filter((name) => isFigureName(name) && !(name in files));
  removeOutputs(
    stale.map((name) => join(out, name)),
    { inputs },
  );
  return { ...comparison, report: join(out, PAGE) };
}
