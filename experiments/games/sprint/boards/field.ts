/** The rating boards. An entry meets only the panel, so neither its cost nor its rating depends on who else entered. */
import { mean, sum } from "../../../../env/core/math.ts";
import type { SeedRange } from "../../../../env/core/random.ts";
import { type Estimate, wilson } from "../../../../env/core/statistics.ts";
import { isSeeded } from "../../../../env/sprint/seeded.ts";
import { STARTS } from "../../../../env/sprint/setup.ts";
import type { FieldBoard, FieldRow } from "../../../store/leaderboard.ts";
import { failuresIn, ranked, shippedRow, type Unranked, type Unridden } from "../../contests.ts";
import type { Arena, Entrant } from "../../ranking.ts";
import { ratingOf } from "../../rating.ts";
import { overBothStarts } from "../exploit/gauntlet.ts";
import { targetOf } from "../exploit/responses.ts";
import { tally } from "../races.ts";
import { type Margins, MEETING } from "./meetings.ts";
import { PANEL_NAMES, readPanel } from "./panel.ts";

const FINALISTS = 5;

interface Met extends Margins {
  opponent: string;
  seeds: SeedRange;
}

/** A dead heat is half a win. */
const pointsFor = (margin: number): number => (1 + Math.sign(margin)) / 2;

/** The points of each seed's two races. */
export const roundsOf = ({ lead, follow }: Margins): number[][] =>
  lead.map((margin, i) => [margin, follow[i]].map(pointsFor));

function exploitabilityIn(meetings: readonly Margins[]): Estimate {
  const [lead, follow] = STARTS.map((start) => {
    const [worst] = meetings.map((margins) => margins[start]).sort((a, b) => mean(a) - mean(b));
    return worst.map((margin) => 0 - margin);
  });
  return overBothStarts(lead, follow);
}

function rowOf(entry: string, met: Met[], attacks: Margins[], ratings: Record<string, number>): Unranked<FieldRow> {
  const rating = ratingOf(met.map((one) => ({ rating: ratings[one.opponent], rounds: roundsOf(one) })));
  const meetings = met.map(({ opponent, seeds, lead, follow }) => {
    const { wins, meanMargin } = tally([...lead, ...follow]);
    return { opponent, seeds, wins, meanMargin };
  });
  const [worst] = meetings.toSorted((a, b) => a.wins - b.wins || a.meanMargin - b.meanMargin);
  const races = STARTS.length * worst.seeds.count;
  return {
    entry,
    score: rating.value,
    rating,
    worstOpponent: worst.opponent,
    worstWinRate: wilson(worst.wins, races),
    fieldWinRate: sum(meetings.map(({ wins }) => wins)) / (races * meetings.length),
    exploitability: exploitabilityIn([...met, ...attacks]),
    meetings,
  };
}

/** Whether `derny exploit` trained `attacker` against `target`. */
function isTrainedOn(target: Entrant, { training }: Entrant): boolean {
  const wanted = training && targetOf(training.spec, training.varied);
  return wanted?.policy === target.policy && wanted.sha256 === target.source?.sha256;
}

export async function rateField(
  contest: Omit<Unridden<FieldBoard>, "panel">,
  entrants: readonly Entrant[],
  arena: Arena,
): Promise<FieldBoard> {
  const { version, ratings } = readPanel(contest.kind);
  const riders = contest.kind === "open-field" ? ("drawn" as const) : undefined;
  const panel = Object.keys(ratings).map((id): Entrant => ({ id, game: "sprint", policy: id }));

  async function meet(entrant: Entrant, opponents: readonly Entrant[]) {
    const matches = opponents.map((opponent) => {
      // A stranger's attacker must not know its races either.
      const hashed = opponent.source && !opponent.source.isOwn ? [entrant, opponent] : [entrant];
      const seeds = arena.draw(contest.seeds, hashed, `${PANEL_NAMES[contest.kind]} ${version}: ${opponent.policy}`);
      return { entrants: [entrant, opponent], terms: { rules: contest.rules, seeds, riders } };
    });
    const outcomes = await arena.ride(MEETING, matches);
    const met = outcomes.flatMap((outcome, i): Met[] =>
      "value" in outcome ? [{ opponent: opponents[i].id, seeds: matches[i].terms.seeds, ...outcome.value }] : [],
    );
    return { met, failed: failuresIn(outcomes) };
  }

  async function rate(entrant: Entrant) {
    const attackers = entrants.filter((other) => isTrainedOn(entrant, other));
    const [shipped] = shippedRow<FieldRow>(entrant, contest.id);
    if (shipped && attackers.every(({ shipped }) => shipped)) return { rows: [shipped], failed: [] };
    const { met, failed } = await meet(entrant, panel);
    if (failed.length > 0) return { rows: [], failed };
    // Attackers count only towards its exploitability, and cannot fail it.
    const row = rowOf(entrant.id, met, (await meet(entrant, attackers)).met, ratings);
    if (!shipped) return { rows: [row], failed };
    const [exploitability] = [shipped.exploitability, row.exploitability].sort((a, b) => b.value - a.value);
    return { rows: [{ ...shipped, exploitability }], failed };
  }

  const rated = await Promise.all(entrants.map(rate));
  const rows = ranked(rated.flatMap(({ rows }) => rows));
  return { ...contest, panel: { version, ratings }, rows, failed: rated.flatMap(({ failed }) => failed) };
}

/** The best rated, but only one from each file, so that copies in one file cannot fill the finals. */
export function finalistsOf({ rows }: FieldBoard, entrants: readonly Entrant[]): Entrant[] {
  const best = rows.flatMap(({ entry }) => entrants.find(({ id }) => id === entry && !isSeeded(id)) ?? []);
  const fileOf = ({ source, id }: Entrant): string => source?.sha256 ?? id;
  return best.filter((one) => best.find((other) => fileOf(other) === fileOf(one)) === one).slice(0, FINALISTS);
}
