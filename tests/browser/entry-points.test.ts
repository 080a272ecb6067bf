import { build } from "esbuild";
import { expect, test } from "vitest";
import { bareNode, scratchFolder } from "../support/cli.ts";
import { openPage } from "./support.ts";

const path = scratchFolder();
const PROGRAM = "./tests/fixtures/portable-program.mjs";

test("derny/env and derny/cma-es, bundled and minified, give Node's bits in a browser", async () => {
  const bundle = await build({ entryPoints: [PROGRAM], bundle: true, minify: true, platform: "browser", write: false });
  const page = await openPage(path("page.html", "<!doctype html><title>Entry points</title>"));
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  const inBrowser = JSON.parse(await page.evaluate(() => globalThis.outcome));

  expect(inBrowser).toEqual(await bareNode(`await import("${PROGRAM}"); console.log(globalThis.outcome);`));
  expect(Object.keys(inBrowser.plays)).toEqual(expect.arrayContaining(["CartPole-v1", "Pacing-v1", "Sprint-v1"]));
  // Rosenbrock's function is lowest at ones.
  for (const coordinate of inBrowser.search.best) expect(coordinate).toBeCloseTo(1, 4);
});
