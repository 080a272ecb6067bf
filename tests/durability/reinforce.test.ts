import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { createRace } from "../../dist/env/sprint/index.js";
import { runIn } from "../experiments/support.ts";
import { scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
// The plug-in lies in a folder with no node_modules, and imports each of the entry points from there.
const imports = 'import { make } from "derny/env";\nimport { ask } from "derny/cma-es";\n';
const plugins = [path("reinforce.mjs", imports + readFileSync("tests/fixtures/reinforce.mjs", "utf8"))];
const reinforce = (id, steps) => ({
  name: "reinforce",
  plugins,
  environment: { id },
  agent: { type: "reinforce" },
  budget: { steps },
  evaluation: { checks: 1, validationEpisodes: 1, testEpisodes: 5 },
});
const policyIn = async (dir) => (await import(pathToFileURL(join(dir, "policies.mjs")).href)).POLICIES.reinforce;

test("a REINFORCE plug-in learns CartPole, and resumes to the same digest", async () => {
  const spec = reinforce("CartPole-v1", 40_000);
  const whole = await runIn(path("whole"), spec);
  // Gymnasium counts 475 as solved.
  expect(whole.result.trials[0].test.score).toBeGreaterThan(475);
  expect(whole.metrics[0].trainingScore).toBeLessThan(40);

  const stop = new AbortController();
  const onProgress = ({ share }) => share > 0 && stop.abort();
  await expect(runIn(path("cut"), spec, { signal: stop.signal, onProgress })).rejects.toMatchObject({
    name: "Interrupted",
  });
  const shares = [];
  const resumed = await runIn(path("cut"), spec, { onProgress: ({ share }) => shares.push(share) });
  expect(shares.find((share) => share > 0)).toBeLessThan(1);
  expect(resumed.digest).toBe(whole.digest);
});

test("a plug-in's network is exported with the controls of its game", async () => {
  const { dir } = await runIn(path("sprint"), reinforce("Sprint-v1", 1));
  expect(Object.keys((await policyIn(dir))(createRace({ seed: 0 }))).sort()).toEqual(["ease", "gas", "lane"]);
});
