import { mean } from "../../../../env/core/math.ts";
import { bootstrapMean, type Estimate, pairedDifference, wilson } from "../../../../env/core/statistics.ts";
import { createRide, type PacingPolicy, rideBlock } from "../../../../env/pacing/ride.ts";
import { unlessItFails } from "../../../store/files.ts";
import type { Board, CourseRow, GeneratedRow, Row, UncertainRow } from "../../../store/leaderboard.ts";
import type { Baselines } from "../../../store/records.ts";
import { isAmong, type Ride, ranked, rideContests } from "../../contests.ts";
import type { Arena, Entrant, Ranking } from "../../ranking.ts";
import { bestKnownTime, type Contest, contestsFor, isBrought, onlyFor, takesPart } from "./contests.ts";
import { RIDES, type RideResult } from "./rides.ts";
import { FIXED_PLAN, KNOWING, REPLANNING, SOLVERS } from "./solvers.ts";

type Rides = readonly RideResult[];
/** The rides of the baselines that an entry is measured against, on that entry's courses, by name. */
type References = Record<string, Rides>;
type Figures<OwnRow extends Row> = Omit<OwnRow, "entry" | "rank">;

const PRESETS = ["steady-cp", "best-constant", "climb-recover"];
const REFERENCES: Record<Contest["kind"], string[]> = {
  course: PRESETS,
  generated: [...PRESETS, KNOWING],
  long: [...PRESETS, KNOWING],
  uncertain: Object.keys(SOLVERS),
};

const scoresOf = (rides: Rides): number[] => rides.map(({ score }) => score);
const finishes = (rides: Rides): number => rides.filter(({ time }) => time !== null).length;
const gainOn = (others: Rides, rides: Rides): Estimate => pairedDifference(scoresOf(rides), scoresOf(others));

function againstPresets<T>(references: References, compare: (others: Rides) => T): Record<keyof Baselines, T> {
  const [steadyCp, bestConstant, climbRecover] = PRESETS.map((name) => compare(references[name]));
  return { steadyCp, bestConstant, climbRecover };
}

function courseFigures([{ score, time, depletions }]: Rides, references: References, best: number | null) {
  return {
    score,
    time,
    depletions,
    gap: time === null || best === null ? null : time / best - 1,
    gained: againstPresets(references, ([other]) => (time === null || other.time === null ? null : other.time - time)),
  } satisfies Figures<CourseRow>;
}

/** Entries ride different courses. Their gaps to the solver vary far less from course to course than their seconds do. */
function againstSolver(rides: Rides, { [KNOWING]: solved }: References) {
  const gaps = solved.flatMap(({ score, time }, i) => (time === null ? [] : [(score - rides[i].score) / time]));
  const finished = finishes(rides);
  const isWhole = Math.min(gaps.length, finished) === rides.length;
  return { score: gaps.length > 0 ? 0 - mean(gaps) : 0, finished, gap: isWhole ? bootstrapMean(gaps) : null };
}

function generatedFigures(rides: Rides, references: References): Figures<GeneratedRow> {
  const wins = againstPresets(references, (others) => rides.filter(({ score }, i) => score > others[i].score).length);
  return {
    ...againstSolver(rides, references),
    gained: againstPresets(references, (others) => gainOn(others, rides)),
    beatsBestConstant: wilson(wins.bestConstant, rides.length),
    beatsClimbRecover: wilson(wins.climbRecover, rides.length),
  };
}

const uncertainFigures = (rides: Rides, references: References): Figures<UncertainRow> => ({
  ...againstSolver(rides, references),
  ranDry: rides.filter(({ depletions }) => depletions > 0).length,
  gained: { fixedPlan: gainOn(references[FIXED_PLAN], rides), replanning: gainOn(references[REPLANNING], rides) },
});

/** Rides the references once on each draw of courses, and gives those of each ride, or why it has none. */
function referencesFor(
  contest: Contest,
  rides: readonly Ride<Rides>[],
  arena: Arena,
): Promise<(References | string)[]> {
  const names = REFERENCES[contest.kind];
  async function rideOn({ seeds }: Ride<Rides>): Promise<References | string> {
    const terms = { ...contest, ...(seeds && { seeds }) };
    const matches = names.map((id) => ({ entrants: [{ id, game: "pacing", policy: id }], terms }));
    const references: References = {};
    for (const [i, outcome] of (await arena.ride(RIDES, matches)).entries()) {
      if ("cause" in outcome) return `${names[i]} could not ride its courses: ${outcome.cause}`;
      references[names[i]] = outcome.value;
    }
    return references;
  }
  const byDraw = new Map<number | undefined, Promise<References | string>>();
  for (const ride of rides) if (!byDraw.has(ride.seeds?.first)) byDraw.set(ride.seeds?.first, rideOn(ride));
  return Promise.all(rides.map(({ seeds }) => byDraw.get(seeds?.first) as Promise<References | string>));
}

/** What a board says of itself, and how it works out a row. */
async function layoutOf(contest: Contest, { cache }: Arena) {
  if (contest.kind !== "course") {
    return { head: contest, figuresOf: contest.kind === "uncertain" ? uncertainFigures : generatedFigures };
  }
  const { road, ...board } = contest;
  // An entry may bring a course and a rider that cannot be ridden.
  const solve = () => unlessItFails(() => bestKnownTime(road, board.rider)) ?? null;
  const best = await cache.remember(["best time", road, board.rider], solve);
  const figuresOf = (rides: Rides, references: References) => courseFigures(rides, references, best);
  return { head: { ...board, bestKnownTime: best }, figuresOf };
}

/** A failure on a board that some entry brought costs only that board, or one entry could fail all the others. */
async function rideAll(entrants: readonly Entrant[], arena: Arena) {
  const contests = contestsFor(entrants, arena.seeds);
  const groups = [contests.filter((contest) => !isBrought(contest)), ...contests.filter(isBrought).map((one) => [one])];
  const all = await Promise.all(groups.map((group) => rideContests(arena, RIDES, entrants, group, takesPart)));
  const ridden = contests.flatMap((wanted) =>
    all.flatMap((group) => group.contests.filter(({ contest }) => contest === wanted)),
  );
  const scores = ridden.flatMap(({ rides, shipped }) => [...rides, ...shipped]);
  const failures = all.flatMap(({ failed }) => failed);
  return {
    contests: ridden,
    entered: entrants.filter((entrant) => all.some(({ entered }) => entered.includes(entrant))),
    boardless: entrants.filter((entrant) => all.every(({ boardless }) => boardless.includes(entrant))),
    failed: entrants.flatMap(({ id }) =>
      isAmong(scores, id) ? [] : (failures.find(({ entry }) => entry === id) ?? []),
    ),
  };
}

export const PACING_RANKING: Ranking = {
  matchModule: new URL("./matches.js", import.meta.url).href,
  boardsFor: contestsFor,
  extraKinds: ["long", "uncertain"],

  async rank(entrants, arena) {
    const ridden = await rideAll(entrants, arena);
    const ranking = ridden.contests.map(async ({ contest, rides, shipped, failed }) => {
      const [references, { head, figuresOf }] = await Promise.all([
        referencesFor(contest, rides, arena),
        layoutOf(contest, arena),
      ]);
      const rows = rides.flatMap(({ result, ...row }, i) => {
        const own = references[i];
        if (typeof own !== "string") return [{ ...row, ...figuresOf(result, own) }];
        failed.push({ entry: row.entry, cause: own });
        return [];
      });
      return { ...head, rows: ranked([...rows, ...shipped]), failed } as Board;
    });
    const boards = await Promise.all(ranking);
    const skipped = ridden.boardless.filter(onlyFor).map((plan) => ({
      entry: plan.id,
      cause: `it is a plan for "${onlyFor(plan)?.name}", and no run holds that course`,
    }));
    return { boards, entered: ridden.entered, failed: ridden.failed, skipped };
  },

  tryFirstMove(policy) {
    const ride = createRide({ course: "flat-4km" });
    rideBlock(ride, (policy as PacingPolicy)(ride.view));
    return "Pacing-v1";
  },
};
