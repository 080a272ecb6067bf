/** The sprint's main boards. Expected figures come from the plain loop, on seeds drawn as the manual says. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { BASELINES } from "../../dist/agents/baselines.js";
import { compilePolicy } from "../../dist/agents/export/source.js";
import { createRace, DT, stepRace, summary } from "../../dist/env/sprint/index.js";
import { leaderboard } from "../../dist/experiments/boards/index.js";
import { dernyJson, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const rowOf = (board, id) => board.rows.find(({ entry }) => entry === id);
const STARTS = ["lead", "follow"];
const PANEL = JSON.parse(readFileSync("results/panel-1.json", "utf8"));
const PUBLISHED = JSON.parse(readFileSync("results/leaderboard.json", "utf8"));
const OPPONENTS = {
  ...BASELINES.sprint,
  ...Object.fromEntries(PANEL.policies.map(({ name, source }) => [name, compilePolicy(source)])),
};

const drawn = (...parts) => Number.parseInt(sha256(JSON.stringify(parts)).slice(0, 12), 16);
const coinsOf = (seed) => [0, 8].map((at) => Number.parseInt(sha256(`coins/${seed}`).slice(at, at + 8), 16) / 2 ** 32);
const seedsIn = ({ first, count }) => Array.from({ length: count }, (_, i) => first + i);

function plainLoop(policy, { rival, ...options }) {
  const race = createRace({
    rules: "fair",
    rival: OPPONENTS[rival] ?? rival,
    coins: coinsOf(options.seed),
    ...options,
  });
  while (!race.done) stepRace(race, DT, policy(race));
  return summary(race);
}
const marginsOf = (policy, rival, seeds) =>
  STARTS.map((start) => seedsIn(seeds).map((seed) => plainLoop(policy, { rival, start, seed }).margin));

const fileOf = (name, code) =>
  `export const POLICIES = { ${name}: Object.assign(${code}, { about: { environment: "Sprint-v1" } }) };`;
const sprint = ({ you }, metres, climbAt = 150) => ({
  gas: you.distanceLeft < metres,
  lane: Number(you.distanceLeft < climbAt),
});
const jumpAt = (metres) => `(race) => (${sprint})(race, ${metres})`;
const weaves = ({ tick, coin, observation: { across, distanceLeft } }) => ({
  gas: distanceLeft < 250 + 200 * coin || tick % 12 === 5,
  lane: -Math.sign(across),
});
const MINE = fileOf("weaves", weaves);
const TWO = { first: 3, count: 2 };

describe("in a season", () => {
  let result = null;
  beforeAll(async () => {
    const flags = ["--seeds", "3..4", "--season", " é|<b> ", "--workers", 1, "--out", path("out")];
    result = await dernyJson("leaderboard", path("mine.mjs", MINE), ...flags);
  });

  test("there are three boards, which name their season, and no published entry", () => {
    expect(result.boards.map(({ kind }) => kind)).toEqual(["fair-field", "finals", "original"]);
    expect(result.entries.filter(({ published }) => published)).toEqual([]);
    expect(result.season).toBe("é|<b>");
    expect(readFileSync(path("out/leaderboard.md"), "utf8")).toContain("| é\\|&lt;b&gt; |");
  });

  test("a row follows from the phrase and the file's hash, race by race", () => {
    const row = rowOf(result.boards[0], "weaves");
    const met = Object.keys(PANEL.ratings).map((opponent) => {
      const seeds = { first: drawn("é|<b>", `panel 1: ${opponent}`, sha256(MINE)) + 3, count: 2 };
      const byStart = marginsOf(weaves, opponent, seeds);
      const wins = byStart.flat().filter((margin) => margin > 0).length;
      return { byStart, meeting: { opponent, seeds, wins, meanMargin: mean(byStart.flat()) } };
    });
    const meetings = met.map(({ meeting }) => meeting);
    expect(row.meetings).toEqual(meetings);
    const share = mean(meetings.map(({ wins }) => wins / 4));
    const expected = mean(Object.values(PANEL.ratings).map((other) => 1 / (1 + 10 ** ((other - row.score) / 400))));
    expect([row.fieldWinRate, expected]).toEqual([share, (40 * share + 0.5) / 41].map((p) => expect.closeTo(p, 3)));
    const [worst] = meetings.toSorted((a, b) => a.wins - b.wins || a.meanMargin - b.meanMargin);
    expect([row.worstOpponent, row.worstWinRate.value]).toEqual([worst.opponent, worst.wins / 4]);
    const taken = [0, 1].map((start) => Math.max(...met.map(({ byStart }) => -mean(byStart[start]))));
    expect(row.exploitability.value).toBeCloseTo(mean(taken), 9);
  });

  test("a seeded rival is rated by the races that it rides as the rival", () => {
    const { seeds, meanMargin } = rowOf(result.boards[0], "racer").meetings.find(
      ({ opponent }) => opponent === "feint",
    );
    expect(meanMargin).toBeCloseTo(-mean(marginsOf(OPPONENTS.feint, "racer", seeds).flat()), 9);
  });

  test("the five best rated meet in the finals", () => {
    const [field, { rows }] = result.boards;
    const policies = { ...OPPONENTS, weaves };
    const best = field.rows.map(({ entry }) => entry).filter((entry) => entry in policies);
    expect(rows.map(({ entry }) => entry).sort()).toEqual(best.slice(0, 5).sort());
    const margins = marginsOf(policies[rows[1].entry], policies[rows[3].entry], rows[1].pairSeeds[3]);
    expect([rows[1].margins[3], -rows[3].margins[1]]).toEqual(Array(2).fill(expect.closeTo(mean(margins.flat()), 9)));
  });

  test("the source's game is both of its rivals from both starts", () => {
    const row = rowOf(result.boards[2], "weaves");
    const races = seedsIn(row.seeds).flatMap((seed) =>
      ["standard", "patient"].flatMap((rival) =>
        STARTS.map((start) => plainLoop(weaves, { rules: "original", rival, start, seed })),
      ),
    );
    expect(row).toMatchObject({
      score: expect.closeTo(mean(races.map(({ margin }) => margin)), 9),
      wins: races.filter(({ won }) => won).length,
      refusedMoves: mean(races.map(({ you }) => you.refusedMoves)),
      blockedEnergy: mean(races.map(({ you }) => you.blockedEnergy)),
      rivalBlockedEnergy: mean(races.map(({ rival }) => rival.blockedEnergy)),
    });
    expect(rowOf(result.boards[2], "feint")).toBeUndefined();
  });
});

test("a policy for any legs rides only the open board, against its panel, each seed both ways round", async () => {
  const byKind = (race) => sprint(race, race.observation.fullWPrime / race.observation.peakPower > 13 ? 400 : 200);
  const code = `const sprint = ${sprint};${fileOf("mine", byKind).replace("Sprint-v1", "OpenSprint-v1")}`;
  const options = { seeds: { first: 0, count: 1 }, board: "field", workers: 1, trust: true };
  const [fair, open] = (await leaderboard([path("open.mjs", code)], options)).boards;
  expect(fair.rows.map(({ entry }) => entry)).toEqual(PUBLISHED.boards[0].rows.map(({ entry }) => entry));
  expect(rowOf(open, "open-champion").published).toBe(true);
  expect(open.panel.ratings).toEqual(JSON.parse(readFileSync("results/open-panel-1.json", "utf8")).ratings);
  const seed = drawn("open", "open panel 1: racer", sha256(code));
  const margins = STARTS.map((start) => plainLoop(byKind, { rival: "racer", riders: "drawn", start, seed }).margin);
  expect(rowOf(open, "mine").meetings.find(({ opponent }) => opponent === "racer").meanMargin).toBe(mean(margins));
});

const rate = async (files, seeds = TWO) =>
  (await leaderboard(files, { seeds, board: "field", workers: 1, trust: true })).boards[0];

test("a table of the best jump in each of its races gains nothing, and no newcomer moves another's row", async () => {
  const seeds = { first: 0, count: 5 };
  const honest = path("honest.mjs", fileOf("honest", jumpAt(320)));
  const before = await rate([honest], seeds);
  const { rating, meetings } = rowOf(before, "honest");
  const table = {};
  let gained = 0;
  for (const { opponent: rival, seeds, wins } of meetings.filter(({ opponent }) => !opponent.startsWith("panel"))) {
    gained -= wins;
    for (const seed of seedsIn(seeds)) {
      for (const [place, start] of STARTS.entries()) {
        const isLucky = (plan) => plainLoop((race) => sprint(race, ...plan), { rival, start, seed }).won;
        table[coinsOf(seed)[place]] = [150, 0, 330]
          .flatMap((climbAt) => [320, 420, 750].map((at) => [at, climbAt]))
          .find(isLucky);
        if (table[coinsOf(seed)[place]]) gained++;
      }
    }
  }
  // On the races that it has learned, the table is worth a tenth of all the races.
  expect(gained).toBeGreaterThanOrEqual(10);

  const lookUp = `(race) => (${sprint})(race, ...(${JSON.stringify(table)}[race.coin] ?? [320]))`;
  const newcomers = { memoriser: lookUp, clone: jumpAt(320), weak: "() => ({ ease: true })" };
  const files = Object.entries(newcomers).map(([name, code]) => path(`${name}.mjs`, fileOf(name, code)));
  const after = await rate([...files, honest], seeds);
  expect(rowOf(after, "memoriser").score).toBeLessThan(rating.high);
  const others = ({ rows }) => rows.filter(({ entry }) => !(entry in newcomers)).map(({ rank, ...row }) => row);
  expect(others(after)).toEqual(others(before));
});

test("a change to the data that an entry imports draws other races", async () => {
  const file = path("importer.mjs", `import metres from "./metres.json";\n${fileOf("mine", jumpAt("metres"))}`);
  const seeds = [];
  for (const metres of [300, 301]) {
    path("metres.json", metres);
    seeds.push(rowOf(await rate([file], { first: 0, count: 1 }), "mine").meetings[0].seeds);
  }
  expect(seeds[0]).not.toEqual(seeds[1]);
});

test("a leader can work out the follower's coin from the seed's own, but not on the boards", () => {
  // Alea's next draw follows from the one three before it, and a carry that the start's lane gives away.
  const guess = (race) => (2091639 * race.coin + Math.floor((2091639 * race.you.lane) / 2) / 2 ** 32) % 1;
  const hits = (coinsFor) =>
    seedsIn({ first: 0, count: 20 }).filter((seed) => {
      const [leader, follower] = STARTS.map((start) =>
        createRace({ rules: "fair", seed, start, coins: coinsFor(seed) }),
      );
      return Math.abs(guess(leader) - follower.coin) < 1e-6;
    }).length;
  expect([hits(() => undefined), hits(coinsOf)]).toEqual([20, 0]);
});

describe("the published boards", () => {
  const [field, finals] = PUBLISHED.boards;

  test("stand on a panel that has not changed", () => {
    expect(sha256(JSON.stringify(PANEL))).toBe("268b9b6695441b748b7c4c0a17e2832e4694e4359c535655835e511b42577dde");
    expect(field.panel).toEqual({ version: 1, ratings: PANEL.ratings });
    const open = JSON.stringify(JSON.parse(readFileSync("results/open-panel-1.json", "utf8")));
    expect(sha256(open)).toBe("754fe03a289b2608172fcd40bfc926619a22daa7d507355a6fea9e402a7fc5d6");
  });

  test("tell standard, racer, a fair PPO and the champion apart", () => {
    const ppo = field.rows.find(({ entry }) => entry.startsWith("sprint-fair-ppo")).entry;
    const ladder = ["standard", "racer", ppo, "champion"].map((id) => rowOf(field, id).rating);
    expect(ladder.slice(1).map(({ low }, i) => low > ladder[i].high)).toEqual([true, true, true]);
  });

  test("give the champion the exploitability that the manual does", () => {
    const figure = `${rowOf(field, "champion").exploitability.value.toFixed(2)} s`;
    for (const page of ["README.md", "docs/champions.md"]) expect(readFileSync(page, "utf8")).toContain(figure);
  });

  test("give a file its place at the cost of its own races, and keep their names", async () => {
    let matches = 0;
    const mine = path("champion.mjs", fileOf("champion", jumpAt(222)));
    const { boards } = await leaderboard([mine], { seeds: TWO, workers: 1, onProgress: () => matches++ });
    expect(matches).toBe(Object.keys(PANEL.ratings).length + 1);
    expect(boards[0].rows).toHaveLength(field.rows.length + 1);
    expect(rowOf(boards[0], "champion")).toEqual({ ...rowOf(field, "champion"), published: true });
    expect(boards[1].rows.map(({ margins }) => margins)).toEqual(finals.rows.map(({ margins }) => margins));
  });

  test("are ridden again when that is asked for", async () => {
    const options = { seeds: { first: 0, count: 1 }, board: "source", fresh: true, workers: 1 };
    const [board] = (await leaderboard([path("mine.mjs", MINE)], options)).boards;
    expect(rowOf(board, "sprint-league")).toMatchObject({ published: true, seeds: { count: 1 } });
  });

  test("hold what the champion's own races give", () => {
    const { opponent, seeds, meanMargin } = rowOf(field, "champion").meetings.find(
      ({ opponent }) => opponent === "racer",
    );
    expect(mean(marginsOf(OPPONENTS["panel champion"], opponent, seeds).flat())).toBe(meanMargin);
  });
});

test("a run with changed constants is marked everywhere, and its seeds get a row for each measure", async () => {
  const spec = {
    name: "strong",
    environment: { id: "Sprint-v1", constants: { cp: 400 } },
    agent: { type: "random-search", episodes: 1 },
    budget: { steps: 1 },
    seeds: [0, 1],
    evaluation: { validationEpisodes: 1, testEpisodes: 1 },
  };
  await dernyJson("run", path("spec.json", spec), "--out", path("strong"), "--workers", 1);
  const flags = ["--seeds", 0, "--board", "field", "--board", "source", "--workers", 1, "--out", path("marked")];
  const { boards, entries, acrossSeeds } = await dernyJson("leaderboard", path("strong"), ...flags);
  for (const rows of [entries, ...boards.map(({ rows }) => rows)]) {
    const own = rows.filter(({ entry, id = entry }) => id.startsWith("strong"));
    expect(own.map(({ changedConstants }) => changedConstants)).toEqual(Array(2).fill({ cp: 400 }));
  }
  expect(acrossSeeds).toMatchObject([
    {
      measure: "rating",
      rules: "fair",
      iqm: { value: mean([0, 1].map((i) => rowOf(boards[0], `strong seed=${i}`).score)) },
    },
    { measure: "margin", rules: "original", changedConstants: { cp: 400 } },
  ]);
  const lines = ["md", "csv"].flatMap((type) => readFileSync(path(`marked/leaderboard.${type}`), "utf8").split("\n"));
  expect(lines.filter((line) => /strong.*cp=400/.test(line))).toHaveLength(2 * (2 * boards.length + 2));
});
