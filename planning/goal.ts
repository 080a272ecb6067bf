/** Riding just hard enough for a goal time. */
import { unlessStalled } from "../agents/optimal/minimise.ts";
import { type DivisionRequest, divisionFor, solveDivided } from "../agents/pacing/steps.ts";
import { InputError } from "../env/core/errors.ts";
import { formatClock, formatFinish } from "../env/core/format.ts";
import { log, pow } from "../env/core/math.ts";
import type { Course } from "../env/course/course.ts";
import { ridePlan } from "../env/pacing/limits.ts";
import { normalisedPower } from "../env/pacing/power-log.ts";
import { ROLLING_SECONDS } from "../env/pacing/power-metrics.ts";
import type { Rider } from "../env/pacing/rider.ts";

const ON_CLOCK = /^(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:\.\d+)?)$/;
const IN_WORDS =
  /^(?:(\d+(?:\.\d+)?)h(?:ours?|rs?)?)?(?:(\d+(?:\.\d+)?)(?:m|mins?|minutes?|(?<=h\d\d)$))?(?:(\d+)s(?:ecs?)?)?$/;

/** The seconds that a typed time may mean: 2:25 is minutes and seconds, or hours and minutes. `name` is the user's word. */
export function parseGoal(text: string, name: string): number[] {
  const typed = text.toLowerCase().replace(/\s/g, "");
  const [, hours, minutes = 0, seconds = 0] = ON_CLOCK.exec(typed) ?? IN_WORDS.exec(typed) ?? [];
  const total = 3600 * Number(hours ?? 0) + 60 * Number(minutes) + Number(seconds);
  if (!(total > 0 && total < Infinity) || (hours && Number(minutes) >= 60)) {
    throw new InputError(`${name} must be a time, such as 2:25:00, 24:30 or 2h25, not "${text}"`);
  }
  return /^\d+:\d\d$/.test(typed) ? [total, 60 * total] : [total];
}

/** No plan is easier than this share of CP. */
const EASIEST = 0.3;
/** A plan may beat its goal by this share, which is under a watt, or by a second. */
const SLACK = 0.001;
const MOST_PLANS = 10;
/** Time goes roughly as this power of the watts: −0.4 on the flat, and nearly −1 on a steep climb. */
const FIRST_SLOPE = -0.5;

interface Attempt {
  watts: number;
  time: number;
}

/**
 * The rider with the lowest cap on normalised power whose plan still makes the goal. If none does, it throws an
 * `InputError` with the best time.
 *
 * @param readings Of the goal, from `parseGoal`. The one nearest to the best time is meant.
 * @param onPlan Is told before each plan how many have been tried.
 */
export function riderForGoal(
  request: DivisionRequest & { course: Course; rider: Rider },
  readings: number[],
  onPlan?: (plans: number) => void,
): { rider: Rider; goalSeconds: number } {
  const { course, rider } = request;
  const bestRide = (each: Rider) =>
    ridePlan(course, each, solveDivided(course, each, divisionFor(course, each, request)).plan);
  onPlan?.(0);
  const fastest = bestRide(rider);
  const [goalSeconds] = [...readings].sort((a, b) => Math.abs(log(a / fastest.time)) - Math.abs(log(b / fastest.time)));
  if (!fastest.finished || fastest.time > goalSeconds) {
    const best = formatFinish(fastest.finished ? fastest.time : null);
    throw new InputError(
      `no plan makes ${formatClock(goalSeconds)}; the best time within this rider's limits is ${best}`,
    );
  }
  const slack = Math.max(SLACK * goalSeconds, 1);
  const leastWatts = Math.max(Math.round(EASIEST * rider.cp), 20);
  let [best, tooEasy, slope] = [rider, 0, FIRST_SLOPE];
  let enough: Attempt = { watts: normalisedPower(fastest), time: fastest.time };
  let last = enough;
  // The secant method on logarithms, kept between a cap that is too low and one that is enough.
  for (let plans = 1; plans < MOST_PLANS && enough.time < goalSeconds - slack; plans++) {
    if (enough.watts <= Math.max(leastWatts, tooEasy + 0.1)) break;
    const aim = Math.max(last.watts * pow((goalSeconds - slack / 3) / last.time, 1 / slope), leastWatts);
    const watts = Math.round(100 * (aim > tooEasy && aim < enough.watts ? aim : (tooEasy + enough.watts) / 2)) / 100;
    onPlan?.(plans);
    const capped = { npWindow: ROLLING_SECONDS, ...rider, maxNp: watts };
    const ride = unlessStalled(() => bestRide(capped));
    const attempt = { watts, time: ride?.finished ? ride.time : Infinity };
    if (attempt.time <= goalSeconds) [best, enough] = [capped, attempt];
    else tooEasy = watts;
    slope = log(attempt.time / last.time) / log(attempt.watts / last.watts);
    last = attempt;
  }
  return { rider: best, goalSeconds };
}
