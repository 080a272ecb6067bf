/** What a sprint environment pays. A step's reward is the change of one number, so the return is its last value. */
import { GRAVITY } from "../core/gravity.ts";
import { exp } from "../core/math.ts";
import type { SprintOptions } from "./options.ts";
import type { Race } from "./race.ts";
import type { Sprinter } from "./rider.ts";

const SPRINT_SPEED = 17;
const COASTING_SECONDS = 4;
const METRES_PER_JOULE = 0.0012;

/** In seconds: the lead, and what a difference of speed, height and W′ will add to it. */
function likelyMargin(you: Sprinter, rival: Sprinter): number {
  // The fair rules count the leader's distance for both riders, so that one gains exactly what the other loses.
  const distanceLeft = you.model.isFair ? Math.min(you.distanceLeft, rival.distanceLeft) : you.distanceLeft;
  const secondsLeft = Math.max(distanceLeft, 0) / SPRINT_SPEED;
  const speedLead = you.speed - rival.speed + (GRAVITY * (you.height - rival.height)) / SPRINT_SPEED;
  const share = Math.min(secondsLeft / (2 * COASTING_SECONDS), 1);
  const reserve = COASTING_SECONDS * speedLead + METRES_PER_JOULE * (you.wPrimeLeft - rival.wPrimeLeft);
  return (you.position - rival.position + share * reserve) / SPRINT_SPEED;
}

const finishTime = ({ ledger }: Sprinter): number => ledger?.time as number;

/** Mirrored about zero, so that rounding is the same for the winner and the loser. */
const tanh = (x: number): number => (x < 0 ? -tanh(-x) : 1 - 2 / (exp(2 * x) + 1));

/**
 * All that `rider` has earned after a step: the margin at the end, and before that the likely margin, or nothing without
 * `shaping`. `marginScale` bounds this total, which is a potential, and not each reward. Clipped rewards would no
 * longer add up to the result, and would change which policy is best.
 */
export function earnedSoFar(
  race: Race,
  { shaping, marginScale }: Pick<SprintOptions, "shaping" | "marginScale">,
  rider: Sprinter = race.you,
): number {
  const other = rider === race.you ? race.hidden.rival : race.you;
  const margin = race.done ? finishTime(other) - finishTime(rider) : shaping ? likelyMargin(rider, other) : 0;
  return marginScale === undefined ? margin : tanh(margin / marginScale);
}
