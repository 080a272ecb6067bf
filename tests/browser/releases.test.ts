import { expect, test } from "vitest";
import { projectOf, RELEASES } from "../releases/support.ts";
import { openPage } from "./support.ts";

test.each(RELEASES)("the time trial shows the results that $version stored, and keeps its ghost", async (release) => {
  const { hash, storage, times } = release.json("browser.json");
  const { json, path } = projectOf(release);
  await json("site", "ranked", "--boards", "files/leaderboard.json");
  const before = (page) => page.addInitScript((storage) => Object.assign(localStorage, storage), storage);
  const page = await openPage(path("site/time-trial.html"), { hash, before });
  expect(times).toHaveLength(2);
  await expect.poll(() => page.locator("#results tbody th").allTextContents()).toEqual(times);
  expect(await page.textContent("#results")).toMatch(/Harder.*Steady/s);
  expect(await page.textContent("#storage-note")).toBe("");
  expect(await page.selectOption("#ghost", "Personal best")).toHaveLength(1);
  expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(storage);
});
