import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { make } from "../../dist/env/index.js";
import { resolveSpec } from "../../dist/experiments/run/spec/resolve.js";
import { specAt, trialsOf } from "../../dist/experiments/run/spec/trials.js";
import { run } from "../../dist/index.js";
import { trialRows } from "../../dist/web/report/trials.js";
import { runIn, toySpec } from "../experiments/support.ts";
import { scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const shortest = (id, type, steps = 50_000) => ({ environment: { id }, agent: { type }, budget: { steps } });
const resolved = async (spec) => (await resolveSpec(spec)).spec;
const trialSpecs = async (spec) => trialsOf(await resolved(spec), {}).map((trial) => trial.spec);

describe("recipes", () => {
  test("the shortest spec learns to beat climb-recover", { timeout: 120_000 }, async () => {
    const { spec, result } = await runIn(path("learns"), shortest("Pacing-v1", "ppo", 200_000));
    const [{ test }] = result.trials;
    expect(test.time).toBeLessThan(test.baselines.climbRecover);
    expect(spec).toMatchObject({ name: "Pacing-v1 ppo", environment: { shaping: true }, agent: { discount: 1 } });
  });

  test("a value in the spec wins, and {} leaves the plain defaults", async () => {
    const own = { environment: { id: "Sprint-v2", shaping: false }, agent: { type: "dqn", rewardScale: 1 } };
    expect(await resolved({ ...shortest(), ...own })).toMatchObject({
      environment: { shaping: false, marginScale: 0.6 },
      agent: { rewardScale: 1, discount: 0.998 },
    });
    const plain = await resolved({ ...shortest("Sprint-v2", "dqn"), recipes: {} });
    expect([plain.environment.marginScale, plain.agent.discount]).toEqual([undefined, 0.99]);
  });

  test.each(["ppo", "dqn", "cma-es", "random-search", "self-play", "league"])(
    "%s meets every seeded rival from both starts",
    async (type) => {
      const lineups = async (id) =>
        (await resolved(shortest(id, type))).environment.rivals.map(({ rival, start }) => `${rival} ${start}`).sort();
      const original = ["patient follow", "patient lead", "standard follow", "standard lead"];
      expect(await lineups("Sprint-v1")).toEqual(original);
      expect(await lineups("Sprint-v2")).toEqual([...original, "racer follow", "racer lead"].sort());
    },
  );

  test("a rival that is a fixed policy is met in more than one race", async () => {
    const environment = { id: "Sprint-v1", rivals: [{ rival: "from-the-gun" }] };
    const evaluation = { validationEpisodes: 4, testEpisodes: 4 };
    const agent = { type: "random-search", episodes: 1 };
    const { result } = await runIn(path("fixed"), { environment, agent, budget: { steps: 1 }, evaluation });
    const [{ chosen, test }] = result.trials;
    expect(test.score).not.toBeCloseTo(chosen.validation, 6);
  });

  test("a league's own responders take the recipe's settings for their type", async () => {
    const responders = [{ type: "dqn", rewardScale: 7 }, { type: "cma-es" }, { type: "ppo" }];
    const { agent } = await resolved({ ...shortest("Sprint-v2", ""), agent: { type: "league", responders } });
    expect(agent.responders).toMatchObject([{ rewardScale: 7, discount: 0.998 }, { type: "cma-es" }, { discount: 1 }]);
  });

  test("self-play's old switch for renewing dead units is ignored", async () => {
    const { agent } = await resolved({
      ...shortest("Sprint-v2", ""),
      agent: { type: "self-play", renewDeadUnits: true },
    });
    expect(agent).not.toHaveProperty("renewDeadUnits");
  });

  test("self-play says when its budget was too small to examine a champion", async () => {
    const warnings = [];
    const evaluation = { checks: 1, validationEpisodes: 1, testEpisodes: 1 };
    const spec = { ...shortest("OpenSprint-v1", "self-play"), name: "brief", budget: { steps: 1 }, evaluation };
    await run(spec, { out: path("brief"), workers: 1, onWarning: (warning) => warnings.push(warning) });
    expect(warnings).toEqual([expect.stringContaining('"brief" may be easy to beat: no weights met a whole round')]);
  });

  test.each(readdirSync("experiments/specs"))("the published %s is still the spec of its run", async (file) => {
    const folders = ["experiments/specs", join("results", basename(file, ".json"))];
    const [written, stored] = await Promise.all(
      [file, "spec.json"].map(async (name, i) => {
        const document = JSON.parse(readFileSync(join(folders[i], name), "utf8"));
        const { spec } = await resolveSpec(document, { baseDir: folders[i] });
        return trialsOf(spec, {}).map((trial) => trial.spec);
      }),
    );
    expect(written).toEqual(stored);
  });

  test("make() takes no recipe", () => {
    const env = make("Sprint-v2");
    env.reset({ seed: 0 });
    expect(env.step(0).reward).toBe(0);
  });

  test.each([
    [{ "agent.type": ["dqn", "cma-es"], "environment.id": ["Pacing-v1", "Sprint-v2"] }],
    [{ agent: [{ type: "dqn" }, { type: "cma-es" }], environment: [{ id: "Pacing-v1" }, { id: "Sprint-v2" }] }],
    [{ "agent.type": ["dqn", "cma-es"], environment: [{ id: "Pacing-v1" }, { id: "Sprint-v2" }] }],
  ])("each point of the grid %j is the spec that names it alone", async (grid) => {
    const written = { ...shortest("Sprint-v1", "ppo"), name: "same" };
    const alone = ["dqn", "cma-es"].flatMap((type) =>
      ["Pacing-v1", "Sprint-v2"].map(async (id) => (await trialSpecs({ ...written, ...shortest(id, type) }))[0]),
    );
    // Only a lone spec embeds its built-in course.
    const withoutCourse = ({ agent, environment: { course: _course, ...environment } }) => ({ agent, environment });
    expect((await trialSpecs({ ...written, grid })).map(withoutCourse)).toEqual(
      (await Promise.all(alone)).map(withoutCourse),
    );
    const stored = JSON.stringify(await resolved({ ...written, grid }));
    expect(JSON.stringify(await resolved(JSON.parse(stored)))).toBe(stored);
  });

  test("a study over agents gives each its own recipe, and may reach into the recipe's rivals", async () => {
    const space = { "agent.type": ["ppo", "cma-es"], "environment.rivals.3.legs": { low: 1, high: 1.1 } };
    const spec = await resolved({ ...shortest("Sprint-v2", "ppo"), tune: { trials: 2, space } });
    const [ppo, search] = space["agent.type"].map((type) =>
      specAt(spec, { "agent.type": type, "environment.rivals.3.legs": 1.05 }),
    );
    expect(ppo).toMatchObject({ environment: { shaping: true, marginScale: 0.6 }, agent: { discount: 1 } });
    expect(search).toMatchObject({ environment: { shaping: false, marginScale: 0.2 }, agent: { episodes: 8 } });
    expect(search.environment.rivals[3]).toMatchObject({ start: "follow", legs: 1.05 });
  });

  test.each(["0.1.0", "0.2.0"])("none fills what a spec that %s stored leaves out", async (release) => {
    const stored = JSON.parse(readFileSync(`tests/fixtures/${release}/finished/dqn/spec.json`, "utf8"));
    const { environment, agent } = await resolved(stored);
    expect(environment).toEqual(stored.environment);
    expect(agent).toMatchObject(stored.agent);
    expect(environment).not.toHaveProperty("marginScale");
  });

  test("a spec that a person gave an earlier version still gets its recipe", async () => {
    expect((await resolved({ ...shortest("Sprint-v2", "dqn"), version: 1 })).environment.shaping).toBe(true);
  });

  test("a plug-in's game brings its own, for its own environments only", async () => {
    const plugin = (name, id) =>
      path(
        `${name}.mjs`,
        `import { make, z } from "derny";
        const environments = [{ id: "${name}-v0", options: z.strictObject({ tilt: z.number().default(0) }), create: () => make("CartPole-v1") }];
        const recipes = { "${id}": { ppo: { environment: { tilt: 3 }, agent: { epochs: 7 } } } };
        export const games = [{ name: "${name}", environments, recipes }];`,
      );
    const spec = await resolved({ ...shortest("Own-v0", "ppo"), plugins: [plugin("Own", "Own-v0")] });
    expect(spec).toMatchObject({ environment: { tilt: 3 }, agent: { epochs: 7 } });
    const stray = { ...shortest("Stray-v0", "ppo"), plugins: [plugin("Stray", "Pacing-v1")] };
    await expect(resolved(stray)).rejects.toThrow("recipes names Pacing-v1");
  });
});

describe("a budget too small for one update", () => {
  const evaluation = { validationEpisodes: 1, testEpisodes: 1 };
  const pole = (agent, steps) => ({ ...shortest("CartPole-v1", "", steps), agent, evaluation });

  test.each([
    [{ type: "ppo", copies: 3, rolloutSteps: 7 }, 21, "valueLoss"],
    [{ type: "dqn", learningStarts: 10, trainEvery: 4 }, 12, "loss"],
  ])("is refused for %j", async (agent, least, loss) => {
    const out = path(`least-${agent.type}`);
    await expect(runIn(out, pole(agent, least - 1))).rejects.toThrow(`needs ${least} for one update`);
    expect(existsSync(out)).toBe(false);
    expect((await runIn(out, pole(agent, least))).metrics[0]).toHaveProperty(loss);
  });

  test("is refused for a league's responses", async () => {
    const agent = { type: "league", iterations: 3, responders: [{ type: "cma-es" }, { type: "dqn" }] };
    await expect(runIn(path("league"), { ...shortest("Sprint-v2", "", 2999), agent })).rejects.toThrow("needs 3000");
  });

  test("does not lock a stored run", async () => {
    const dir = path("stored");
    const { spec } = await runIn(path("larger"), pole({ type: "dqn", learningStarts: 10 }, 987));
    mkdirSync(dir);
    path("stored/spec.json", readFileSync(path("larger/spec.json"), "utf8").replace("987", "5"));
    path("stored/run.json", { ...JSON.parse(readFileSync(path("larger/run.json"), "utf8")), digest: null });
    expect((await runIn(dir, { ...spec, budget: { steps: 5 } })).result.trials[0].steps).toBe(5);
  });
});

test("a run keeps its start unless training beats it", async () => {
  const agent = { type: "cma-es", policy: "network", hidden: [], episodes: 1, populationSize: 8 };
  const spec = toySpec({ agent, budget: { steps: 80 }, observations: ["one"] });
  const [good, bad] = [spec, { ...spec, reward: "contrary" }];
  const train = async (name, written, from?) => {
    const { result, metrics } = await runIn(path(name), {
      ...written,
      startFrom: from && path(`${from}/policies.mjs`),
    });
    return { ...result.trials[0], checks: metrics.flatMap(({ validation }) => validation ?? []) };
  };
  await train("good", good);
  await train("bad", bad);
  const restless = { agent: { ...agent, sigma: 100 } };
  expect(await train("spoilt", { ...bad, ...restless }, "good")).toMatchObject({
    checks: [3, 0],
    chosen: { steps: 0 },
    test: { score: 3 },
  });
  expect(await train("level", good, "good")).toMatchObject({ checks: [3, 3], chosen: { steps: 0 } });
  expect(await train("mended", { ...good, ...restless }, "bad")).toMatchObject({ checks: [0, 3], test: { score: 3 } });
});

test("a sprint's table has its share of wins, by the weights that it trained on", () => {
  const lineups = [
    { weight: 3, wins: 10, races: 100 },
    { weight: 1, wins: 50, races: 100 },
    { weight: 0, wins: 100, races: 100 },
  ];
  const rowsOf = (test) => trialRows({ trials: [{ name: "a", chosen: { steps: 9, validation: 1 }, test }] });
  expect(rowsOf({ kind: "sprint", score: -0.1, lineups }).map((row) => row.slice(-2))).toEqual([
    ["Test", "Wins"],
    ["-0.100", "20.0%"],
  ]);
  expect(rowsOf({ kind: "episodes", score: 2 }).map((row) => row.at(-1))).toEqual(["Test", "2.000"]);
});
