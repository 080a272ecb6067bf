/** Which boards there are, and who rides on each. */

import { isDeepStrictEqual } from "node:util";
import { courseFingerprint } from "../../../agents/export/plan.ts";
import { optimalPlan } from "../../../agents/optimal/optimal-plan.ts";
import { InputError } from "../../../env/core/errors.ts";
import { BUILT_IN_COURSES, builtInCourse } from "../../../env/course/built-in.ts";
import type { Course } from "../../../env/course/course.ts";
import { ridePlan } from "../../../env/pacing/limits.ts";
import { summary } from "../../../env/pacing/ride.ts";
import { DEFAULT_RIDER, type Rider } from "../../../env/pacing/rider.ts";
import { STARTS } from "../../../env/sprint/race.ts";
import { RIVALS } from "../../../env/sprint/rival.ts";
import type { SeedRange } from "../../games/game.ts";
import { distinctNames, type Entrant } from "./entrants.ts";
import type { Contest } from "./rides.ts";

const BENCHMARK_COURSES = ["flat-4km", "rolling-12km", "climb-6km"];
const HANDICAP_SEEDS = 100;
const GENERATED_COURSES = 100;

interface Setting {
  fingerprint: string;
  rider: Rider;
}

const firstOf = ({ first, count }: SeedRange, most: number): SeedRange => ({ first, count: Math.min(count, most) });
const isSame = (a: Setting, b: Setting): boolean =>
  a.fingerprint === b.fingerprint && isDeepStrictEqual(a.rider, b.rider);

function sprintContests(seeds: SeedRange): Contest[] {
  const handicapSeeds = firstOf(seeds, HANDICAP_SEEDS);
  return RIVALS.flatMap((rival) =>
    STARTS.map((start): Contest => {
      const id = `Sprint: ${rival} rival, you ${start}`;
      return { kind: "sprint", game: "sprint", id, rival, start, seeds, handicapSeeds };
    }),
  );
}

function riderChanges(rider: Rider): string[] {
  const changed = Object.entries(rider).filter(([field, value]) => value !== DEFAULT_RIDER[field as keyof Rider]);
  return changed.map(([field, value]) => `${field}=${value}`);
}

function bestKnownTime(course: Course, rider: Rider): number | null {
  try {
    return summary(ridePlan(course, rider, optimalPlan(course, rider))).time;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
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
    ...entrants.flatMap(({ trainedOn, id }) =>
      trainedOn ? [{ fingerprint: note(trainedOn.course, id), rider: trainedOn.rider }] : [],
    ),
    ...entrants.flatMap(({ onlyFor }) => onlyFor ?? []),
  ];
  const settings = wanted.flatMap((setting, i) => {
    const course = known.get(setting.fingerprint);
    return course && wanted.findIndex((other) => isSame(other, setting)) === i ? [{ ...setting, ...course }] : [];
  });
  const ids = distinctNames(
    settings.map(({ road, rider, fingerprint, entry }) => ({
      name: [`Pacing: ${road.name}`, ...riderChanges(rider)].join(", "),
      qualifier: entry === null ? undefined : fingerprint,
    })),
  );
  return settings.map(({ road, rider, fingerprint, entry }, i) => {
    const course = { name: road.name, fingerprint, entry };
    return {
      kind: "course",
      game: "pacing",
      id: ids[i],
      course,
      rider,
      road,
      bestKnownTime: bestKnownTime(road, rider),
    };
  });
}

/** The boards of each game that has an entry besides its baselines; with no such entry at all, those of both. */
export function contestsFor(entrants: readonly Entrant[], seeds: SeedRange): Contest[] {
  const given = entrants.filter(({ source }) => source);
  const pacing = given.filter(({ game }) => game === "pacing");
  const contests: Contest[] = [];
  if (given.length === 0 || given.length > pacing.length) contests.push(...sprintContests(seeds));
  if (given.length === 0 || pacing.length > 0) contests.push(...courseContests(pacing));
  if (pacing.some(({ onlyFor }) => !onlyFor)) {
    const id = "Pacing on generated courses and riders";
    contests.push({ kind: "generated", game: "pacing", id, seeds: firstOf(seeds, GENERATED_COURSES) });
  }
  return contests;
}

export function takesPart({ game, onlyFor }: Entrant, contest: Contest): boolean {
  if (game !== contest.game) return false;
  if (game === "sprint" || !onlyFor) return true;
  return contest.kind === "course" && isSame(onlyFor, { ...contest.course, rider: contest.rider });
}
