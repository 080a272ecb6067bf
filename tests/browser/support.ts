/**
 * Opens pages in Chromium and Firefox. Chromium's page is Playwright's, and Firefox's is Puppeteer's, since Playwright
 * cannot drive Debian's Firefox. A test for both keeps to what the two share: `evaluate`, `$eval`, `$$eval`, `click`,
 * `focus`, `waitForSelector`, `waitForFunction`, `keyboard`, `mouse`, `goBack`, `reload`, `url`, and the functions here.
 * The space bar is " ", since Firefox knows no "Space".
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, inject, onTestFinished } from "vitest";

/** The room that a page has, within the browser's own bars. */
export const SIZES = {
  phone: { width: 360, height: 640 },
  landscape: { width: 844, height: 340 },
  laptop: { width: 1366, height: 625 },
};
const ROOMY_SIZES = { largePhone: { width: 390, height: 844 }, desktop: { width: 1200, height: 900 } };
const TOUCH_SCREENS = ["phone", "landscape", "largePhone"];

/** The site that `derny site` built from results/: its folder, and where it is served. */
export const SITE = inject("site");

/** For any one step. A busy machine can take most of a minute to start Firefox. */
const PATIENCE_MS = 90_000;

/** Neither browser can look up a name, so the test's own server is all that it can reach. */
const CHROMIUM_ARGS = [
  "--no-sandbox",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const FIREFOX_PREFS = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "browser.chrome.site_icons": false,
  // Back must load the page again, as in Playwright's Chromium. Puppeteer waits for that load.
  "browser.sessionhistory.max_total_viewers": 0,
};

const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
const launched = {};
const firefoxDownloads = mkdtempSync(join(tmpdir(), "derny-downloads-"));
afterAll(async () => {
  for (const browser of Object.values(launched)) await (await browser).close();
  rmSync(firefoxDownloads, { recursive: true });
});

const NEW_PAGE = {
  async chromium(viewport, hasTouch, script) {
    launched.chromium ??= chromium.launch({ executablePath: which("chromium"), args: CHROMIUM_ARGS });
    const context = await (await launched.chromium).newContext({ viewport, hasTouch, isMobile: hasTouch });
    // For a test's further tabs too.
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    if (script) await page.addInitScript(...script);
    return { context, page };
  },

  async firefox(viewport, _, script) {
    const { launch } = await import("puppeteer-core");
    const downloads = { "browser.download.folderList": 2, "browser.download.dir": firefoxDownloads };
    launched.firefox ??= launch({
      browser: "firefox",
      timeout: PATIENCE_MS,
      executablePath: which("firefox-esr"),
      extraPrefsFirefox: { ...FIREFOX_PREFS, ...downloads, "browser.download.alwaysOpenPanel": false },
    });
    const context = await (await launched.firefox).createBrowserContext();
    const page = await context.newPage();
    await page.setViewport(viewport);
    if (script) await page.evaluateOnNewDocument(...script);
    return { context, page };
  },
};

/**
 * Opens a file, or an address on the test's server, for the rest of the test. The test fails on any console error or
 * page error, and on a request for anything but a page or one of the site's downloads.
 *
 * @param options.browser "chromium" or "firefox".
 * @param options.size A name in `SIZES`, "largePhone" or "desktop". `phone: true` is short for "largePhone".
 * @param options.hash Without its "#".
 * @param options.script A function and its one argument, to run in each page before the page's own code.
 * @param options.before Gets the blank page.
 */
export async function openPage(file, options = {}) {
  const { browser = "chromium", size = options.phone ? "largePhone" : "desktop", hash, script, before } = options;
  const viewport = { ...SIZES, ...ROOMY_SIZES }[size];
  const { context, page } = await NEW_PAGE[browser](viewport, TOUCH_SCREENS.includes(size), script);
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const address = file.startsWith(SITE.origin) ? file : pathToFileURL(file).href;
  const folder = new URL(".", address).href;
  page.on("console", (message) => message.type() === "error" && faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`page: ${error.stack}`));
  page.on("request", (request) => {
    const allowed = ["data:", "blob:", request.isNavigationRequest() ? folder : `${folder}downloads/`];
    if (!allowed.some((start) => request.url().startsWith(start))) faults.push(`request: ${request.url()}`);
  });
  await before?.(page);
  await page.goto(address + (hash ? `#${hash}` : ""));
  return page;
}

/** Opens a page of the site built from results/. `from` is "disk" or "http", and the rest is as for `openPage`. */
export const openSite = (name, { from = "disk", ...options } = {}) =>
  openPage(from === "http" ? `${SITE.origin}/${name}` : join(SITE.dir, name), options);

// biome-ignore lint/performance/useDomNodeTextContent: a test reads the text as it is shown
export const textOf = (page, selector) => page.$eval(selector, (element) => element.innerText);

/** Whether the element is whole on the screen, without scrolling, and nothing covers its middle. */
export const isInView = (page, selector) =>
  page.$eval(selector, (element) => {
    const { left, top, right, bottom, width } = element.getBoundingClientRect();
    const isInside = width > 0 && left > -1 && top > -1 && right < innerWidth + 1 && bottom < innerHeight + 1;
    return isInside && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });

export async function expectInView(page, ...selectors) {
  for (const selector of selectors) expect(await isInView(page, selector), selector).toBe(true);
}

/** Clicks the element, and gives the name and the path of the file that the browser then saves. */
export async function downloadBy(page, selector) {
  if (page.waitForEvent) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
    return { name: download.suggestedFilename(), path: await download.path() };
  }
  const saved = () => readdirSync(firefoxDownloads).map((name) => ({ name, path: join(firefoxDownloads, name) }));
  for (const { path } of saved()) rmSync(path);
  await page.click(selector);
  // Until it has finished, Firefox keeps an empty file and a ".part" one.
  const isWhole = ({ name, path }) => !name.endsWith(".part") && statSync(path).size > 0;
  await expect.poll(() => saved().map(isWhole), { timeout: PATIENCE_MS }).toEqual([true]);
  return saved()[0];
}
