/** What other people's shells and Git settings do to a run. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { CLI, execute, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();

test("a Ctrl-C that npx passes on, and so arrives twice, still stops at a checkpoint", async () => {
  const started = path("started");
  const plugin = `import { existsSync, writeFileSync } from "node:fs";
    import { z } from "derny";
    const advance = (state) => {
      writeFileSync(${JSON.stringify(started)}, "");
      while (!existsSync(${JSON.stringify(path("signalled"))}));
      return { steps: ++state.steps, metrics: {} };
    };
    export const agents = [{ type: "slow", settings: z.object({}), start: () => ({ steps: 0 }), advance, export: () => "" }];`;
  const spec = path("slow.json", {
    name: "slow",
    plugins: [path("slow.mjs", plugin)],
    environment: { id: "CartPole-v1" },
    agent: { type: "slow" },
    budget: { steps: 1e12 },
  });
  const child = spawn(process.execPath, [CLI, "run", spec, "--out", path("slow")]);
  const ended = once(child, "close");
  await vi.waitUntil(() => existsSync(started), { timeout: 500_000 });
  child.kill("SIGINT");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  child.kill("SIGINT");
  path("signalled", "");
  expect(await ended).toEqual([130, null]);
  expect(existsSync(path("slow/unfinished/trial-0.checkpoint"))).toBe(true);
});

test("a checkout with core.autocrlf has the same bytes in every file that is hashed or run", async () => {
  const files = [
    "results/pacing-optimal/policies.mjs",
    "results/pacing-optimal/metrics.jsonl",
    "experiments/specs/pacing-optimal.json",
    "tests/fixtures/toy-plugin.mjs",
    "scripts/derny.ts",
    ".ci/run",
  ];
  await execute("git", ["-c", "core.autocrlf=true", "checkout-index", `--prefix=${path("windows")}/`, ...files]);
  for (const file of files) expect(readFileSync(path(`windows/${file}`), "utf8"), file).not.toContain("\r");
});
