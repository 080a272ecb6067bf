/** Uses a run's card as a visitor does: saves its downloads in an empty folder, and pastes its commands there. */
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CLI, execute } from "../support/cli.ts";
import { downloadBy } from "./support.ts";

/** Gives the card's commands. */
export async function downloadCard(page, id, folder) {
  mkdirSync(folder);
  const count = await page.locator(`#${id} a[download]`).count();
  for (let i = 0; i < count; i++) {
    const { name, path } = await downloadBy(page, `#${id} a[download] >> nth=${i}`);
    copyFileSync(path, join(folder, name));
  }
  return (await page.locator(`#${id} .command`).allTextContents()).flatMap((block) => block.split("\n"));
}

/** The arguments of `sh` that run a command with the built derny, in place of the shell's own process. */
export const shellArguments = (command) => ["-c", `derny() { exec "$0" "${CLI}" "$@"; }; ${command}`, process.execPath];

/** Gives what the command prints. It must succeed. */
export async function runBeside(folder, command) {
  const { status, stdout, stderr } = await execute("sh", shellArguments(command), { cwd: folder });
  expect(status, `${command}\n${stderr}`).toBe(0);
  return stdout;
}
