import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { z } from "zod";
import { createRace, DT, stepRace, summary } from "../../dist/env/sprint/index.js";
import { withOverride } from "../../dist/experiments/run/spec/overrides.js";
import { resolveSpec } from "../../dist/experiments/run/spec/resolve.js";
import { rideSettingOf } from "../../dist/experiments/store/records.js";
import { parseWrittenSpec } from "../../dist/experiments/store/spec.js";
import { runIn, sprintSpec, toySpec } from "../experiments/support.ts";
import { scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const network = { type: "cma-es", policy: "network", hidden: [], episodes: 1, populationSize: 8 };
const coaster = path("rival.mjs", "export const POLICIES = { coast: () => ({ gas: false, ease: true, lane: 0 }) };");
const against = (rival) => ({ environment: { id: "Sprint-v1", rivals: [{ rival }] } });

test.each([
  [{ budgte: {} }, 'budgte is not a known key; did you mean "budget"?'],
  [{ agent: { type: "cma-es", sigam: 1 } }, 'agent.sigam is not a known key; did you mean "sigma"?'],
  [{ environment: { id: "Sprint-v1", rivals: [{ leg: 1 }] } }, /environment.rivals\[0\].leg .*"legs"/],
  [{ grid: { "agent.sigam": [1] } }, /grid over "agent.sigam": .*did you mean "sigma"/],
  [{ grid: { "agnet.sigma": [1] } }, /grid over "agnet.sigma": .*did you mean "agent"/],
  [{ grid: { "agent.sigma": [1, -1] } }, "agent.sigma must be above 0, not -1"],
  [{ observations: ["sped"] }, 'unknown observation "sped"'],
  [{ grid: { observations: [["speed"]] } }, 'needs the observation "gap"'],
  [{ reward: "winloss" }, 'unknown reward "winloss"'],
  [{ startFrom: `${coaster}#coast` }, "holds no searched or learned parameters"],
  [{ startFrom: { name: "x", parameters: { tactics: {} } }, agent: network }, "not a network"],
  [against(`${coaster}#cost`), 'unknown policy "cost"'],
  [against("absent.mjs#coast"), "no such file"],
  [{ plugins: [coaster] }, "must export agents, environments, games or rewards"],
  [toySpec({ agent: { type: "unstorable" } }), "must be plain data"],
])("%j is refused before a folder is made", async (changes, message) => {
  const error = await runIn(path("refused"), sprintSpec(changes)).catch((thrown) => thrown);
  expect(error.name).toBe("InputError");
  expect(error.message).toMatch(message);
  expect(existsSync(path("refused"))).toBe(false);
});

test("an override replaces a field, and takes it out of the grid", () => {
  const spec = parseWrittenSpec(sprintSpec({ grid: { "agent.sigma": [1, 2], "environment.rivals": [[{}]] } }));
  expect(withOverride(spec, "agent.sigma=0.5").agent.sigma).toBe(0.5);
  expect(withOverride(spec, "agent.sigma=0.5").grid).toEqual({ "environment.rivals": [[{}]] });
  expect(withOverride(spec, "name=a=b").name).toBe("a=b");
  expect(withOverride(spec, "grid.agent.sigma=[3]").grid["agent.sigma"]).toEqual([3]);
  expect(() => withOverride(spec, "environment.rivals.0.legs=1")).toThrow("no effect");
  expect(() => withOverride(spec, "budget.step=1")).toThrow('did you mean "steps"');
  expect(() => withOverride(spec, "seeds")).toThrow("path=value");
});

test("the editor's schema takes the published specs and files' names, and refuses misspelt keys", () => {
  const schema = z.fromJSONSchema(createRequire(import.meta.url)("derny/spec.schema.json"));
  const published = readdirSync("experiments/specs").map((name) =>
    JSON.parse(readFileSync(`experiments/specs/${name}`, "utf8")),
  );
  const pacing = (options) => sprintSpec({ environment: { id: "Pacing-v1", ...options } });
  for (const spec of [...published, toySpec(), pacing({ course: "a.gpx" }), sprintSpec(against("a.mjs#b"))]) {
    expect(schema.safeParse(spec).error).toBeUndefined();
  }
  for (const spec of [pacing({ rider: { pc: 1 } }), sprintSpec({ agent: { type: "cma-es", sigam: 1 } })]) {
    expect(schema.safeParse(spec).success).toBe(false);
  }
});

test("a grid over agents or riders still gives each trial a whole course and rider", async () => {
  const grid = { "agent.type": ["cma-es", "random-search"], "environment.rider": [{ cp: 250 }] };
  const { spec } = await resolveSpec(sprintSpec({ environment: { id: "Pacing-v1" }, grid, agent: { type: "cma-es" } }));
  expect(spec.environment.course.name).toBeTypeOf("string");
  const { rider } = rideSettingOf(spec, { variant: { "environment.rider": { cp: 250 } } });
  expect(rider).toEqual({ ...spec.environment.rider, cp: 250 });
  expect((await resolveSpec(spec)).spec).toEqual(spec);
});

test("a reward steers the training but not the score, and a stored policy is where a run starts", async () => {
  const spec = toySpec({ agent: network, budget: { steps: 80 }, observations: ["one"] });
  const grid = { reward: ["win-loss", "contrary"] };
  const { result, metrics, policies } = await runIn(path("rewards"), { ...spec, grid });
  expect(result.trials.map(({ test }) => test.score)).toEqual([3, 0]);
  expect(metrics.findLast(({ trial }) => trial === 0).cost).toBe(-1);
  expect(policies).toContain('["one"]');
  expect(policies).not.toContain("zero");

  // Steps too small to change the policy: a network of zeros would score 0.
  const startFrom = `${path("rewards/policies.mjs")}#toy reward=win-loss`;
  const still = { ...spec, agent: { ...network, sigma: 1e-9 }, budget: { steps: 8 }, reward: "contrary", startFrom };
  expect((await runIn(path("started"), still)).result.trials[0].test.score).toBe(3);
  await expect(runIn(path("other"), { ...still, observations: ["zero"] })).rejects.toThrow("startFrom observes one");
});

test("a reward that is no number is named", async () => {
  await expect(runIn(path("nan"), toySpec({ agent: network, reward: "broken" }))).rejects.toThrow(
    'the reward "broken" gave undefined',
  );
});

test("a rival from a file is the one that is raced", async () => {
  const { result } = await runIn(path("rival"), sprintSpec(against(`${coaster}#coast`)));
  const { POLICIES } = await import(path("rival/policies.mjs"));
  const [first, second] = [0, 1].map((seed) => {
    const race = createRace({ seed, rival: () => ({ gas: false, ease: true, lane: 0 }) });
    while (!race.done) stepRace(race, DT, POLICIES.toy(race));
    return summary(race).margin;
  });
  expect(result.trials[0].test.lineups[0].rival).toBe("coast");
  expect(result.trials[0].test.score).toBeCloseTo((first + second) / 2, 9);
});

test("a warning tells of a reward that cannot act", async () => {
  const warnings = [];
  const options = { onWarning: (warning) => warnings.push(warning), signal: AbortSignal.abort() };
  const plan = sprintSpec({ environment: { id: "Pacing-v1", course: "flat-4km" }, reward: "win-loss" });
  await expect(runIn(path("plan"), plan, options)).rejects.toHaveProperty("name", "Interrupted");
  expect(warnings).toEqual([expect.stringContaining("no effect")]);
});
