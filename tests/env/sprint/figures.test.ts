import { expect, test } from "vitest";
import { figure } from "../../../experiments/games/sprint/figures/figure.ts";
import { sprintFigures } from "../../../experiments/games/sprint/figures/index.ts";
import { derny, dernyJson } from "../../support/cli.ts";

const figures = sprintFigures();
const named = (wanted) => figures.find(({ name }) => name === wanted);

// The original game's figures, typed again so that a slip in the command's own copy shows.
test.each([
  ["Leading at 40 km/h", 246, 1],
  ["Leading at 65 km/h", 987, 1],
  ["Saved on the wheel at 40 km/h", 88, 1],
  ["Saved on the wheel at 65 km/h", 378, 1],
  ["Lap at the balustrade", 286.31, 0.05],
  ["Path ratio at the balustrade in a turn", 1.226, 0.001],
  ["Flat out in the low lane: finish", 68.1, 0.2],
  ["Dive from the balustrade: finish", 71.9, 0.2],
  ["Dive from the balustrade: later by", 0.154, 0.015],
  ["Best dive: gain", 0.075, 0.015],
  ["Climb to a third: extra ground", 10.6, 0.3],
  ["Race time: you", 36.611, 0.3],
  ["Work: you", 24.1, 1],
  ["Work: rival", 21.6, 1],
  ["W′ left: you", 8, 0.7],
  ["W′ left: rival", 8.4, 0.7],
  ["Rival's mean saving", 3.71, 0.4],
  ["Rival's mean saving before the sprint", 2.79, 0.4],
  ["Wins of 16, leading at 46 km/h", 16, 4],
  ["Wins of 16, leading at 58 km/h", 0, 0],
  ["Pairs of scripts with the climber ahead", 0, 0],
  ["Ratio of the two savings", 4.29, 0.005],
  ["Balustrade height in a turn", 4.68, 0.005],
])("%s is %d ± %d", (name, source, tolerance) => {
  expect(named(name)).toMatchObject({ source, tolerance, agrees: true });
  expect(Math.abs(named(name).measured - source)).toBeLessThanOrEqual(tolerance);
});

test("without a tolerance, a figure must round to the source's", () => {
  const agreeing = [7.94, 7.96, 8.04, 8.06, NaN].filter((measured) => figure("", "8.0", "", measured).agrees);
  expect(agreeing).toEqual([7.96, 8.04]);
});

test("derny measure prints every figure, and marks those that differ", async () => {
  const [json, { stdout }] = await Promise.all([dernyJson("measure"), derny("measure")]);
  expect(json).toEqual({ figures });
  const marked = stdout.split("\n").filter((line) => line.endsWith("DIFFERS"));
  const differing = figures.filter(({ agrees }) => !agrees).map(({ name }) => name);
  expect(marked.map((line) => line.split("  ")[0])).toEqual(differing);
  expect(differing).toContain("Metres led: you");
});
