import { existsSync, readdirSync } from "node:fs";
import { test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { examplesIn, runExamples } from "../support/examples.ts";

const path = scratchFolder();
const pages = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith(".md"))
  // tests/install runs this one, from an installed package.
  .filter((page) => page !== "docs/for-researchers.md")
  .filter((page) => examplesIn(page).some(({ kind }) => kind !== "file"));

test.concurrent.for(pages)("the examples in %s run", async (page, { expect }) => {
  for (const { code, status, stdout, stderr } of await runExamples(examplesIn(page), path(page))) {
    expect(status, `${code}\n${stderr}`).toBe(0);
    expect(stdout, code).not.toMatch(/\b(undefined|NaN)\b/);
  }
  if (page === "docs/for-riders.md") expect(existsSync(`${path(page)}/runs/race/cue-sheet.html`)).toBe(true);
});
