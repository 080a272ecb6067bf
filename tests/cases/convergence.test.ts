import { expect, test } from "vitest";
import { derny, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();

async function solve(name, ...flags) {
  const args = ["climb-6km", "--method", "optimal", "--blocks", 12, "--out", path(name), "--json", ...flags];
  const { stdout, stderr } = await derny("pace", ...args);
  return { converged: JSON.parse(stdout).converged, stderr };
}

test("pace says that the solver converged, and gives no warning", async () => {
  expect(await solve("settled")).toEqual({ converged: true, stderr: expect.not.stringContaining("warning") });
});

test("pace warns that the solver did not converge, also when it only reads the run back", async () => {
  const unsettled = { converged: false, stderr: expect.stringMatching(/the solver did not converge: .*--max-np/) };
  expect(await solve("unsettled", "--max-np", 320)).toEqual(unsettled);
  expect(await solve("unsettled", "--max-np", 320)).toEqual(unsettled);
});
