import { expect, test } from "vitest";
import { createStream } from "../../../env/core/random.ts";
import { box, contains, discrete, sampleSpace } from "../../../env/core/spaces.ts";

test("a box is plain data, in the order written", () => {
  expect(box({ v: [0, 30], gap: [-5, 5] })).toEqual({ kind: "box", names: ["v", "gap"], low: [0, -5], high: [30, 5] });
});

test("samples lie in their space, whichever bounds it has", () => {
  const stream = createStream(0, "spaces");
  const mixed = box({ a: [-2, 3], b: [5, Infinity], c: [-Infinity, -5], d: [-Infinity, Infinity], e: [1, 1] });
  for (const space of [mixed, discrete(4)]) {
    const samples = Array.from({ length: 200 }, () => sampleSpace(space, stream));
    expect(samples.filter((sample) => !contains(space, sample))).toEqual([]);
    expect(new Set(samples.map(String)).size).toBe(space === mixed ? 200 : 4);
  }
});

test("membership takes closed bounds, and finite numbers of the right shape only", () => {
  const space = box({ watts: [0, Infinity] });
  expect([[0], Float32Array.of(3)].every((value) => contains(space, value))).toBe(true);
  const outside = [[-1], [Number.NaN], [Infinity], ["1"], [], [1, 2], 1, "1", null];
  expect(outside.filter((value) => contains(space, value))).toEqual([]);
  expect([-1, 0, 0.5, 2, 3, "1", [1]].filter((value) => contains(discrete(3), value))).toEqual([0, 2]);
});

test("an empty space is refused", () => {
  expect(() => box({ v: [2, 1] })).toThrow('the bounds of "v"');
  expect(() => box({})).toThrow("at least one entry");
  expect(() => discrete(0)).toThrow("at least 1");
});

test("Gymnasium's ways to write a space are refused, not misread", () => {
  expect(() => discrete(3, { start: -1 })).toThrow("always starts at 0, not at -1");
  expect(() => box({ low: [-1, -2], high: [1, 2] })).toThrow("a name and two bounds");
  expect(() => box([-1, -1, -1], [1, 1, 1])).toThrow("a name and two bounds");
  expect([2, 3].map(discrete)).toEqual([discrete(2), discrete(3, { start: 0 })]);
});
