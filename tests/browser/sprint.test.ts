/** The sprint game as the site publishes it. */
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BASELINES } from "../../agents/baselines.ts";
import { pageScriptOf } from "../../dist/experiments/host/bundle.js";
import { DT } from "../../env/sprint/constants.ts";
import { createRace, finishRace, stepRace } from "../../env/sprint/race.ts";
import { sprintPage } from "../../web/sprint-game/page.ts";
import { scratchFolder } from "../support/cli.ts";
import {
  CHAMPION,
  clock,
  jump,
  lineupIn,
  nodeResult,
  pass,
  policyOf,
  reach,
  resultIn,
  SCREENS,
  SNAPSHOTS,
  verdictOf,
} from "./sprint-support.ts";
import { expectInView, openPage, openSite, textOf } from "./support.ts";

const path = scratchFolder();
const [champion, tactics] = await Promise.all([CHAMPION, "sprint-tactics"].map(policyOf));
const FAIR = { rules: "fair", rival: "standard" };
const noKeys = () => ({});

async function openGame({ frameMs = 500, phase = "ready", ...options } = {}) {
  const page = await openSite("sprint.html", { ...options, script: clock(frameMs) });
  await reach(page, phase);
  return page;
}

async function race(page, button = "#start") {
  await page.click(button);
  await reach(page, "racing");
}

const COUNTDOWN_MS = 3000;
/** What is held, and until when on the race's clock. No change falls on a tick or a frame. */
const RIDE = [
  [1003, {}],
  [2507, { ease: true }],
  [3511, { lane: 1 }],
  [5013, { lane: -1 }],
  [27_019, {}],
  [27_321, { gas: true, lane: 1 }],
  [70_000, { gas: true }],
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

const KEY_NAMES = { gas: " ", ease: "z", up: "ArrowUp", down: "ArrowDown" };
const byKeyboard = (page) => async (controls) => {
  for (const [control, key] of Object.entries(KEY_NAMES)) {
    await page.keyboard[controls.includes(control) ? "down" : "up"](key);
  }
};

describe.each(SCREENS)("in $browser, from $from, on a $size screen", ({ rate, ...options }) => {
  test(`the keys ride Node's race at ${rate} Hz, and all that it takes stays in view`, async () => {
    const page = await openGame({ ...options, frameMs: 1000 / rate });
    const pads = ["#gas", "#ease", "#up", "#down"];
    await expectInView(page, "#start", "#gauges", ...pads);
    await page.keyboard.press(" ");
    await reach(page, "racing");
    await expectInView(page, "#scene", "#pause", ...pads);
    await ride(page, byKeyboard(page));

    const expected = nodeResult(FAIR, rideInNode);
    expect(await resultIn(page)).toEqual(expected);
    expect(await textOf(page, "#verdict")).toBe(verdictOf(expected));
    expect(await textOf(page, "#ledger")).toContain(`${expected.you.time.toFixed(3)} s`);
    // A sprinter is still hitting SPACE at the line.
    await page.keyboard.up(" ");
    await page.keyboard.press(" ");
    await expectInView(page, "#verdict", "#next", "#again", "#watch");

    await page.click("#watch");
    await pass(page, 200);
    await expectInView(page, "#scene", "#replay-play", "#replay-scrub");
    await page.keyboard.press(" ");
    expect(await textOf(page, "#replay-play")).toBe("Play");
    await pass(page, 200);
    expect(await textOf(page, "#clock")).toBe("0.2 s");
    expect(await page.evaluate(() => scrollY)).toBe(0);
  });
});

test.each(["chromium", "firefox"])(
  "in %s, SPACE starts the race after a menu, and a reload keeps it",
  async (browser) => {
    const page = await openGame({ browser, from: "http" });
    await page.focus("[name=start]");
    await page.keyboard.press("ArrowDown");
    await expect.poll(() => textOf(page, "#introduction")).toContain("you follow");
    await page.keyboard.press(" ");
    await reach(page, "racing");
    await page.reload();
    await reach(page, "ready");
    expect(await page.$eval("[name=start]", ({ value }) => value)).toBe("follow");
    await race(page);
    await jump(page, 100_000);
    expect(await resultIn(page)).toEqual(nodeResult({ ...FAIR, start: "follow" }, noKeys));
  },
);

test.each([7, 30, 144])("a race shows its result at %d frames a second", async (frameRate) => {
  const page = await openGame({ frameMs: 1000 / frameRate, hash: "rules=original" });
  // Where the finish falls between two frames depends on the race, and on when it began.
  for (const seed of [0, 1, 2, 3]) {
    await pass(page, 3);
    await race(page, seed === 0 ? "#start" : "#next");
    const expected = nodeResult({ seed, start: seed % 2 === 0 ? "lead" : "follow" }, noKeys);
    await jump(page, COUNTDOWN_MS + 1000 * Math.min(expected.you.time, expected.rival.time) - 500);
    await pass(page, 1000);
    expect(await page.isVisible("#result"), `seed ${seed}`).toBe(true);
    expect(await resultIn(page)).toEqual(expected);
  }
});

test("a lost race ends when the winner crosses, with the gap at that moment", async () => {
  const page = await openGame({ frameMs: 100, hash: "rival=from-the-gun" });
  const lost = createRace({ rival: BASELINES.sprint["from-the-gun"] });
  while (lost.hidden.rival.position < 500) stepRace(lost, DT, { ease: true });
  await race(page);
  await page.keyboard.down("z");
  await jump(page, COUNTDOWN_MS + 1000 * lost.time);
  await pass(page, 200);
  expect(await textOf(page, "#verdict")).toContain("You lose");
  const gapMetres = 500 - lost.you.position;
  expect(gapMetres).toBeGreaterThan(100);
  for (const shown of ["#verdict-note", "#to-go"]) {
    expect(Math.abs(Number.parseFloat(await textOf(page, shown)) - gapMetres), shown).toBeLessThan(1.1);
  }
});

/** In the page: presses each tenth of a second's keys, just before the engine reads them. */
function pressInTurn([countdownMs, inputs]) {
  window.skip(countdownMs - 50);
  for (const { gas, ease, lane } of [...inputs, {}]) {
    for (const [code, isDown] of Object.entries({ Space: gas, KeyZ: ease, ArrowUp: lane > 0, ArrowDown: lane < 0 })) {
      document.body.dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code, bubbles: true }));
    }
    window.skip(100);
  }
  return window.pass(1000);
}

test("a match is the best of three with the lead changing, and a win climbs the ladder for good", async () => {
  const wins = (policy, seed, start) => nodeResult({ ...FAIR, seed, start }, policy).won;
  const first = [...Array(50).keys()].find(
    (seed) => wins(champion, seed, "lead") && !wins(noKeys, seed + 1, "follow") && wins(champion, seed + 2, "lead"),
  );
  const page = await openGame({ hash: `rules=fair&seed=${first}` });
  const ladder = () => page.locator("#ladder button").allTextContents();
  expect(await ladder()).toEqual(["standard", "patient", "racer", ...SNAPSHOTS, CHAMPION]);
  const match = [
    [champion, "lead", "The match stands at 1–0."],
    [noKeys, "follow", "The match stands at 1–1."],
    [champion, "lead", "You win the match 2–1."],
  ];
  for (const [i, [policy, start, standing]] of match.entries()) {
    await race(page, i === 0 ? "#start" : "#next");
    const inputs = [];
    finishRace(createRace({ ...FAIR, seed: first + i, start }), (view) => {
      const input = policy(view);
      if (view.tick % 12 === 0) inputs.push({ ...input });
      return input;
    });
    await page.evaluate(pressInTurn, [COUNTDOWN_MS, inputs]);
    expect(await textOf(page, "#standing")).toBe(standing);
  }
  expect(await textOf(page, "#next")).toBe("Next: patient");

  await page.goto(page.url().split("#")[0]);
  await reach(page, "ready");
  expect(await textOf(page, "#rival-name")).toBe("patient");
  expect((await ladder())[0]).toBe("✓ standard");
});

test("a refused move gets a cue, for as long as it takes to read", async () => {
  const page = await openGame({ frameMs: 100 });
  expect(nodeResult(FAIR, ({ time }) => ({ lane: Number(time < 0.5) })).you.refusedMoves).toBeGreaterThan(0);
  await race(page);
  await page.keyboard.down("ArrowUp");
  await pass(page, COUNTDOWN_MS - 100);
  expect(await textOf(page, "#refusal")).toBe("");
  await pass(page, 600);
  await page.keyboard.up("ArrowUp");
  expect(await textOf(page, "#refusal")).toContain("hold your line");
  await expectInView(page, "#refusal");
  await pass(page, 1200);
  expect(await textOf(page, "#refusal")).toBe("");
});

async function touchScreenOf(page) {
  const screen = await page.context().newCDPSession(page);
  return async (type, pads) => {
    const boxes = await Promise.all(pads.map((pad) => page.locator(`#${pad}`).boundingBox()));
    const touchPoints = boxes.map(({ x, y }, id) => ({ x: x + 20, y: y + 20, id }));
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}

test("two thumbs ride Node's race on a phone, from behind the champion", async () => {
  const page = await openGame({ size: "phone" });
  await page.locator("[name=start]").selectOption("follow");
  await page.getByRole("button", { name: CHAMPION, exact: true }).tap();
  await page.tap("#start");
  await reach(page, "racing");
  await expectInView(page, "#gauges", "#gas");
  const touch = await touchScreenOf(page);
  let isTouching = false;
  await ride(page, async (pads) => {
    if (isTouching) await touch("touchEnd", []);
    isTouching = pads.length > 0;
    if (isTouching) await touch("touchStart", pads);
  });
  expect(await resultIn(page)).toEqual(nodeResult({ rules: "fair", rival: champion, start: "follow" }, rideInNode));
  const overflows = (element) => element.scrollWidth > element.clientWidth;
  for (const part of ["main", "#ledger .scroll"]) expect(await page.locator(part).evaluate(overflows)).toBe(false);
});

test("a thumb that slides to another pad lets go of the first", async () => {
  const page = await openGame({ size: "landscape" });
  await race(page);
  const touch = await touchScreenOf(page);
  const litPads = async () => {
    await pass(page, 500);
    return page.$$eval(".pad.lit", (pads) => pads.map(({ id }) => id));
  };
  await touch("touchStart", ["up"]);
  await expect.poll(litPads).toEqual(["up"]);
  await touch("touchMove", ["down"]);
  await expect.poll(litPads).toEqual(["down"]);
});

test("P, or leaving the window, pauses the race, and no key stays down", async () => {
  const page = await openGame();
  await race(page);
  await pass(page, COUNTDOWN_MS + 2000);
  await page.keyboard.press("p");
  await pass(page, 5000);
  expect(await page.innerText("#clock")).toBe("2.0 s");
  await page.keyboard.press("p");
  await page.keyboard.down("Space");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await pass(page, 5000);
  await page.click("#resume");
  await jump(page, 100_000);
  expect(await resultIn(page)).toEqual(nodeResult(FAIR, noKeys));
});

test("a paused race can start again", async () => {
  const page = await openGame();
  await race(page);
  await pass(page, COUNTDOWN_MS + 2000);
  await page.click("#pause");
  await race(page, "#restart");
  await pass(page, COUNTDOWN_MS + 500);
  expect(await textOf(page, "#clock")).toBe("0.5 s");
});

test.each([
  ["original", "sprint-tactics"],
  ["original", "late-jump"],
  ["fair", "late-jump"],
])("under the %s rules, the next seed is another race against %s", async (rules, rival) => {
  const page = await openGame({ hash: `replay=lead-and-jump&rules=${rules}&rival=${rival}`, phase: "replay" });
  const margins = new Set();
  for (const seed of ["0", "1", "2"]) {
    await expect.poll(() => textOf(page, "#replay-note")).toContain(`seed ${seed}`);
    margins.add((await resultIn(page)).margin);
    await jump(page, 100_000);
    await page.click("#next");
  }
  expect(margins.size).toBe(3);
});

test.each([
  ["sprint-tactics", tactics],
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
  const page = await openGame({ hash: "rules=original" });
  const pose = (...values) => page.evaluate((list) => window.__demo.pose(...list), values);
  const picture = () => page.locator("#scene").evaluate((canvas) => canvas.toDataURL());
  const race = createRace({ seed: 3 });
  while (race.tick < 30 / DT) stepRace(race, DT, BASELINES.sprint["late-jump"](race.view));

  const { you, rival } = await pose(30, "late-jump", 3);
  expect([you.position, rival.speed]).toEqual([race.you.position, race.hidden.rival.speed]);
  const first = await picture();
  await pose(10, "sprint-tactics", 3);
  expect((await picture()) === first).toBe(false);
  await pose(30, "late-jump", 3);
  await pass(page, 2000);
  expect((await picture()) === first).toBe(true);
  await expect(pose(1, "nobody")).rejects.toThrow('no entry "nobody"');
  await expect(pose(-1)).rejects.toThrow("from 0 up");
});

test("the game opens on the fair rules, its menus follow the rules, and a link without rules is original", async () => {
  const page = await openGame();
  const offered = () => page.locator("[name=rival] option").allTextContents();
  const fairOnly = ["racer", CHAMPION, "feint"];
  expect(lineupIn(page)).toEqual({ ...FAIR, start: "lead", seed: "0" });
  expect(await offered()).toEqual(expect.arrayContaining([...fairOnly, "sprint-tactics"]));

  await page.selectOption("[name=rules]", "original");
  await expect.poll(() => lineupIn(page).rules).toBe("original");
  expect((await offered()).filter((name) => fairOnly.includes(name))).toEqual([]);
  await page.evaluate(() => Object.assign(location, { hash: "rival=racer" }) && null);
  await expect.poll(() => page.innerText("#problem")).toContain('"racer" rides only the fair rules');
});

test("a name stays text, and a bad link, seed or policy gives its cause", async () => {
  const oddName = '<img src="x">  & </script>';
  // It would add an image if it had the page's rights.
  const policies = `globalThis.document?.body.append(document.createElement("img"));
    export const POLICIES = { idle: () => ({}), broken: ({ time }) => (time > 1 ? { lane: 5 } : {}) };`;
  const data = {
    modules: [await pageScriptOf(path("policies.mjs", policies))],
    contenders: [
      { id: oddName, module: 0, policy: "idle" },
      { id: "broken", module: 0, policy: "broken" },
    ],
    courses: [],
  };
  // The boards would drop a policy that fails, so no site has one.
  const file = path("sprint.html", sprintPage(data, readFileSync("dist/web/bundles/sprint-game.js", "utf8")));
  const page = await openPage(file, { hash: "replay=nobody", script: clock(500) });
  await page.waitForSelector("#problem");
  const problem = () => page.innerText("#problem");
  expect(await problem()).toContain('no entry "nobody"');
  await page.getByLabel("Seed").fill("-1");
  await page.keyboard.press("Enter");
  await expect.poll(problem).toContain("seed must be a whole number");

  await page.getByLabel("Seed").fill("1");
  await page.locator("[name=rival]").selectOption("broken");
  await page.click("#start");
  await reach(page, "racing");
  await pass(page, COUNTDOWN_MS + 2000);
  expect(await problem()).toMatch(/"broken" failed: .*lane 5/);

  await page.locator("[name=rival]").selectOption("standard");
  await page.evaluate((name) => window.__demo.pose(99, name), oddName);
  expect(await page.textContent("#verdict")).toContain(oddName);
  expect(await page.locator("img").count()).toBe(0);
  expect(await problem()).toBe("");
});
