import { KMH } from "./constants.ts";
import { passingLane, steerTo } from "./control.ts";
import { FAIR_POLICIES } from "./fair/scripts.ts";
import { actionOf, KEYS, type Keys, press } from "./input.ts";
import type { SprintPolicy, SprintView } from "./view.ts";

const pedal = (gas: boolean, steer: number): Keys => press(gas ? "gas" : "hold", steer);

/** The steering of a rider who wants the front: round the other rider, then into the low lane. */
function toTheFront(race: SprintView): number {
  const { you, rival } = race;
  const gap = rival.position - you.position;
  if (gap <= -0.3) return you.lane > 0 ? -1 : 0;
  if (gap <= 0) return 0;
  return steerTo(you, gap < 0.8 + 0.35 * (you.speed - rival.speed) ? passingLane(you, rival.lane) : rival.lane);
}

function leadAndJump(kmh: number, jumpAtM: number): SprintPolicy {
  return (race) => pedal(race.you.distanceLeft <= jumpAtM || race.you.speed < kmh * KMH, toTheFront(race));
}

function forceThrough(race: SprintView): Keys {
  const { you, rival } = race;
  if (you.distanceLeft <= 130) return pedal(true, toTheFront(race));
  return KEYS[actionOf({ ease: rival.position < you.position })];
}

/** Climbs while the pace is easy, and dives as the last turn begins. */
function climbAndDive(lane: number): SprintPolicy {
  return (race) => {
    const { you } = race;
    const gas = you.distanceLeft <= 170 || you.speed < 46 * KMH;
    return pedal(gas, you.distanceLeft > 125 ? steerTo(you, lane) : toTheFront(race));
  };
}

/** The scripts that were written for the original rules. They can ride the fair ones too. */
export const ORIGINAL_POLICIES = {
  "lead-and-jump": leadAndJump(46, 170),
  "late-jump": leadAndJump(39.9, 110),
  "lead-fast": leadAndJump(58, 170),
  "from-the-gun": leadAndJump(0, Infinity),
  "force-through": forceThrough,
  "climb-and-dive": climbAndDive(7 / 3),
  "balustrade-dive": climbAndDive(7),
  "do-nothing": () => KEYS[0],
} satisfies Record<string, SprintPolicy>;

/** The scripted ways to ride. */
export const POLICIES = { ...ORIGINAL_POLICIES, ...FAIR_POLICIES };

export type ScriptName = keyof typeof POLICIES;
/** The names of the scripts that can ride under each set of rules. */
export const SCRIPTS = {
  original: Object.keys(ORIGINAL_POLICIES) as ScriptName[],
  fair: Object.keys(POLICIES) as ScriptName[],
};
