import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { SaxesParser } from "saxes";
import { beforeAll, describe, expect, test } from "vitest";
import { compare, run } from "../../dist/index.js";
import { runIn, toySpec } from "../experiments/support.ts";
import { derny, dernyJson, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const namesOf = ({ groups }) => groups.map(({ name }) => name);

function editedCopy(from, name, file, edit) {
  cpSync(path(from), path(name), { recursive: true });
  const data = readJson(path(`${name}/${file}`));
  edit(data);
  writeFileSync(path(`${name}/${file}`), JSON.stringify(data));
  return path(name);
}

beforeAll(async () => {
  await runIn(path("first"), toySpec({ seeds: [0, 1] }));
  await runIn(path("more"), toySpec({ seeds: [1, 2] }));
  await runIn(path("longer"), toySpec({ budget: { steps: 7 } }));
  await runIn(path("richer"), toySpec({ name: "rich", environment: { id: "Choice-v0", prize: 9 } }));
});

test("two published runs are ranked by the middle three of their five scores", async () => {
  const dirs = ["results/pacing-dqn", "results/pacing-ppo"];
  const expected = dirs
    .map((dir) => {
      const scores = readJson(`${dir}/result.json`).trials.map(({ test }) => test.score);
      const [, a, b, c] = scores.toSorted((x, y) => x - y);
      return { name: readJson(`${dir}/spec.json`).name, iqm: (a + b + c) / 3 };
    })
    .sort((a, b) => b.iqm - a.iqm);
  const { groups, pairs, warnings, report } = await dernyJson("compare", ...dirs, "--out", path("compared"));
  expect(groups).toMatchObject(
    expected.map(({ name, iqm }) => ({ name, iqm: { value: expect.closeTo(iqm, 9) }, tooFewSeeds: true })),
  );
  expect(pairs).toMatchObject([{ a: expected[0].name, b: expected[1].name }]);
  expect(warnings).toEqual([expect.stringContaining("too few seeds (5)")]);
  expect(readJson(path("compared/comparison.json")).groups).toEqual(groups);
  expect(readFileSync(report, "utf8")).toContain("Learning curves");
});

test("runs of one spec pool their seeds, and a repeated seed counts once", async () => {
  const { groups, warnings } = await compare([path("first"), path("more"), path("first")]);
  expect(groups).toMatchObject([
    { seeds: [0, 1, 2], scores: [3, 3, 3], curves: { count: { value: [1, 2, 3, 4, 5] } } },
  ]);
  expect(warnings[0]).toMatch(/more repeats trials/);
});

test("runs that share a name are told apart by their settings", async () => {
  const comparison = await compare([path("first"), path("longer")]);
  expect(namesOf(comparison)).toEqual(["toy budget.steps=5", "toy budget.steps=7"]);
  expect(comparison.pairs[0].probabilityOfImprovement.value).toBe(0.5);
});

/** A copy of "first" under another name, whose seeds have these scores. */
function scoring(name, scores, variant = {}) {
  editedCopy("first", name, "result.json", (result) => {
    const [trial] = result.trials;
    result.trials = scores.map((score, seed) => ({
      ...trial,
      name: `${name} seed=${seed}`,
      seed,
      variant,
      test: { ...trial.test, score },
    }));
  });
  return path(name);
}

test("a pair gives the chance that its better group wins, which the middle scores decide and not the mean", async () => {
  const { groups, pairs } = await compare([scoring("lucky", [1, 2, 3, 4, 90]), scoring("steady", [4, 5, 6, 7, 8])]);
  expect(groups.map(({ name, iqm }) => [name, iqm.value])).toEqual([
    ["steady", 6],
    ["lucky", 3],
  ]);
  // Of 25 pairings, "steady" loses the five against 90 and ties one.
  expect(pairs).toMatchObject([{ a: "steady", b: "lucky", probabilityOfImprovement: { value: 19.5 / 25 } }]);
});

test("the interval of a pair is as wide as its smaller group makes it", async () => {
  const { groups, pairs } = await compare([scoring("two", [20, 21]), scoring("ten", [0, 1, 2, 3, 4, 5, 6, 7, 8, 9])]);
  // Wilson's lower end for n wins of n is n / (n + 1.96²).
  expect(pairs[0].probabilityOfImprovement.low).toBeCloseTo(2 / (2 + 3.8415), 4);
  expect(groups.map(({ tooFewSeeds }) => tooFewSeeds)).toEqual([true, false]);
});

test("the files name no folder of the machine, and no position", async () => {
  const course = { name: "loop", distance: [0, 9], elevation: [0, 0], latitude: [51.2345, 51], longitude: [3.6789, 3] };
  const dirs = [
    editedCopy("first", "a/run", "result.json", () => {}),
    editedCopy("more", "b/run", "result.json", () => {}),
    editedCopy("first", "halted", "run.json", (data) => Object.assign(data, { digest: null })),
    scoring("recorded", [1, 2], { "environment.course": course }),
  ];
  const { groups } = await compare(dirs, { out: path("shared") });
  expect(groups[0].dirs).toEqual(["a/run", "b/run"]);
  for (const name of ["comparison.json", "comparison.html"]) {
    const text = readFileSync(path(`shared/${name}`), "utf8");
    for (const secret of [path(), "51.2345", "3.6789"]) expect(text).not.toContain(secret);
  }
});

test("each chart is also a figure for one column, and each table a sheet, and names stay text in both", async () => {
  const arms = { '=SUM(1), "a"': {}, "<b>&": { budget: { steps: 7 } } };
  const { dir } = await runIn(path("arms"), toySpec({ name: "@toy", seeds: [4, 2], arms }));
  await compare([dir, path("richer")], { out: path("paper") });
  const read = (name) => readFileSync(path(`paper/${name}`), "utf8");
  expect(read("seeds.csv").split("\n").slice(0, 4)).toEqual([
    "group,seed,score",
    `"'@toy =SUM(1), ""a""",4,3`,
    `"'@toy =SUM(1), ""a""",2,3`,
    `"'@toy <b>&",4,3`,
  ]);
  expect(read("scores.csv")).toContain("\nrich,Choice-v0 prize=9,9,,,1,true,5\n");
  expect(read("pairs.csv")).toMatch(/,0\.5,0\.\d+,0\.\d+,cannot tell\n$/);
  expect(read("curves.csv")).toContain(`"'@toy <b>&",count,7,7,7,7\n`);
  for (const name of ["scores.svg", "curve-count.svg"]) {
    const texts = [];
    const parser = new SaxesParser();
    parser.on("text", (text) => texts.push(text));
    parser.write(read(name)).close();
    expect(texts).toEqual(expect.arrayContaining(Object.keys(arms)));
    expect(read(name)).toContain('width="3.30in"');
  }
  expect(read("curve-count.svg")).toContain('stroke-dasharray="5,2"');

  const mine = path("paper/curve-mine.svg", "<svg/>");
  expect(existsSync(path("paper/scores.2.svg"))).toBe(true);
  await compare([dir], { out: path("paper") });
  expect([mine, path("paper/scores.2.svg")].map(existsSync)).toEqual([true, false]);
});

test("scores on different environments are not ranked together", async () => {
  const { groups, pairs, warnings } = await compare([path("first"), path("richer")]);
  expect(groups.map(({ environment }) => environment)).toEqual(["Choice-v0 prize=3", "Choice-v0 prize=9"]);
  expect(pairs).toEqual([]);
  expect(warnings[0]).toContain("2 different environments");
});

test("a score that owes nothing to training is pointed out", async () => {
  const dir = editedCopy("first", "unmoved", "result.json", ({ trials }) =>
    Object.assign(trials[1].chosen, { steps: 0 }),
  );
  expect((await compare([dir])).warnings).toContainEqual(expect.stringContaining("1 of 2 trials kept the policy"));
});

test("an unfinished run is left out, and an edited one is named", async () => {
  const unfinished = editedCopy("richer", "unfinished", "run.json", (data) => Object.assign(data, { digest: null }));
  const edited = editedCopy("first", "edited", "result.json", () => {});
  const comparison = await compare([unfinished, edited]);
  expect(namesOf(comparison)).toEqual(["toy"]);
  expect(comparison.warnings.slice(0, 2)).toEqual([
    expect.stringMatching(/unfinished is not complete/),
    expect.stringMatching(/edited were changed/),
  ]);
});

test.each([
  ["a missing folder", () => path("nowhere"), /nowhere.*give a run folder/],
  ["a folder without runs", () => "docs", /docs holds no run\.json/],
  [
    "a result without a score",
    () => editedCopy("first", "scoreless", "result.json", ({ trials }) => Object.assign(trials[0], { test: {} })),
    /result\.json.*score/,
  ],
])("%s is refused", async (_, dir, message) => {
  expect(await derny("compare", dir())).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

describe("the report of a grid", () => {
  const name = "<b>a long name, which a chart's own legend would cut short</b>";
  let report = "";
  beforeAll(async () => {
    await run(toySpec({ name, seeds: [0, 1], grid: { "agent.padding": [1, 2] } }), { out: path("grid"), workers: 1 });
    report = readFileSync(path("grid/report.html"), "utf8");
  });

  test("compares its points, each with its whole name in the legend", () => {
    expect(report).toContain("Probability of improvement");
    const legend = [...report.matchAll(/<\/span>([^<]*)<\/li>/g)].map(([, text]) =>
      text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)),
    );
    expect(legend).toEqual([`${name} padding=1`, `${name} padding=2`]);
  });

  test("shows names as text", () => {
    expect(report).not.toContain("<b>a long");
  });
});
