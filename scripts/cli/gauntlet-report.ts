/** What `exploit` shows of a gauntlet: its tables, and a page that replays the worst attackers. */
import { pathToFileURL } from "node:url";
import { percent, signed } from "../../env/core/format.ts";
import { SPRINT_IDS, sprintIdOf } from "../../env/sprint/ids.ts";

import { STARTS } from "../../env/sprint/setup.ts";
import type { Gauntlet, Outcome, PolicyPlace, StartResult } from "../../experiments/games/sprint/exploit/gauntlet.ts";
import { JITTER } from "../../experiments/games/sprint/exploit/responses.ts";
import { claimOutput, type OverwriteOptions } from "../../experiments/store/outputs.ts";
import { linkTo } from "../../web/sprint-game/lineup.ts";
import type { Lineup } from "./exploit-jobs.ts";
import { table } from "./table.ts";
import { watchPage } from "./watch-page.ts";

const seconds = (margin: number): string => `${signed(margin, 3)} s`;
const wins = ({ wins, races }: StartResult): string => `${wins} of ${races}`;

function withInterval(outcome: Outcome, figure: "margin" | "winShare", format: (figure: number) => string): string {
  const [{ value, low, high }, seeds] = [outcome[figure], outcome.starts.lead.races];
  return `${format(value)} (95% interval ${format(low)} to ${format(high)}, from ${seeds} seed${seeds === 1 ? "" : "s"})`;
}

export function gauntletText({ attackers, worst }: Gauntlet, { rules, riders }: Lineup): string {
  const each = attackers
    .toSorted((a, b) => b.margin.value - a.margin.value)
    .map(({ name, kind, starts, margin, winShare }) => [
      name,
      kind,
      String(starts.lead.races),
      ...STARTS.flatMap((start) => [
        seconds(starts[start].meanMargin),
        percent(starts[start].wins / starts[start].races),
      ]),
      seconds(margin.value),
      percent(winShare.value),
    ]);
  const worstRows = Object.entries(worst).flatMap(([measure, { starts }]) =>
    Object.entries(starts).map(([start, result]) => [
      measure,
      start,
      `${result.attacker} (${result.kind})`,
      wins(result),
      seconds(result.meanMargin),
    ]),
  );
  return `${table([["Attacker", "Kind", "Seeds", "Leading", "Wins", "Following", "Wins", "Both starts", "Wins"], ...each], 2)}

${table([["Worst by", "Its start", "Attacker", "Wins", "Mean margin"], ...worstRows], 3)}

Over both starts, ${riders ? `on ${SPRINT_IDS.open}` : `under the ${rules} rules`}, the worst by margin take ${withInterval(worst.margin, "margin", seconds)}.
The worst by wins win ${withInterval(worst.wins, "winShare", (share) => percent(share))}.
This is a lower bound on exploitability: a longer or another search may take more.`;
}

/**
 * Writes the sprint game with the target and its worst attackers in it.
 *
 * @returns For each measure and start, the address of that attacker's median race.
 */
export async function writeWatchPage(
  path: string,
  worst: Gauntlet["worst"],
  { target, rules, riders, delay }: Lineup,
  overwrite: OverwriteOptions,
) {
  const about = { environment: sprintIdOf({ rules, riders }) };
  const placeOf = ({ response, file }: StartResult): PolicyPlace => ({ name: response, path: file ?? undefined });
  const places = [target, ...Object.values(worst).flatMap(({ starts }) => Object.values(starts).map(placeOf))];
  const watched = places.map((place) => ({ ...place, about, isOptional: true }));
  const addresses: Record<string, Record<string, string>> = { margin: {}, wins: {} };
  const page = await watchPage(watched, (idOf) =>
    Object.entries(worst).flatMap(([measure, { starts }]) =>
      STARTS.map((start) => {
        const { attacker, medianSeed: seed } = starts[start];
        const [replay, rival] = [placeOf(starts[start]), target].map(idOf);
        const lineup = { rules, riders, delay, replay, rival, start, seed, jitter: JITTER };
        addresses[measure][start] = pathToFileURL(path).href + linkTo(lineup);
        return { label: `Worst by ${measure}: ${attacker}, to ${start}`, lineup };
      }),
    ),
  );
  claimOutput(path, overwrite)(page);
  return addresses;
}
