/** The source's claims, each with a test that is fixed here and a verdict that follows from the measured interval. */

import type { Estimate } from "../../env/core/statistics.ts";
import { CONSTANTS, KMH } from "../../env/sprint/constants.ts";
import type { Answers } from "./measure.ts";
import { byInterval, kmh, metres, seconds, share } from "./wording.ts";

/** A loss smaller than this, about half a wheel, counts as none. */
const NO_LOSS_SECONDS = 0.02;
const [HOLDS, FAILS, UNCLEAR] = ["Holds", "Does not hold", "Cannot tell"];

const ifAbove = (estimate: Estimate | null, threshold: number): string =>
  byInterval(estimate, threshold, { above: HOLDS, below: FAILS, unclear: UNCLEAR });
const ifBelow = (estimate: Estimate | null, threshold: number): string =>
  byInterval(estimate, threshold, { above: FAILS, below: HOLDS, unclear: UNCLEAR });

type Row = [claim: string, test: string, measured: string, verdict: string];

type FlatRider = NonNullable<Answers["flatRider"]>;

/** A rider who loses as much without the banking is simply weaker, which says nothing of the banking. */
function retrainedVerdict({ onBankedTrack, bankingEffect }: FlatRider): string {
  const verdict = ifAbove(onBankedTrack.margin, -NO_LOSS_SECONDS);
  return verdict === FAILS && bankingEffect.high >= 0 ? UNCLEAR : verdict;
}

/** The short answer on the banking, from the verdicts of the two tests of it. */
export function bankingAnswer({ stayingLow, flatRider }: Answers): string {
  const verdicts = [ifAbove(stayingLow.margin, -NO_LOSS_SECONDS), ...(flatRider ? [retrainedVerdict(flatRider)] : [])];
  const loss = `${NO_LOSS_SECONDS} s`;
  if (verdicts.every((verdict) => verdict === FAILS))
    return `It seems to: doing without it costs over ${loss} in each contest below.`;
  if (verdicts.every((verdict) => verdict === HOLDS))
    return `It seems not to: doing without it costs under ${loss} in each contest below.`;
  return "These races do not settle it.";
}

function retrainedRow(flatRider: FlatRider): Row {
  return [
    "The banking never pays (trained again)",
    `The flat-track rider loses under ${NO_LOSS_SECONDS} s on the banked track. A loss counts only if it is greater than on the flat`,
    seconds(flatRider.onBankedTrack.margin),
    retrainedVerdict(flatRider),
  ];
}

export function claimsOf({ habits, method, stayingLow, fastLeadGain, lateJumpGain, flatRider }: Answers): Row[] {
  const startKmh = Math.round(CONSTANTS.startSpeed / KMH);
  return [
    [
      "A slow leader can win from the front",
      `One who averages at most ${method.slowLeadKmh} km/h and still leads at the bell wins over a third`,
      share(habits.slowLeaderWins),
      ifAbove(habits.slowLeaderWins, 1 / 3),
    ],
    [
      "Leading fast loses",
      `A leader made to ride the first lap at ${method.fastLeadKmh} km/h does worse than it did`,
      seconds(fastLeadGain),
      ifBelow(fastLeadGain, 0),
    ],
    [
      "Good riders crawl at first",
      `Until the first jump, the leader is slower than the ${startKmh} km/h start`,
      kmh(habits.kmhBeforeJump),
      ifBelow(habits.kmhBeforeJump, startKmh),
    ],
    [
      "The jump is best left late (habit)",
      `The follower jumps inside the last ${method.lateJumpM} m`,
      metres(habits.follower.jumpM),
      ifBelow(habits.follower.jumpM, method.lateJumpM),
    ],
    [
      "The jump is best left late (ablation)",
      `A follower who may only hold the wheel until ${method.lateJumpM} m out loses under ${NO_LOSS_SECONDS} s by it`,
      seconds(lateJumpGain),
      ifAbove(lateJumpGain, -NO_LOSS_SECONDS),
    ],
    [
      "The slipstream saves most before the sprint",
      "Over half of the follower's saving comes before the first jump",
      share(habits.sparedBeforeJump),
      ifAbove(habits.sparedBeforeJump, 0.5),
    ],
    [
      "The banking never pays (ablation)",
      `The champion kept low loses under ${NO_LOSS_SECONDS} s`,
      seconds(stayingLow.margin),
      ifAbove(stayingLow.margin, -NO_LOSS_SECONDS),
    ],
    ...(flatRider ? [retrainedRow(flatRider)] : []),
    [
      "Photo finishes are normal",
      `Over half of the races are won by under ${method.photoFinishSeconds} s`,
      share(habits.photoFinishes),
      ifAbove(habits.photoFinishes, 0.5),
    ],
  ];
}
