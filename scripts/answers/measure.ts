/** The races behind docs/sprint-answers.md, and the figures that come of them. */

import { InputError, messageOf } from "../../env/core/errors.ts";
import { mean } from "../../env/core/math.ts";
import { type SeedRange, seedsIn } from "../../env/core/random.ts";
import { bootstrapMean, type Estimate, pairedDifference, winShareOf } from "../../env/core/statistics.ts";
import { CONSTANTS } from "../../env/sprint/constants.ts";
import { finishRace, marginOf, Race } from "../../env/sprint/race.ts";
import { type RaceSetup, STARTS, setUpRace } from "../../env/sprint/setup.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { asRival, type NamedPolicy } from "../../experiments/games/sprint/races.ts";
import { habitsOf, LEAST_RACES, traceOf } from "./habits.ts";
import { METHOD } from "./method.ts";
import { jumpingLate, leadingFast, stayingLow } from "./orders.ts";

const FLAT_TRACK = { straightBankDeg: 0, turnBankDeg: 0 };

/** How a rider does against the champion, over both starts. */
export interface Contest {
  margin: Estimate;
  wins: Estimate;
}

/**
 * Each of `margins` holds one seed's races from both starts. The champion against itself wins one of the two by just
 * what it loses the other, so a seed's mean is already paired with the unchanged rider's, which is zero.
 */
export function contestOf(margins: readonly (readonly number[])[]): Contest {
  const shares = margins.map((pair) => mean(pair.map((margin) => (1 + Math.sign(margin)) / 2)));
  return { margin: bootstrapMean(margins.map(mean)), wins: winShareOf(shares) };
}

/** The races of `seeds` against `rival`. `change` alters their setup, in which `delay` is yours alone. */
function racesAgainst(rival: NamedPolicy, seeds: readonly number[], constants?: typeof FLAT_TRACK) {
  const usual = setUpRace({ rules: "fair", rival: asRival(rival), constants });
  const setup = { ...usual, rivalDelay: usual.delay };
  function each<Result>(change: Partial<RaceSetup>, ride: (race: Race) => Result): Result[] {
    return seeds.map((seed) => {
      try {
        return ride(new Race({ ...setup, ...change, seed }));
      } catch (error) {
        throw new InputError(`a race against "${rival.name}" failed on seed ${seed}: ${messageOf(error)}`);
      }
    });
  }
  const margins = (policy: SprintPolicy, change: Partial<RaceSetup>): number[] =>
    each(change, (race) => marginOf(finishRace(race, policy)));
  return {
    margins,
    selfPlay: () => each({ start: "lead" }, (race) => traceOf(race, rival.policy)),
    bothStarts(policy: SprintPolicy, change: Partial<RaceSetup> = {}): number[][] {
      const [leading, following] = STARTS.map((start) => margins(policy, { ...change, start }));
      return leading.map((margin, i) => [margin, following[i]]);
    },
  };
}

function flatRiderAnswers(champion: NamedPolicy, flatRider: NamedPolicy, seeds: readonly number[]) {
  const [banked, flat] = [undefined, FLAT_TRACK].map((track) =>
    racesAgainst(champion, seeds, track).bothStarts(flatRider.policy),
  );
  return {
    name: flatRider.name,
    habits: habitsOf(racesAgainst(flatRider, seeds, FLAT_TRACK).selfPlay()),
    onBankedTrack: contestOf(banked),
    onFlatTrack: contestOf(flat),
    /** Its margin on the banked track less that on the flat one. */
    bankingEffect: pairedDifference(banked.map(mean), flat.map(mean)),
  };
}

/**
 * Rides every race, and gives the figures with their 95% intervals.
 *
 * @param champion The rider whose races give the answers.
 * @param flatRider One that was trained in the same way on a track without banking, or null to leave that part out.
 * @param range The seeds. Every figure uses them all.
 */
export function measureAnswers(champion: NamedPolicy, flatRider: NamedPolicy | null, range: SeedRange) {
  if (range.count < LEAST_RACES) {
    throw new InputError(`the intervals need at least ${LEAST_RACES} seeds, not ${range.count}`);
  }
  const seeds = seedsIn(range);
  const { policy } = champion;
  const races = racesAgainst(champion, seeds);
  const traces = races.selfPlay();
  const leadersMargins = traces.map(({ margin }) => margin);
  const followersMargins = leadersMargins.map((margin) => -margin);
  const [morePeakPower, moreWPrime] = (["peakPower", "wPrime"] as const).map((name) =>
    races.bothStarts(policy, { riders: { you: { [name]: CONSTANTS[name] * (1 + METHOD.extraLegs) } } }),
  );
  return {
    name: champion.name,
    seeds: range,
    method: METHOD,
    habits: habitsOf(traces),
    morePeakPower: contestOf(morePeakPower),
    moreWPrime: contestOf(moreWPrime),
    peakPowerOverWPrime: pairedDifference(morePeakPower.map(mean), moreWPrime.map(mean)),
    slowReactions: METHOD.slowReactionSeconds.map((delay) => ({
      delay,
      ...contestOf(races.bothStarts(policy, { delay })),
    })),
    stayingLow: contestOf(races.bothStarts(stayingLow(policy))),
    /** Seconds that these orders gain on the champion's own way, from the one start that each is for. */
    fastLeadGain: pairedDifference(races.margins(leadingFast(policy), { start: "lead" }), leadersMargins),
    lateJumpGain: pairedDifference(races.margins(jumpingLate(policy), { start: "follow" }), followersMargins),
    flatRider: flatRider && flatRiderAnswers(champion, flatRider, seeds),
  };
}

export type Answers = ReturnType<typeof measureAnswers>;
