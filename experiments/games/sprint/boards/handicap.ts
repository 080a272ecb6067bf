/** The highest factor on the rival's legs at which an entry still wins half its races. */
import { highestThat } from "../../../../env/pacing/presets.ts";

/** The range of `legs` that a race accepts. */
const WEAKEST_LEGS = 0.25;
const STRONGEST_LEGS = 4;
const LEGS_TOLERANCE = 0.003;
/** So many middling races are ridden first, to guess whether the entry wins half. */
const PROBES = 3;

/**
 * Whether at least half of the races are won. It stops when the rest cannot change the answer, so it begins with those
 * most likely to agree with that answer. Their order changes only the cost.
 *
 * @param order The races, from the likeliest loss to the likeliest win. Those ridden here are sorted among themselves.
 */
function winsHalfOf(order: number[], marginIn: (race: number) => number): boolean {
  const half = order.length / 2;
  const unridden = [...order];
  const margins = new Map<number, number>();
  let [wins, losses] = [0, 0];
  while (wins < half && losses <= half) {
    const likeliest = wins > losses ? unridden.length - 1 : 0;
    const [race] = unridden.splice(wins + losses < PROBES ? unridden.length >> 1 : likeliest, 1);
    const margin = marginIn(race);
    margins.set(race, margin);
    if (margin > 0) wins++;
    else losses++;
  }
  const worstFirst = [...margins].sort(([, a], [, b]) => a - b).map(([race]) => race);
  for (const [place, race] of order.entries()) if (margins.has(race)) order[place] = worstFirst.shift() as number;
  return wins >= half;
}

/**
 * @param evenMargins The margin of each race against the same legs.
 * @param marginAt Rides one of those races, by its index, against other legs. Only the sign need be exact.
 * @returns Null if even the weakest rival wins over half.
 */
export function handicapOf(
  evenMargins: readonly number[],
  marginAt: (legs: number, race: number) => number,
): number | null {
  const order = [...evenMargins.keys()].sort((a, b) => evenMargins[a] - evenMargins[b]);
  const winsHalf = (legs: number): boolean =>
    winsHalfOf(order, (race) => (legs === 1 ? evenMargins[race] : marginAt(legs, race)));
  const [low, high] = winsHalf(1) ? [1, STRONGEST_LEGS] : [WEAKEST_LEGS, 1];
  const legs = highestThat(winsHalf, low, high, LEGS_TOLERANCE);
  // Bisection never tries the ends.
  if (legs === WEAKEST_LEGS && !winsHalf(legs)) return null;
  return legs >= STRONGEST_LEGS - LEGS_TOLERANCE && winsHalf(STRONGEST_LEGS) ? STRONGEST_LEGS : legs;
}
