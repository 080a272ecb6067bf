import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { POLICIES } from "../../env/sprint/policies.ts";
import { bankingAnswer, claimsOf } from "../../scripts/answers/claims.ts";
import { measureAnswers } from "../../scripts/answers/measure.ts";
import { markdownOf } from "../../scripts/answers/page.ts";
import { meanOverBothSeeds, measureUnequal } from "../../scripts/answers/unequal.ts";
import { execute, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const rider = { name: "late-kick", policy: POLICIES["late-kick"] };
const answers = measureAnswers(rider, rider, { first: 0, count: 10 });
const between = (low, high) => ({ value: (low + high) / 2, low, high });
const withHabits = (habits) => ({ ...answers, habits: { ...answers.habits, ...habits } });
const verdictOn = (claim, figures) => claimsOf(figures).find(([name]) => name.includes(claim))[3];

test("a rider is level with itself on both tracks, and stronger legs gain time", () => {
  for (const track of ["onBankedTrack", "onFlatTrack"]) expect(answers.flatRider[track].margin).toEqual(between(0, 0));
  expect(answers.flatRider.habits.leaderMargin).not.toEqual(answers.habits.leaderMargin);
  expect(answers.morePeakPower.margin.low).toBeGreaterThan(0);
  expect(answers.moreWPrime.margin.low).toBeGreaterThan(0);
  expect(answers.slowReactions[2].margin.value).not.toBe(0);
});

test.each([
  [between(0.51, 0.6), "Yes.", "Holds"],
  [between(0.4, 0.49), "No, it is better to follow.", "Does not hold"],
  [between(0.49, 0.9), "These races do not show", "Cannot tell"],
])("a share of %o chooses the finding and the verdict", (share, finding, verdict) => {
  const figures = withHabits({ leaderWins: share, photoFinishes: share });
  expect(markdownOf(figures)).toContain(`## Is it better to lead?\n\n${finding}`);
  expect(verdictOn("Photo finishes", figures)).toBe(verdict);
});

test.each([
  [between(-0.3, -0.2), between(-0.3, -0.1), "Does not hold", "It seems to"],
  [between(-0.3, -0.2), between(-0.1, 0.1), "Cannot tell", "do not settle"],
  [between(-0.01, 0.01), between(-0.1, 0.1), "Holds", "It seems not to"],
])("a margin of %o, of which the banking makes %o, gives %s", (margin, bankingEffect, verdict, answer) => {
  const contest = { margin, wins: between(0, 1) };
  const flatRider = { ...answers.flatRider, onBankedTrack: contest, bankingEffect };
  const figures = { ...answers, stayingLow: contest, flatRider };
  expect(verdictOn("trained again", figures)).toBe(verdict);
  expect(bankingAnswer(figures)).toContain(answer);
});

test("the kind that is written to go long is found, and sight counts only with its whole interval above zero", () => {
  // Each keeps to a lane of its own, and never chases, so that nothing hides its jump.
  const policy = ({ you, rival, observation: { fullWPrime } }) => ({
    gas: you.distanceLeft < fullWPrime / 100,
    ease: rival.position > you.position + 30,
    lane: Math.sign(Math.round(4 * (fullWPrime / 5000 - 3 - you.lane))),
  });
  const byLegs = { name: "by legs", policy };
  const arms = Array(3).fill([rider, { name: "idle", policy: () => ({ ease: true }) }]);
  const unequal = measureUnequal(byLegs, arms, [0, 1, 2]);
  const page = (marginGain) => markdownOf(answers, { ...unequal, sight: { ...unequal.sight, marginGain } });
  expect(unequal.pairs[0][0].starts[0].jumpM.median).toBeCloseTo(260, -0.5);
  expect(page(unequal.sight.marginGain)).toMatch(/The long sprinter goes longer than the kicker.*hidden information/s);
  expect(page(between(-0.001, 0.3))).not.toContain("hidden information");
});

test("a mean over training seeds and races has the variance of both", () => {
  // The rows' means are 1 to 5, with a variance of the mean of 0.5. The columns' are 1 and 5, with 4. t(4) is 2.776.
  const { value, high } = meanOverBothSeeds([1, 2, 3, 4, 5].map((row) => [row - 2, row + 2]));
  expect([value, high]).toEqual([3, expect.closeTo(3 + 2.776 * Math.sqrt(4.5), 2)]);
});

const run = (...args) => execute(process.execPath, ["dist/scripts/answers/index.js", "--out", path("docs"), ...args]);

test("the command writes a page with every chart that it shows, even for a rider who never jumps", async () => {
  const file = path("idle.mjs", 'export const POLICIES = { "<b>idle": () => ({}) };');
  expect(await run("--champion", file, "--flat", "none", "--sighted", "none", "--seeds", "0..9")).toMatchObject({
    status: 0,
    stderr: "",
  });
  const page = readFileSync(path("docs/sprint-answers.md"), "utf8");
  expect(page).toContain("The leader jumps in 0.0%");
  expect(page).not.toMatch(/undefined|NaN|null|Infinity|<b>/);
  const images = [...page.matchAll(/\((images\/.+?)\)/g)].map(([, image]) => existsSync(path(`docs/${image}`)));
  expect(images).toEqual([true, true, true]);
});

test("too few seeds are refused", () => {
  expect(() => measureAnswers(rider, null, { first: 0, count: 3 })).toThrow("at least 10 seeds, not 3");
});
