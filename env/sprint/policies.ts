import { KMH } from "./constants.ts";
import { passingLane, steerTo } from "./control.ts";
import { actionOf, KEYS, type Keys } from "./input.ts";
import type { SprintPolicy, SprintView } from "./view.ts";

const press = (gas: boolean, lane: number): Keys => KEYS[(gas ? 3 : 0) + (lane < 0 ? 1 : 2 * lane)];

/** The steering of a rider who wants the front: round the other rider, then into the low lane. */
function toTheFront(race: SprintView): number {
  const { you, rival } = race;
  const gap = rival.position - you.position;
  if (gap <= -0.3) return you.lane > 0 ? -1 : 0;
  if (gap <= 0) return 0;
  return steerTo(you, gap < 0.8 + 0.35 * (you.speed - rival.speed) ? passingLane(you, rival.lane) : rival.lane);
}

function leadAndJump(kmh: number, jumpAtM: number): SprintPolicy {
  return (race) => press(race.you.distanceLeft <= jumpAtM || race.you.speed < kmh * KMH, toTheFront(race));
}

function forceThrough(race: SprintView): Keys {
  const { you, rival } = race;
  if (you.distanceLeft <= 130) return press(true, toTheFront(race));
  return KEYS[actionOf({ ease: rival.position < you.position })];
}

/** Climbs while the pace is easy, and dives as the last turn begins. */
function climbAndDive(lane: number): SprintPolicy {
  return (race) => {
    const { you } = race;
    const gas = you.distanceLeft <= 170 || you.speed < 46 * KMH;
    return press(gas, you.distanceLeft > 125 ? steerTo(you, lane) : toTheFront(race));
  };
}

/** The scripted ways to ride. */
export const POLICIES = {
  "lead-and-jump": leadAndJump(46, 170),
  "late-jump": leadAndJump(39.9, 110),
  "lead-fast": leadAndJump(58, 170),
  "from-the-gun": leadAndJump(0, Infinity),
  "force-through": forceThrough,
  "climb-and-dive": climbAndDive(7 / 3),
  "balustrade-dive": climbAndDive(7),
  "do-nothing": () => KEYS[0],
} satisfies Record<string, SprintPolicy>;

export type ScriptName = keyof typeof POLICIES;
export const SCRIPTS = Object.keys(POLICIES) as ScriptName[];
