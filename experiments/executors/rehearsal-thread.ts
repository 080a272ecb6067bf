import { importFile, useModuleHooks } from "../spec/code.ts";
import type { Trial } from "../spec/spec.ts";
import { refuseExits } from "./exits.ts";
import { threadTask } from "./threads.ts";

refuseExits();

export const loadFile = threadTask(async ({ path, isPlugin }: { path: string; isPlugin: boolean }) => {
  if (isPlugin) useModuleHooks();
  await importFile(path).catch(() => {});
});

export const checkTrials = threadTask(async (trials: Trial[]) =>
  (await import("../runner/preflight.ts")).checkTrials(trials),
);
