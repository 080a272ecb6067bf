/**
 * A rider who looks ahead: a local best response (Lisý and Bowling, 2017). It rides as the target itself would, but
 * every so often it imagines holding other keys for a while, and does so where that gains.
 */
import { clamp, mean } from "../../env/core/math.ts";
import { createStream, integer } from "../../env/core/random.ts";
import { cloneRace } from "../../env/sprint/clone.ts";
import { TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import { KEYS, type Keys, keysOf } from "../../env/sprint/input.ts";
import { holdKeys, marginOf, type Race } from "../../env/sprint/race.ts";
import { rowPolicyKeys, rowPolicyOf } from "../../env/sprint/row-policy.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";

export const LOOK_AHEAD_RIDES = 40;

export interface LookAheadOptions {
  /** What it takes the rival's policy to be. */
  target: SprintPolicy;
  /** About how many races it imagines at each look. Every choice gets at least one. */
  rides?: number;
}

/** It looks every two seconds, and every second near the line, where an imagined race is short. */
const ticksToNextLook = ({ you }: Race): number => (you.distanceLeft < 150 ? 120 : 240);

/** In seconds: the margin, and a bonus for winning, which a near thing earns only in part. */
const worthOf = (margin: number): number => margin + 0.05 * clamp(margin / 0.02, -1, 1);
const LEAST_GAIN = 0.002;

/** Successive halving: each round's share of the rides, and how many choices stay in after it. */
const ROUNDS = [
  { share: 0.45, kept: 3 },
  { share: 0.3, kept: 1 },
  { share: 0.25, kept: 1 },
];

/** Keys to hold, or null to ride as the target would. */
type Choice = Keys | null;

function ride(race: Race, target: SprintPolicy, choice: Choice, endTick: number, pressed?: Keys[]): void {
  const rowPolicy = rowPolicyOf(target, race.yourSide.width);
  while (!race.done && race.tick < endTick) {
    const keys = choice ?? (rowPolicy ? rowPolicyKeys(rowPolicy, race.yourSide) : keysOf(target(race.view)));
    pressed?.push(keys);
    holdKeys(race, keys, TICKS_PER_DECISION);
  }
}

/** What to do until `endTick`. It meets the race only through redrawn clones, so nothing hidden can sway it. */
function choose(race: Race, endTick: number, { target, rides = LOOK_AHEAD_RIDES }: LookAheadOptions): Choice {
  const stream = createStream(race.coin, "look-ahead", race.tick);
  function worthIn(world: Race, choice: Choice): number {
    const imagined = cloneRace(world);
    ride(imagined, target, choice, endTick);
    ride(imagined, target, null, Infinity);
    return worthOf(marginOf(imagined));
  }

  let choices = KEYS.map((keys) => ({ keys, gains: [] as number[] }));
  for (const { share, kept } of ROUNDS) {
    const worlds = Math.max(Math.round((share * rides) / (choices.length + 1)), 1);
    // All choices ride in the same worlds, so that the luck of the draw cancels.
    for (let i = 0; i < worlds; i++) {
      const world = cloneRace(race, { redraw: integer(stream, 0x100000000), rival: target });
      const usual = worthIn(world, null);
      for (const { keys, gains } of choices) gains.push(worthIn(world, keys) - usual);
    }
    choices = choices
      .filter(({ gains }) => mean(gains) > LEAST_GAIN)
      .sort((a, b) => mean(b.gains) - mean(a.gains))
      .slice(0, kept);
    if (choices.length === 0) return null;
  }
  return choices[0].keys;
}

/** Rides `race` to its end, and gives the keys that it pressed in each tenth of a second. */
export function lookAhead(race: Race, options: LookAheadOptions): Keys[] {
  const pressed: Keys[] = [];
  while (!race.done) {
    const endTick = race.tick + ticksToNextLook(race);
    ride(race, options.target, choose(race, endTick, options), endTick, pressed);
  }
  return pressed;
}
