import { expect, test } from "vitest";
import { checkEnv } from "../../../env/core/checker.ts";
import type { Env, ResetArguments } from "../../../env/core/env.ts";
import { box } from "../../../env/core/spaces.ts";
import { createCounter } from "./toy-env.ts";

test("a sound environment passes", () => {
  expect(() => checkEnv(createCounter())).not.toThrow();
});

let clock = 1000;
const reused = new Float64Array(2);
const changingStep = (changes: object) => (env: Env) => ({ step: (a: number) => ({ ...env.step(a), ...changes }) });
const changingSeed = (change: (seed?: number) => number) => (env: Env) => ({
  reset: (args?: ResetArguments) => env.reset({ seed: change(args?.seed) }),
});

test.each<[string, string, (env: Env) => object]>([
  ["spaces", "distinct names", (env) => ({ observationSpace: { ...env.observationSpace, names: ["a", "a"] } })],
  ["spaces", "actionSpace", () => ({ actionSpace: 2 })],
  ["reset-result", "bare observation", (env) => ({ reset: () => env.reset().observation })],
  ["step-result", "`done`", changingStep({ terminated: undefined, done: true })],
  ["step-result", "threw on valid input", () => ({ step: undefined })],
  ["finite-reward", "NaN", changingStep({ reward: Number.NaN })],
  ["fresh-observations", "share memory", changingStep({ observation: reused })],
  ["observations-in-space", '"steps" from 0 to 2', () => ({ observationSpace: box({ steps: [0, 2], luck: [0, 1] }) })],
  ["episodes-end", "withTimeLimit", () => createCounter(Infinity)],
  ["seed-repeats", "a clock", changingSeed(() => clock++)],
  ["seed-repeats", "skips 0", changingSeed((seed) => seed || clock++)],
  ["unseeded-reset-continues", "the last seed", changingSeed((seed) => seed ?? clock++)],
  ["unseeded-reset-continues", "a constant", changingSeed((seed) => seed ?? 0)],
  ["refuses-bad-actions", "checkAction", (env) => ({ step: () => env.step(0) })],
])("%s: %s", (rule, cause, breakIt) => {
  const sound = createCounter();
  const broken = { ...sound, ...breakIt(sound) };
  expect(() => checkEnv(broken, { maxSteps: 50 })).toThrow(new RegExp(`^check "${rule}" failed: .*${cause}`));
});
