/** The boards' page as the site publishes it. Every expected figure comes from results/, or from a race in Node. */
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../agents/export/source.ts";
import { coinsOf } from "../../dist/experiments/games/sprint/boards/riding.js";
import {
  CHAMPION,
  CHAMPION_FILE,
  clock,
  fieldsOf,
  nodeResult,
  PUBLISHED,
  pass,
  policyOf,
  reach,
  resultIn,
  SCREENS,
  verdictOf,
} from "./sprint-support.ts";
import { downloadBy, expectInView, openSite, textOf } from "./support.ts";

const boardOf = (kind) => PUBLISHED.boards.find((board) => board.kind === kind);
const firstRace = ({ first: seed }, rival) => ({ rules: "fair", rival, seed, coins: coinsOf(seed) });
const SHOWN = "#sprint .board:not([hidden])";
const FINALS_TAB = "#board-Fair-sprint-finals";

async function openBoards(options = {}) {
  const page = await openSite("index.html", { script: clock(500), ...options });
  await page.waitForSelector("#replay-bar:not([hidden])");
  return page;
}

/** In the page: the boards on which the ranking column is missing or runs off the side. */
function boardsThatHideTheirRanking() {
  return [...document.querySelectorAll(".board")].flatMap((board) => {
    const { hidden } = board;
    board.hidden = false;
    const edgeOf = (selector) => board.querySelector(selector)?.getBoundingClientRect().right;
    const fits = edgeOf("th.ranks") <= Math.min(edgeOf(".scroll:has(.ranks)") + 1, innerWidth);
    board.hidden = hidden;
    return fits ? [] : [board.id];
  });
}

describe.each(SCREENS)("in $browser, from $from, on a $size screen", ({ rate, ...options }) => {
  test("the champion's race plays, a pairing replays, and Back and reload find the board again", async () => {
    const page = await openBoards(options);
    await expectInView(page, "#scene", "#gauges");
    expect(await textOf(page, "#you-name")).toBe(CHAMPION);
    const opening = nodeResult({ rules: "fair", rival: "racer", start: "follow" }, await policyOf(CHAMPION));
    await pass(page, 500 * Math.min(opening.you.time, opening.rival.time) + 1000);
    expect(await textOf(page, "#feature-note")).toBe(verdictOf(opening, CHAMPION));

    expect(await textOf(page, `${SHOWN} h3`)).toBe(boardOf("fair-field").id);
    expect(await page.evaluate(boardsThatHideTheirRanking)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= visualViewport.width)).toBe(true);
    const card = await page.$eval(`[aria-label="Replay ${CHAMPION}"] + a`, ({ hash }) => hash.slice(1));
    const { path } = await downloadBy(page, `.run:has([id="${card}"]) a[download]`);
    expect(readFileSync(path).equals(readFileSync(`results/${CHAMPION_FILE}`))).toBe(true);

    const { id, rows, seeds } = boardOf("finals");
    await page.click(FINALS_TAB);
    await Promise.all([page.waitForNavigation(), page.click(`${SHOWN} .payoffs tr:nth-child(3) td:nth-of-type(2) a`)]);
    await reach(page, "replay");
    const [entry, rival] = await Promise.all([rows[2].entry, rows[1].entry].map(policyOf));
    expect(await resultIn(page)).toEqual(nodeResult(firstRace(rows[2].pairSeeds[1], rival), entry));
    expect(await textOf(page, "#replay-note")).toContain(`One race of the board's ${2 * seeds.count}`);
    await expectInView(page, "#replay-note", "#replay-play");

    await page.goBack();
    await expect.poll(() => textOf(page, `${SHOWN} h3`)).toBe(id);
    await page.reload();
    await expect.poll(() => textOf(page, `${SHOWN} h3`)).toBe(id);
  });
});

test("the race plays by the real clock, with no click", async () => {
  const page = await openSite("index.html", { size: "phone" });
  await expect.poll(async () => Number.parseFloat(await textOf(page, "#clock"))).toBeGreaterThan(1);
});

test("a board has a link, and Back steps through the boards that were chosen", async () => {
  const page = await openBoards({ hash: "board-Sprint-the-source%27s-game" });
  const titles = () => page.locator(".board:visible h3").allTextContents();
  const atFirst = await titles();
  expect(atFirst[0]).toContain(boardOf("original").id);
  await page.locator("#pacing .chooser a").nth(1).click();
  await page.click(FINALS_TAB);
  await page.reload();
  const secondCourse = PUBLISHED.boards.filter(({ game }) => game === "pacing")[1].id;
  await expect.poll(titles).toEqual([boardOf("finals").id, secondCourse]);
  await page.goBack();
  await expect.poll(titles).toEqual([atFirst[0], secondCourse]);
  await page.goBack();
  await expect.poll(titles).toEqual(atFirst);
});

test("a sort outlasts Back and a reload, and a grid of pairings is one stop for Tab", async () => {
  const page = await openBoards({ hash: FINALS_TAB.slice(1) });
  const order = () => page.locator(`${SHOWN} .sortable tbody th`).allTextContents();
  const ranked = await order();
  for (const _ of ["up", "down"]) await page.click(`${SHOWN} .sortable thead button`);
  const sorted = await order();
  expect(sorted.at(-1)).toBe(ranked[0]);
  await page.click("nav a[href='time-trial.html']");
  await page.waitForSelector("#intro");
  await page.goBack();
  await expect.poll(order).toEqual(sorted);
  await page.click("a[href='#get']");
  await page.reload();
  await expect.poll(order).toEqual(sorted);

  const { rows } = boardOf("finals");
  await page.focus(`${SHOWN} .payoffs a`);
  for (const key of ["ArrowDown", "ArrowLeft", "Tab", "Shift+Tab"]) await page.keyboard.press(key);
  const pairing = fieldsOf(await page.evaluate(() => document.activeElement.href));
  expect(pairing).toMatchObject({ replay: rows[2].entry, rival: rows[0].entry });
  await page.keyboard.press("Tab");
  expect(await page.locator(".payoffs :focus").count()).toBe(0);
});

test("the page says what derny is and how to get it, and explains each column of figures", async () => {
  const page = await openBoards({ size: "phone" });
  await expectInView(page, ".about");
  expect(await textOf(page, ".hero")).toMatch(/derny simulates bicycle races/);
  expect(await textOf(page, "#get")).toContain("npm install");
  const boards = await page.$$eval(".board", (all) =>
    all.map((board) =>
      [".sortable thead th:not(.text)", ".key dt"].map((selector) =>
        [...board.querySelectorAll(selector)].map(({ textContent }) => textContent),
      ),
    ),
  );
  expect(boards).toHaveLength(PUBLISHED.boards.length);
  for (const [headings, explained] of boards) expect(explained).toEqual(headings);
});

const linksIn = (page, selector) =>
  page.$$eval(selector, (links) => links.map(({ href, textContent }) => ({ href, text: textContent })));

test("each cell of the finals shows its margin and leads to its pairing, and ▶ to the worst", async () => {
  const page = await openBoards({ hash: FINALS_TAB.slice(1) });
  const { rows } = boardOf("finals");
  const names = rows.map(({ entry }) => entry);
  expect(await page.locator(`${SHOWN} .payoffs th`).allTextContents()).toEqual([...names, ...names]);
  const pairings = rows.map(({ entry, margins }) =>
    margins.map((margin, i) => ({ entry, rival: names[i], margin })).filter(({ rival }) => rival !== entry),
  );
  const shown = ({ href, text }) => ({
    entry: fieldsOf(href).replay,
    rival: fieldsOf(href).rival,
    margin: Number(text),
  });
  const cells = await linksIn(page, `${SHOWN} .payoffs a`);
  expect(cells.map(shown)).toEqual(
    pairings
      .flat()
      .map((cell) => ({ ...cell, margin: expect.closeTo(cell.margin, Math.abs(cell.margin) < 9.9 ? 1.99 : 0) })),
  );
  const worst = pairings.map((row) => row.toSorted((a, b) => a.margin - b.margin)[0]);
  const replays = await linksIn(page, `${SHOWN} a.replay`);
  expect(replays.map(({ href }) => fieldsOf(href).rival)).toEqual(worst.map(({ rival }) => rival));
});

test("on the main board, an entry's worst opponent is one click away, in the race that was scored", async () => {
  const page = await openBoards();
  const rows = boardOf("fair-field").rows.filter(({ entry }) => !["standard", "patient", "racer"].includes(entry));
  const links = await linksIn(page, `${SHOWN} a.meeting`);
  expect(links.map(({ href }) => [fieldsOf(href).replay, fieldsOf(href).rival])).toEqual(
    rows.map(({ entry, worstOpponent }) => [entry, worstOpponent]),
  );
  const place = rows.findIndex(({ entry }) => entry === CHAMPION);
  const { seeds, opponent } = rows[place].meetings.find(({ opponent }) => opponent === rows[place].worstOpponent);
  const { source } = JSON.parse(readFileSync("results/panel-1.json", "utf8")).policies.find(
    ({ name }) => name === opponent,
  );
  await page.goto(links[place].href);
  await reach(page, "replay");
  expect(await resultIn(page)).toEqual(nodeResult(firstRace(seeds, compilePolicy(source)), await policyOf(CHAMPION)));
});

test("an entry that trained with other constants is marked beside its name, where a phone shows it", async () => {
  const page = await openBoards({ size: "phone" });
  const marked = page.locator(`${SHOWN} tbody th:has(.constants)`);
  expect(await marked.locator(".entry").allTextContents()).toEqual(["flat-track champion"]);
  const { x, width } = await marked.locator(".constants").boundingBox();
  expect(x + width).toBeLessThan(page.viewportSize().width);
});

test("each table fits a laptop's screen, and in print a sheet of A4 on its side", async () => {
  const page = await openBoards();
  for (const [width, media] of [
    [1280, "screen"],
    [1030, "print"],
  ]) {
    await page.setViewportSize({ width, height: 700 });
    await page.emulateMedia({ media });
    const tooWide = await page.$$eval("table", (tables) => {
      for (const board of document.querySelectorAll(".board")) board.hidden = false;
      return tables
        .filter((table) => table.offsetWidth > table.parentElement.offsetWidth + 1)
        .map(({ ariaLabel }) => ariaLabel);
    });
    expect(tooWide, media).toEqual([]);
  }
});
