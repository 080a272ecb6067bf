/**
 * From a course and a rider to a plan and its briefing. `derny pace` and the time-trial page both start with
 * `prepareRace`. The command then searches in a run, which stores the result, and the page with `planRace`, in memory.
 */
import { type DivisionRequest, divisionFor, type FullPlan, fullPlanOf, solveDivided } from "../agents/pacing/steps.ts";
import type { Course } from "../env/course/course.ts";
import { ridePlan } from "../env/pacing/limits.ts";
import { type PresetName, presetPlan } from "../env/pacing/presets.ts";
import { summary } from "../env/pacing/ride.ts";
import type { Rider } from "../env/pacing/rider.ts";
import { type Briefing, briefingOf } from "./briefing.ts";
import { riderForGoal } from "./goal.ts";

export interface RaceRequest extends DivisionRequest {
  course: Course;
  rider: Rider;
  /** The readings of a goal time, from `parseGoal`. */
  goal?: number[];
}

/** What planning does now, in a rider's words, and roughly what share of the whole is done. */
export interface PlanProgress {
  doing: string;
  share: number;
}

type OnProgress = (progress: PlanProgress) => void;

/** All that is settled before the search for the watts. */
export interface PreparedRace extends ReturnType<typeof divisionFor> {
  /** With a goal, its cap is as low as that time allows. */
  rider: Rider;
  goalSeconds?: number;
  /** The plan that the steps simplify. Null for equal blocks. */
  fullPlan: FullPlan | null;
}

/** The shares of the work that are done when the solver starts and ends. A goal takes several whole plans first. */
const solvingShares = ({ goal }: RaceRequest): number[] => (goal ? [0.85, 0.95] : [0.45, 0.75]);

/** Eases the rider to any goal, and divides the road. Bad input throws an `InputError`. */
export function prepareRace(request: RaceRequest, onProgress?: OnProgress): PreparedRace {
  const { course, goal } = request;
  const [ready] = solvingShares(request);
  const onPlan = (plans: number): void =>
    onProgress?.({ doing: `Easing to the goal time: try ${plans + 1}`, share: (ready * plans) / (plans + 2) });
  const { rider, goalSeconds } = goal ? riderForGoal(request, goal, onPlan) : { ...request, goalSeconds: undefined };
  if (!goal) onProgress?.({ doing: "Dividing the road", share: ready / 4 });
  const division = divisionFor(course, rider, request);
  const fullPlan = division.planSteps ? fullPlanOf(course, rider, division.planSteps) : null;
  return { ...division, rider, goalSeconds, fullPlan };
}

export type RacePlan = Briefing & Pick<PreparedRace, "goalSeconds" | "fullPlan">;

/** Finds the best known plan. Bad input throws an `InputError`. */
export function planRace(request: RaceRequest, onProgress?: OnProgress): RacePlan {
  const { course } = request;
  const { rider, goalSeconds, fullPlan, ...division } = prepareRace(request, onProgress);
  const [first, last] = solvingShares(request);
  const { plan, state } = solveDivided(course, rider, division, (done) =>
    onProgress?.({ doing: done < 1 ? "Finding the watts" : "Riding the plan", share: first + done * (last - first) }),
  );
  const timeOf = (preset: PresetName): number | null =>
    summary(ridePlan(course, rider, presetPlan(preset, course, rider, division.blocks))).time;
  const presets = { bestConstant: timeOf("best-constant"), climbRecover: timeOf("climb-recover") };
  return {
    ...briefingOf({ course, rider, plan }, { goalSeconds, convergence: state, presets }),
    goalSeconds,
    fullPlan,
  };
}
