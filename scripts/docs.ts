/**
 * Fills in what the manual takes from the schemas and from results/. A page marks the place as
 * `<!--begin:NAME-->…<!--end-->` or `<!--begin:NAME:ARGUMENT-->…<!--end-->`, with a name from `GENERATED`. A figure
 * within a sentence must not begin a line, or Markdown takes that line for HTML. `--check` only names stale pages.
 */

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { mean } from "../env/core/math.ts";
import { riderFields } from "../env/pacing/rider.ts";
import { constantsSchema } from "../env/sprint/constants.ts";
import { specJsonSchema } from "../experiments/run/spec/json-schema.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const code = (value: unknown): string => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;

/** Padded as Biome would, which formats the pages too. */
function table(head: string[], rows: string[][]): string {
  const widths = head.map((title, i) => Math.max(title.length, ...rows.map((cells) => cells[i].length)));
  const line = (cells: string[]): string => `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |\n`;
  return `\n${[head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("")}`;
}

/** Settings whose own fields get rows too. */
const NESTED = ["budget", "evaluation", "tune", "uncertainty", "rivals", "attackers"];
/** Fields that only derny writes, or that head their table. */
const UNLISTED = ["version", "$schema", "id", "type"];

function valuesOf({ enum: choices, minimum, maximum }: Schema): string {
  if (choices) return choices.map(code).join(", ");
  return minimum !== undefined && maximum !== undefined && maximum < 1e9 ? `${minimum}–${maximum}` : "";
}

function settingRows(schema: Schema, prefix = ""): string[][] {
  const fields = Object.entries(schema.properties ?? {}) as [string, Schema][];
  return fields.flatMap(([name, field]) => {
    if (UNLISTED.includes(name)) return [];
    const forms = NESTED.includes(name) ? (field.anyOf ?? [(field.items ?? field) as Schema]) : [];
    const inner = forms.flatMap((form) => settingRows(form, `${name}${field.items ? "[]" : ""}.`));
    if (!field.description && inner.length > 0) return inner;
    if (!field.description) throw new Error(`the setting ${prefix}${name} needs a .describe()`);
    const fallback = field.default === undefined ? "" : code(field.default);
    return [[code(prefix + name), fallback, valuesOf(field), field.description], ...inner];
  });
}

const SETTINGS_HEAD = ["Name", "Default", "Takes", "Meaning"];
const settingsOf = (schema: z.ZodType): string =>
  table(SETTINGS_HEAD, settingRows(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })));

/** A section for each agent or environment. A row that an earlier section has is only named. */
function sections(field: string, key: string): string {
  const firstIn = new Map<string, string>();
  const branches = ((specJsonSchema().properties as Record<string, Schema>)[field].anyOf ?? []).flatMap((branch) => {
    const name = (branch.properties as Record<string, Schema>)[key].const as string | undefined;
    const rows = settingRows(branch);
    if (!name || rows.length === 0) return [];
    for (const row of rows) if (!firstIn.has(row.join())) firstIn.set(row.join(), name);
    const from = (source?: string): string[][] => rows.filter((row) => firstIn.get(row.join()) === source);
    const others = [...new Set(rows.map((row) => firstIn.get(row.join())))].filter((source) => source !== name);
    const namesFrom = (source?: string): string =>
      from(source)
        .map(([setting]) => setting)
        .join(", ");
    const shared = others.map((other) => `\nAs for ${code(other)}: ${namesFrom(other)}.\n`);
    const own = from(name).length > 0 ? table(SETTINGS_HEAD, from(name)) : "";
    return `\n### ${name}\n${own}${shared.join("")}`;
  });
  return branches.join("");
}

const published = (file: string) => JSON.parse(readFileSync(`results/${file}`, "utf8"));

const rowsOf = (board: string) =>
  published("leaderboard.json").boards.find(({ kind, id }: Record<string, string>) => [kind, id].includes(board)).rows;

function rowOf(board: string, entry: string) {
  const row = rowsOf(board).find((row: { entry: string }) => row.entry === entry);
  if (!row) throw new Error(`the board ${board} has no entry ${entry}`);
  return row;
}

/** Every published run whose trials differ only in their seed. */
function runRows(): string[][] {
  const runs = readdirSync("results").filter((name) => !name.includes("."));
  return runs.sort().flatMap((name) => {
    const { agent, environment, budget, grid, arms } = published(`${name}/spec.json`);
    if (arms || Object.keys(grid).length > 0) return [];
    const trials: { test: { score: number } }[] = published(`${name}/result.json`).trials;
    const scores = trials.map(({ test }) => test.score).sort((a, b) => a - b);
    const range = new Set([scores[0], scores[scores.length - 1]].map((score) => score.toFixed(2)));
    const cells = [budget.steps.toLocaleString("en"), String(scores.length), [...range].join(" to ")];
    return [[code(name), code(agent.type), code(environment.id), ...cells]];
  });
}

const solverRow = (course: string): string[] => [
  code(course),
  ...["optimal", "cma-es"].map(
    (agent) => `${rowOf(`Pacing: ${course}`, `pacing-${agent} course=${course}`).time.toFixed(2)} s`,
  ),
];

const GENERATED: Record<string, (argument: string) => string> = {
  spec: () => table(SETTINGS_HEAD, settingRows(specJsonSchema())),
  agents: () => sections("agent", "type"),
  environments: () => sections("environment", "id"),
  rider: () => settingsOf(riderFields),
  constants: () => settingsOf(constantsSchema),
  runs: () => table(["Run", "Agent", "Environment", "Steps", "Seeds", "Test score"], runRows()),
  solver: () => table(["Course", "`optimal`", "`cma-es`"], ["flat-4km", "rolling-12km", "climb-6km"].map(solverRow)),
  rating: (entry) => rowOf("fair-field", entry).rating.value.toFixed(0),
  openRating: (entry) => rowOf("open-field", entry).rating.value.toFixed(0),
  exploitability: (entry) => `${rowOf("fair-field", entry).exploitability.value.toFixed(2)} s`,
  /** Of the solver's plan, on the climb-recover preset. */
  gain: (course) => `${rowOf(`Pacing: ${course}`, `pacing-optimal course=${course}`).gained.climbRecover.toFixed(0)} s`,
  /** To the solver on generated courses, as the mean of a run's seeds. */
  gap(run) {
    const rows: { entry: string; gap: { value: number } }[] = rowsOf("generated");
    const gaps = rows.filter(({ entry }) => entry.startsWith(`${run} seed=`)).map(({ gap }) => gap.value);
    if (gaps.length === 0) throw new Error(`the board generated has no seeds of ${run}`);
    return `${(100 * mean(gaps)).toFixed(2)}%`;
  },
};

const pages = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)];
for (const page of pages.filter((name) => name.endsWith(".md"))) {
  const text = readFileSync(page, "utf8");
  const filled = text.replace(/(<!--begin:(\w+):?(.*?)-->)[\s\S]*?<!--end-->/g, (_, begin, name, argument) => {
    if (!GENERATED[name]) throw new Error(`${page}: nothing generates ${begin}`);
    const content = GENERATED[name](argument);
    const blankLine = content.startsWith("\n") ? "\n" : "";
    return `${begin}${blankLine}${content}${blankLine}<!--end-->`;
  });
  if (filled === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`${page} is out of date: run npm run docs`);
    process.exitCode = 1;
  } else writeFileSync(page, filled);
}
