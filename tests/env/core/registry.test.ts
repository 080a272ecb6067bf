import { expect, test } from "vitest";
import { z } from "zod";
import { make, register } from "../../../env/core/registry.ts";
import { createCounter } from "./toy-env.ts";

const counter = {
  id: "Counter-v0",
  options: z.strictObject({ length: z.int().min(1).default(3) }),
  create: ({ length }: { length: number }) => createCounter(length),
};
register(counter);

test("make passes options with their defaults", () => {
  expect(make("Counter-v0").observationSpace.high[0]).toBe(3);
  expect(make("Counter-v0", { length: 9 }).observationSpace.high[0]).toBe(9);
});

test("bad ids and options are named", () => {
  expect(() => make("Counter")).toThrow('unknown environment "Counter"; choose from Counter-v0');
  expect(() => make("Counter-v0", { length: 0 })).toThrow("Counter-v0: length must be at least 1, not 0");
  expect(() => register(counter)).toThrow("already registered");
  expect(() => register({ ...counter, id: "Counter" })).toThrow("a name and a version");
});
