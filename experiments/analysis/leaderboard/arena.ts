/** Runs a game's heats in watched threads. */
import type { SeedRange } from "../../games/game.ts";
import type { Entrant } from "./entrants.ts";
import type { RankedGame } from "./ranked-games.ts";
import type { Arena, Heat, HeatOutcome, Play } from "./ranking.ts";
import { createWatchdog, type Lane, type Supervision } from "./watchdog.ts";
import type { HeatJob } from "./worker.ts";

/** A NaN in one result would spoil the sorting, the comparisons and the ratings of every other row. */
function isFiniteThroughout(result: unknown): boolean {
  if (typeof result === "number") return Number.isFinite(result);
  return typeof result !== "object" || result === null || Object.values(result).every(isFiniteThroughout);
}

/** The one whose code ran last, unless that is a baseline, which only fails by what a user's code did before it. */
const culpritAmong = (entrants: readonly Entrant[], seat: number): Entrant =>
  [entrants[seat], ...entrants].find(({ source }) => source) ?? entrants[seat];

/** Gives each game its arena. All share the threads, and `onProgress` hears the share of the heats so far that are done. */
export function createArenas(
  seeds: SeedRange,
  supervision: Supervision,
  onProgress?: (share: number) => void,
): (game: RankedGame) => Arena {
  const inLane = createWatchdog(supervision);
  let [heatsPlanned, heatsDone, shareShown] = [0, 0, 0];
  const countHeat = (): void => {
    shareShown = Math.max(shareShown, ++heatsDone / heatsPlanned);
    onProgress?.(shareShown);
  };

  return ({ name: game, outline }) => ({
    seeds,
    async ride<Terms, Result>(play: Play<Terms, Result>, heats: readonly Heat<Terms>[]) {
      heatsPlanned += heats.length;
      const outcomes: HeatOutcome<Result>[] = [];

      async function rideHeat(lane: Lane, { entrants, terms }: Heat<Terms>): Promise<HeatOutcome<Result>> {
        const players = entrants.map(({ source, policy }) => ({ source, policy }));
        const job: HeatJob = { game, outline, play: play.name, terms, players };
        const paths = [...entrants.flatMap(({ source }) => source?.path ?? []), ...Object.values(outline?.code ?? {})];
        const outcome = await lane.run("playHeat", job, paths);
        if ("cause" in outcome) return { cause: outcome.cause, culprit: culpritAmong(entrants, outcome.seat) };
        if (isFiniteThroughout(outcome.value)) return { value: outcome.value as Result };
        return { cause: "its result is NaN or infinite", culprit: culpritAmong(entrants, 0) };
      }

      async function rideHeatsOf(lane: Lane, first: Entrant): Promise<void> {
        // A policy that has hung once is not waited for again.
        const failures = new Map<Entrant, HeatOutcome<Result>>();
        for (const [i, heat] of heats.entries()) {
          if (heat.entrants[0] !== first) continue;
          const outcome = heat.entrants.map((one) => failures.get(one)).find(Boolean) ?? (await rideHeat(lane, heat));
          if ("cause" in outcome) failures.set(outcome.culprit, outcome);
          outcomes[i] = outcome;
          countHeat();
        }
      }

      const firsts = [...new Set(heats.map(({ entrants }) => entrants[0]))];
      await Promise.all(firsts.map((first) => inLane((lane) => rideHeatsOf(lane, first))));
      return outcomes;
    },
  });
}
