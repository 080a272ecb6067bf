import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "vitest";

/** Real and messy course files. Some belong to other people, so they lie beside the repository and not in it. */
const CASES = resolve("../shared/cases");

export const hasCases = existsSync(CASES);
export const casePath = (name: string): string => resolve(CASES, name);

/** Without the files, it is skipped, and the verbose reporter prints its name and the reason. */
export const caseTest = test.extend({
  needsCases: [
    async ({ skip }, use) => {
      skip(!hasCases, "skipped for want of ../shared");
      await use(true);
    },
    { auto: true },
  ],
});
