import { expect, test } from "vitest";
import { z } from "zod";
import { InputError } from "../../../env/core/errors.ts";
import { checkFormatVersion, parseJson, under, validate } from "../../../env/core/validate.ts";

const road = z.strictObject({ metres: z.number() }).refine(({ metres }) => metres >= 10, "is too short");
const schema = z.strictObject({
  mass: z.number().positive().max(300),
  blocks: z.int().default(80),
  rule: z.enum(["stop", "coast"]).optional(),
  watts: z.array(z.number()).min(1).optional(),
  road: z.union([z.string(), road]).optional(),
});

test("valid input comes back with its defaults", () => {
  expect(validate(schema, { mass: 70 })).toEqual({ mass: 70, blocks: 80 });
});

test.each([
  [{}, "mass is missing"],
  [{ mas: 70 }, 'mas is not a known key; did you mean "mass"?'],
  [{ mass: -1 }, "mass must be above 0, not -1"],
  [{ mass: 301 }, "mass must be at most 300, not 301"],
  [{ mass: "70" }, 'mass must be a number, not "70"'],
  [{ mass: Number.NaN }, "mass must be a number, not NaN"],
  [{ mass: 70, blocks: 1.5 }, "blocks must be a whole number, not 1.5"],
  [{ mass: 70, rule: "go" }, 'rule must be "stop" or "coast", not "go"'],
  [{ mass: 70, watts: [] }, "watts needs a length of at least 1"],
  [{ mass: 70, watts: [1, null] }, "watts[1] must be a number, not null"],
  [{ mass: 70, road: { metres: "x" } }, 'road.metres must be a number, not "x"'],
  [{ mass: 70, road: { metres: 1 } }, "road is too short"],
  [{ mass: 70, road: 5 }, "road must be a string or an object, not 5"],
  [null, "the value must be an object, not null"],
])("%j is refused: %s", (input, message) => {
  expect(() => validate(schema, input)).toThrow(new InputError(message));
});

test("a label places the field in its document", () => {
  expect(() => validate(schema, {}, under("riders", 2))).toThrow("riders[2].mass is missing");
});

test("broken JSON and a later format are input errors", () => {
  expect(() => parseJson("{")).toThrow(InputError);
  expect(() => checkFormatVersion({ version: 2 }, "plan", 1)).toThrow(/version 2.*upgrade/);
  expect(() => checkFormatVersion({ version: 1 }, "plan", 1)).not.toThrow();
});

test("JSON may nest 100 levels deep, and brackets in its text do not count", () => {
  const nested = (depth, inner = "") => "[".repeat(depth) + inner + "]".repeat(depth);
  const text = `\\"${"[".repeat(200)}\\`;
  expect(parseJson(nested(100, JSON.stringify(text))).flat(99)).toEqual([text]);
  expect(() => parseJson(nested(101))).toThrow("limit of 100 levels");
});
