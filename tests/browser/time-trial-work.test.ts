/** Whatever the user opens, in however many tabs, the time-trial page keeps their rider, their day and their plan. */
import { expect, test } from "vitest";
import { simulatedCsv } from "../support/recorded-rides.ts";
import { textOf } from "./support.ts";
import {
  enter,
  expectText,
  frames,
  giveFiles,
  holdFrames,
  openTimeTrial,
  play,
  savedBytes,
  savedChallenge,
  shownIn,
} from "./time-trial-support.ts";

const COURSES = {
  hill: "distance,elevation\n0,100\n600,118\n1200,104\n",
  long: "distance,elevation\n0,100\n30000,180\n55000,120\n",
};
const RIDER_FILE = { format: "derny-rider", version: 1 };

async function openCourse(page, name) {
  await giveFiles(page, "#course-file", { [`${name}.csv`]: COURSES[name] });
  await expectText(page, "#plan-title").toContain(name);
}

async function typeFigures(page, figures) {
  await page.$eval("#settings", (details) => details.setAttribute("open", ""));
  for (const [name, value] of Object.entries(figures)) await enter(page, `[name=${name}]`, value);
}

const savedRider = async (page) => JSON.parse(await savedBytes(page, "#save-rider"));

test("two tabs lose nothing, whichever of them changes the ghost, the rider or the plan", async () => {
  const older = await openTimeTrial({ from: "http" });
  const newer = await older.context().newPage();
  await newer.addInitScript(holdFrames);
  await newer.goto(older.url());
  await openCourse(newer, "hill");
  await typeFigures(newer, { cp: 265, mass: 74 });
  await enter(newer, "#block-watts", 281);
  await enter(newer, "#player", "Ada");
  const work = await savedChallenge(newer);
  await newer.click("#ride");
  await frames(newer);
  await play(newer, 3);

  await older.selectOption("#ghost", "climb-recover");
  await expect.poll(() => shownIn(newer, "#ghost")).toBe("entry:climb-recover");
  await play(newer, 1);
  expect(await textOf(newer, "#clock")).toBe("0:04.00");
  await older.reload();
  expect([await savedChallenge(older), await shownIn(older, "#player")]).toEqual([work, "Ada"]);

  // A ride under way keeps its course and rider, and the other tab's work is there after it.
  await openCourse(older, "long");
  await typeFigures(older, { cp: 270 });
  await expectText(newer, "#course").toContain("long");
  await play(newer, 1);
  expect(await textOf(newer, "#clock")).toBe("0:05.00");
  await newer.selectOption("#course", "long");
  await typeFigures(newer, { wPrime: 17_000 });
  await expect.poll(() => shownIn(older, "[name=wPrime]")).toBe("17000");
  await older.reload();
  expect(await savedChallenge(older)).toMatchObject({
    course: { name: "long" },
    rider: { cp: 270, mass: 74, wPrime: 17_000 },
  });
});

test("a challenge's cap and wind stay with its course, and out of the rider's file", async () => {
  const page = await openTimeTrial();
  await openCourse(page, "long");
  await typeFigures(page, { cp: 265, mass: 74 });
  const calm = await savedChallenge(page);
  await openCourse(page, "hill");
  await typeFigures(page, { wind: 3 });
  const windy = await savedChallenge(page);
  expect([calm.rider.maxNp < 265, windy.rider.maxNp > 265]).toEqual([true, true]);
  expect(await savedRider(page)).toEqual({ ...RIDER_FILE, cp: 265, mass: 74 });

  await page.evaluate(() => localStorage.clear());
  await page.reload();
  for (const challenge of [windy, { ...windy, rider: { ...windy.rider, maxNp: 222 } }]) {
    await giveFiles(page, "#file", { "race.json": JSON.stringify(challenge) });
    await expectText(page, "#plan-title").toContain("hill");
    await page.reload();
    expect(await savedChallenge(page)).toEqual(challenge);
    expect(await savedRider(page)).toEqual({ ...RIDER_FILE, cp: 265, mass: 74 });
    await openCourse(page, "long");
    expect((await savedChallenge(page)).rider).toEqual(calm.rider);
  }
});

test("a rider file leaves the weather, a replay leaves the rider, and a notice goes with the next change", async () => {
  const page = await openTimeTrial();
  await typeFigures(page, { wind: 3, temperature: 27, cda: 0.25 });
  await giveFiles(page, "#rider-file", { "me.json": "{}" });
  await expectText(page, "#notice").toContain("not a rider file");
  await typeFigures(page, { wind: 4 });
  expect(await page.isVisible("#notice")).toBe(false);
  await giveFiles(page, "#rider-file", { "me.json": JSON.stringify({ ...RIDER_FILE, cp: 255, mass: 71 }) });
  await expectText(page, "#course-facts").toContain("CP 255 W");
  const { rider } = await savedChallenge(page);
  expect(rider).toMatchObject({ wind: 4, temperature: 27, mass: 71, cda: 0.32 });

  const address = page.url();
  for (const leave of [() => page.selectOption("#course", "climb-6km"), () => page.click("#own-rider")]) {
    await page.goto(`${address}#replay=nobody`);
    await expectText(page, "#notice").toContain("unknown entry");
    await page.goto(`${address}#replay=climb-recover&course=flat-4km`);
    await page.click("#copy-plan");
    expect(await page.isVisible("#notice")).toBe(false);
    await page.reload();
    expect(await textOf(page, "#course-facts")).toMatch(/^4.00 km.*CP 300 W$/);
    await leave();
    expect((await savedChallenge(page)).rider).toEqual(rider);
  }
});

test("a fit is for the mass that was typed while it ran", async () => {
  const page = await openTimeTrial();
  await typeFigures(page, { mass: 110 });
  await page.$eval("#rides", (picker) =>
    picker.addEventListener("change", () => {
      Object.assign(document.querySelector("[name=mass]"), { value: 78 }).dispatchEvent(new Event("change"));
    }),
  );
  await giveFiles(page, "#rides", { "loop.csv": simulatedCsv({ mass: 78, cda: 0.26, seconds: 600 }) });
  await expectText(page, "#fit").toContain("at 78 kg");
  expect(await savedRider(page)).toMatchObject({ mass: 78, cda: expect.closeTo(0.26, 2) });
});
