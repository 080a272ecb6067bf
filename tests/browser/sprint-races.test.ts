/** The sprint game's legs, its end panel and its links, and the page that `derny race --watch` writes. */
import { expect, test } from "vitest";
import { coinsOf } from "../../dist/experiments/games/sprint/boards/riding.js";
import { createRace, finishRace } from "../../env/sprint/race.ts";
import { CLI, dernyJson, execute, scratchFolder } from "../support/cli.ts";
import { clock, jump, lineupIn, nodeResult, PUBLISHED, pass, policyOf, reach, resultIn } from "./sprint-support.ts";
import { expectInView, openPage, openSite, textOf } from "./support.ts";

const path = scratchFolder();
const COUNTDOWN_MS = 3000;
const openChampion = await policyOf("open-champion");

async function openGame(hash, phase = "ready", options = {}) {
  const page = await openSite("sprint.html", { hash, script: clock(500), ...options });
  await reach(page, phase);
  return page;
}

async function finish(page) {
  await jump(page, 200_000);
  await page.waitForSelector("#result:not([hidden])");
}

async function ride(page, button = "#start") {
  await page.click(button);
  await reach(page, "racing");
  await finish(page);
}

/** Pastes a command from the page into a shell. */
async function paste(command) {
  const { stdout, stderr } = await execute("sh", ["-c", `${command.replace(/^derny/, `node ${CLI}`)} --json`]);
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

test("legs from a kind, a rider file and a typed figure stay in the link, and get the command's advice", async () => {
  const page = await openGame("rules=fair", "ready", { size: "phone" });
  await page.selectOption("[name=riders]", "given");
  await page.selectOption("#rival-kind", "long");
  const file = path("me.json", { format: "derny-rider", version: 1, cp: 310, peakPower: "1700 W", weight: "11st" });
  await page.setInputFiles("#you-file", file);
  await expect.poll(() => textOf(page, "#you-notes")).toContain("Assumed as usual: W′, CdA");
  await page.fill("[name=w-prime]", "");
  await page.type("[name=w-prime]", "17 kJ");
  await page.keyboard.press("Enter");
  await expect.poll(() => lineupIn(page)["w-prime"]).toBe("17000");
  await page.reload();
  await page.waitForSelector("#advice table");
  expect(await page.inputValue("#rival-kind")).toBe("long");

  const { riders, starts } = await paste(await textOf(page, "#advice .command"));
  expect(riders).toEqual({
    you: { peakPower: 1700, wPrime: 17_000, cp: 310, mass: 79.853, cda: 0.26 },
    rival: { peakPower: 1348.5, wPrime: 26_000, cp: 340, mass: 83, cda: 0.26 },
  });
  const margins = await page.locator("#advice tr:nth-child(2) td").allTextContents();
  expect(margins.map(Number.parseFloat)).toEqual(
    [starts.lead, starts.follow].map((one) => expect.closeTo(one.meanMargin, 2)),
  );
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(await textOf(page, "#untrained")).toBe("");

  await page.click("#watch-champion");
  await reach(page, "replay");
  expect(await resultIn(page)).toEqual(nodeResult({ riders, rival: openChampion }, openChampion));
  await page.fill("[name=peak-power]", "600");
  await page.keyboard.press("Enter");
  await expect.poll(() => textOf(page, "#untrained")).toContain("your peak power is not from");
});

test("a row of the open board replays its first race, with the drawn legs", async () => {
  const { worstOpponent, meetings } = PUBLISHED.boards
    .find(({ kind }) => kind === "open-field")
    .rows.find(({ entry }) => entry === "late-jump");
  const page = await openSite("index.html", { script: clock(500) });
  const link = '[id^="panel-board-Open-sprint"] [aria-label="Replay late-jump"]';
  await page.goto(await page.$eval(link, ({ href }) => href));
  await reach(page, "replay");
  const seed = meetings.find(({ opponent }) => opponent === worstOpponent).seeds.first;
  expect(lineupIn(page)).toMatchObject({ riders: "drawn", seed: String(seed), coins: String(coinsOf(seed)) });
  expect(await textOf(page, "#drawn-legs")).toMatch(/^Red: Peak power \d+ W/);
  await finish(page);
  expect((await paste(await textOf(page, "#command"))).meanMargin).toBe((await resultIn(page)).margin);
});

test("--watch opens on the worst race, with the telemetry beside the replay", async () => {
  const mine = path(
    "mine.mjs",
    "export const POLICIES = { racer: ({ you }) => ({ gas: you.distanceLeft < 150, lane: 1 }) };",
  );
  const flags = ["--start", "both", "--delay", 0.4, "--legs", 1.02, "--seeds", "3..6", "--watch", path("worst.html")];
  const { worstMargin, bestMargin, worstSeed, worstStart } = await dernyJson("race", mine, ...flags);
  const page = await openPage(path("worst.html"), { size: "laptop", script: clock(500) });
  await reach(page, "replay");
  expect(lineupIn(page)).toMatchObject({ seed: String(worstSeed), start: worstStart });
  expect((await resultIn(page)).margin).toBe(worstMargin);
  await expectInView(page, "#scene", "#strips", "#replay-scrub");
  expect(await textOf(page, "#strips")).toMatch(/Speed.*Lane.*W′ left.*Effort keys.*Steering keys/s);

  // Red sprints over the last 150 m, and steers up from the start.
  const bars = await page.$$eval(".bars.you", (paths) => paths.map((bar) => bar.getBBox()).map(({ x, y }) => [x, y]));
  expect(bars.map(([x, y]) => [Math.round(x / 10), Math.sign(y)])).toEqual([
    [35, -1],
    [0, -1],
  ]);
  const { width } = await page.locator("#strips-plot").boundingBox();
  await page.click("#strips-plot", { position: { x: 0.8 * width, y: 50 } });
  await pass(page, 500);
  expect(Math.abs(Number.parseFloat(await textOf(page, "#to-go")) - 100)).toBeLessThan(4);

  await page.getByRole("link", { name: /^Best/ }).click();
  await expect.poll(async () => (await resultIn(page)).margin).toBe(bestMargin);
});

test("a reload keeps a race's result, and riding it again says that it starts a new match", async () => {
  const page = await openGame("rules=fair&rival=racer&lost=1&seed=4");
  expect(await textOf(page, "header")).toContain("Two cyclists race");
  await ride(page);
  expect([await textOf(page, "#standing"), await textOf(page, "#again")]).toEqual([
    "You lose the match 0–2.",
    "Ride it again, as a new match",
  ]);
  await ride(page, "#again");
  expect(await textOf(page, "#standing")).toBe("The match stands at 0–1.");
  await page.reload();
  await reach(page, "ready");
  expect(await textOf(page, "#introduction")).toContain("at 0–1. Race 2: you follow");
});

test("sprinting against a wheel gets a note, and the page states the rule", async () => {
  const race = { rules: "fair", rival: "do-nothing", start: "follow" };
  const isBlocked = (seed) => finishRace(createRace({ ...race, seed }), () => ({ gas: true })).you.blockedEnergy > 0;
  const page = await openGame(`${new URLSearchParams({ ...race, seed: [0, 1, 2, 3, 4, 5, 6, 7].find(isBlocked) })}`);
  expect(await textOf(page, "#rules")).toContain("Against a wheel you cannot sprint");
  await page.click("#start");
  await reach(page, "racing");
  await page.keyboard.down(" ");
  await pass(page, COUNTDOWN_MS + 10_000);
  expect(await textOf(page, "#refusal")).toBe("Blocked: steer out to pass");
  await page.keyboard.up(" ");
  await pass(page, 1500);
  expect(await textOf(page, "#refusal")).toBe("");
});

test("the end panel's command rides the same race, with the jitter that the page says it adds", async () => {
  const page = await openGame("replay=random-actions&rules=original&seed=3", "replay");
  await page.selectOption("[name=rival]", "sprint-tactics");
  await expect.poll(() => textOf(page, "#replay-note")).toContain("The seed varies the start");
  await finish(page);
  const command = await textOf(page, "#command");
  expect(command).toContain("--jitter 1");
  expect((await paste(command)).meanMargin).toBe((await resultIn(page)).margin);
});

test.each([
  ["Enter", "1"],
  ["r", "0"],
])("%s works after a replay of your race, even from the slider", async (key, seed) => {
  const page = await openGame("rules=fair");
  await ride(page);
  await page.click("#watch");
  await page.locator("#replay-scrub").press("End");
  await pass(page, 500);
  await page.keyboard.press(key);
  await reach(page, "racing");
  expect(lineupIn(page).seed).toBe(seed);
});

test("a bad link gives each cause, and a bad field or a change of rules drops no other choice", async () => {
  const page = await openGame("rules=fair&replay=fient&rival=racer&start=follow&seed=x&riders=drawn");
  const problem = await textOf(page, "#problem");
  expect(problem).toMatch(/seed must be a whole number.*no entry "fient"; the nearest name is "feint"/);
  expect(problem).not.toContain("late-jump");
  const chosen = { rules: "fair", rival: "racer", start: "follow", seed: "0", riders: "drawn" };
  expect(lineupIn(page)).toEqual(chosen);

  for (const seed of ["7", "-1"]) {
    await page.fill("[name=seed]", seed);
    await page.keyboard.press("Enter");
  }
  await expect.poll(() => textOf(page, "#problem")).toContain("seed must be");
  await page.selectOption("[name=rules]", "original");
  await expect.poll(() => textOf(page, "#problem")).toContain('"racer" rides only the fair rules');
  expect(lineupIn(page)).toEqual({ rules: "original", rival: "standard", start: "follow", seed: "7" });
  await page.selectOption("[name=rules]", "fair");
  await expect.poll(() => lineupIn(page)).toEqual({ ...chosen, seed: "7" });
});
