import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Rides the release's own time-trial page twice, and keeps what it stored and what it then showed. */
export async function pinBrowser({ derny, project, out, writeJson }) {
  derny(["site", join(out, "finished/cma-es-plan"), "--seeds", "0", "--out", "site"]);
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--no-sandbox", "--disable-background-networking"] });
  try {
    const page = await (await browser.newContext({ offline: true })).newPage();
    const hash = "course=flat-4km";
    await page.goto(`${pathToFileURL(join(project, "site/time-trial.html"))}#${hash}`);
    for (const [i, player] of ["Steady", "Harder"].entries()) {
      await page.reload();
      await page.fill("#player", player);
      if (i > 0) await page.click("#more");
      await page.click("#speeds >> text=60×");
      await page.click("#ride");
      await page.waitForSelector("#finish", { timeout: 300_000 });
    }
    const storage = await page.evaluate(() => ({ ...localStorage }));
    writeJson("browser.json", { hash, storage, times: await page.locator("#results tbody th").allTextContents() });
  } finally {
    await browser.close();
  }
}
