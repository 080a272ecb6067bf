import { mapShared } from "../../../agents/team.ts";
import { mean } from "../../../env/core/math.ts";
import { type SeedRange, seedsIn } from "../../../env/core/random.ts";
import { doubtAbout } from "../../../env/pacing/doubts.ts";
import type { PacingOptions } from "../../../env/pacing/environment.ts";
import { ghostFinishTime } from "../../../env/pacing/ghost.ts";
import type { Plan } from "../../../env/pacing/plan.ts";
import { POLICIES } from "../../../env/pacing/presets.ts";
import { finishRide, type PacingPolicy, Ride, rideBlock, summary } from "../../../env/pacing/ride.ts";
import { scoreRide } from "../../../env/pacing/score.ts";
import { drawSetting, variesBySeed } from "../../../env/pacing/setting.ts";
import { roughStep, STEP_SECONDS } from "../../../env/pacing/state.ts";
import type { Baselines, RideTest } from "../../store/records.ts";
import type { Scorer } from "../game.ts";
import { checkedScorer } from "../repeatable.ts";
import { checkRideRepeats } from "./repeats.ts";

export function baselinesOf(startRide: () => Ride): Baselines {
  const timeOf = (policy: PacingPolicy): number | null => summary(finishRide(startRide(), policy)).time;
  return {
    // The ghost has ridden this one already.
    steadyCp: ghostFinishTime(startRide().ghost),
    bestConstant: timeOf(POLICIES["best-constant"]),
    climbRecover: timeOf(POLICIES["climb-recover"]),
  };
}

/** A ride to its end, and the blocks that the policy asked for. */
function rideOut(ride: Ride, policy: PacingPolicy): { ride: Ride; plan: Plan } {
  const plan: Plan = [];
  while (!ride.done) {
    rideBlock(ride, policy(ride.view));
    plan.push({ untilM: ride.done ? ride.length : ride.distance, watts: ride.target });
  }
  return { ride, plan };
}

function testOf({ ride, plan }: ReturnType<typeof rideOut>, startRide: () => Ride): RideTest {
  return {
    kind: "ride",
    score: scoreRide(ride),
    ...summary(ride),
    baselines: baselinesOf(startRide),
    doubt: doubtAbout(plan, ride.course, ride.rider),
    plan,
  };
}

export function pacingScorer(options: PacingOptions): Scorer {
  const varies = variesBySeed(options);
  const startRide = (seed: number, isScored = true): Ride => {
    const setting = drawSetting(options, seed);
    const stepSeconds = isScored ? STEP_SECONDS : roughStep(setting.course, setting.rider);
    return new Ride({ ...setting, blocks: options.blocks, stepSeconds });
  };
  // Where no seed changes the ride, the test of a policy that was just validated is that same ride.
  let last: { policy: PacingPolicy; ridden: ReturnType<typeof rideOut> } | undefined;
  const onlyRide = (policy: PacingPolicy, { first }: SeedRange) => {
    if (last?.policy !== policy) last = { policy, ridden: rideOut(startRide(first), policy) };
    return last.ridden;
  };
  const score: Scorer["score"] = async (policy, seeds, team) => {
    const rider = policy as PacingPolicy;
    const ride = (seed: number): Ride => (varies ? finishRide(startRide(seed), rider) : onlyRide(rider, seeds).ride);
    const scores = (some: number[]): number[] => some.map((seed) => scoreRide(ride(seed)));
    return mean(await mapShared(team, varies ? seedsIn(seeds) : [seeds.first], scores));
  };
  const test: Scorer["test"] = async (policy, seeds, team) => {
    if (varies) return { kind: "episodes", score: await score(policy, seeds, team), episodes: seeds.count };
    const tested = () => [testOf(onlyRide(policy as PacingPolicy, seeds), () => startRide(seeds.first))];
    return (await mapShared(team, [seeds.first], tested))[0];
  };
  return checkedScorer({ score, test }, (policy, seed) =>
    checkRideRepeats(policy as PacingPolicy, (recorded) => finishRide(startRide(seed, false), recorded)),
  );
}
