/** What `exploit` shows of a gauntlet: its tables, and a page that replays the worst attackers. */
import { pathToFileURL } from "node:url";
import { BASELINES } from "../../agents/baselines.ts";
import { percent, signed } from "../../env/core/format.ts";
import { SPRINT_IDS, sprintIdOf } from "../../env/sprint/ids.ts";

import { SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import { STARTS, type Start } from "../../env/sprint/setup.ts";
import { distinctNames } from "../../experiments/games/contests.ts";
import type { Gauntlet, Outcome, PolicyPlace, StartResult } from "../../experiments/games/sprint/exploit/gauntlet.ts";
import { JITTER } from "../../experiments/games/sprint/exploit/responses.ts";
import { pageScriptOf } from "../../experiments/host/bundle.ts";
import { claimOutput, type OverwriteOptions } from "../../experiments/store/outputs.ts";
import { bundle } from "../../library/site/index.ts";
import { linkTo } from "../../web/sprint-game/lineup.ts";
import { sprintPage } from "../../web/sprint-game/page.ts";
import type { Lineup } from "./exploit-jobs.ts";
import { table } from "./table.ts";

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
  { target, rules, riders }: Lineup,
  overwrite: OverwriteOptions,
) {
  const keyOf = ({ name, path }: PolicyPlace): string => JSON.stringify([name, path]);
  const placeOf = ({ response, file }: StartResult): PolicyPlace => ({ name: response, path: file ?? undefined });
  const places = [target, ...Object.values(worst).flatMap(({ starts }) => Object.values(starts).map(placeOf))];
  const fromFiles = [...new Map(places.filter((place) => place.path).map((place) => [keyOf(place), place])).values()];
  const files = [...new Set(fromFiles.map((place) => place.path as string))];
  // The game's own riders keep their names.
  const builtIn = [...Object.keys(BASELINES.sprint), ...SEEDED_RIVALS.fair].map((name) => ({ name }));
  const ids = distinctNames([...builtIn, ...fromFiles]).slice(builtIn.length);
  const contenders = fromFiles.map((place, i) => ({
    id: ids[i],
    module: files.indexOf(place.path as string),
    policy: place.name,
    about: { environment: sprintIdOf({ rules, riders }) },
  }));
  const modules = await Promise.all(files.map(async (file) => (await pageScriptOf(file)) ?? ""));
  claimOutput(
    path,
    overwrite,
  )(
    sprintPage({ modules, contenders, courses: [] }, bundle("sprint-game"), {
      isAlone: true,
    }),
  );

  const idOf = (place: PolicyPlace): string => ids[fromFiles.map(keyOf).indexOf(keyOf(place))] ?? place.name;
  function addressesOf({ starts }: Outcome): Record<Start, string> {
    const [lead, follow] = STARTS.map((start) => {
      const lineup = {
        rules,
        riders,
        replay: idOf(placeOf(starts[start])),
        rival: idOf(target),
        start,
        jitter: JITTER,
      };
      return pathToFileURL(path).href + linkTo({ ...lineup, seed: starts[start].medianSeed });
    });
    return { lead, follow };
  }
  return { margin: addressesOf(worst.margin), wins: addressesOf(worst.wins) };
}
