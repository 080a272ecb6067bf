import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { TEST_SEEDS } from "../../env/core/random.ts";
import { DT } from "../../env/sprint/constants.ts";
import { POLICIES } from "../../env/sprint/policies.ts";
import { createRace, marginOf, stepRace } from "../../env/sprint/race.ts";
import { drawPersonality } from "../../env/sprint/rival.ts";
import { againstBaseline, cpuSeconds, type Finding, median, timeCommand } from "./measure.ts";

const REFERENCE = "tests/env/sprint/reference-engine.mjs";
const TARGET_RATIO = 3;
const ROUNDS = 7;
const ROUND_MS = 400;

function engineMargin(seed: number): number {
  const race = createRace({ seed, rival: "standard" });
  const policy = POLICIES["lead-and-jump"];
  while (!race.done) stepRace(race, DT, policy(race));
  return marginOf(race);
}

function racesPerSecond(marginAt: (seed: number) => number): number {
  const startedMs = performance.now();
  let races = 0;
  while (performance.now() - startedMs < ROUND_MS) {
    if (!Number.isFinite(marginAt(races++ % TEST_SEEDS.count))) throw new Error("a race ended without a margin");
  }
  return (1000 * races) / (performance.now() - startedMs);
}

const BATCH = { copies: 64, steps: 10_000 };

/** No learner: each copy changes its keys every half second. */
async function batchSeconds(root: string): Promise<number> {
  const { createBatchEnv } = await import(pathToFileURL(join(root, "dist/env/index.js")).href);
  const batch = createBatchEnv("Sprint-v2", BATCH.copies);
  const actions = new Float64Array(BATCH.copies);
  batch.reset({ seed: 0 });
  return cpuSeconds(() => {
    for (let step = 0; step < BATCH.steps; step++) {
      if (step % 5 === 0) actions.set(actions.map((_, copy) => (copy + 4 * step) % 9));
      batch.step(actions);
    }
  });
}

async function specSeconds(root: string): Promise<number> {
  const spec = join(root, "experiments/specs/sprint-fair-ppo.json");
  return (await timeCommand(["run", spec, "--workers", "1"], root)).seconds;
}

/** The engines take turns, so that a change in the machine's load falls on both. */
export async function sprint(): Promise<Finding[]> {
  const { referenceRace } = await import(pathToFileURL(REFERENCE).href);
  const referenceMargin = (seed: number): number => referenceRace(drawPersonality(seed, "standard")).margin;
  const rounds = Array.from({ length: ROUNDS }, () => [engineMargin, referenceMargin].map(racesPerSecond));
  const [engine, reference] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const ratio = engine / reference;
  return [
    {
      what: "lead-and-jump against standard, engine against reference",
      measured: `${engine.toFixed(0)} races/s; reference ${reference.toFixed(0)}: ${ratio.toFixed(1)}×`,
      target: `${TARGET_RATIO}×`,
      met: ratio >= TARGET_RATIO,
    },
    await againstBaseline(
      { what: `Sprint-v2, ${BATCH.steps} steps of ${BATCH.copies} copies`, leastRatio: 1, repeats: 5 },
      batchSeconds,
    ),
    await againstBaseline({ what: "The spec sprint-fair-ppo on one worker", leastRatio: 1.5, repeats: 1 }, specSeconds),
  ];
}
