import { clamp } from "../core/math.ts";
import { unknownName } from "../core/validate.ts";
import { type Course, cacheKeyOf, courseLength } from "../course/course.ts";
import { elevationAt, profileOf } from "../course/profile.ts";
import { holdToCap, ridePlan } from "./limits.ts";
import { dragFactorOf, dragForce, weightOf } from "./model/forces.ts";
import { DEFAULT_BLOCKS, equalEdges, type Plan, planOver } from "./plan.ts";
import { cappedPower } from "./power-log.ts";
import { type PacingPolicy, planPolicy, type Ride } from "./ride.ts";
import { type Rider, wPrimeFloor } from "./rider.ts";
import { lowestCp } from "./road.ts";
import { buildSearchModel, rideModel, rideSteadily, type SearchModel } from "./search-model.ts";
import { isLongRace, roughStep } from "./state.ts";

/** The highest value from `low` to `high` that `holds`, to within `tolerance`. `low` is taken to hold. */
export function highestThat(holds: (value: number) => boolean, low: number, high: number, tolerance: number): number {
  while (high - low > tolerance) {
    const middle = (low + high) / 2;
    if (holds(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** W′ runs low on the climbs, where a rough step does little harm. It may overstate W′ by this much. */
const ROUGH_MARGIN_J = 100;

/** The watts that never draw on W′, however high or tired the rider gets. */
const easyWatts = (course: Course, rider: Rider): number =>
  rider.durability === undefined
    ? lowestCp(course, rider)
    : rideSteadily(buildSearchModel(course, rider, [courseLength(course)])).cp.reduce((a, b) => Math.min(a, b));

function overspends(course: Course, rider: Rider, plan: Plan): boolean {
  const isLong = isLongRace(course, rider);
  const { depletions, lowestWPrime } = ridePlan(course, rider, plan, roughStep(course, rider));
  return depletions > 0 || lowestWPrime < wPrimeFloor(rider) + (isLong ? ROUGH_MARGIN_J : 0);
}

/** The factor that brings these watts to the rider's cap on the search model, or 1 if they are within it. */
function factorForCap(model: SearchModel, watts: number[]): number {
  const { maxNp = Infinity } = model.rider;
  const isWithin = (factor: number): boolean =>
    cappedPower(
      rideModel(
        model,
        watts.map((power) => factor * power),
      ),
    ) <= maxNp;
  return maxNp === Infinity || isWithin(1) ? 1 : highestThat(isWithin, 0, 1, 1e-4);
}

/** The plan `wattsAt(surplus)` with the largest surplus that keeps to the rider's limits on the engine. */
function hardestSafePlan(course: Course, rider: Rider, edges: number[], wattsAt: (surplus: number) => number[]): Plan {
  const model = buildSearchModel(course, rider, edges);
  const isSafe = (surplus: number): boolean => !overspends(course, rider, planOver(edges, wattsAt(surplus)));
  const toleranceW = isLongRace(course, rider) ? 0.1 : 0.002;
  const ceiling = 10 * rider.maxPower;
  // The search model's answer is close, so the slow engine only has to bracket it.
  const guess = highestThat((surplus) => rideModel(model, wattsAt(surplus)).deficit === 0, 0, ceiling, toleranceW / 20);
  const factor = factorForCap(model, wattsAt(guess));
  // Where the cap cuts the power by more than 1%, W′ cannot run out, so only the cap is checked on the engine.
  if (factor < 0.99) return holdToCap(planOver(edges, wattsAt(guess)), course, rider, factor);
  let [low, high] = [guess, guess];
  for (let reach = toleranceW; low > 0 && !isSafe(low); reach *= 4) [low, high] = [Math.max(low - reach, 0), low];
  if (low === high) {
    for (let reach = toleranceW; high < ceiling; reach *= 4) {
      high = low + reach;
      if (!isSafe(high)) break;
      low = high;
    }
  }
  return holdToCap(planOver(edges, wattsAt(highestThat(isSafe, low, high, toleranceW))), course, rider);
}

/** In m/s. */
const RACE_SPEED = 10;

/** Above CP on the flat and more so on climbs; on descents below it, down to a coast at 12%. */
function climbRecover(course: Course, rider: Rider, blocks: number): Plan {
  const profile = profileOf(course);
  // A person changes their power no more often than their shortest step allows.
  const mostBlocks = rider.minStep ? Math.ceil(courseLength(course) / (RACE_SPEED * rider.minStep)) : blocks;
  const edges = equalEdges(courseLength(course), Math.min(blocks, mostBlocks));
  const grades = edges.map((end, i) => {
    const start = edges[i - 1] ?? 0;
    return (elevationAt(profile, end) - elevationAt(profile, start)) / (end - start);
  });
  // A headwind takes away part of a descent, and a gale would hold a coasting rider still.
  // The drag factor is applied last, because stored baselines depend on how that rounds.
  const windGrade = (dragFactorOf(rider) * dragForce(1, 0, Math.max(rider.wind, 0))) / weightOf(rider);
  const cp = easyWatts(course, rider);
  return hardestSafePlan(course, rider, edges, (surplus) =>
    grades.map((grade) =>
      grade < -0.005
        ? cp * clamp(1 + (grade + windGrade) / 0.12, 0, 1)
        : Math.min(cp + surplus * (0.2 + 20 * grade), rider.maxPower),
    ),
  );
}

const PRESETS = {
  "steady-cp": (course, rider) => [{ untilM: courseLength(course), watts: rider.cp }],
  "best-constant": (course, rider) => {
    const cp = easyWatts(course, rider);
    return hardestSafePlan(course, rider, [courseLength(course)], (surplus) => [
      Math.min(cp + surplus, rider.maxPower),
    ]);
  },
  "climb-recover": climbRecover,
} satisfies Record<string, (course: Course, rider: Rider, blocks: number) => Plan>;

export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];
export const isPreset = (name: string): name is PresetName => Object.hasOwn(PRESETS, name);

/** A preset takes about ten rides to find, and a run's baselines and its report ask for the same one. */
const lastPlans = new Map<PresetName, { courseKey: object; key: string; plan: Plan }>();

export function presetPlan(name: string, course: Course, rider: Rider, blocks = DEFAULT_BLOCKS): Plan {
  if (!isPreset(name)) throw unknownName("preset", name, PRESET_NAMES);
  const [courseKey, key] = [cacheKeyOf(course), JSON.stringify([rider, blocks])];
  const last = lastPlans.get(name);
  const plan = last?.courseKey === courseKey && last.key === key ? last.plan : PRESETS[name](course, rider, blocks);
  lastPlans.set(name, { courseKey, key, plan });
  return plan.map((block) => ({ ...block }));
}

function presetPolicy(name: PresetName): PacingPolicy {
  const policies = new WeakMap<Ride, PacingPolicy>();
  return (ride) => {
    // The search is quicker on a plain copy of the rider than on the getters of a view.
    const policy =
      policies.get(ride) ?? planPolicy(presetPlan(name, ride.course, { ...ride.rider }, ride.edges.length));
    policies.set(ride, policy);
    return policy(ride);
  };
}

/** The presets, as policies for any course and rider. */
export const POLICIES = Object.fromEntries(PRESET_NAMES.map((name) => [name, presetPolicy(name)])) as Record<
  PresetName,
  PacingPolicy
>;
