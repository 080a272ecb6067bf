import { join } from "node:path";
import { z } from "zod";
import type { Unmet } from "../../agents/optimal/minimise.ts";
import { SOLVER_STAGES, type SolverState, solve } from "../../agents/optimal/solver.ts";
import { fullPlanOf, stepEdges } from "../../agents/pacing/steps.ts";
import { planFields } from "../../agents/search/problem.ts";
import { InputError } from "../../env/core/errors.ts";
import { courseLength } from "../../env/course/course.ts";
import { steadyCpGhost } from "../../env/pacing/ghost.ts";
import { DEFAULT_BLOCKS, equalEdges } from "../../env/pacing/plan.ts";
import { blocksSchema } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { buildSearchModel } from "../../env/pacing/search-model.ts";
import { thisThread } from "../../experiments/executors/pool.ts";
import { HEAD_UNIT_STEPS, MAX_FIT_STEPS } from "../../experiments/games/pacing/workouts.ts";
import { workersSchema } from "../../experiments/runner/run.ts";
import type { Spec } from "../../experiments/spec/spec.ts";
import { type RideTest, rideSettingOf } from "../../experiments/store/records.ts";
import { formatFinish, percent, signed } from "../../web/format.ts";
import { baselineRows, steadyCpBreaksCap } from "../../web/report/ride.ts";
import { type Command, type Flags, valued } from "../cli/command.ts";
import { COURSE_ARGUMENT, courseFrom, courseOptions, flagOf, numberFlag, textFlag, warn } from "../cli/flags.ts";
import { realismTable, riderFrom, riderOptions } from "../cli/rider.ts";
import { runInTerminal, runOptions, seedFrom } from "../cli/running.ts";
import { table } from "../cli/table.ts";

const DEFAULT_COURSE = "rolling-12km";
const DEFAULT_RIDES = 48_000;

function searchFrom(flags: Flags, planSteps: number | undefined): Pick<Spec, "agent" | "budget"> {
  const agent = { type: flags.method as string, ...(planSteps && { planSteps }) };
  if (flags.method !== "optimal") {
    return { agent, budget: { steps: numberFlag(flags, "rides", z.int().min(1).default(DEFAULT_RIDES)) } };
  }
  if (flags.rides !== undefined) throw new InputError("--rides is for --method cma-es; --method optimal needs none");
  return { agent, budget: { steps: SOLVER_STAGES } };
}

/** The solver's error names the rider's fields as a spec does. This names them as flags. */
function rewordStall(error: unknown): never {
  const [stall] = (error instanceof InputError && /the rider stalls .*/.exec(error.message)) || [];
  throw stall ? new InputError(stall.replace(/\b(cp|maxNp|mass|maxForce|wind)\b/g, flagOf)) : error;
}

const UNMET: Record<Unmet, string> = {
  tolerance: "its last stage ran out of iterations",
  cap: `its last stage did not settle on ${flagOf("maxNp")}`,
};

/** Whether the solver converged, with a warning if not. */
function checkConvergence({ converged, unmet }: SolverState): boolean {
  if (unmet) {
    warn(
      `the solver did not converge: ${UNMET[unmet]}. The plan keeps your limits and its time is exact, ` +
        "but a faster one may exist; compare it with --method cma-es",
    );
  }
  return converged;
}

/** Under this, a baseline's lead is rounding, and the table shows none. */
const NOTABLE_LOSS_SECONDS = 0.05;

function losesToBaseline(test: RideTest, rider: Rider): boolean {
  const { steadyCp, ...others } = test.baselines;
  return [...Object.values(others), steadyCpBreaksCap(test, rider) ? null : steadyCp].some(
    (seconds) => seconds !== null && seconds < (test.time ?? Infinity) - NOTABLE_LOSS_SECONDS,
  );
}

function stepsCost({ time, plan }: RideTest, fullPlan: { blocks: number; time: number }): string {
  if (time === null) return "";
  const loss = time - fullPlan.time;
  return (
    `Simplifying to ${plan.length} ${plan.length === 1 ? "step" : "steps"} costs ${signed(loss, 1)} s ` +
    `(${percent(loss / fullPlan.time, 2)}) against the full plan: ${formatFinish(fullPlan.time)} in ${fullPlan.blocks} blocks.\n\n`
  );
}

function filesIn(dir: string, { plan }: RideTest): string {
  const files = [
    ["Plan:", "plan.csv"],
    ["Report:", "report.html"],
    ["Cue sheet:", "cue-sheet.html"],
    ...(plan.length <= MAX_FIT_STEPS ? [["Head unit:", "workout.fit"]] : []),
    ["Trainer:", "workout.zwo"],
  ];
  const list = table(
    files.map(([label, name]) => [label, join(dir, name)]),
    2,
  );
  if (plan.length <= HEAD_UNIT_STEPS) return list;
  return `${list}\n\nMany head units take at most ${HEAD_UNIT_STEPS} steps, and this plan has ${plan.length}. For one to ride, try --steps 12.`;
}

export const pace: Command = {
  usage: "pace [course]",
  summary: "Search for the fastest power plan on a course",
  positionals: { course: `${COURSE_ARGUMENT} (default ${DEFAULT_COURSE})` },
  options: {
    method: valued("How to search: by evolution, or by the faster gradient solver", {
      choices: ["cma-es", "optimal"],
      default: "cma-es",
    }),
    blocks: valued("Equal blocks of road in the plan", { defaultDescription: String(DEFAULT_BLOCKS) }),
    steps: valued("In place of --blocks, this many steps that follow the terrain and end at round distances"),
    rides: valued("Candidate plans for CMA-ES to try", { defaultDescription: String(DEFAULT_RIDES) }),
    ...courseOptions,
    ...runOptions,
    ...riderOptions,
  },
  examples: [
    ["derny pace", `A plan for ${DEFAULT_COURSE}`],
    ["derny pace race.gpx --mass 74 --cp 265 --w-prime 18000", "Your course and your legs"],
    ["derny pace race.gpx --rider me.json --method optimal --realistic --steps 12", "A plan to take to the start"],
  ],
  async run(flags) {
    if (flags.steps !== undefined && flags.blocks !== undefined) {
      throw new InputError("--steps and --blocks both divide the road; give only one of them");
    }
    const blocks = numberFlag(flags, "blocks", blocksSchema);
    const planSteps = numberFlag(flags, "steps", planFields.planSteps);
    const search = searchFrom(flags, planSteps);
    const { course, warnings } = await courseFrom(textFlag(flags, "course") ?? DEFAULT_COURSE, flags);
    const rider = riderFrom(flags, course);
    // Refuses a course that this rider cannot finish before the search, not after it.
    steadyCpGhost(course, rider);
    const written: Spec = {
      name: course.name.slice(0, 200),
      environment: { id: "Pacing-v1", course, rider, blocks },
      ...search,
      seeds: [seedFrom(flags) ?? 0],
    };
    const isOptimal = flags.method === "optimal";
    let lastState: unknown;
    const alone = thisThread(({ agent }) => {
      lastState = agent;
    });
    const executor = isOptimal || numberFlag(flags, "workers", workersSchema) === 1 ? alone : undefined;
    const { dir, digest, spec, result } = await runInTerminal("Searching", written, flags, { executor }).catch(
      rewordStall,
    );
    const test = result.trials[0].test as RideTest;
    const stored = rideSettingOf(spec, result.trials[0]);
    const fullPlan = planSteps ? fullPlanOf(stored.course, stored.rider, planSteps) : null;
    const edges = planSteps
      ? stepEdges(stored.course, stored.rider, planSteps)
      : equalEdges(courseLength(stored.course), blocks);
    // A run's folder does not say whether it converged. For one that was already finished, solving again finds it out.
    const converged = isOptimal
      ? checkConvergence(
          (lastState as SolverState | undefined) ?? solve(buildSearchModel(stored.course, stored.rider, edges)),
        )
      : null;
    if (test.doubt) warn(test.doubt.reason);
    if (losesToBaseline(test, rider)) {
      const moreRides = isOptimal ? "" : "more --rides or ";
      warn(`a preset is faster than this plan; try ${moreRides}more ${planSteps ? "--steps" : "--blocks"}`);
    }
    const { kind: _kind, score: _score, ...facts } = test;
    const times = [
      ["", "Time", "Plan gains"],
      ["This plan", formatFinish(test.time), ""],
      ...baselineRows(test, rider),
    ];
    return {
      json: {
        ...facts,
        steadyCpBreaksCap: steadyCpBreaksCap(test, rider),
        fullPlan,
        converged,
        rider,
        warnings,
        dir,
        digest,
      },
      text: `${realismTable(rider)}${table(times)}\n\n${fullPlan ? stepsCost(test, fullPlan) : ""}${filesIn(dir, test)}`,
    };
  },
};
