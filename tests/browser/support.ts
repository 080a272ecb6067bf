import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

const ARGS = [
  "--no-sandbox",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const DESKTOP = { viewport: { width: 1200, height: 900 } };

let browser = null;
afterAll(() => browser?.close());

/**
 * Opens a file from disk for the rest of the test, which fails on any console error, page error or request for
 * anything but a page on disk. `hash` has no "#". `before(page)` runs first, to install a clock, say.
 */
export async function openPage(file, { phone = false, hash = "", before = undefined } = {}) {
  browser ??= await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ARGS,
  });
  const context = await browser.newContext({ ...(phone ? PHONE : DESKTOP), offline: true });
  const faults = [];
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  page.on("console", (message) => message.type() === "error" && faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`page: ${error.stack}`));
  page.on("request", (request) => {
    const allowed = request.isNavigationRequest() ? /^(file|blob):/ : /^(data|blob):/;
    if (!allowed.test(request.url())) faults.push(`request: ${request.url()}`);
  });
  await before?.(page);
  await page.goto(pathToFileURL(file).href + (hash && `#${hash}`));
  return page;
}
