/** A site of a user's own files, ridden on a few seeds: odd names, failures, and the command's refusals. */
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { formatDuration } from "../../env/core/format.ts";
import { realisticRider } from "../../env/pacing/realism.ts";
import { derny, dernyJson, scratchFolder } from "../support/cli.ts";
import { downloadCard, runBeside } from "./cards-support.ts";
import { downloadBy, openPage } from "./support.ts";

const path = scratchFolder();
const read = (name) => readFileSync(path(name), "utf8");
const ODD_NAMES = ["<script>", "=1+1", "a|b"];
const POLICIES = `const jumpAt = (metres) => (race) => ({ gas: race.you.distanceLeft < metres });
export const POLICIES = { "<script>": jumpAt(150), "=1+1": jumpAt(200), "a|b": jumpAt(250) }; // </script> é, and no import("x")
POLICIES.broken = Object.assign(() => { throw new Error("<b>no legs</b>"); }, { about: { environment: "Sprint-v1" } });`;
const KNOTS = [...Array(100).keys()];
const HILL = { name: "<i>hill", distance: KNOTS.map((i) => 20 * i), elevation: KNOTS.map((i) => 9 * Math.sin(i / 12)) };
const SPEC = {
  name: "it's mine",
  environment: { id: "Pacing-v1", course: HILL, rider: realisticRider(HILL, { cp: 301 }) },
  agent: { type: "cma-es" },
  budget: { steps: 100 },
};

const BRIEF_SEARCH = {
  agent: { type: "cma-es", populationSize: 4 },
  budget: { steps: 8 },
  evaluation: { validationEpisodes: 2, testEpisodes: 2 },
};
const DUEL = {
  name: "duel",
  environment: { id: "Sprint-v1", rivals: [{ rival: "mine.mjs#a|b" }] },
  ...BRIEF_SEARCH,
};

const paths = [path("mine.mjs"), path("run"), path("imports.mjs"), path("unloadable.mjs"), path("duel")];
const reuse = (out, from = paths) => [
  "site",
  ...from,
  "--personal",
  "--boards",
  path("leaderboard.json"),
  "--out",
  path(out),
];
const FEW_BOARDS = [
  "--seeds",
  "3..5",
  "--alone",
  ...["field", "standard lead", "hill"].flatMap((words) => ["--board", words]),
];
let [boards, site] = [null, null];

beforeAll(async () => {
  path("mine.mjs", POLICIES);
  path("imports.mjs", `import { POLICIES as P } from "./mine.mjs";\nexport const POLICIES = { borrowed: P["a|b"] };`);
  path("unloadable.mjs", "export {");
  await dernyJson("run", path("spec.json", SPEC), "--out", path("run"));
  await dernyJson("run", path("duel.json", DUEL), "--out", path("duel"));
  ({ boards } = await dernyJson("leaderboard", ...paths, ...FEW_BOARDS, "--out", path()));
  site = await dernyJson("site", ...paths, ...FEW_BOARDS, "--personal", "--out", path("site"));
}, 1_200_000);

const shownTable = (page, game = "sprint") => page.locator(`#${game} table.sortable:visible`);
const namesIn = (table) => table.locator(".entry > :nth-child(2)").allTextContents();
const gameDataIn = (name) => JSON.parse(/id="page-data">(.*?)<\/script>/.exec(read(name))[1]);

/** The original rules' board, which follows the two fair ones. */
const BY_RIVAL = 2;
async function tableByRival() {
  const page = await openPage(site.index);
  await page.locator(".chooser a").nth(BY_RIVAL).click();
  return shownTable(page);
}

describe("the page", () => {
  test("shows each board in the order of derny leaderboard, and names as text", async () => {
    const page = await openPage(site.index);
    for (const [i, { game, rows, failed }] of boards.entries()) {
      await page.locator(".chooser a").nth(i).click();
      expect(await namesIn(shownTable(page, game))).toEqual([...rows, ...failed].map(({ entry }) => entry));
    }
    expect(await namesIn(shownTable(page))).toEqual(expect.arrayContaining(ODD_NAMES));
    expect(await page.getByRole("table", { name: "Failed" }).textContent()).toMatch(/unloadable.*<b>no legs<\/b>/s);
    expect(await page.locator("main script, main i").count()).toBe(0);
    expect(await page.textContent("#method")).toMatch(/was ridden for this page.*--seeds 3\.\.5/s);
    expect(site.warnings).toHaveLength(2);
  });

  test("sorts by number from the keyboard, with failed entries last both ways", async () => {
    const table = await tableByRival();
    for (const direction of [1, -1]) {
      await table.getByRole("button", { name: "Mean margin" }).press("Enter");
      const expected = boards[BY_RIVAL].rows.toSorted((a, b) => direction * (a.score - b.score));
      expect(await namesIn(table)).toEqual([...expected.map(({ entry }) => entry), "broken"]);
    }
    expect(await table.locator("[aria-sort=descending]").textContent()).toContain("Mean margin");
  });

  test("draws the intervals of wins on one scale", async () => {
    const bars = (await tableByRival()).locator("td:nth-child(4) .interval");
    const drawn = await bars.evaluateAll((all) =>
      all.map((bar) => Number.parseFloat(getComputedStyle(bar, "::before").width) / bar.getBoundingClientRect().width),
    );
    const rates = boards[BY_RIVAL].rows.map(({ winRate }) => winRate);
    const most = Math.max(...rates.map(({ high }) => high));
    expect(drawn).toEqual(rates.map(({ low, high }) => expect.closeTo((high - low) / most, 2)));
  });

  test("leads from an entry to the very file of its policy", async () => {
    const page = await openPage(site.index);
    await shownTable(page).getByRole("link", { name: "a|b", exact: true }).click();
    expect(readFileSync((await downloadBy(page, ".run:has(:target) a[download]")).path, "utf8")).toBe(POLICIES);
    expect(await page.textContent(".riding:has(:target) .command")).toContain("'mine.mjs#a|b'");
    expect(await page.textContent("#run-mine")).not.toContain("broken");
  });

  test("gives commands that need only a card's downloads, and that train to the digest shown", async () => {
    const page = await openPage(site.index);
    for (const [id, run] of [["run-it-s-mine", "run"], ["run-duel", "duel"], ["run-mine"]]) {
      const commands = await downloadCard(page, id, path(id));
      let printed = "";
      for (const command of commands) printed += await runBeside(path(id), command);
      if (!run) continue;
      const { digest } = JSON.parse(read(`${run}/run.json`));
      expect(await page.textContent(`#${id}`)).toContain(digest);
      expect(printed).toContain(`Digest: ${digest}`);
    }
  });

  test("does the same for a game from a plug-in", async () => {
    cpSync("tests/fixtures/gears-game.mjs", path("gears-game.mjs"));
    const spec = { name: "gears", plugins: ["gears-game.mjs"], environment: { id: "Gears-v0" }, ...BRIEF_SEARCH };
    const { dir, digest } = await dernyJson("run", path("gears.json", spec), "--out", path("gears"));
    const { index } = await dernyJson("site", dir, "--trust", "--seeds", "0..2", "--out", path("gears-site"));
    const [riding, training] = await downloadCard(await openPage(index), "run-gears", path("gears-card"));
    expect(await runBeside(path("gears-card"), riding)).toContain("high-gear");
    expect(await runBeside(path("gears-card"), training)).toContain(`Digest: ${digest}`);
  });
});

describe("replays", () => {
  test("are offered only for entries that have a score", async () => {
    const { contenders, modules } = gameDataIn("site/sprint.html");
    const own = contenders.filter(({ id }) => !(id in boards[0].panel.ratings));
    expect(own.map(({ id }) => id).sort()).toEqual([...ODD_NAMES, DUEL.name, "borrowed"].sort());
    expect(modules.join()).not.toMatch(new RegExp(`${path()}|${process.cwd()}`));
    const table = await tableByRival();
    expect(await table.getByLabel(/^Replay broken/).count()).toBe(0);
    const link = new URL(await table.getByLabel("Replay =1+1").evaluate(({ href }) => href));
    expect(link.pathname).toBe(path("site/sprint.html"));
    const { rival, start } = boards[BY_RIVAL];
    const fields = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
    expect(fields).toMatchObject({
      replay: "=1+1",
      rules: "original",
      rival,
      start,
      seed: String(boards[BY_RIVAL].rows.find(({ entry }) => entry === "=1+1").seeds.first),
      races: "3",
    });
  });

  test("of a plan for a run's own course and rider end with the board's time", async () => {
    const page = await openPage(site.index);
    await page.getByRole("link", { name: `${HILL.name}, realistic, cp=301`, exact: true }).click();
    await page.getByLabel(`Replay ${SPEC.name}`).click();
    await page.locator("#replay-scrub:visible").press("End");
    const { rows } = boards.find(({ course }) => course?.name === HILL.name);
    const { time } = rows.find(({ entry }) => entry === SPEC.name);
    await page.getByText(formatDuration(time)).locator("visible=true").first().waitFor();
    expect(await page.title()).toContain("Time trial");
  });
});

describe("the command", () => {
  test("says that boards are reused, and gives the same games", async () => {
    const page = await openPage((await dernyJson(...reuse("reused"))).index);
    expect(await page.textContent("#method")).toContain("were not ridden again");
    for (const name of ["sprint.html", "time-trial.html"]) {
      expect(gameDataIn(`reused/${name}`)).toEqual(gameDataIn(`site/${name}`));
    }
    expect(read("reused/index.html")).not.toContain(path());
  });

  test("marks a policy that has changed since its boards were ridden", async () => {
    mkdirSync(path("edited"));
    const edited = path("edited/mine.mjs", POLICIES.replace("150", "100"));
    const { index, warnings } = await dernyJson(...reuse("stale", paths.with(0, edited)));
    expect(warnings.slice(2)).toEqual([expect.stringContaining("mine.mjs has changed since the boards were ridden")]);
    const marked = shownTable(await openPage(index)).locator(".entry:has(mark) > :nth-child(2)");
    expect((await marked.allTextContents()).sort()).toEqual([...ODD_NAMES, "broken"]);
  });

  test("publishes a damaged run without its records", async () => {
    cpSync(path("run"), path("damaged"), { recursive: true });
    writeFileSync(path("damaged/metrics.jsonl"), "{");
    const { warnings } = await dernyJson(...reuse("partial", paths.with(1, path("damaged"))));
    expect(warnings.at(-1)).toContain("damaged/metrics.jsonl");
    expect(gameDataIn("partial/time-trial.html").contenders).toHaveLength(1);
  });

  test("refuses what it cannot use, and keeps a page that is not its own", async () => {
    mkdirSync(path("blog"));
    path("blog/index.html", "my blog");
    const gutted = path("gutted.json", read("leaderboard.json").replaceAll('"handicap"', '"other"'));
    for (const [args, cause] of [
      [reuse("blog"), "not derny's own file"],
      [reuse("none", paths.toReversed()), "in the same order"],
      [[...reuse("none"), "--seeds", 1], "not both"],
      [["site", "--boards", path("spec.json"), "--out", path("none")], "spec.json: boards is missing"],
      [["site", "--boards", gutted, "--out", path("none")], "lack fields"],
    ]) {
      expect(await derny(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    }
    expect(read("blog/index.html")).toBe("my blog");
    expect(existsSync(path("none/index.html"))).toBe(false);
  });
});
