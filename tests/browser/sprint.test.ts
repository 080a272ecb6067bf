import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { BASELINES } from "../../agents/baselines.ts";
import { DT } from "../../env/sprint/constants.ts";
import { draftOn } from "../../env/sprint/formulas.ts";
import { lookUp, modelOf } from "../../env/sprint/model.ts";
import { createRace, finishRace, stepRace, summary } from "../../env/sprint/race.ts";
import { fairSlipstreamEdge, slipstreamEdge, spotAt } from "../../web/sprint-game/geometry.ts";
import { sprintPage } from "../../web/sprint-game/page.ts";
import { openPage } from "./support.ts";

const TRAINED_FILE = resolve("results/sprint-tactics/policies.mjs");
const trained = (await import(TRAINED_FILE)).POLICIES["sprint-tactics"];
const ODD_NAME = '<img src="x">  & </script>';
const BROKEN = `export const POLICIES = { broken: ({ time }) => (time > 1 ? { lane: 5 } : {}) };`;

const folder = mkdtempSync(join(tmpdir(), "derny-sprint-"));
afterAll(() => rmSync(folder, { recursive: true }));

function writePage(name, contenders) {
  const data = { modules: [readFileSync(TRAINED_FILE, "utf8"), BROKEN], contenders, courses: [] };
  writeFileSync(join(folder, name), sprintPage(data, readFileSync("dist/web/bundles/sprint-game.js", "utf8")));
  return join(folder, name);
}
const tactics = { id: "tactics", module: 0, policy: "sprint-tactics" };
const PAGE = writePage("sprint.html", [
  tactics,
  { ...tactics, id: ODD_NAME },
  { id: "broken", module: 1, policy: "broken" },
]);

/** In the page: a clock that moves by `pass`, with a frame every `frameMs`, or by `skip`, with none. */
function installClock(frameMs) {
  let [now, nextFrame, waiting] = [0, frameMs, []];
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.pass = (ms) => {
    const end = now + ms;
    for (; nextFrame <= end; nextFrame += frameMs) {
      now = nextFrame;
      for (const callback of waiting.splice(0)) callback(now);
    }
    now = end;
  };
  window.skip = (ms) => {
    now += ms;
    while (nextFrame <= now) nextFrame += frameMs;
  };
}

async function openGame({ file = PAGE, frameMs = 500, phase = "ready", ...options } = {}) {
  const page = await openPage(file, { ...options, before: (blank) => blank.addInitScript(installClock, frameMs) });
  await reach(page, phase);
  return page;
}
const reach = (page, phase) => page.waitForSelector(`#game[data-phase=${phase}]`);
const pass = (page, ms) => page.evaluate((span) => window.pass(span), ms);
const resultIn = (page) => page.evaluate(() => window.__demo.summary());
const nodeResult = (options, policy) => summary(finishRace(createRace(options), policy));

const COUNTDOWN_MS = 3000;
/** What is held, and until when on the race's clock. No change falls on a tick or a frame. */
const RIDE = [
  [1003, {}],
  [2507, { ease: true }],
  [3511, { lane: 1 }],
  [5013, { lane: -1 }],
  [27_019, {}],
  [27_321, { gas: true, lane: 1 }],
  [50_000, { gas: true }],
];
const rideInNode = ({ time }) => RIDE.find(([untilMs]) => 1000 * time < untilMs)[1];
const controlsOf = ({ gas, ease, lane }) =>
  [gas && "gas", ease && "ease", lane > 0 && "up", lane < 0 && "down"].filter(Boolean);

async function ride(page, hold) {
  let clockMs = -COUNTDOWN_MS;
  for (const [untilMs, input] of RIDE) {
    await hold(controlsOf(input));
    await pass(page, untilMs - clockMs);
    clockMs = untilMs;
  }
}

const KEY_NAMES = { gas: "Space", ease: "z", up: "ArrowUp", down: "ArrowDown" };
const byKeyboard = (page) => async (controls) => {
  for (const [control, key] of Object.entries(KEY_NAMES)) {
    await page.keyboard[controls.includes(control) ? "down" : "up"](key);
  }
};

test.each([60, 7])("the real keys ride Node's race at %d frames a second", async (frameRate) => {
  const page = await openGame({ frameMs: 1000 / frameRate, hash: "seed=7" });
  // A small canvas, since every frame is painted without a graphics card.
  await page.addStyleTag({ content: "#scene { width: 60px; height: 40px }" });
  await page.keyboard.press("Space");
  await reach(page, "racing");
  await ride(page, byKeyboard(page));

  const expected = nodeResult({ seed: 7 }, rideInNode);
  expect(await resultIn(page)).toEqual(expected);
  expect(await page.innerText("#verdict")).toBe(
    `You ${expected.won ? "win" : "lose"} by ${Math.abs(expected.margin).toFixed(3)} s`,
  );
  expect(await page.innerText("#ledger")).toContain(
    `${expected.you.time.toFixed(3)} s\t${expected.rival.time.toFixed(3)} s`,
  );

  await page.keyboard.up("Space");
  await page.keyboard.press("Space");
  expect(await page.isVisible("#result")).toBe(true);
  await page.click("#next");
  await reach(page, "racing");
  expect(page.url()).toContain("seed=8");
});

test.each([30, 60, 120, 144])("a race ridden by hand shows its result at %d frames a second", async (frameRate) => {
  const page = await openGame({ frameMs: 1000 / frameRate });
  await page.addStyleTag({ content: "#scene { width: 60px; height: 40px }" });
  // Where the finish falls between two frames depends on the race, and on when it began.
  for (const seed of [0, 1, 2, 3]) {
    await pass(page, 3);
    await page.click(seed === 0 ? "#start" : "#next");
    await reach(page, "racing");
    const { time } = finishRace(createRace({ seed }), () => ({}));
    await page.evaluate((ms) => window.skip(ms), COUNTDOWN_MS + 1000 * time - 500);
    await pass(page, 1000);
    expect(await page.isVisible("#result"), `seed ${seed}`).toBe(true);
    expect(await resultIn(page)).toEqual(nodeResult({ seed }, () => ({})));
  }
});

test("two thumbs ride the same race on a phone, from behind a trained policy", async () => {
  const page = await openGame({ phone: true });
  await page.getByLabel("Opponent").selectOption("tactics");
  await page.locator("[name=start]").selectOption("follow");
  await page.tap("#start");
  await reach(page, "racing");
  const screen = await page.context().newCDPSession(page);
  let isTouching = false;
  await ride(page, async (controls) => {
    if (isTouching) await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    const boxes = await Promise.all(controls.map((control) => page.locator(`#${control}`).boundingBox()));
    const touchPoints = boxes.map(({ x, y }, id) => ({ x: x + 20, y: y + 20, id }));
    isTouching = touchPoints.length > 0;
    if (isTouching) await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  });
  expect(await resultIn(page)).toEqual(nodeResult({ rival: trained, start: "follow" }, rideInNode));
  const overflows = (element) => element.scrollWidth > element.clientWidth;
  for (const part of ["main", "#ledger .scroll"]) expect(await page.locator(part).evaluate(overflows)).toBe(false);
});

test("P, or leaving the window, pauses the race, and no key stays down", async () => {
  const page = await openGame();
  await page.click("#start");
  await reach(page, "racing");
  await pass(page, COUNTDOWN_MS + 2000);
  await page.keyboard.press("p");
  await pass(page, 5000);
  expect(await page.innerText("#clock")).toBe("2.0 s");
  await page.keyboard.press("p");
  await page.keyboard.down("Space");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await pass(page, 5000);
  await page.click("#resume");
  await pass(page, 50_000);
  expect(await resultIn(page)).toEqual(nodeResult({}, () => ({})));
});

test.each([
  ["tactics", trained],
  ["random-actions", BASELINES.sprint["random-actions"]],
])("a replay of %s pauses, scrubs, changes speed and ends with Node's result", async (id, policy) => {
  const page = await openGame({ hash: `replay=${id}&rival=patient&start=follow&seed=12`, phase: "replay" });
  const expected = nodeResult({ rival: "patient", start: "follow", seed: 12 }, policy);
  await pass(page, 2000);
  await page.click("#replay-play");
  await pass(page, 2000);
  expect(await page.innerText("#clock")).toBe("2.0 s");
  await page.selectOption("#replay-speed", "4");
  await page.click("#replay-play");
  await pass(page, 2000);
  expect(await page.innerText("#clock")).toBe("10.0 s");
  await pass(page, 30_000);
  expect(await resultIn(page)).toEqual(expected);
  expect(await page.innerText("#ledger")).toContain(`${expected.you.time.toFixed(3)} s`);

  await page.locator("#replay-scrub").press("Home");
  await pass(page, 500);
  expect(await page.innerText("#to-go")).toBe("500 m");
  expect(await page.isVisible("#result")).toBe(false);
});

test("pose freezes the engine's own state, and draws the same picture each time", async () => {
  const page = await openGame();
  const pose = (...values) => page.evaluate((list) => window.__demo.pose(...list), values);
  const picture = () => page.locator("#scene").evaluate((canvas) => canvas.toDataURL());
  const race = createRace({ seed: 3 });
  while (race.tick < 30 / DT) stepRace(race, DT, BASELINES.sprint["late-jump"](race.view));

  const { you, rival } = await pose(30, "late-jump", 3);
  expect([you.position, rival.speed]).toEqual([race.you.position, race.hidden.rival.speed]);
  const first = await picture();
  await pose(10, "tactics", 3);
  expect((await picture()) === first).toBe(false);
  await pose(30, "late-jump", 3);
  await pass(page, 2000);
  expect((await picture()) === first).toBe(true);
  await expect(pose(1, "nobody")).rejects.toThrow('not "nobody"');
  await expect(pose(-1)).rejects.toThrow("from 0 up");
});

test("a champion is the first opponent", async () => {
  const champion = { ...tactics, id: "league", about: { environment: "Sprint-v1", champion: true } };
  const page = await openGame({ file: writePage("champion.html", [tactics, champion]) });
  const offered = await page.locator("[name=rival] option").allTextContents();
  expect(offered.slice(0, 4)).toEqual(["league", "standard", "patient", "tactics"]);
  expect(await page.inputValue("[name=rival]")).toBe("league");
});

test("the menus offer those that can ride the chosen rules, and a link without rules is original", async () => {
  const fair = { ...tactics, id: "fair-only", about: { environment: "Sprint-v2" } };
  const page = await openGame({ file: writePage("fair.html", [tactics, fair]), hash: "rules=fair&seed=5" });
  const offered = () => page.locator("[name=rival] option").allTextContents();
  expect(await offered()).toEqual(expect.arrayContaining(["racer", "standard", "tactics", "fair-only", "feint"]));
  await page.evaluate(() => window.__demo.pose(1, "fair-only", 5));
  expect(await resultIn(page)).toEqual(nodeResult({ rules: "fair", rival: "racer", seed: 5 }, trained));

  await page.selectOption("[name=rules]", "original");
  await reach(page, "ready");
  expect((await offered()).filter((name) => ["racer", "fair-only", "feint"].includes(name))).toEqual([]);
  expect(new URL(page.url()).hash).toBe("#rival=standard&start=lead&seed=5");
  await page.evaluate(() => Object.assign(location, { hash: "rival=racer" }) && null);
  await expect.poll(() => page.innerText("#problem")).toContain('not "racer"');
});

test("a name stays text, and a bad link, seed or policy gives its cause", async () => {
  const page = await openGame({ hash: "replay=nobody" });
  const problem = () => page.innerText("#problem");
  expect(await problem()).toMatch(/replay must be .* not "nobody"/);
  await page.getByLabel("Seed").fill("-1");
  await page.keyboard.press("Enter");
  expect(await problem()).toContain("seed must be a whole number");

  await page.getByLabel("Seed").fill("1");
  await page.getByLabel("Opponent").selectOption("broken");
  await page.click("#start");
  await reach(page, "racing");
  await pass(page, COUNTDOWN_MS + 2000);
  expect(await problem()).toMatch(/"broken" failed: .*lane 5/);

  await page.getByLabel("Opponent").selectOption("standard");
  await page.evaluate((name) => window.__demo.pose(99, name), ODD_NAME);
  expect(await page.textContent("#verdict")).toContain(ODD_NAME);
  expect(await page.locator("img").count()).toBe(0);
  expect(await problem()).toBe("");
});

test("the drawn slipstream and track are the engine's", () => {
  for (const [gap, across] of slipstreamEdge(0.04)) expect(draftOn(gap, across)).toBeCloseTo(0.04, 9);
  const { draftAlong, cellsPerMetreAlong, draftAcross, cellsPerMetreAcross } = modelOf(undefined, "fair");
  for (const [gap, across] of fairSlipstreamEdge(0.08)) {
    const share =
      lookUp(draftAlong, gap * cellsPerMetreAlong) * lookUp(draftAcross, Math.abs(across) * cellsPerMetreAcross);
    expect(share).toBeCloseTo(0.08, 3);
  }
  for (let position = -2; position < 502; position += 0.25) {
    const [here, next] = [spotAt(position, 0), spotAt(position + 0.25, 0)];
    expect(Math.hypot(next.x - here.x, next.y - here.y)).toBeCloseTo(0.25, 4);
  }
});
