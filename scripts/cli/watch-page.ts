/** The sprint game as one file, with the riders of a command in it. */
import { BASELINES } from "../../agents/baselines.ts";
import type { Policy } from "../../agents/export/source.ts";
import { InputError } from "../../env/core/errors.ts";
import { SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import { distinctNames } from "../../experiments/games/contests.ts";
import { readOpenChampion } from "../../experiments/games/sprint/open-champion.ts";
import { pageScriptOf } from "../../experiments/host/bundle.ts";
import { publicPath } from "../../experiments/store/files.ts";
import { isPublished } from "../../experiments/store/published.ts";
import { bundle, panelForPages } from "../../library/site/index.ts";
import { type Lineup, linkTo } from "../../web/sprint-game/lineup.ts";
import { sprintPage } from "../../web/sprint-game/page.ts";

export interface Watched {
  name: string;
  /** Without one, it is one of the game's own riders, or a member of a panel. */
  path?: string;
  about?: Policy["about"];
  /** The page is written even if it cannot run this file. */
  isOptional?: boolean;
}

/** The game's own riders keep their names. */
const BUILT_IN = [...Object.keys(BASELINES.sprint), ...SEEDED_RIVALS.fair];

async function scriptOf({ name, path, isOptional }: Watched): Promise<string> {
  const script = path ? await pageScriptOf(path) : (await panelForPages([name])).script;
  if (script || isOptional) return script ?? "";
  throw new InputError(`--watch cannot show ${path}: a page runs it in the sandbox, which lacks what it imports`);
}

/** @param racesOf Gives the races to offer, from the riders' names in the page. The page opens on the first. */
export async function watchPage(
  riders: readonly Watched[],
  racesOf: (idOf: (rider: Watched) => string) => { label: string; lineup: Lineup }[],
): Promise<string> {
  const isSame = (a: Watched, b: Watched): boolean => a.name === b.name && a.path === b.path;
  const own = riders.filter(
    (rider, i) => (rider.path || !BUILT_IN.includes(rider.name)) && riders.findIndex((one) => isSame(one, rider)) === i,
  );
  const ids = distinctNames([...BUILT_IN.map((name) => ({ name })), ...own]).slice(BUILT_IN.length);
  const scripts = await Promise.all(own.map(scriptOf));
  const modules = [...new Set(scripts)];
  const contenders = own.map(({ name, path, about }, i) => ({
    id: ids[i],
    module: modules.indexOf(scripts[i]),
    policy: name,
    about,
    reference: path && !isPublished(path) ? `${publicPath(path)}#${name}` : name,
  }));
  const races = racesOf((rider) => ids[own.findIndex((one) => isSame(one, rider))] ?? rider.name).map(
    ({ label, lineup }) => ({ label, link: linkTo(lineup) }),
  );
  const data = { modules, contenders, courses: [], races, openChampion: readOpenChampion() };
  return sprintPage(data, bundle("sprint-game"), { isAlone: true });
}
