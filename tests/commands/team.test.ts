/** One PPO trial on real threads. tests/agents/learning/team.test.ts tries more ways of sharing the work. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { decodeCheckpoint } from "../../experiments/store/checkpoint.ts";
import { runIn, toySpec } from "../experiments/support.ts";
import { scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
/** Its minibatches have two shards, so it can use four threads. */
const agent = { type: "ppo", hidden: [128, 64], copies: 4, rolloutSteps: 128, batchSize: 512, epochs: 1 };
const spec = toySpec({
  plugins: [resolve("tests/fixtures/fused-plugin.mjs")],
  environment: { id: "Fused-v0", fuse: path("fuse", ""), log: path("threads", "") },
  agent,
  budget: { steps: 2048 },
  evaluation: { checks: 2, validationEpisodes: 5, testEpisodes: 7 },
});
let digest = "";
beforeAll(async () => {
  ({ digest } = await runIn(path("alone"), spec));
});

test("it takes as many threads as it can use, and has the digest of one", async () => {
  path("threads", "");
  expect((await runIn(path("seven"), spec, { workers: 7 })).digest).toBe(digest);
  expect(new Set(readFileSync(path("threads"), "utf8").trim().split("\n")).size).toBe(4);
});

test("if another thread exits, hangs or throws, the run says so, and then resumes to that digest", async () => {
  const options = { workers: 2, checkpointSeconds: 0 };
  const messages = { exits: /"toy": .*exited/, hangs: /the environment "Fused-v0" hung/, throws: /"toy": .*fuse blew/ };
  for (const [fault, message] of Object.entries(messages)) {
    path("fuse", fault);
    await expect(runIn(path("failed"), spec, { ...options, hangSeconds: 2 })).rejects.toThrow(message);
  }
  expect(decodeCheckpoint(readFileSync(path("failed/unfinished/trial-0.checkpoint"), "utf8")).steps).toBe(1024);
  path("fuse", "");
  expect((await runIn(path("failed"), spec, options)).digest).toBe(digest);
});

test("a rival in the sandbox gives one digest on one thread and on two", async () => {
  const rival = path("rival.mjs", "export const POLICIES = { late: ({ time }) => ({ gas: time > 3 }) };");
  const sprint = toySpec({
    plugins: [],
    recipes: {},
    environment: { id: "Sprint-v2", constants: { laps: 0.5 }, ticksPerDecision: 120, rivals: [{ rival }] },
    agent: { type: "ppo", hidden: [8], copies: 2, rolloutSteps: 16, epochs: 1 },
    budget: { steps: 64 },
  });
  const digestOn = async (workers) =>
    (await runIn(path(`sandboxed-${workers}`), sprint, { workers, isSandboxed: true })).digest;
  expect(await digestOn(2)).toBe(await digestOn(1));
});
