import { createStream, integer } from "../env/core/random.ts";
import { pacingOptionsSchema } from "../env/pacing/environment.ts";
import { POLICIES as PRESETS } from "../env/pacing/presets.ts";
import type { PacingPolicy } from "../env/pacing/ride.ts";
import { type Rules, TICKS_PER_DECISION } from "../env/sprint/constants.ts";
import { FAIR_POLICIES } from "../env/sprint/fair/scripts.ts";
import { KEYS } from "../env/sprint/input.ts";
import { ORIGINAL_POLICIES } from "../env/sprint/policies.ts";
import type { SprintPolicy } from "../env/sprint/view.ts";
import type { Policy } from "./export/source.ts";

const { levels: POWER_LEVELS } = pacingOptionsSchema.parse({});

const drawFrom = <T>(choices: readonly T[], seed: number, step: number): T =>
  choices[integer(createStream(seed, "random-actions", step), choices.length)];

const randomKeys: SprintPolicy = ({ tick, coin, lastInput }) =>
  tick % TICKS_PER_DECISION === 0 ? drawFrom(KEYS, coin, tick) : lastInput;

/** A ride has no seed, so the course's length stands for one. */
const randomPower: PacingPolicy = ({ length, block, rider }) => ({
  power: rider.cp * drawFrom(POWER_LEVELS, length, block),
});

/** The policies that every game brings to its boards. */
export const BASELINES: Record<"sprint" | "pacing", Record<string, Policy>> = {
  sprint: { ...ORIGINAL_POLICIES, "random-actions": randomKeys, ...FAIR_POLICIES },
  pacing: { ...PRESETS, "random-actions": randomPower },
};

/** The names of the sprint's baselines that can ride under these rules. */
export const sprintBaselinesUnder = (rules: Rules): string[] =>
  Object.keys(BASELINES.sprint).filter((name) => rules === "fair" || !Object.hasOwn(FAIR_POLICIES, name));
