import { expect, test } from "vitest";
import { derny } from "../support/cli.ts";

/** One of each kind of agent. Of a run with several long trials, one trial stands for all. */
const PUBLISHED = [
  { name: "sprint-league", compared: "run" },
  { name: "pacing-cma-es", compared: "run" },
  { name: "pacing-optimal", compared: "run" },
  { name: "pacing-pacer-uncertain", compared: "trial" },
  { name: "sprint-tactics", compared: "run" },
  { name: "sprint-ppo", compared: "trial" },
  { name: "cartpole-dqn", compared: "trial" },
  { name: "cartpole-dqn-tuned", compared: "run" },
];

test.for(PUBLISHED)("results/$name reproduces", { timeout: 1_800_000 }, async ({ name, compared }) => {
  const flags = compared === "trial" ? ["--trial", 0] : [];
  const { status, stdout, stderr } = await derny("reproduce", `results/${name}`, ...flags, "--json");
  expect(status, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ identical: true, compared });
});
