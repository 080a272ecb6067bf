import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createRace, DT, POLICIES, stepRace, summary } from "../../dist/env/sprint/index.js";
import { InputError } from "../../dist/index.js";
import { race } from "../../dist/scripts/commands/race.js";
import { bareNode, dernyJson, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const mine = path(
  "mine.mjs",
  `export const POLICIES = {
    "a#b": (race) => ({ gas: race.you.distanceLeft < 100 }),
    throws: (race) => { if (race.time >= 2) throw new Error("flat tyre"); return {}; },
    nonsense: (race) => (race.time < 3 ? {} : { lane: 0.5 }),
    silent: () => {},
    peeks: (race) => ({ gas: race.hidden.seed > 0 }),
  };`,
);
const raceWith = (flags) => race.run({ rival: "standard", start: "lead", seeds: "5..8", ...flags });

test("a searched policy, in a bare process and the plain loop, gives exactly its evaluated result", async () => {
  const spec = path("spec.json", {
    name: "searched",
    environment: { id: "Sprint-v1" },
    agent: { type: "cma-es", episodes: 1, populationSize: 8 },
    budget: { steps: 16 },
    grid: { "agent.policy": ["tactics", "network"] },
    evaluation: { validationEpisodes: 2, testEpisodes: 5 },
  });
  const { dir, trials } = await dernyJson("run", spec, "--out", path("run"));
  const means = await bareNode(`
    import { createRace, stepRace, summary, DT } from "derny/sprint";
    import { POLICIES } from ${JSON.stringify(`${dir}/policies.mjs`)};
    console.log(JSON.stringify(Object.values(POLICIES).map((policy) => {
      let total = 0;
      for (let seed = 0; seed < 5; seed++) {
        const race = createRace({ seed, rival: "standard", jitter: 1 });
        while (!race.done) stepRace(race, DT, policy(race));
        total += summary(race).margin;
      }
      return total / 5;
    })));`);
  expect(means).toEqual(trials.map(({ test }) => test.lineups[0].meanMargin));
  expect(readFileSync(`${dir}/report.html`, "utf8")).toContain("Lane (m)");
});

test("race counts wins, and writes telemetry", async () => {
  const { json } = await raceWith({ policy: "lead-fast", csv: path("race.csv") });
  expect(json).toMatchObject({ races: 4, wins: 0 });
  expect(readFileSync(path("race.csv"), "utf8")).toMatch(/^seed,time_s,you_position_m.*\n5,0\.000,0\.000,11\.111,/);
});

test("the mean of refused moves is rounded", async () => {
  const { text } = await raceWith({ policy: "champion", rival: "racer", start: "follow", seeds: "0..6" });
  // They are refused 379 times and once, in seven races.
  expect(text).toMatch(/^Refused moves +54 +0$/m);
});

test("a policy from a file races from both sides alike", async () => {
  const asYou = await raceWith({ policy: `${mine}#a#b`, rival: "lead-fast", rules: "original" });
  const asRival = await raceWith({ policy: "lead-fast", rival: `${mine}#a#b`, start: "follow", rules: "original" });
  expect(asYou.json.meanMargin).toBe(-asRival.json.meanMargin);
});

test.each([
  [{ policy: `${mine}#throws` }, /"throws" failed on seed 5 at 2\.00 s: flat tyre/],
  [{ policy: `${mine}#nonsense` }, /"nonsense" failed on seed 5 at 3\.00 s: .*lane 0\.5/],
  [{ policy: `${mine}#silent` }, /"silent" failed on seed 5 at 0\.00 s: .*undefined/],
  [{ policy: `${mine}#peeks` }, /"peeks" failed on seed 5/],
  [{ policy: "lead-fast", rival: `${mine}#throws` }, /seed 5, the rival "throws" failed at 2\.00 s/],
  [{ policy: mine }, /add # and the name/],
  [{}, /name a policy.*or give legs/],
  [{ rider: "kiker" }, /--rider must be kicker, usual, long or a rider file/],
  [{ "rival-w-prime": "18" }, /--rival-w-prime must be from 1000 .*20 kJ is 20000/],
  [{ cp: "500", "peak-power": "400W" }, /--peak-power, 400 W, must be at least the CP/],
  [{ policy: "late-jump", mass: "80", rules: "original" }, /riders who differ ride only the fair rules/],
  [{ policy: "fast" }, /unknown policy "fast"/],
  [{ policy: "lead-fast", seeds: "9..2" }, /--seeds must be/],
  [{ policy: "lead-fast", rival: "racer", rules: "original" }, /"racer" rides only the fair rules/],
  [{ policy: "lead-fast", rules: "fair", jitter: "0" }, /--jitter cannot be 0: .*always varies the start/],
  [{ policy: "lead-fast", rules: "fair", delay: "0.1" }, /--delay cannot be 0\.1: .*at least 0\.2 s/],
])("%j is refused with its cause", async (flags, cause) => {
  const error = await raceWith(flags).catch((failure) => failure);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(cause);
});

test("two fixed policies ride another race on each seed, unless told not to", async () => {
  const spread = async (flags) => {
    const { json } = await raceWith({ policy: "lead-and-jump", rival: "late-jump", ...flags });
    return json.bestMargin - json.worstMargin;
  };
  expect(await spread({})).toBeGreaterThan(0.01);
  expect(await spread({ jitter: "0" })).toBe(0);
});

test.each([
  [{ policy: `${mine}#a#b` }, "fair"],
  [{ policy: `${mine}#a#b`, rival: "patient" }, "fair"],
  [{ policy: "late-jump", rival: `${mine}#a#b` }, "fair"],
  [{ policy: `${mine}#a#b`, rules: "original" }, "original"],
  [{ policy: "sprint-tactics", rival: "patient" }, "original"],
])("a policy's file decides the rules: %j rides the %s ones", async (flags, rules) => {
  expect((await race.run({ start: "lead", seeds: "7", ...flags })).json.rules).toBe(rules);
});

test.each([
  [{ policy: "late-jump" }, "original", { rival: "standard" }],
  [{ policy: "late-jump", rival: "racer" }, "fair", { rival: "racer" }],
  [{ policy: "late-jump", rules: "fair", delay: "0.3" }, "fair", { rival: "racer", delay: 0.3 }],
])("%j rides the %s rules", async (flags, rules, options) => {
  const plain = createRace({ ...options, rules, seed: 7 });
  while (!plain.done) stepRace(plain, DT, POLICIES["late-jump"](plain));
  const { json, text } = await race.run({ start: "lead", seeds: "7", ...flags });
  expect(json).toMatchObject({ rules, meanMargin: summary(plain).margin });
  expect(text).toMatch(new RegExp(`^Rules +${rules}`));
});

test("both starts name their worst race, and the telemetry has each rider's keys and refusals", async () => {
  const file = path("weaver.mjs", "export const POLICIES = { up: ({ time }) => ({ ease: time < 1, lane: 1 }) };");
  const flags = { policy: file, rival: "from-the-gun", rules: "fair", start: "both", csv: path("keys.csv") };
  const { json, text } = await raceWith(flags);
  const plain = ["lead", "follow"].flatMap((start) =>
    [5, 6, 7, 8].map((seed) => {
      const race = createRace({ rules: "fair", rival: "from-the-gun", start, seed });
      while (!race.done) stepRace(race, DT, { ease: race.time < 1, lane: 1 });
      return { seed, start, ...summary(race) };
    }),
  );
  const [worst] = plain.toSorted((a, b) => a.margin - b.margin);
  expect(json).toMatchObject({ races: 8, worstSeed: worst.seed, worstStart: worst.start, worstMargin: worst.margin });
  expect(text).toMatch(new RegExp(`Worst race +seed ${worst.seed}, ${worst.start}`));

  const [header, ...lines] = readFileSync(path("keys.csv"), "utf8").trim().split("\n");
  const rows = lines.map((line) => Object.fromEntries(line.split(",").map((cell, i) => [header.split(",")[i], +cell])));
  expect(rows[5]).toMatchObject({ you_effort: -1, you_steer: 1, rival_effort: 1, you_start: 1 });
  expect(rows.at(-1)).toMatchObject({ seed: 8, you_effort: 0, you_start: 2 });
  const refused = plain.reduce((total, { you }) => total + you.refusedMoves, 0);
  expect([refused > 0, rows.filter((row) => row.you_refused).length]).toEqual([true, refused]);
});

test("every name in the game's menus rides", async () => {
  const { entries, boards } = JSON.parse(readFileSync("results/leaderboard.json", "utf8"));
  const names = boards.flatMap(({ panel }) => Object.keys(panel?.ratings ?? {}));
  const byFile = new Map(entries.filter(({ game }) => game === "sprint").map(({ id, origin }) => [origin?.file, id]));
  for (const rival of new Set([...names, ...byFile.values(), "random-actions"])) {
    expect((await raceWith({ policy: "feint", rival, seeds: "0" })).json.races, rival).toBeGreaterThan(0);
  }
});

test("given legs, the open champion rides both bikes from both starts; without, the seed draws them", async () => {
  const { POLICIES: published } = await import("../../results/sprint-open-champion/policies.mjs");
  const champion = published["open-champion"];
  const marginOf = (options) => {
    const plain = createRace({ seed: 3, ...options });
    while (!plain.done) stepRace(plain, DT, champion(plain));
    return summary(plain).margin;
  };
  const marginsIn = ({ starts }) => [starts.lead.meanMargin, starts.follow.meanMargin];
  const bothStarts = (options) => ["lead", "follow"].map((start) => marginOf({ ...options, start }));

  const me = path("me.json", { format: "derny-rider", version: 1, ftp: 300, wPrime: "19kJ", peakPower: 500 });
  const { json } = await race.run({ seeds: "3", rider: me, "peak-power": "1500W", "rival-rider": "Long" });
  const riders = { you: { cp: 300, wPrime: 19_000, peakPower: 1500 }, rival: { peakPower: 1348.5, wPrime: 26_000 } };
  expect(marginsIn(json)).toEqual(bothStarts({ riders, rival: champion }));
  const drawn = await race.run({ seeds: "3", policy: "open-champion" });
  expect(marginsIn(drawn.json)).toEqual(bothStarts({ riders: "drawn", rival: "racer" }));
  expect((await race.run({ seeds: "3", mass: "150" })).json.warnings[0]).toContain("your mass is not from");
});
