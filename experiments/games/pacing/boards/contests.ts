/** Which pacing boards there are, and who rides on each. */
import { isDeepStrictEqual } from "node:util";
import { courseFingerprint } from "../../../../agents/export/plan.ts";
import { unlessStalled } from "../../../../agents/optimal/minimise.ts";
import { optimalPlan } from "../../../../agents/optimal/optimal-plan.ts";
import type { SeedRange } from "../../../../env/core/random.ts";
import { BUILT_IN_COURSES, builtInCourse } from "../../../../env/course/built-in.ts";
import type { Course } from "../../../../env/course/course.ts";
import type { PacingOptions } from "../../../../env/pacing/environment.ts";
import { ridePlan } from "../../../../env/pacing/limits.ts";
import { presetPlan } from "../../../../env/pacing/presets.ts";
import { realisticChoices } from "../../../../env/pacing/realism.ts";
import { summary } from "../../../../env/pacing/ride.ts";
import { DEFAULT_RIDER, type Rider } from "../../../../env/pacing/rider.ts";
import type { CourseBoard, GeneratedBoard, LongBoard, UncertainBoard } from "../../../store/leaderboard.ts";
import { distinctNames, seedsOr, type Unridden } from "../../contests.ts";
import type { Entrant, PolicyFacts } from "../../ranking.ts";
import { SOLVERS } from "./solvers.ts";

const BENCHMARK_COURSES = ["flat-4km", "rolling-12km", "climb-6km"];
/** Each file has courses of its own, which the solver and the baselines must ride too. */
const GENERATED_COURSES = 30;
const LONG_COURSES = 10;
const UNCERTAIN_DAYS = 15;

export type Contest =
  | Unridden<GeneratedBoard>
  | Unridden<LongBoard>
  | Unridden<UncertainBoard>
  | (Omit<Unridden<CourseBoard>, "bestKnownTime"> & { road: Course });

interface Setting {
  fingerprint: string;
  rider: Rider;
}

const isSame = (a: Setting, b: Setting): boolean =>
  a.fingerprint === b.fingerprint && isDeepStrictEqual(a.rider, b.rider);

/** The only course and rider of a fixed plan. Undefined for a general policy. */
export const onlyFor = ({ about }: PolicyFacts): (Setting & { name: string }) | undefined =>
  about?.course && { ...about.course, rider: (about.rider as Rider | undefined) ?? DEFAULT_RIDER };

/** The course and rider in the spec that made a policy, if that spec names a course. */
export function trainedOn({ training }: PolicyFacts): { course: Course; rider: Rider } | undefined {
  if (training?.spec.environment.id !== "Pacing-v1") return undefined;
  const { course, rider } = training.spec.environment as unknown as PacingOptions;
  if (course === "generated") return undefined;
  return {
    course: typeof course === "string" ? builtInCourse(course) : course,
    rider: rider === "generated" ? DEFAULT_RIDER : rider,
  };
}

/** What sets a board's rider apart, with one word for all that `--realistic` chooses. */
function riderChanges(course: Course, rider: Rider): string[] {
  const realistic = realisticChoices(course, rider);
  const changed = Object.entries(rider).filter(([field, value]) => value !== DEFAULT_RIDER[field as keyof Rider]);
  const fields = (realistic ? Object.entries(realistic) : changed).map(([field, value]) =>
    field === "weather" ? "forecast" : `${field}=${value}`,
  );
  return realistic ? ["realistic", ...fields] : fields;
}

/** A board holds no entry to a plan's limits, so the best known time keeps none. Nor is it slower than steady CP. */
export function bestKnownTime(course: Course, rider: Rider): number | null {
  const free = { ...rider, maxNp: undefined, reserve: undefined, minStep: undefined };
  const plans = [unlessStalled(() => optimalPlan(course, free)), presetPlan("steady-cp", course, rider)];
  const times = plans.flatMap((plan) => (plan && summary(ridePlan(course, rider, plan)).time) ?? []);
  return times.length > 0 ? Math.min(...times) : null;
}

function courseContests(entrants: readonly Entrant[]): Contest[] {
  const known = new Map<string, { road: Course; entry: string | null }>();
  const note = (road: Course, entry: string | null): string => {
    const fingerprint = courseFingerprint(road);
    if (!known.has(fingerprint)) known.set(fingerprint, { road, entry });
    return fingerprint;
  };
  for (const name of BUILT_IN_COURSES) note(builtInCourse(name), null);
  const wanted: Setting[] = [
    ...BENCHMARK_COURSES.map((name) => ({ fingerprint: note(builtInCourse(name), null), rider: DEFAULT_RIDER })),
    ...entrants.flatMap((entrant) => {
      const setting = trainedOn(entrant);
      return setting ? [{ fingerprint: note(setting.course, entrant.id), rider: setting.rider }] : [];
    }),
    ...entrants.flatMap((entrant) => onlyFor(entrant) ?? []),
  ];
  const settings = wanted.flatMap((setting, i) => {
    const course = known.get(setting.fingerprint);
    return course && wanted.findIndex((other) => isSame(other, setting)) === i ? [{ ...setting, ...course }] : [];
  });
  const ids = distinctNames(
    settings.map(({ road, rider, fingerprint, entry }) => ({
      name: [`Pacing: ${road.name}`, ...riderChanges(road, rider)].join(", "),
      qualifier: entry === null ? undefined : fingerprint,
    })),
  );
  return settings.map(({ road, rider, fingerprint, entry }, i) => {
    const course = { name: road.name, fingerprint, entry };
    return { kind: "course", game: "pacing", id: ids[i], course, rider, road };
  });
}

/** Whether a board is there only for some entry's course or rider. */
export const isBrought = (contest: Contest): boolean =>
  contest.kind === "course" && !BENCHMARK_COURSES.some((name) => contest.id === `Pacing: ${name}`);

/** It was not made for one course, so the boards of long courses and of uncertain days are worth its riding. */
const isForAnyCourse = (entrant: Entrant): boolean => !onlyFor(entrant) && !trainedOn(entrant);

/** A board for each course and rider of interest, and those of generated courses that a given policy can ride. */
export function contestsFor(entrants: readonly Entrant[], seeds?: SeedRange): Contest[] {
  const given = entrants.filter(({ source, onlyOn }) => source && !onlyOn);
  const drawn = (what: string, count: number) =>
    ({ game: "pacing", id: `Pacing on ${what}`, seeds: seedsOr(seeds, count) }) as const;
  const generated: Contest[] = [
    { kind: "generated", ...drawn("generated courses and riders", GENERATED_COURSES) },
    { kind: "long", ...drawn("long courses", LONG_COURSES), lengthRange: [15_000, 60_000] },
    { kind: "uncertain", ...drawn("uncertain days", UNCERTAIN_DAYS) },
  ];
  const isRidden = (contest: Contest): boolean => given.some((entrant) => takesPart(entrant, contest));
  return [...courseContests(given), ...generated.filter(isRidden)];
}

export function takesPart(entrant: Entrant, contest: Contest): boolean {
  const { kind } = contest;
  if (!entrant.source) return Object.hasOwn(SOLVERS, entrant.id) === (kind === "uncertain");
  if (kind === "long" || kind === "uncertain") return isForAnyCourse(entrant);
  const setting = onlyFor(entrant);
  return !setting || (kind === "course" && isSame(setting, { ...contest.course, rider: contest.rider }));
}
