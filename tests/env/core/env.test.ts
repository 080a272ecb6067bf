import { expect, test } from "vitest";
import { createEpisodeSeeder } from "../../../env/core/env.ts";

test("a seed, 0 included, starts a repeatable sequence of training seeds", () => {
  const next = createEpisodeSeeder();
  const neverSeeded = [next(), next(), next()];
  const other = [next({ seed: 1 }), next(), next()];
  expect([next({ seed: 0 }), next(), next()]).toEqual(neverSeeded);
  expect(new Set([...neverSeeded, ...other]).size).toBe(6);
  expect(Math.min(...neverSeeded, ...other)).toBeGreaterThanOrEqual(2000);
});

test("raceSeed is taken as it is, for that episode alone", () => {
  const next = createEpisodeSeeder();
  expect(next({ seed: 5, options: { raceSeed: 0 } })).toBe(0);
  expect(next()).toBe(createEpisodeSeeder()({ seed: 5 }));
});

test("bad reset arguments are named", () => {
  const next = createEpisodeSeeder();
  expect(() => next({ seed: 1.5 })).toThrow("reset's seed must be a whole number, not 1.5");
  expect(() => next({ options: { raceseed: 1 } })).toThrow('did you mean "raceSeed"?');
  expect(() => next(7 as never)).toThrow("reset's argument must be an object, not 7");
});
