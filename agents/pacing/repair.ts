import { InputError } from "../../env/core/errors.ts";
import type { Course } from "../../env/course/course.ts";
import { rideTo } from "../../env/pacing/engine.ts";
import { holdToCap, meetCap, scaled } from "../../env/pacing/limits.ts";
import { fadedPower } from "../../env/pacing/model/fade.ts";
import { LOWEST_CP_SHARE } from "../../env/pacing/model/fatigue.ts";
import { pedalPower } from "../../env/pacing/model/forces.ts";
import type { Plan } from "../../env/pacing/plan.ts";
import { cappedPower } from "../../env/pacing/power-log.ts";
import { highestThat } from "../../env/pacing/presets.ts";
import { type Rider, wPrimeFloor } from "../../env/pacing/rider.ts";
import { lowestCp } from "../../env/pacing/road.ts";
import { isLongRace, RideState } from "../../env/pacing/state.ts";

/** A repaired plan keeps this much W′ above its floor, so that rounding in another ride of it cannot cause a stop. */
const MARGIN_J = 0.5;
const MILLIWATTS = 1000;
/** A person's target must be reached. One above CP must be ridden for this long, or for half of a shorter step. */
const LEAST_HELD_SECONDS = 10;

/** One block, tried on the engine. */
interface Attempt {
  watts: number;
  end: RideState;
  seconds: number;
  /** W′ stays above its floor. In a plan for a person, the legs also never fade below the target. */
  isSafe: boolean;
  /** False only in a plan for a person, where bends or the top speed leave too little time at the target. */
  isHeld: boolean;
}

function attempt(start: RideState, watts: number, untilM: number): Attempt {
  const { rider } = start;
  const isForPerson = rider.minStep !== undefined;
  const end = start.clone();
  const seen = { time: start.time, heldSeconds: 0, hasFaded: false };
  if (isForPerson) {
    end.onStep = ({ time, physique, legs, effort, speed, wPrimeLeft }) => {
      if (pedalPower(physique, effort, speed) === watts) seen.heldSeconds += time - seen.time;
      seen.hasFaded ||= legs.fade !== undefined && fadedPower(legs, watts, wPrimeLeft) < watts;
      seen.time = time;
    };
  }
  rideTo(end, watts, untilM);
  const seconds = end.time - start.time;
  const floor = Math.min(wPrimeFloor(rider) + MARGIN_J, start.wPrimeLeft, start.lowestWPrime);
  return {
    watts,
    end,
    seconds,
    isSafe: end.depletions === start.depletions && end.lowestWPrime >= floor && !seen.hasFaded,
    isHeld: !isForPerson || seen.heldSeconds > (watts > rider.cp ? Math.min(LEAST_HELD_SECONDS, seconds / 2) : 0),
  };
}

const floored = (watts: number): number => Math.floor(watts * MILLIWATTS) / MILLIWATTS;

/**
 * Makes a block from the search model safe on the exact engine. The best plans end their efforts with W′ all but
 * empty, so the model's small errors matter: a block that would deplete gets the highest power that does not.
 */
function repairBlock(start: RideState, asked: number, untilM: number, cp: number): Attempt {
  const at = (watts: number): Attempt => attempt(start, watts, untilM);
  let block = at(Math.min(Math.round(asked * MILLIWATTS) / MILLIWATTS, start.rider.maxPower));
  if (!block.isSafe) {
    const safeW = start.rider.durability === undefined ? cp : LOWEST_CP_SHARE * cp;
    const toleranceW = isLongRace(start.course, start.rider) ? 0.05 : 1 / MILLIWATTS;
    // The answer is close to what was asked, so the search steps down from there.
    let [low, high] = [block.watts - 4 * toleranceW, block.watts];
    while (low > safeW && !at(low).isSafe) [low, high] = [low - 4 * (high - low), low];
    block = at(
      Math.max(floored(highestThat((watts) => at(watts).isSafe, Math.max(low, safeW), high, toleranceW)), safeW),
    );
  } else if (block.end.done && !block.end.finished && block.watts < cp) {
    // A coast that just cleared a crest in the model stalls on the engine.
    block = at(Math.min(cp, block.end.legs.cp));
  }
  if (block.isHeld) return block;
  return at(
    block.end.work === start.work ? 0 : Math.floor(highestThat((watts) => at(watts).isHeld, 0, block.watts, 1)),
  );
}

type TimedPlan = (Plan[number] & { seconds: number })[];

function repairBlocks(plan: Plan, course: Course, rider: Rider): { repaired: TimedPlan; ride: RideState } {
  const cp = lowestCp(course, rider);
  let ride = new RideState(course, rider);
  const repaired = plan.map(({ untilM, watts: asked }) => {
    const { watts, seconds, end } = repairBlock(ride, asked, untilM, cp);
    ride = end;
    return { untilM, watts, seconds };
  });
  return { repaired, ride };
}

/** Steps whose targets are closer than this are the same to a rider. */
const SAME_W = 1;

/** Joins equal neighbours, and each block that is too short to the next one or the last to the one before, at their mean power. */
function joinSteps(plan: TimedPlan, leastSeconds: number): Plan {
  const joined: TimedPlan = [];
  for (const [i, block] of plan.entries()) {
    let step = block;
    const mustJoin = (before: TimedPlan[number]): boolean =>
      Math.abs(before.watts - step.watts) < SAME_W ||
      before.seconds < leastSeconds ||
      (i === plan.length - 1 && step.seconds < leastSeconds);
    while (joined.length > 0 && mustJoin(joined[joined.length - 1])) {
      const before = joined.pop() as TimedPlan[number];
      const seconds = before.seconds + step.seconds;
      step = { ...step, seconds, watts: (before.watts * before.seconds + step.watts * step.seconds) / seconds };
    }
    joined.push(step);
  }
  return joined;
}

/** Holding to the cap can cause a stall, and lifting a stall can break the cap. After this many turns it is hopeless. */
const MOST_REPAIRS = 4;

/** A plan that keeps to all the rider's limits on the exact engine. A person's blocks are always steps. */
export function repairPlan(plan: Plan, course: Course, rider: Rider, isSteps = false): Plan {
  const { maxNp = Infinity, minStep = 0 } = rider;
  let asked = rider.minStep === undefined ? plan : meetCap(plan, course, rider);
  for (let pass = 0; pass < MOST_REPAIRS; pass++) {
    const { repaired, ride } = repairBlocks(asked, course, rider);
    const joined = ride.finished && (isSteps || rider.minStep !== undefined) ? joinSteps(repaired, minStep) : repaired;
    if (joined.length < repaired.length) return repairPlan(joined, course, rider, isSteps);
    const blocks = repaired.map(({ untilM, watts }) => ({ untilM, watts }));
    if (cappedPower(ride) <= maxNp) return blocks;
    asked = holdToCap(scaled(blocks, maxNp / cappedPower(ride) - 1e-4), course, rider);
  }
  throw new InputError("the rider stalls at the power that maxNp allows, given this mass, maxForce, wind and road");
}

/** The ride of a plan for no person, whose blocks may be of any length, held to the rider's W′ and cap. It logs no power. */
export const repairedRide = (plan: Plan, course: Course, rider: Rider): RideState =>
  repairBlocks(meetCap(plan, course, rider), course, {
    ...rider,
    minStep: undefined,
    npWindow: undefined,
    finalEffort: undefined,
  }).ride;
