/**
 * The search for the multiplier λ at which a plan just meets the cap on normalised power. It moves the odds
 * log(λ/(1 − λ)), and looks for a root of the excess, log(normalised power/cap), which falls as the odds rise.
 */
import { clamp, exp, log, sum } from "../../env/core/math.ts";
import { cappedPower } from "../../env/pacing/power-log.ts";
import { changedModel, type SearchModel } from "../../env/pacing/search-model.ts";
import { type Minimum, minimise, type Progress } from "./minimise.ts";
import { powerSlopes, ridePath } from "./newton.ts";
import { Terms } from "./smooth-model.ts";

/** At zero softness, the normalised power may miss the cap by this share of it. */
const CAP_TOLERANCE = 2e-4;
const LOWEST_ODDS = -14;
const HIGHEST_ODDS = 6;
/** Where only the cap binds, power goes as the fourth root of the odds. Blocks that W′ holds back move less. */
const FIRST_SLOPE = -0.125;
const MOST_BRACKET_PASSES = 12;
/** Shares of the ride's time that missing the cap may cost: the first ends the search, and the second is reported. */
const WASTE_TOLERANCE = 5e-5;
const NOTABLE_WASTE = 1e-3;

interface Trial extends Minimum {
  odds: number;
  excess: number;
  meetsCap: boolean;
  /** Staying under the cap wastes about 4λ·|excess| of the time, which is nothing where the cap does not bind. */
  wastedShare: number;
}

/** λ, from its odds. */
export const weightOf = (odds: number): number => 1 / (1 + exp(-odds));

/**
 * The odds that a good plan was made with. In a block that only the cap holds back, the cost's slope by the power is
 * zero, and that slope is linear in λ. W′ holds back others, so this takes the median, weighted by the time at stake.
 */
export function oddsFor(model: SearchModel, { watts, softness, fatigueOdds }: Progress): number {
  const free = changedModel(model, { floorJ: -1e9 });
  const [uncapped, capped] = [0, 1].map((weight) =>
    powerSlopes(ridePath(free, new Terms(softness, weight), (block) => watts[block])),
  );
  const blocks = Array.from(uncapped, (slope, i) => ({ weight: slope / (slope - capped[i]), stake: -slope * watts[i] }))
    .filter(({ weight, stake }) => weight > 0 && weight < 1 && stake > 0)
    .sort((a, b) => a.weight - b.weight);
  let rest = sum(blocks.map(({ stake }) => stake)) / 2;
  for (const { weight, stake } of blocks) {
    rest -= stake;
    if (rest <= 0) return clamp(log(weight / (1 - weight)), LOWEST_ODDS, HIGHEST_ODDS);
  }
  return fatigueOdds;
}

function tryOdds(model: SearchModel, state: Progress, cap: number, haveMoved: boolean): Trial {
  const odds = state.fatigueOdds;
  const fatigueWeight = weightOf(odds);
  const terms = new Terms(state.softness, fatigueWeight);
  const minimum = minimise(model, terms, state, haveMoved);
  const excess = log(cappedPower(ridePath(model, terms, (block) => state.watts[block], { measures: true })) / cap);
  const meetsCap = Math.abs(excess) < CAP_TOLERANCE + (0.1 * state.softness) / model.rider.cp;
  return { ...minimum, odds, excess, meetsCap, wastedShare: excess < 0 ? -4 * fatigueWeight * excess : Infinity };
}

function secantStep({ odds, excess }: Trial, last: Trial | undefined): number {
  const slope = last ? clamp((excess - last.excess) / (odds - last.odds), -0.5, -0.005) : FIRST_SLOPE;
  return clamp(odds - clamp(excess / slope, -3, 3), LOWEST_ODDS, HIGHEST_ODDS);
}

/**
 * The secant rule alone can leap over the root of a cap that only just binds. So each step is two to four times the last
 * until the root lies between two trials, and then none leaves that bracket. It stops when little time is at stake, since
 * the excess can be all but flat in the odds, or jump.
 */
export function minimiseUnderCap(model: SearchModel, state: Progress, cap: number): Minimum {
  const mostWasted = WASTE_TOLERANCE + (0.01 * state.softness) / model.rider.cp;
  let over: Trial | undefined;
  let under: Trial | undefined;
  for (let pass = 0, last: Trial | undefined; pass < MOST_BRACKET_PASSES; pass++) {
    const trial = tryOdds(model, state, cap, pass > 0);
    if (trial.meetsCap || trial.wastedShare < mostWasted) return trial;
    if (trial.excess > 0) over = trial;
    else under = trial;
    const guess = secantStep(trial, last);
    if (over && under) {
      const share = clamp((guess - over.odds) / (under.odds - over.odds), 0.2, 0.8);
      state.fatigueOdds = over.odds + share * (under.odds - over.odds);
    } else {
      const [asked, lastSize] = [guess, last?.odds ?? trial.odds].map((odds) => Math.abs(odds - trial.odds));
      const size = last ? clamp(asked, 2 * lastSize, 4 * lastSize) : asked;
      state.fatigueOdds = clamp(trial.odds + Math.sign(trial.excess) * Math.min(size, 3), LOWEST_ODDS, HIGHEST_ODDS);
    }
    if (state.fatigueOdds === trial.odds) break;
    last = trial;
  }
  // The repair scales a plan down to the cap, which costs less than its excess as a share of the time.
  const best = over && !(under && under.wastedShare < over.excess) ? over : (under as Trial);
  state.watts = best.path.watts;
  state.fatigueOdds = best.odds;
  return Math.min(best.wastedShare, Math.abs(best.excess)) < NOTABLE_WASTE ? best : { path: best.path, unmet: "cap" };
}
