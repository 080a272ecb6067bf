import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { BASELINES } from "../../agents/baselines.ts";
import { planSource } from "../../agents/export/plan.ts";
import { compilePolicy, policiesModule } from "../../agents/export/source.ts";
import { optimalPlan } from "../../agents/optimal/optimal-plan.ts";
import { pageScriptOf } from "../../dist/experiments/host/bundle.js";
import { formatDuration } from "../../env/core/format.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { generateCourse } from "../../env/course/generate.ts";
import { generateRider } from "../../env/pacing/generate-rider.ts";
import { createRide, finishRide, planPolicy, stepRide, summary } from "../../env/pacing/ride.ts";
import { DEFAULT_RIDER } from "../../env/pacing/rider.ts";
import { timeTrialPage } from "../../web/time-trial-game/page.ts";
import { dernyJson, scratchFolder } from "../support/cli.ts";
import { openPage } from "./support.ts";
import {
  finishTime,
  frames,
  giveFiles,
  holdFrames,
  optimise,
  play,
  press,
  rideToFinish,
} from "./time-trial-support.ts";

const STORAGE_KEY = "derny-time-trial";
const CHALLENGE = "text=Save challenge";
const MARKUP = "<img src=x onerror=alert(1)>";
const FLAT = builtInCourse("flat-4km");
const HILL = { name: "Hill", distance: [0, 400, 900], elevation: [30, 22, 10] };
const CHASER = "function policy(ride) { return { power: ride.rider.cp * (ride.gap > 40 ? 0.9 : 1.3) }; }";
const FIXED = planSource([{ untilM: 4000, watts: 330 }], FLAT, DEFAULT_RIDER);

const path = scratchFolder();
const data = {
  modules: [
    await pageScriptOf(
      path(
        "policies.mjs",
        policiesModule([
          { name: "chaser", source: CHASER },
          { name: "fixed", source: FIXED },
        ]),
      ),
    ),
  ],
  contenders: [
    { id: MARKUP, module: 0, policy: "chaser" },
    { id: "fixed", module: 0, policy: "fixed", about: compilePolicy(FIXED).about },
  ],
  courses: [HILL],
};
const file = path("time-trial.html", timeTrialPage(data, readFileSync("dist/web/bundles/time-trial-game.js", "utf8")));

async function open({ link = { course: "flat-4km" }, phone = false, setUp = undefined, argument = undefined } = {}) {
  const before = async (page) => {
    await page.addInitScript(holdFrames);
    if (setUp) await page.addInitScript(setUp, argument);
  };
  const page = await openPage(file, { phone, hash: String(new URLSearchParams(link)), before });
  await frames(page);
  return page;
}

async function save(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  await download.saveAs(path(download.suggestedFilename()));
  return path(download.suggestedFilename());
}

const savedRows = async (page, button) =>
  Papa.parse(readFileSync(await save(page, button), "utf8").trim(), { header: true }).data;

const readings = (page) => page.locator("#readings dd, #w-prime-text").allTextContents();
const textOf = (page, selector) => expect.poll(() => page.textContent(selector), { timeout: 30_000 });
const timeOf = (options, policy) => summary(finishRide(createRide(options), policy)).time;

describe("riding by hand", () => {
  test.each([2, 144])("the keys give the engine's time at %i frames a second", async (rate) => {
    const page = await open();
    const ride = createRide({ course: FLAT });
    const legs = [
      [["Space", "Shift+ArrowUp", "ArrowUp"], 425],
      [["0"], 0],
      [["c", "ArrowDown"], 275],
      [["Shift+ArrowDown"], 175],
    ];
    for (const [keys, power] of legs) {
      await press(page, ...keys);
      expect(await page.inputValue("#watts")).toBe(String(power));
      await play(page, 2, rate);
      stepRide(ride, 2, { power });
    }
    await page.fill("#watts", "335");
    await page.click("#speeds >> text=60×");
    await play(page, 6, rate);
    stepRide(ride, 360, { power: 335 });
    expect(await finishTime(page)).toBe(ride.time);
  });

  test("Stop freezes the clock, the speed and W′", async () => {
    const page = await open();
    await press(page, "Shift+ArrowUp", "Space");
    await play(page, 20);
    await press(page, "0", "Space");
    const stopped = await readings(page);
    await play(page, 30);
    expect(await readings(page)).toEqual(stopped);
    expect(stopped[0]).toBe("0:20.00");
    await press(page, "Space");
    await play(page, 1);
    expect(await page.textContent("#clock")).toBe("0:21.00");
  });

  test.each([
    ["Stop & recover", "20%", "Stopped", false],
    ["Coast & recover", "50%", "Coasting", true],
  ])("%s locks the power until %s, and resumes at 330 W", async (rule, level, state, moves) => {
    const page = await open();
    await page.click("#settings summary");
    await page.selectOption("[name=depletion]", { label: rule });
    await page.selectOption("[name=unlock]", { label: level });
    await page.fill("#watts", "800");
    await press(page, "Space");
    // 500 W over CP empties 20 kJ in 40 s, and the launch adds a little.
    await play(page, 30);
    expect(await page.textContent("#warning")).toBe("");
    await play(page, 5);
    expect(await page.textContent("#warning")).toBe("W′ is under 20%");
    await play(page, 7);
    await press(page, "ArrowUp");
    expect(await page.textContent("#warning")).toBe(`${state} until W′ is back at ${level}`);
    expect([await page.inputValue("#watts"), await page.isDisabled("#handle")]).toEqual(["0", true]);
    expect(Number(await page.textContent("#speed")) > 0).toBe(moves);
    await play(page, 50);
    expect([await page.inputValue("#watts"), await page.isDisabled("#handle")]).toEqual(["330", false]);
  });

  test("a rider who stalls enters no result", async () => {
    const page = await open();
    await press(page, "0");
    await rideToFinish(page);
    expect(await page.textContent("#finish-time")).toBe("did not finish");
    expect(await page.locator("#results tr").count()).toBe(0);
  });

  test("a phone paints a plan and finishes by touch, with every control labelled", async () => {
    const page = await open({ phone: true });
    for (const target of ["#more", "#speeds >> text=60×", "#ride"]) await page.tap(target);
    expect(await finishTime(page)).toBe(timeOf({ course: FLAT }, planPolicy([{ untilM: 4000, watts: 325 }])));
    await page.tap("#plan", { position: { x: 200, y: 70 } });
    expect(await page.inputValue("#block-watts")).toBe("450");
    const unlabelled = await page.$$eval(
      "input, select",
      (all) => all.filter((one) => !one.labels.length && !one.ariaLabel).length,
    );
    expect(unlabelled).toBe(0);
    expect(await page.$eval("main", (main) => main.scrollWidth)).toBeLessThanOrEqual(390);
  });
});

describe("the planner", () => {
  test("a painted plan gives one time in the preview, the ride, derny ride and another page", async () => {
    const page = await open({ link: { course: "climb-6km", rider: '{"recovery":"empirical","unlock":0.3}' } });
    await page.hover("#plan", { position: { x: 100, y: 40 } });
    await page.mouse.down();
    await page.hover("#plan", { position: { x: 700, y: 140 } });
    await page.mouse.up();
    const challenge = await save(page, CHALLENGE);
    const { time, depletions } = await dernyJson("ride", "--plan", challenge, "--csv", path("node.csv"));
    expect(depletions).toBeGreaterThan(0);
    expect(new Set(JSON.parse(readFileSync(challenge, "utf8")).plan.map(({ watts }) => watts)).size).toBeGreaterThan(
      40,
    );
    expect(await page.textContent("#plan-note")).toContain(formatDuration(time));
    expect(await page.locator("#results tr").count()).toBe(0);

    const other = await open();
    await other.setInputFiles("#file", challenge);
    await expect.poll(() => other.inputValue("[name=unlock]")).toBe("0.3");
    await other.check("#follow");
    expect(await rideToFinish(other)).toBe(time);
    expect(readFileSync(await save(other, "#save-telemetry"), "utf8")).toBe(readFileSync(path("node.csv"), "utf8"));
  });

  test("Optimise shows its progress, and a stop leaves the plan as it was", async () => {
    const page = await open();
    const before = await page.textContent("#plan-note");
    // Presses the button again once the solver is under way.
    const seen = await page.$eval("#optimise", (button) => {
      const [bar, note] = ["optimise-bar", "optimise-note"].map((id) => document.getElementById(id));
      const seen = [];
      return new Promise((resolve) => {
        new MutationObserver(() => {
          if (bar.hidden) return resolve(seen);
          seen.push([note.textContent, bar.value]);
          if (bar.value > 0.5) button.click();
        }).observe(bar, { attributes: true });
        button.click();
      });
    });
    expect([...new Set(seen.map(([doing]) => doing))]).toEqual([
      "Starting…",
      "Dividing the road…",
      "Finding the watts…",
    ]);
    const shares = seen.map(([, share]) => share);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(await page.textContent("#optimise-note")).toBe("Stopped. Your plan is as it was.");
    expect(await page.textContent("#optimise")).toBe("Optimise");
    await expect.poll(() => page.workers().length).toBe(0);
    expect(await page.textContent("#plan-note")).toBe(before);
  });

  test("Optimise finds Node's plan, unless the user changes the plan first", async () => {
    const page = await open();
    await page.fill("#steps", "");
    await page.press("#steps", "Enter");
    const labels = await page.$eval("#optimise", (button) => {
      button.click();
      const whileBusy = button.textContent;
      document.querySelector("[data-preset=climb-recover]").click();
      return [whileBusy, button.textContent];
    });
    expect(labels).toEqual(["Stop optimising", "Optimise"]);
    expect(await page.textContent("#optimise-note")).toContain("stopped the search");
    const presetTime = timeOf({ course: FLAT }, BASELINES.pacing["climb-recover"]);
    expect(await page.textContent("#plan-note")).toContain(formatDuration(presetTime));
    await optimise(page);
    const { plan } = JSON.parse(readFileSync(await save(page, CHALLENGE), "utf8"));
    expect(plan).toEqual(optimalPlan(FLAT, DEFAULT_RIDER));
  });
});

describe("replays and ghosts", () => {
  test.each([
    [{ replay: MARKUP, seed: 3 }, { course: generateCourse(3), rider: generateRider(3) }, compilePolicy(CHASER)],
    [
      { replay: "random-actions", course: 0, rider: '{"cp":250}' },
      { course: HILL, rider: { cp: 250 } },
      BASELINES.pacing["random-actions"],
    ],
  ])("%j ends with Node's time, also after scrubbing", async (link, options, policy) => {
    const page = await open({ link });
    await textOf(page, "#replay-name").toBe(link.replay);
    await page.selectOption("#replay-speed", "60");
    expect(await finishTime(page)).toBe(timeOf(options, policy));
    await page.fill("#replay-scrub", "500");
    await play(page, 2);
    expect(await page.isVisible("#finish")).toBe(false);
    await press(page, "Space");
    expect(await finishTime(page)).toBe(timeOf(options, policy));
    expect(await page.locator("#results tr, img").count()).toBe(0);
  });

  test("a fixed plan can be raced on its own course only", async () => {
    const page = await open({ link: { replay: "fixed", course: "flat-4km" } });
    await page.click("#race-it");
    const lead = (await rideToFinish(page)) - timeOf({ course: FLAT }, compilePolicy(FIXED));
    expect(await page.textContent("#finish-facts")).toContain(`${lead.toFixed(2)} s behind fixed`);
    await page.selectOption("#course", "Hill");
    expect(await page.locator("#ghost option").allTextContents()).not.toContain("fixed");
  });

  test("a bad link gives its cause", async () => {
    await textOf(await open({ link: { replay: "nobody" } }), "#notice-text").toContain('unknown entry "nobody"');
  });
});

describe("files", () => {
  test("a bad file gives its cause and loses nothing", async () => {
    const page = await open();
    await page.fill("#block-watts", "444");
    await page.click("#ride");
    await play(page, 10);
    const snapshot = async () => [await readings(page), readFileSync(await save(page, CHALLENGE), "utf8")];
    const before = await snapshot();
    const challenge = JSON.parse(before[1]);
    const wall = { ...challenge, course: { ...HILL, elevation: [0, 120, 270] }, rider: { maxForce: 50 } };
    for (const [name, text, cause] of [
      ["empty.gpx", "", "the file is empty"],
      ["photo.png", "x", "must end in one of"],
      ["cut.fit", "not a ride", "FIT"],
      ["cut.json", before[1].slice(0, 80), "not valid JSON"],
      ["later.json", JSON.stringify({ ...challenge, version: 2 }), "format version 2"],
      ["me.json", '{"cp":250}', "not a rider file"],
      ["weak.json", '{"format":"derny-rider","version":1,"wPrime":18}', "wPrime must be from 1000"],
      ["wall.json", JSON.stringify(wall), "cannot finish"],
    ]) {
      await giveFiles(page, "body", { [name]: text });
      await textOf(page, "#notice-text").toMatch(new RegExp(`^${name}: .*${cause}`));
    }
    expect(await snapshot()).toEqual(before);
    expect(challenge.plan[0].watts).toBe(444);
  });

  test("a GPX file rides as in Node, and names stay text in the page and the CSV", async () => {
    const points = [0, 1, 2, 3, 4, 5].map((i) => `<trkpt lat="${45 + i / 1000}" lon="7"><ele>${100 + i}</ele></trkpt>`);
    const gpx = `<gpx><trk><name>=1+1 &lt;img src=x&gt;</name><trkseg>${points.join("")}</trkseg></trk></gpx>`;
    const page = await open();
    await giveFiles(page, "body", { "road.gpx": gpx });
    await textOf(page, "#course :checked").toBe("=1+1 <img src=x>");
    await page.fill("#player", `@me, "${MARKUP}"`);
    const { time } = await dernyJson("ride", path("road.gpx", gpx), "--plan", "steady-cp");
    expect(await rideToFinish(page)).toBe(time);
    expect(await page.locator("img").count()).toBe(0);
    expect(await savedRows(page, "#save-results")).toMatchObject([
      { course: "'=1+1 <img src=x>", player: `'@me, "${MARKUP}"`, time_s: String(time) },
    ]);
  });
});

describe("local results", () => {
  const stored = (page, key = STORAGE_KEY) => page.evaluate((key) => localStorage.getItem(key), key);
  const store = ([key, text]) => localStorage.setItem(key, text);

  test("the best survives a reload and a damaged neighbour, and rides as a ghost", async () => {
    const page = await open();
    const first = await rideToFinish(page);
    const document = JSON.parse(await stored(page));
    expect(document).toMatchObject({ version: 1, results: [{ time: first }] });
    await page.evaluate(store, [STORAGE_KEY, JSON.stringify({ ...document, results: [null, ...document.results] })]);
    await page.reload();
    await page.selectOption("#ghost", "Personal best");
    await page.click("#more");
    const second = await rideToFinish(page);
    expect(await page.textContent("#finish-facts")).toContain(`${(first - second).toFixed(2)} s ahead of your best`);
    expect(await page.locator("#results tbody th").allTextContents()).toEqual([second, first].map(formatDuration));
    expect(await rideToFinish(page)).toBe(second);
    expect(await page.textContent("#finish-facts")).toContain("Level with your best");
  });

  test.each([
    ["damaged", "{oops", `${STORAGE_KEY}-damaged`],
    ["version 2", '{"version":2}', STORAGE_KEY],
  ])("a store that is %s is reported and kept", async (cause, text, keptUnder) => {
    const page = await open({ setUp: store, argument: [STORAGE_KEY, text] });
    expect(await page.textContent("#storage-note")).toContain(cause);
    await rideToFinish(page);
    expect(await page.locator("#results tbody tr").count()).toBe(1);
    expect(await stored(page, keptUnder)).toBe(text);
  });

  test.each([
    ["damaged", '{"version":1,"setups":[]}', `${STORAGE_KEY}-setup-damaged`],
    ["version 3", '{"version":3}', `${STORAGE_KEY}-setup`],
  ])("a stored setup that is %s is reported and kept", async (cause, text, keptUnder) => {
    const page = await open({ setUp: store, argument: [`${STORAGE_KEY}-setup`, text] });
    expect(await page.textContent("#setup-note")).toContain(cause);
    await page.selectOption("#course", "climb-6km");
    expect(await page.textContent("#course-facts")).toContain("6.00 km");
    expect(await stored(page, keptUnder)).toBe(text);
  });

  test("with storage blocked, results last for the visit", async () => {
    const block = () =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    const page = await open({ setUp: block });
    await rideToFinish(page);
    await rideToFinish(page);
    expect(await page.textContent("#storage-note")).toContain("only until this page closes");
    expect(await page.textContent("#setup-note")).toContain("only until this page closes");
    expect(await savedRows(page, "#save-results")).toHaveLength(2);
  });
});
