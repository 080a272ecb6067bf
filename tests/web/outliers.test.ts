import { expect, test } from "vitest";
import { edgeOf } from "../../web/charts/outliers.ts";

test.each([
  ["one failed ride", [60, 55, 50, -400_000]],
  ["mostly failed rides", [60, 50, -380_000, -390_000, -400_000]],
])("%s is drawn just below the finishes", (_, scores) => {
  const edge = edgeOf(scores, "higher");
  expect(scores.map(edge.clamp)).toEqual(scores.map((score) => (score > 0 ? score : 49)));
});

test("a cost is cut at the top", () => {
  expect([300, 310, 320, 9e6].map(edgeOf([300, 310, 320, 9e6], "lower").clamp)).toEqual([300, 310, 320, 322]);
});

test.each([
  ["a learner that improves steadily", [9, 20, 80, 200, 500]],
  ["margins around zero", [0.01, 0, -0.02, -1, -2, -3]],
  ["one score far better than the rest", [1, 2, 3, 400_000]],
])("nothing is cut from %s", (_, scores) => {
  expect(scores.filter(edgeOf(scores, "higher").excludes)).toEqual([]);
});
