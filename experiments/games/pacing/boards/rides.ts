import { InputError, messageOf } from "../../../../env/core/errors.ts";
import { generateCourse } from "../../../../env/course/generate.ts";
import { generateRider } from "../../../../env/pacing/generate-rider.ts";
import { createRide, type PacingPolicy, type RideOptions, rideBlock, summary } from "../../../../env/pacing/ride.ts";
import { scoreRide } from "../../../../env/pacing/score.ts";
import type { Play, Player } from "../../../analysis/leaderboard/ranking.ts";
import { seedsIn } from "../../game.ts";
import { checkRideRepeats } from "../repeats.ts";
import type { Contest } from "./contests.ts";

export interface RideResult {
  score: number;
  time: number | null;
  depletions: number;
}

function rideOnce(policy: PacingPolicy, beat: Player["beat"], options: RideOptions): RideResult {
  const ride = createRide(options);
  try {
    while (!ride.done) {
      const metre = Math.floor(ride.distance);
      rideBlock(ride, policy(ride.view));
      // Endless tiny blocks are a hang too.
      if (Math.floor(ride.distance) > metre || ride.done) beat();
    }
  } catch (error) {
    throw new InputError(`on ${ride.course.name} at ${Math.round(ride.distance)} m: ${messageOf(error)}`);
  }
  const { time, depletions } = summary(ride);
  return { score: scoreRide(ride), time, depletions };
}

/** One policy's rides on one board. */
export const RIDES: Play<Contest, RideResult[]> = {
  name: "rides",
  run(contest, [{ policy, beat }]) {
    const [first, ...others] =
      contest.kind === "course"
        ? [{ course: contest.road, rider: contest.rider }]
        : seedsIn(contest.seeds).map((seed) => ({ course: generateCourse(seed), rider: generateRider(seed) }));
    return [
      checkRideRepeats(policy as PacingPolicy, (recorded) => rideOnce(recorded, beat, first)),
      ...others.map((options) => rideOnce(policy as PacingPolicy, beat, options)),
    ];
  },
};
