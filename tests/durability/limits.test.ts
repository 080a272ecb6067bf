/** Inputs that are too large are refused by name, in a process with a small heap. */
import { expect, test } from "vitest";
import { CLI, execute, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const search = (name, settings) => [
  "run",
  path(`${name}.json`, {
    name,
    environment: { id: "Sprint-v1" },
    agent: { type: "cma-es", policy: "network", hidden: [256, 256], ...settings },
    budget: { steps: 1 },
  }),
  "--out",
  path(name),
];

test.each([
  ["a deep spec", ["run", path("deep.json", `{"environment": ${nested(100_000)}}`)], /deep\.json.*limit of 100 levels/],
  ["a deep plan", ["ride", "flat-4km", "--plan", path("deeper.json", nested(5_000_000))], /limit of 100 levels/],
  ["a deep --set", [...search("set", {}), "--set", `agent.sigma=${nested(20_000)}`], /limit of 100 levels/],
  ["a long plan", ["ride", "flat-4km", "--plan", path("long.json", Array(1e6).fill(250))], /limit of 10000/],
  ["a full covariance", search("full", { diagonal: false }), /up to 2500 coordinates.*"diagonal"/],
  ["a vast generation", search("vast", { populationSize: 100_000 }), /populationSize 100000.*limit/],
])("%s is refused", async (_, args, cause) => {
  const { status, stderr } = await execute(process.execPath, ["--max-old-space-size=128", CLI, ...args]);
  expect(stderr).toMatch(cause);
  expect(status).toBe(2);
});
