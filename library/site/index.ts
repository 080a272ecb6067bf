import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { policiesModule } from "../../agents/export/source.ts";
import { InputError } from "../../env/core/errors.ts";
import { validate } from "../../env/core/validate.ts";
import { SPRINT_IDS } from "../../env/sprint/ids.ts";
import { openCache } from "../../experiments/boards/cache.ts";
import {
  optionsSchema as boardOptionsSchema,
  type LeaderboardOptions,
  leaderboard,
  RESULTS_DIR,
} from "../../experiments/boards/index.ts";
import { findSources } from "../../experiments/boards/sources.ts";
import type { Source } from "../../experiments/games/ranking.ts";
import { panelPolicies } from "../../experiments/games/sprint/boards/panel.ts";
import { coinsOf } from "../../experiments/games/sprint/boards/riding.ts";
import { readOpenChampion } from "../../experiments/games/sprint/open-champion.ts";
import { compileForSandbox } from "../../experiments/host/bundle.ts";
import { publicPath, unlessItFails } from "../../experiments/store/files.ts";
import type { Leaderboard } from "../../experiments/store/leaderboard.ts";
import {
  type Content,
  claimOutputs,
  downloadScript,
  type OverwriteOptions,
  removeOutputs,
} from "../../experiments/store/outputs.ts";
import { boardsPage } from "../../web/boards/page.ts";
import type { Publication } from "../../web/boards/publication.ts";
import { gameData } from "../../web/boards/replays.ts";
import type { Attach } from "../../web/boards/runs.ts";
import { PAGES } from "../../web/site/game-data.ts";
import { sprintPage } from "../../web/sprint-game/page.ts";
import { timeTrialPage } from "../../web/time-trial-game/page.ts";
import { comesFrom, gatherFiles } from "./gather.ts";
import { hasPersonalBoard, personalAmong } from "./personal.ts";
import { readBoards } from "./stored-boards.ts";

export const SITE_DIR = "site";
const DOWNLOADS = "downloads";
/** A larger download lies beside the page, which then stays quick to open. */
const LARGEST_EMBEDDED_BYTES = 100_000;

const ASK = "add --personal to publish it, with its positions, mass and power";

export interface SiteOptions extends LeaderboardOptions, OverwriteOptions {
  /** The site's folder; by default `site`. */
  out?: string;
  /** A `leaderboard.json` of the same paths, to show in place of riding the boards. */
  boards?: string;
  /** Also publishes the runs on your own courses or with your own rider, with their positions and figures. */
  personal?: boolean;
}

export interface Site {
  /** The path of the leaderboards' page. */
  index: string;
  /** Runs that were left out, entries and files that have no score, runs whose records cannot be shown, and files that have changed. */
  warnings: string[];
}

const optionsSchema = boardOptionsSchema.extend({
  out: z.string().min(1).default(SITE_DIR),
  boards: z.string().optional(),
  personal: z.boolean().default(false),
});

export const bundle = (folder: string): string =>
  readFileSync(new URL(`../../web/bundles/${folder}.js`, import.meta.url), "utf8");

/** Those of the panels' trained members that have one of these names. */
export async function panelForPages(names: readonly string[]): Promise<NonNullable<Publication["panel"]>> {
  const policies = panelPolicies().filter(({ name }) => names.includes(name));
  const { body } = await compileForSandbox("panel.mjs", Buffer.from(policiesModule(policies)));
  const members = policies.map(({ name, source }) => ({
    id: name,
    about: { environment: typeof source === "string" ? SPRINT_IDS.fair : source.about.environment },
  }));
  return { script: body, members };
}

/** The content of each file, by its path in the site. */
async function render(publication: Publication): Promise<Record<string, Content>> {
  const files: Record<string, Content> = {};
  const attach: Attach = (name, content) => {
    const bytes = Buffer.from(content);
    if (bytes.length <= LARGEST_EMBEDDED_BYTES)
      return `data:application/octet-stream;base64,${bytes.toString("base64")}`;
    const path = `${DOWNLOADS}/${name}`;
    files[path] = bytes;
    // For a page that is opened from disk; web/boards/main.ts says why.
    files[`${path}.js`] = downloadScript(bytes);
    return path;
  };
  files[PAGES.sprint] = sprintPage(gameData(publication, "sprint"), bundle("sprint-game"));
  files[PAGES.pacing] = timeTrialPage(gameData(publication, "pacing"), bundle("time-trial-game"));
  files[PAGES.boards] = await boardsPage(publication, attach, bundle("boards"));
  return files;
}

/** Deletes the downloads that an earlier site had and this one has not, such as those of a withdrawn run. */
function removeOldDownloads(out: string, kept: Record<string, Content>, overwrite: OverwriteOptions): void {
  const names = unlessItFails(() => readdirSync(join(out, DOWNLOADS), { recursive: true, encoding: "utf8" })) ?? [];
  const keptPaths = Object.keys(kept).map((name) => join(out, name));
  removeOutputs(
    names.map((name) => join(out, DOWNLOADS, name)).filter((path) => !keptPaths.includes(path)),
    overwrite,
  );
}

/** The options that ride the same boards again. */
const optionsLike = ({ season, seeds, boards, entries }: Leaderboard): LeaderboardOptions => ({
  season: season ?? undefined,
  seeds: seeds ?? undefined,
  boardIds: boards.map(({ id }) => id),
  alone: !entries.some(({ published }) => published),
});

/** Writes the leaderboards of the policies under `paths`, and both games, as a static site. */
export async function site(
  paths: readonly string[] = [RESULTS_DIR],
  { onProgress, force, inputs = [], ...options }: SiteOptions = {},
): Promise<Site> {
  const { out, boards, personal, ...riding } = validate(optionsSchema, options);
  const { plugins, board, fresh, trust, workers, hangSeconds } = riding;
  const choice = (["seeds", "season", "board", "alone"] as const).find((name) => options[name] !== undefined);
  if (boards !== undefined && choice)
    throw new InputError(`stored boards are shown as they were ridden; give boards or ${choice}, not both`);
  const stored = boards === undefined ? undefined : readBoards(boards);
  const { sources } = await findSources(paths, { trust });
  const overwrite = { force, inputs: [...inputs, ...paths, ...plugins] };
  const write = claimOutputs(out, Object.values(PAGES), overwrite);
  const [supervision, cache] = [{ workers, hangSeconds }, await openCache(fresh)];
  const leftOut = personal ? [] : await personalAmong(sources, supervision, cache);
  const leavesOut = ({ path }: Source): boolean => leftOut.some((source) => source.path === path);
  const isPersonal = (shown: Leaderboard): boolean =>
    !personal &&
    (hasPersonalBoard(shown) || shown.entries.some((entry) => leftOut.some((source) => comesFrom(entry, source))));
  const reused = stored !== undefined && !isPersonal(stored);
  const ridden = reused
    ? stored
    : await leaderboard(paths, { ...riding, ...(stored && optionsLike(stored)), onProgress, leavesOut });
  if (isPersonal(ridden)) throw new InputError(`a file with your own course or rider changed as it was read; ${ASK}`);
  const files = await gatherFiles(sources, ridden.entries, supervision, cache);
  const panel = ridden.boards.flatMap((board) => ("panel" in board ? Object.keys(board.panel.ratings) : []));
  const publication = {
    leaderboard: ridden,
    reused,
    paths: paths.map((path) => publicPath(path)),
    plugins: plugins.map((path) => publicPath(path)),
    board,
    files,
    openChampion: readOpenChampion(),
    ...(panel.length > 0 && { panel: await panelForPages(panel) }),
    ...(ridden.season !== null && { coinsOf }),
  };
  const rendered = await render(publication);
  write(rendered);
  removeOldDownloads(out, rendered, overwrite);
  const warnings = [
    ...leftOut.map(
      ({ path, isRun }) =>
        `${publicPath(isRun ? dirname(path) : path)} is left out, since it has its own course or rider; ${ASK}`,
    ),
    ...(stored && !reused
      ? ["the stored boards rank an entry with its own course or rider, so they were ridden again"]
      : []),
    ...ridden.failed.map(({ entry, cause }) => `${entry} has no score: ${cause}`),
    ...files
      .filter(({ hasChanged }) => hasChanged)
      .map(({ path }) => `${path} has changed since the boards were ridden, so its scores are old; ride them again`),
    ...files.flatMap(({ title, fault }) => (fault ? [`${title} is shown without its records: ${fault}`] : [])),
  ];
  return { index: join(out, PAGES.boards), warnings };
}
