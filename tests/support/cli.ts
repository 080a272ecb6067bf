import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll } from "vitest";

export const CLI = resolve("dist/scripts/derny.js");

/** A folder that lasts as long as the test file. `path(name, content)` also writes the file. */
export function scratchFolder() {
  const dir = mkdtempSync(join(tmpdir(), "derny-test-"));
  afterAll(() => rmSync(dir, { recursive: true, force: true }));
  return (name = "", content?) => {
    if (content !== undefined)
      writeFileSync(join(dir, name), typeof content === "string" ? content : JSON.stringify(content));
    return join(dir, name);
  };
}

export function execute(file, args, options = {}) {
  return new Promise((done) => {
    execFile(file, args.map(String), { maxBuffer: 1 << 28, ...options }, (error, stdout, stderr) =>
      done({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

export const derny = (...args) => execute(process.execPath, [CLI, ...args]);

export async function dernyJson(...args) {
  const { status, stdout, stderr } = await derny(...args, "--json");
  if (status !== 0) throw new Error(`exit ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Runs a module in a new Node process that has only the built package, and gives the JSON that it prints. */
export async function bareNode(code) {
  const { status, stdout, stderr } = await execute(process.execPath, ["--input-type=module", "-e", code]);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
