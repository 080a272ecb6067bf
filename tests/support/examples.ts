import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CLI, execute } from "./cli.ts";

/**
 * A page's examples, in order. A block opened with "```js name.mjs" or "```json name.json" is a file for later ones.
 * Any other `js` block is a program, and a block opened with "```sh test" is a script. The rest is only shown.
 */
export function examplesIn(page) {
  const blocks = readFileSync(page, "utf8").matchAll(/^```(\w*) *(\S*)\n([\s\S]*?)^```$/gm);
  return [...blocks].flatMap(([, language, label, code]) => {
    if (language === "sh") return label === "test" ? [{ kind: "script", code }] : [];
    if (label) return [{ kind: "file", name: label, code }];
    return language === "js" ? [{ kind: "program", code }] : [];
  });
}

/** Runs examples in `dir`, made to look like a project with derny installed and a `race.gpx`. Gives how each one ended. */
export async function runExamples(examples, dir) {
  mkdirSync(join(dir, "node_modules"), { recursive: true });
  symlinkSync(resolve("."), join(dir, "node_modules/derny"));
  symlinkSync(resolve("node_modules/zod"), join(dir, "node_modules/zod"));
  copyFileSync("tests/fixtures/plans/hairpin.gpx", join(dir, "race.gpx"));
  return runInProject(examples, dir, CLI);
}

/** Runs examples in a project's folder, with `cli` as their `derny`. */
export async function runInProject(examples, dir, cli) {
  const shellPrelude = `derny() { "${process.execPath}" "${cli}" "$@"; }\n`;
  const endings = [];
  for (const { kind, name = "example.mjs", code } of examples) {
    if (kind !== "script") writeFileSync(join(dir, name), code);
    if (kind === "file") continue;
    const [program, ...args] = kind === "script" ? ["sh", "-ec", shellPrelude + code] : [process.execPath, name];
    endings.push({ code, ...(await execute(program, args, { cwd: dir })) });
  }
  return endings;
}
