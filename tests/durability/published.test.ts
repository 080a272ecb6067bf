import { expect, test } from "vitest";
import { derny } from "../support/cli.ts";

test.each(["results/pacing-cma-es", "results/sprint-tactics"])("%s reproduces", async (dir) => {
  const { status, stdout, stderr } = await derny("reproduce", dir, "--json");
  expect(status, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ identical: true, compared: "run" });
});
