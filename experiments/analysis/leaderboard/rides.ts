/** One policy's raw results on a board. `beat` tells the watchdog that the policy still answers. */
import { InputError, messageOf } from "../../../env/core/errors.ts";
import type { Course } from "../../../env/course/course.ts";
import { generateCourse } from "../../../env/course/generate.ts";
import { generateRider } from "../../../env/pacing/generate-rider.ts";
import { highestThat } from "../../../env/pacing/presets.ts";
import { createRide, type PacingPolicy, type RideOptions, rideBlock, summary } from "../../../env/pacing/ride.ts";
import type { Rider } from "../../../env/pacing/rider.ts";
import { scoreRide } from "../../../env/pacing/score.ts";
import { seedsIn } from "../../games/game.ts";
import { type Entrant, marginsOf } from "../../games/sprint/races.ts";
import type { Board, CourseBoard, GeneratedBoard, SprintBoard } from "./types.ts";

/** The range of `legs` that a race accepts. */
const WEAKEST_LEGS = 0.25;
const STRONGEST_LEGS = 4;
const LEGS_TOLERANCE = 0.003;

type Unridden<Kind extends Board> = Omit<Kind, "rows" | "failed">;
/** A board before anyone has ridden it. */
export type Contest = Unridden<SprintBoard> | Unridden<GeneratedBoard> | (Unridden<CourseBoard> & { road: Course });

export interface RaceResults {
  margins: number[];
  handicap: number | null;
}

export interface RideResult {
  score: number;
  time: number | null;
  depletions: number;
}

export type Results = RaceResults | RideResult[];

function handicapOf(winsHalf: (legs: number) => boolean): number | null {
  const [low, high] = winsHalf(1) ? [1, STRONGEST_LEGS] : [WEAKEST_LEGS, 1];
  const legs = highestThat(winsHalf, low, high, LEGS_TOLERANCE);
  // Bisection never tries the ends.
  if (legs === WEAKEST_LEGS && !winsHalf(legs)) return null;
  return legs >= STRONGEST_LEGS - LEGS_TOLERANCE && winsHalf(STRONGEST_LEGS) ? STRONGEST_LEGS : legs;
}

export function raceAll(entrant: Entrant, board: Unridden<SprintBoard>): RaceResults {
  const { rival, start } = board;
  const race = (legs: number, seeds: number[]): number[] => marginsOf(entrant, { rival, start, legs }, seeds);
  const margins = race(1, seedsIn(board.seeds));
  const winsHalf = (legs: number): boolean => {
    const { first, count } = board.handicapSeeds;
    let [wins, losses] = [0, 0];
    // Stops as soon as the rest cannot change the answer.
    while (wins < count / 2 && losses <= count / 2) {
      const index = wins + losses;
      if ((legs === 1 ? margins[index] : race(legs, [first + index])[0]) > 0) wins++;
      else losses++;
    }
    return wins >= count / 2;
  };
  return { margins, handicap: handicapOf(winsHalf) };
}

function rideOnce(policy: PacingPolicy, options: RideOptions, beat: () => void): RideResult {
  const ride = createRide(options);
  try {
    while (!ride.done) {
      const metre = Math.floor(ride.distance);
      rideBlock(ride, policy(ride));
      // Endless tiny blocks are a hang too.
      if (Math.floor(ride.distance) > metre || ride.done) beat();
    }
  } catch (error) {
    throw new InputError(`on ${ride.course.name} at ${Math.round(ride.distance)} m: ${messageOf(error)}`);
  }
  const { time, depletions } = summary(ride);
  return { score: scoreRide(ride), time, depletions };
}

export function rideAll(policy: PacingPolicy, contest: Contest & { game: "pacing" }, beat: () => void): RideResult[] {
  const on = (course: Course, rider: Rider): RideResult => rideOnce(policy, { course, rider }, beat);
  if (contest.kind === "course") return [on(contest.road, contest.rider)];
  return seedsIn(contest.seeds).map((seed) => on(generateCourse(seed), generateRider(seed)));
}
