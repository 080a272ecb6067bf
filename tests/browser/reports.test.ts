/** Each kind of report, on a phone, on a laptop and in print. */
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { dernyJson, scratchFolder } from "../support/cli.ts";
import { simulatedCsv } from "../support/recorded-rides.ts";
import { openPage } from "./support.ts";

const path = scratchFolder();
/** Its report also has a sprint's sections and a comparison of its seeds. */
const STUDY = {
  name: "a_study_whose_name_is_long_and_has_nowhere_to_break",
  environment: { id: "Sprint-v2" },
  agent: { type: "cma-es" },
  budget: { steps: 16 },
  seeds: [0, 1],
  evaluation: { validationEpisodes: 2, testEpisodes: 2 },
  tune: {
    trials: 4,
    space: { "agent.populationSize": [4, 6], "agent.sigma": { low: 0.01, high: 0.5, log: true } },
  },
};

beforeAll(async () => {
  // A point that is there twice is dropped, which changes nothing for a rider.
  const lines = simulatedCsv({ seconds: 900 }).split("\n");
  const ride = path("ride.csv", lines.toSpliced(100, 0, lines[100]).join("\n"));
  const plan = async () => {
    const { warnings } = await dernyJson("pace", ride, "--cp", 300, "--mass", 78, "--steps", 4, "--out", path("short"));
    expect(warnings.join()).toContain("dropped 1 point");
    await dernyJson("review", ride, "--plan", path("short"), "--out", path("short"));
  };
  const long = ["--realistic", "--cp", 300, "--mass", 80, "--laps", 2, "--steps", 40];
  await Promise.all([
    plan(),
    dernyJson("pace", "quarry-loop", ...long, "--out", path("race")),
    dernyJson("tune", path("study.json", STUDY), "--workers", 1, "--out", path("study")),
    dernyJson("compare", "results/pacing-dqn", "results/pacing-ppo", "--out", path("comparison")),
  ]);
}, 600_000);

/** In the page: the text of each shown paragraph, cell or chart that is cut, lies off the side, or is too small to read. */
function cutOff() {
  for (const details of document.querySelectorAll("details")) details.open = true;
  const isCut = (element) => {
    const { right, width } = element.getBoundingClientRect();
    const edge = element.closest(".scroll, main, body").getBoundingClientRect().right;
    if (right > Math.min(edge, document.documentElement.clientWidth) + 1) return true;
    if (element.matches(".marks")) return width < 0.65 * element.viewBox.baseVal.width;
    return element.scrollWidth > element.clientWidth + 1;
  };
  return [...document.querySelectorAll("p, td, th, dd, figure, figure > svg, .narrow-chart > svg")]
    .filter((element) => element.checkVisibility() && isCut(element))
    .map((element) => element.textContent.slice(0, 40));
}

test.for([
  ["race/cue-sheet.html", "From km"],
  ["race/report.html", "What if"],
  ["short/review.html", "Air and road"],
  ["study/report.html", "Mean margin"],
  ["comparison/comparison.html", "Verdict"],
])("%s shows every figure and chart whole at 360 px, at 1280 px and on A4", async ([name, words]) => {
  const page = await openPage(path(name), { size: "phone" });
  expect(await page.textContent("body")).toContain(words);
  expect(await page.evaluate(cutOff), "phone").toEqual([]);
  await page.setViewportSize({ width: 1280, height: 700 });
  expect(await page.evaluate(cutOff), "laptop").toEqual([]);
  await page.setViewportSize({ width: 718, height: 1000 });
  await page.emulateMedia({ media: "print" });
  expect(await page.evaluate(cutOff), "print").toEqual([]);
});

test("in print, the report shows the whole of a long plan", async () => {
  const page = await openPage(path("race/report.html"));
  expect(await page.locator(".cues tbody").count()).toBeGreaterThan(24);
  const hiddenPixels = () => page.$eval(".plan .long", (box) => box.scrollHeight - box.clientHeight);
  expect(await hiddenPixels()).toBeGreaterThan(0);
  await page.emulateMedia({ media: "print" });
  expect(await hiddenPixels()).toBe(0);
  expect(await page.isVisible(".cues tbody:last-child")).toBe(true);
});

test("a plan's pages tell neither of the solver's stages nor of a dropped duplicate", () => {
  expect(readFileSync(path("race/report.html"), "utf8")).not.toMatch(/Convergence|softness|iterations/);
  expect(readFileSync(path("short/cue-sheet.html"), "utf8")).not.toMatch(/dropped/i);
});
