/** A policy under an order that overrules some of its keys. It does not know of the order, and is not trained for it. */
import { CONSTANTS, FAIR, KMH } from "../../env/sprint/constants.ts";
import { actionOf, KEYS, type Keys, keysOf } from "../../env/sprint/input.ts";
import type { SprintPolicy, SprintView } from "../../env/sprint/view.ts";
import { METHOD } from "./method.ts";

const overruled =
  (order: (race: SprintView, keys: Keys) => Partial<Keys> | false) =>
  (policy: SprintPolicy): SprintPolicy =>
  (race) => {
    const keys = keysOf(policy(race));
    const change = order(race, keys);
    return change ? KEYS[actionOf({ ...keys, ...change })] : keys;
  };

/** The other rider is close ahead or alongside, and in the way. */
function isPassing({ you, rival }: SprintView): boolean {
  const gap = rival.position - you.position;
  return gap > -FAIR.riderLength && gap < METHOD.passingGapM && Math.abs(you.lane - rival.lane) < METHOD.passingRoomM;
}

export const stayingLow = overruled((race, { lane }) => lane === 1 && !isPassing(race) && { lane: 0 });

export const fromTheGun = overruled(() => ({ gas: true }));

export const jumpingLate = overruled(
  ({ you }, { gas }) => gas && you.distanceLeft > METHOD.lateJumpM && { gas: false },
);

/** Rides the first lap at no less than the fast speed. */
export const leadingFast = overruled(
  ({ you }) => you.distanceLeft > CONSTANTS.lapLength && you.speed < METHOD.fastLeadKmh * KMH && { gas: true },
);
