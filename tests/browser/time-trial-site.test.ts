/** The time-trial page as the site publishes it: on each screen, across visits, and against the command line. */
import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { formatDuration } from "../../env/core/format.ts";
import { createRide, stepRide } from "../../env/pacing/ride.ts";
import { dernyJson, scratchFolder } from "../support/cli.ts";
import { gpx, POINTS, track } from "../support/device-files.ts";
import { effortsCsv, simulatedCsv } from "../support/recorded-rides.ts";
import { downloadBy, expectInView, textOf } from "./support.ts";
import {
  enter,
  expectText,
  finishTime,
  frames,
  giveFiles,
  holdFrames,
  openTimeTrial,
  optimise,
  play,
  press,
  rideToFinish,
  savedBytes,
  savedChallenge,
  shownIn,
} from "./time-trial-support.ts";

const path = scratchFolder();
/** Short, since a ride at 120 Hz draws two frames for each of its seconds. */
const HILL = "distance,elevation\n0,100\n300,104\n600,118\n900,106\n1200,104\n";
const hillFile = path("hill.csv", HILL);
const wattsOf = ({ plan }) => plan.map(({ watts }) => watts);

async function openOnHill(options = {}) {
  const page = await openTimeTrial(options);
  await giveFiles(page, "#course-file", { "hill.csv": HILL });
  await expectText(page, "#course-facts").toContain("1.20 km");
  return page;
}

describe.each([
  { browser: "chromium", from: "disk", size: "phone", rate: 120 },
  { browser: "chromium", from: "http", size: "landscape", rate: 60 },
  { browser: "chromium", from: "http", size: "laptop", rate: 120 },
  { browser: "firefox", from: "disk", size: "laptop", rate: 60 },
  { browser: "firefox", from: "http", size: "phone", rate: 120 },
])("in $browser, from $from, on a $size screen at $rate Hz", ({ rate, ...options }) => {
  test("a rider plans and rides a course, and finds it all again after Back and a reload", async () => {
    const page = await openOnHill(options);
    await enter(page, "[name=cp]", 265);
    await enter(page, "[name=mass]", 74);
    await enter(page, "#steps", 3);
    await optimise(page);
    const { time, plan } = await paceOnHill();
    expect(await rideToFinish(page, { start: "#ride-plan", rate })).toBe(time);
    await expectInView(page, "#finish", "#ride", "#follow", "#w-prime", "#coast", "#speeds");
    expect(await page.$eval("html", (root) => root.scrollWidth - root.clientWidth)).toBe(0);
    await enter(page, "#player", "Ada");

    async function expectKept() {
      await expectText(page, "#course-facts").toMatch(/^1.20 km.*CP 265 W$/);
      const fields = ["#course", "[name=cp]", "#steps", "#player"];
      expect(await Promise.all(fields.map((field) => shownIn(page, field)))).toEqual(["hill", "265", "3", "Ada"]);
      expect(await textOf(page, "#results")).toMatch(new RegExp(`${formatDuration(time)}\\s+Ada`));
      expect(await savedChallenge(page)).toMatchObject({ course: { name: "hill" }, rider: { cp: 265 }, plan });
    }
    await page.click("nav a[href='index.html']");
    await expect.poll(() => page.url()).toContain("index.html");
    await page.waitForSelector(".run");
    // Later, since leaving the page at once can lose this call's reply.
    await page.evaluate(() => void setTimeout(() => history.back(), 200));
    await page.waitForSelector("#planner");
    await expectKept();
    await page.reload();
    await expectKept();
  });
});

let paced = null;
function paceOnHill() {
  paced ??= dernyJson("pace", hillFile, "--cp", 265, "--mass", 74, "--steps", 3, "--out", path("hill"));
  return paced;
}

test.each(["chromium", "firefox"])("in %s, rides and a course give the command line's files", async (browser) => {
  const rides = {
    "loop.csv": simulatedCsv(),
    "tests.csv": effortsCsv([300, 150], [180, 400], [900, 120], [720, 325], [300, 120]),
  };
  const riderFile = path(`${browser}.json`);
  const files = Object.entries(rides).map(([name, text]) => path(name, text));
  const fit = await dernyJson("fit", ...files, "--mass", 82, "--rider", riderFile);
  const flags = ["--rider", riderFile, "--steps", 4, "--laps", 2, "--intensity", 0.9];
  const pace = await dernyJson("pace", hillFile, ...flags, "--out", path(browser));

  const page = await openOnHill({ browser });
  await giveFiles(page, "#rides", rides);
  await expectText(page, "#notice").toContain("a fit needs “Mass of rider and bike”");
  await enter(page, "[name=mass]", 82);
  await giveFiles(page, "#rides", { "hill.csv": HILL });
  await expectText(page, "#notice").toMatch(/^hill.csv: .*(power|time)/);
  await giveFiles(page, "#rider-basics", rides);
  await expectText(page, "#fit").toContain("CP 300 W and W′ 18.0 kJ");
  expect(JSON.parse(await savedBytes(page, "#save-rider"))).toEqual(JSON.parse(readFileSync(riderFile, "utf8")));

  await giveFiles(page, "#rides", { "easy.csv": effortsCsv([180, 316], [900, 100], [720, 260]) });
  await expectText(page, "#fit").toContain("Your “Critical power” of 300 is kept. To take 241");
  await page.click("#undo");

  await page.click("#race summary");
  await enter(page, "#route-laps", 2);
  await enter(page, "#intensity", 0.9);
  await enter(page, "#steps", 4);
  await optimise(page);
  await page.reload();
  expect(await textOf(page, "#plan-note")).toContain(formatDuration(pace.time));
  expect(pace.steadyCpBreaksCap).toBe(true);
  expect(await textOf(page, "#plan-note")).toContain(". Steady CP itself is above your power cap.");
  for (const [selector, warnings] of [
    ["#fit", fit.warnings],
    ["#plan-facts", [...pace.warnings, ...pace.planWarnings]],
  ]) {
    const shown = await page.$$eval(`${selector} .warning li`, (items) => items.map((item) => item.textContent));
    const plain = (sentences) => sentences.map((sentence) => sentence.toLowerCase().replace(/\.$/, "")).sort();
    expect(warnings.length).toBeGreaterThan(0);
    expect(plain(shown)).toEqual(plain(warnings));
  }
  for (const name of ["cue-sheet.html", "workout.fit", "workout.zwo"]) {
    const saved = await downloadBy(page, `[data-file='${name}']`);
    expect(saved.name).toBe(name);
    expect(readFileSync(saved.path, "latin1")).toBe(readFileSync(path(`${browser}/${name}`), "latin1"));
  }
});

test("an FTP, pounds, a race, a forecast and a goal give the command line's cue sheet and FIT course", async () => {
  const gpx = "tests/fixtures/plans/turn-in-wind.gpx";
  const figures = { ftp: "250 W", weight: "165 lbs", height: `5'11"` };
  const others = { position: "drops", race: "half-triathlon", to: "1 mi", goal: "3:40", name: "<b>10</b>", steps: 3 };
  const flags = Object.entries({ ...figures, ...others }).flatMap(([name, value]) => [`--${name}`, value]);
  const [, latitude, longitude] = /lat="(.*?)" lon="(.*?)"/.exec(readFileSync(gpx, "utf8")).map(Number);
  const forecast = JSON.stringify({
    ...{ latitude, longitude, elevation: 100, timezone: "Europe/London", utc_offset_seconds: 3600 },
    hourly_units: { wind_speed_10m: "km/h", temperature_2m: "°C" },
    hourly: {
      time: ["2026-07-19T08:00", "2026-07-19T09:00", "2026-07-19T10:00"],
      wind_speed_10m: [8, 12, 30],
      wind_direction_10m: [200, 250, 270],
      temperature_2m: [14, 17, 21],
    },
  });
  const day = ["--weather", path("day.json", forecast), "--start", "2026-07-19T08:30"];
  await dernyJson("pace", gpx, ...flags, ...day, "--out", path("goal"));

  const page = await openTimeTrial();
  await giveFiles(page, "#course-file", { "turn-in-wind.gpx": readFileSync(gpx, "utf8") });
  await expect.poll(() => page.isChecked("#realistic")).toBe(true);
  for (const [name, text] of Object.entries(figures)) await enter(page, `[name=${name}]`, text);
  await page.click("#optimise");
  await expectText(page, "#notice").toContain("needs “Position” too");
  await page.selectOption("[name=position]", others.position);
  expect(await textOf(page, "#estimates")).toContain("CdA 0.301 m² is an estimate");
  await page.click("#race summary");
  await page.selectOption("#race-kind", others.race);
  await enter(page, "#route-to", others.to);
  await enter(page, "#race-name", others.name);
  await enter(page, "#steps", others.steps);
  await page.click("#forecast summary");
  expect(await page.getAttribute("#forecast-address", "href")).toContain(`latitude=${latitude.toFixed(0)}`);
  await giveFiles(page, "#forecast-file", { "day.json": forecast });
  await enter(page, "#race-start", "2026-07-20 08:30");
  await expectText(page, "#plan-facts").toContain("has nothing for a start at 2026-07-20T08:30");
  await enter(page, "#race-start", "2026-07-19 08:30");
  await enter(page, "#race-goal", "1:00");
  await optimise(page);
  await expectText(page, "#notice").toMatch(/no plan makes 1:00; the best time .* is [23]:\d\d/);
  await enter(page, "#race-goal", others.goal);
  await optimise(page);
  await page.reload();
  expect(await textOf(page, "#planner")).toMatch(/plan for <b>10<\/b>.*3:39\.\d\d.*From mi.*makes 3:40/s);
  for (const name of ["cue-sheet.html", "course.fit", "workout.fit"]) {
    const saved = await savedBytes(page, `[data-file='${name}']`);
    expect(saved.toString("latin1")).toBe(readFileSync(path(`goal/${name}`), "latin1"));
  }
});

describe("the rider's form", () => {
  test("a refused value goes back, keeps its cause, and blocks nothing", async () => {
    const page = await openTimeTrial();
    await giveFiles(page, "#rider-file", { "me.json": '{"format":"derny-rider","version":1,"wPrime":15000}' });
    await expect.poll(() => shownIn(page, "[name=wPrime]")).toBe("15000");
    await enter(page, "[name=wPrime]", 18);
    await enter(page, "[name=cp]", 265);
    await page.click("#settings summary");
    await enter(page, "[name=maxPower]", 200);
    await enter(page, "[name=mass]", "7e");
    expect(await page.locator(".refusal:visible").count()).toBe(3);
    await page.click("text=Climb and recover");
    expect(await page.locator(".refusal:visible").allTextContents()).toEqual([
      expect.stringMatching(/^Not changed: “Mass of rider and bike” must be a mass, .* not "7e"/),
      "Not changed: “W′” must be from 1000 to 100000 J (20 kJ is 20000), not 18.",
      "Not changed: “Highest power target” must be at least “Critical power”.",
    ]);
    expect(await shownIn(page, "[name=wPrime]")).toBe("15000");
    expect((await savedChallenge(page)).rider).toMatchObject({ cp: 265, wPrime: 15000, maxPower: 1200, mass: 80 });
    await enter(page, "[name=wPrime]", 18000);
    expect(await page.locator(".refusal:visible").count()).toBe(2);
  });

  test("a link leaves the user's own setup alone, and Undo brings it back after a change", async () => {
    const page = await openOnHill();
    await enter(page, "[name=cp]", 265);
    const link = `${page.url()}#replay=climb-recover&course=flat-4km`;
    await page.goto(link);
    await expectText(page, "#course-facts").toMatch(/^4.00 km.*CP 300 W$/);
    await page.goBack();
    await expectText(page, "#course-facts").toMatch(/^1.20 km.*CP 265 W$/);
    await page.goto(link);
    await page.click("#copy-plan");
    await expectInView(page, "#plan");
    await page.reload();
    expect(await textOf(page, "#block-place")).toBe("Step 1 of 80: 0.00 km to 0.05 km");
    expect(await page.isVisible("#replay-bar")).toBe(false);
    await page.click("#undo");
    await expectText(page, "#course-facts").toMatch(/^1.20 km.*CP 265 W$/);
  });
});

describe("the plan", () => {
  test("an edit changes one step and can be undone, and a lower limit takes nothing for good", async () => {
    const page = await openTimeTrial({ hash: "course=flat-4km" });
    await enter(page, "[name=cp]", 280);
    expect(wattsOf(await savedChallenge(page))).toEqual([280]);
    const plan = [
      { untilM: 130, watts: 600.5 },
      { untilM: 2777, watts: 290 },
      { untilM: 4000, watts: 310.25 },
    ];
    await giveFiles(page, "#file", { "plan.json": JSON.stringify(plan) });
    await expectText(page, "#block-place").toContain("of 3");
    await page.click("#settings summary");
    await enter(page, "[name=maxPower]", 300);
    await enter(page, "#block", 2);
    await enter(page, "#block-watts", 289);
    expect(wattsOf(await savedChallenge(page))).toEqual([300, 289, 300]);
    await enter(page, "[name=maxPower]", 1200);
    const edited = plan.with(1, { untilM: 2777, watts: 289 });
    expect((await savedChallenge(page)).plan).toEqual(edited);
    await page.click("#plan", { position: { x: 900, y: 120 } });
    expect((await savedChallenge(page)).plan).toEqual(edited.with(2, { untilM: 4000, watts: 280 }));
    await page.click("#undo");
    expect((await savedChallenge(page)).plan).toEqual(edited);
  });

  test("a change during a ride is ridden at once", async () => {
    const page = await openTimeTrial({ hash: "course=flat-4km" });
    await page.click("#ride-plan");
    await play(page, 20);
    await giveFiles(page, "#file", { "plan.json": "[320]" });
    await expectText(page, "#block-place").toContain("of 1:");
    await page.click("#speeds [value='60']");
    const ride = createRide({ course: "flat-4km" });
    stepRide(ride, 20, { power: 300 });
    stepRide(ride, 1000, { power: 320 });
    expect(await finishTime(page)).toBe(ride.time);
  });

  test("each course of a file with several can be chosen", async () => {
    const page = await openTimeTrial();
    const named = (name, points) => track(points).replace("<trk>", `<trk><name>${name}</name>`);
    const long = POINTS.map((p) => ({ ...p, lon: 7 + p.seconds * 1e-4 }));
    await giveFiles(page, "#course-file", { "event.gpx": gpx(named("Short", POINTS) + named("Long", long)) });
    await expectText(page, "#notice").toContain("several courses");
    await expectText(page, "#course-facts").toContain("1.00 km");
    await page.selectOption("#course", "Long");
    await expectText(page, "#course-facts").toContain("1.27 km");
  });

  test("a rider's own course gets a plan for a person, which is exported only while it can be ridden", async () => {
    const page = await openOnHill();
    const exports = () => page.locator("#plan-actions [data-file]:enabled").count();
    expect(await page.isChecked("#realistic")).toBe(true);
    await page.click("#optimise");
    await expectText(page, "#notice").toContain("the rider has no CP or mass");
    expect(await exports()).toBe(1);
    await enter(page, "[name=cp]", 250);
    await enter(page, "[name=mass]", 80);
    await optimise(page);
    expect(await exports()).toBe(4);
    await enter(page, "#block-watts", 1200);
    expect(await exports()).toBe(1);
    expect(await textOf(page, "#plan-steps")).toMatch(/no cue sheet or workout: the plan empties W′/);
    await page.selectOption("#course", "flat-4km");
    expect([await page.isChecked("#realistic"), await exports()]).toEqual([false, 1]);
    await page.selectOption("#course", "hill");
    expect(await page.isChecked("#realistic")).toBe(true);
  });

  test("a plan for another rider says so, and prints with its warnings", async () => {
    const page = await openOnHill();
    await enter(page, "[name=cp]", 250);
    await enter(page, "[name=mass]", 80);
    await optimise(page);
    expect(await textOf(page, "#plan-facts")).not.toContain("optimise it again");
    await enter(page, "[name=cp]", 265);
    await page.emulateMedia({ media: "print" });
    expect(await textOf(page, "main")).toMatch(/plan for hill.*optimise it again.*From km.*CP 265 W/s);
    expect(await page.locator("button:visible").count()).toBe(0);
  });
});

test.each(["chromium", "firefox"])(
  "in %s, the keys ride after a click on a menu, but not after Tab or far below",
  async (browser) => {
    const page = await openTimeTrial({ browser });
    // A real click would open the menu's list, which is the system's and beyond a test's reach.
    await page.$eval("#course", (menu) => {
      menu.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
      menu.focus();
    });
    await press(page, "ArrowUp", " ");
    const state = async () => [
      await shownIn(page, "#course"),
      await shownIn(page, "#watts"),
      await textOf(page, "#ride"),
    ];
    expect(await state()).toEqual(["rolling-12km", "325", "Stop"]);
    await page.focus("#to-rider");
    await press(page, "Tab", "ArrowUp");
    expect(await state()).toEqual(["flat-4km", "300", "Ride"]);
    await page.click("#plan-note");
    await page.$eval("#plan-note", (note) => note.scrollIntoView());
    await press(page, "ArrowDown", " ");
    expect(await state()).toEqual(["flat-4km", "300", "Ride"]);
  },
);

test("a late name reaches only the finish that had none, and the CSV holds another tab's finishes", async () => {
  const page = await openOnHill({ from: "http" });
  await rideToFinish(page);
  await enter(page, "#player", "Ada");
  const other = await page.context().newPage();
  await other.addInitScript(holdFrames);
  await other.goto(page.url());
  await frames(other);
  await other.click("#more");
  await rideToFinish(other);
  await enter(other, "#player", "Bo");
  await expect.poll(() => page.locator("#results tbody tr").count()).toBe(2);
  const { data } = Papa.parse(String(await savedBytes(page, "#save-results")).trim(), { header: true });
  expect(data.map(({ player }) => player)).toEqual(["Ada", "Ada"]);
});
