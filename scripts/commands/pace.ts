import { join } from "node:path";
import { z } from "zod";
import { SOLVER_STAGES } from "../../agents/optimal/solver.ts";
import { DEFAULT_STEPS, type DivisionRequest } from "../../agents/pacing/steps.ts";
import { planFields } from "../../agents/search/settings.ts";
import { InputError } from "../../env/core/errors.ts";
import { formatFinish, percent, signed } from "../../env/core/format.ts";
import { DEFAULT_BLOCKS } from "../../env/pacing/plan.ts";
import { blocksSchema } from "../../env/pacing/ride.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { convergenceIn } from "../../experiments/games/pacing/ride-report.ts";
import { thisThread } from "../../experiments/run/local.ts";
import { workersSchema } from "../../experiments/run/run.ts";
import type { RideTest } from "../../experiments/store/records.ts";
import type { Spec } from "../../experiments/store/spec.ts";
import { runAndReport } from "../../library/run.ts";
import { type Briefing, metricRows } from "../../planning/briefing.ts";
import { goalInWords } from "../../planning/conditions.ts";
import { headUnitNote } from "../../planning/files.ts";
import { isPerson, planName } from "../../planning/given.ts";
import { parseGoal } from "../../planning/goal.ts";
import { type PreparedRace, prepareRace, type RaceRequest } from "../../planning/plan-race.ts";
import { rewordStall } from "../../planning/warnings.ts";
import { hasFitCourse, MAX_FIT_STEPS } from "../../planning/workouts.ts";
import { baselineRows, steadyCpBreaksCap } from "../../web/report/ride.ts";
import { type Command, type Flags, valued } from "../cli/command.ts";
import {
  COURSE_ARGUMENT,
  courseFrom,
  courseOptions,
  flagOf,
  numberFlag,
  overwriteFrom,
  textFlag,
  warn,
} from "../cli/flags.ts";
import { describePhysics, guessWarning, HOW_TO_GIVE, metricFields, riderOf, riderOptions } from "../cli/rider.ts";
import { inTerminal, runOptions, seedFrom } from "../cli/running.ts";
import { table } from "../cli/table.ts";
import { howToForecast } from "../cli/weather.ts";

const DEFAULT_COURSE = "rolling-12km";
const DEFAULT_RIDES = 48_000;

/** The method and its budget. A person's plan comes from the solver, unless `--rides` asks for a search. */
function searchFrom(flags: Flags, rider: Rider): { method: string; budget: Spec["budget"] } {
  const isSolved = (isPerson(rider) || flags.goal !== undefined) && flags.rides === undefined;
  const method = textFlag(flags, "method") ?? (isSolved ? "optimal" : "cma-es");
  if (method === "cma-es") {
    if (flags.goal !== undefined) throw new InputError("--goal needs --method optimal, and takes no --rides");
    return { method, budget: { steps: numberFlag(flags, "rides", z.int().min(1).default(DEFAULT_RIDES)) } };
  }
  if (flags.rides !== undefined) throw new InputError("--rides is for --method cma-es; --method optimal needs none");
  return { method, budget: { steps: SOLVER_STAGES } };
}

function divisionFrom(flags: Flags): DivisionRequest {
  if (flags.steps !== undefined && flags.blocks !== undefined) {
    throw new InputError("--steps and --blocks both divide the road; give only one of them");
  }
  return {
    steps: numberFlag(flags, "steps", planFields.planSteps),
    blocks: flags.blocks === undefined ? undefined : numberFlag(flags, "blocks", blocksSchema),
  };
}

function preparedFrom(flags: Flags, request: RaceRequest): PreparedRace {
  const goal = textFlag(flags, "goal");
  try {
    return prepareRace({ ...request, goal: goal === undefined ? undefined : parseGoal(goal, "--goal") });
  } catch (error) {
    return rewordStall(error, flagOf);
  }
}

function stepsCost({ time, plan }: RideTest, fullPlan: { blocks: number; time: number }): string {
  if (time === null) return "";
  const loss = time - fullPlan.time;
  return (
    `Simplifying to ${plan.length} ${plan.length === 1 ? "step" : "steps"} costs ${signed(loss, 1)} s ` +
    `(${percent(loss / fullPlan.time, 2)}) against the full plan: ${formatFinish(fullPlan.time)} in ${fullPlan.blocks} blocks.\n\n`
  );
}

function filesIn(dir: string, briefing: Briefing): string {
  const { cues, withheld, challenge } = briefing;
  const listOf = (files: Record<string, string>): string =>
    table(
      Object.entries(files).map(([label, name]) => [`${label}:`, join(dir, name)]),
      2,
    );
  const files = { Plan: "plan.csv", Report: "report.html" };
  if (withheld) {
    const remedy = isPerson(challenge.rider) ? "" : " For a plan that a person can ride, use --realistic.";
    return `${listOf(files)}\n\nThere is no cue sheet or workout: ${withheld}.${remedy}`;
  }
  const forRace = {
    "Cue sheet": "cue-sheet.html",
    ...(hasFitCourse(briefing) && { "Head unit's map": "course.fit" }),
    ...(cues.length <= MAX_FIT_STEPS && { "Head unit": "workout.fit" }),
    Trainer: "workout.zwo",
  };
  const { course, rider } = challenge;
  const forecast = course.latitude && !rider.weather && rider.wind === 0 ? `\n\n${howToForecast(course)}` : "";
  return `${listOf({ ...files, ...forRace })}\n\n${headUnitNote(briefing)}${forecast}`;
}

export const pace: Command = {
  usage: "pace [course]",
  summary: "Search for the fastest power plan on a course",
  positionals: { course: `${COURSE_ARGUMENT} (default ${DEFAULT_COURSE})` },
  options: {
    method: valued("How to search: by evolution, or by the faster gradient solver", {
      choices: ["cma-es", "optimal"],
      defaultDescription: "optimal for a person, cma-es in the game",
    }),
    blocks: valued("Equal blocks of road in the plan", { defaultDescription: `${DEFAULT_BLOCKS} in the game` }),
    steps: valued("In place of --blocks, this many steps that follow the terrain and end at round distances", {
      defaultDescription: `${DEFAULT_STEPS} for a person, or as many more as beat the presets`,
    }),
    rides: valued("Candidate plans for CMA-ES to try", { defaultDescription: String(DEFAULT_RIDES) }),
    goal: valued("A finish time, such as 2:25:00. Gives the easiest plan that makes it"),
    name: valued("The plan's name, on its pages and on a head unit", { defaultDescription: "the course's" }),
    ...courseOptions,
    ...runOptions,
    ...riderOptions,
  },
  examples: [
    ["derny pace race.gpx --ftp 250 --weight 165lb --height 5ft11 --position drops", "A plan to take to the start"],
    ["derny pace race.gpx --mass 74 --cp 265 --w-prime 18000 --cda 0.27", "The same, from tested figures"],
    ["derny pace lap.gpx --rider me.json --laps 2 --race half-triathlon", "The bike leg of a triathlon"],
    ["derny pace race.gpx --rider me.json --goal 2:25:00", "The easiest way to that time"],
    ["derny pace", `The game's plan for ${DEFAULT_COURSE}`],
    ["derny pace race.gpx --no-realistic", "The game's plan for your course"],
  ],
  async run(flags) {
    const { course, warnings } = await courseFrom(textFlag(flags, "course") ?? DEFAULT_COURSE, flags);
    const name = planName(textFlag(flags, "name"), "--name") ?? course.name;
    const { rider: allOut, guess, estimates, units } = riderOf(flags, course);
    if (guess && isPerson(allOut)) {
      throw new InputError(
        `${guess}, and a plan for a person cannot rest on a guess. ${HOW_TO_GIVE}. --no-realistic plans for the game`,
      );
    }
    const request = divisionFrom(flags);
    const { method, budget } = searchFrom(flags, allOut);
    const { rider, goalSeconds, blocks, planSteps, fullPlan } = preparedFrom(flags, {
      course,
      rider: allOut,
      ...request,
    });
    const spec: Spec = {
      name: name.slice(0, 200),
      environment: { id: "Pacing-v1", course, rider, blocks },
      agent: { type: method, ...(planSteps && { planSteps }) },
      budget,
      seeds: [seedFrom(flags) ?? 0],
    };
    const isAlone = method === "optimal" || numberFlag(flags, "workers", workersSchema) === 1;
    const place = {
      out: textFlag(flags, "out"),
      ...overwriteFrom(flags),
      executor: isAlone ? thisThread() : undefined,
    };
    const known = {
      name,
      units,
      estimates,
      goalSeconds,
      warnings: [...warnings, ...(guess ? [guessWarning(guess, rider)] : [])],
    };
    const { run, report } = await inTerminal("Searching", flags, (options) =>
      runAndReport(spec, { ...options, ...place }, known),
    ).catch((error) => rewordStall(error, flagOf));
    const { dir, digest, result } = run;
    const briefing = report as Briefing;
    const { metrics, cues } = briefing;
    const test = result.trials[0].test as RideTest;
    const planWarnings = briefing.warnings.filter((warning) => !warnings.includes(warning));
    for (const warning of planWarnings) warn(warning);
    const { kind: _kind, score: _score, ...facts } = test;
    const times = [
      ["", "Time", "Plan gains"],
      ["This plan", formatFinish(test.time), ""],
      ...baselineRows(test, rider),
    ];
    return {
      json: {
        ...facts,
        ...metricFields(metrics),
        cues,
        steadyCpBreaksCap: steadyCpBreaksCap(test, rider),
        fullPlan,
        converged: convergenceIn(run.spec, result.trials[0])?.converged ?? null,
        realistic: isPerson(rider),
        rider,
        name,
        goal: goalSeconds ?? null,
        estimates,
        warnings,
        planWarnings,
        dir,
        digest,
      },
      text: `${describePhysics(briefing)}${goalSeconds ? `${goalInWords(goalSeconds)}:\n` : ""}${table(times)}\n\n${table(metricRows(metrics))}\n\n${fullPlan ? stepsCost(test, fullPlan) : ""}${filesIn(dir, briefing)}`,
    };
  },
};
