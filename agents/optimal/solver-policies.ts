/** The solver as a policy for any course. It believes the rider that it is shown, less a margin of its own. */
import { planOver } from "../../env/pacing/plan.ts";
import { type PacingPolicy, planPolicy, type Ride } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { buildSearchModel, changedModel, type SearchModel } from "../../env/pacing/search-model.ts";
import { repairPlan } from "../pacing/repair.ts";
import { ridePath } from "./newton.ts";
import { Terms } from "./smooth-model.ts";
import { advanceSolver, solve, startSolver } from "./solver.ts";

/** What a plan holds back against a bad day. */
export interface Caution {
  /** The share of W′ that it leaves untouched. */
  reserve: number;
  /** It plans for a CP lower by this share. */
  cpMargin: number;
}

const cautious = (rider: Rider, { reserve, cpMargin }: Caution): Rider => ({
  ...rider,
  cp: (1 - cpMargin) * rider.cp,
  reserve,
});

/** Gives each ride its own policy, made at that ride's first block. */
function forEachRide(policyFor: (ride: Ride) => PacingPolicy): PacingPolicy {
  const policies = new WeakMap<Ride, PacingPolicy>();
  return (ride) => {
    const policy = policies.get(ride) ?? policyFor(ride);
    policies.set(ride, policy);
    return policy(ride);
  };
}

/** Plans once, before the start, and keeps to that plan whatever happens. */
export function fixedPlanPolicy(caution: Caution): PacingPolicy {
  return forEachRide(({ course, rider: shown, edges }) => {
    const rider = cautious(shown, caution);
    const { watts } = solve(buildSearchModel(course, rider, edges));
    return planPolicy(repairPlan(planOver(edges, watts), course, rider));
  });
}

/** A new plan starts from the last, so one stage is enough. Its corners are rounded over this share of CP. */
const REPLANNING_SOFTNESS = 0.005;

/** The best watts for the model's blocks, found from `guess` unless the rider would stall on those. */
function replan(model: SearchModel, guess: Float64Array): Float64Array {
  const softness = REPLANNING_SOFTNESS * model.rider.cp;
  if (ridePath(model, new Terms(softness, 0), (block) => guess[block]).cost === Infinity) return solve(model).watts;
  const state = { ...startSolver(model, guess), softness };
  advanceSolver(model, state);
  return state.watts;
}

/** Plans the rest of the road at each block, from the speed and W′ that it feels, and takes the present wind to last. */
export function replanningPolicy(caution: Caution): PacingPolicy {
  return forEachRide(({ course, rider, edges }) => {
    const whole = buildSearchModel(course, cautious(rider, caution), edges);
    const { watts } = solve(whole);
    return ({ block, speed, wPrimeLeft, time, work, headwind }) => {
      const firstCell = whole.firstCell.subarray(block);
      const shift = headwind - whole.headwind[firstCell[0]];
      const rest = changedModel(whole, {
        firstCell,
        headwind: whole.headwind.map((wind) => wind + shift),
        start: { speed, wPrimeLeft, time, work },
      });
      watts.set(replan(rest, watts.subarray(block)), block);
      return { power: watts[block] };
    };
  });
}
