/** Drives the time-trial page in either browser. */
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { downloadBy, openSite, textOf } from "./support.ts";

/** In the page: frames come only when a test asks for them. */
export function holdFrames() {
  const realFrame = requestAnimationFrame.bind(window);
  const waiting = [];
  let now = 0;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.playFrames = async (count, milliseconds) => {
    await new Promise(realFrame);
    for (let frame = 0; frame < count; frame++) {
      now += milliseconds;
      for (const callback of waiting.splice(0)) await callback(now);
    }
  };
}

export const frames = (page, count = 1, milliseconds = 0) =>
  page.evaluate((args) => playFrames(...args), [count, milliseconds]);
export const play = (page, seconds, rate = 2) => frames(page, seconds * rate, 1000 / rate);

/** The page of the site built from results/. */
export async function openTimeTrial(options = {}) {
  const page = await openSite("time-trial.html", { script: [holdFrames], ...options });
  await frames(page);
  return page;
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await frames(page);
}

export async function finishTime(page, rate = 2) {
  const isOver = () => page.$eval("#finish", ({ hidden }) => !hidden);
  for (let tries = 0; tries < 500 && !(await isOver()); tries++) await play(page, 1, rate);
  return Number(await page.$eval("#finish", ({ dataset }) => dataset.seconds));
}

export async function rideToFinish(page, { start = "#ride", rate = 2 } = {}) {
  await page.click("#speeds [value='60']");
  await page.click(start);
  await frames(page);
  return finishTime(page, rate);
}

export const shownIn = (page, selector) => page.$eval(selector, ({ value }) => value);
export const expectText = (page, selector) => expect.poll(() => textOf(page, selector));

/** Types over a field's text, and enters it. */
export async function enter(page, selector, text) {
  await page.focus(selector);
  await page.$eval(selector, (field) => field.select());
  await page.keyboard.type(String(text));
  await page.keyboard.press("Enter");
}

/** Hands files, by name, to a file picker, or drops them on any other element. */
export const giveFiles = (page, selector, texts) =>
  page.$eval(
    selector,
    (target, texts) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of Object.entries(texts)) dataTransfer.items.add(new File([text], name));
      if (target.type === "file") {
        target.files = dataTransfer.files;
        target.dispatchEvent(new Event("change"));
      } else target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    texts,
  );

export async function optimise(page) {
  await page.click("#optimise");
  await expect.poll(() => textOf(page, "#optimise"), { timeout: 200_000 }).toBe("Optimise");
}

export const savedBytes = async (page, selector) => readFileSync((await downloadBy(page, selector)).path);
export const savedChallenge = async (page) => JSON.parse(await savedBytes(page, "[data-file='challenge.json']"));
