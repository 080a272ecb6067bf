import { z } from "zod";
import { TEST_SEEDS } from "../../../env/core/random.ts";
import { under, validate } from "../../../env/core/validate.ts";
import type { SeedRange } from "../../games/game.ts";
import { workersSchema } from "../../runner/run.ts";
import { VERSION } from "../../store/version.ts";
import { acrossSeeds } from "./across-seeds.ts";
import { createArenas } from "./arena.ts";
import { type Entrant, entryOf, findEntrants } from "./entrants.ts";
import type { RankedGame } from "./ranked-games.ts";
import type { Board, Leaderboard } from "./types.ts";
import { HANG_SECONDS } from "./watchdog.ts";

export const RESULTS_DIR = "results";

export interface LeaderboardOptions {
  /** By default the test seeds. */
  seeds?: SeedRange;
  /** Threads; by default one for each core. The boards do not depend on it. */
  workers?: number;
  /** How long one call of a policy, or loading its file, may take. */
  hangSeconds?: number;
  /** Plug-ins whose games get boards. Those of the given runs need not be named. */
  plugins?: string[];
  /** Hears the share of the riding that is done. */
  onProgress?: (share: number) => void;
}

export const hangSecondsSchema = z.number().min(0.1).max(86_400).default(HANG_SECONDS);
const optionsSchema = z.strictObject({
  seeds: z.strictObject({ first: z.int().min(0), count: z.int().min(1) }).default(TEST_SEEDS),
  plugins: z.array(z.string()).default([]),
  workers: workersSchema,
  hangSeconds: hangSecondsSchema,
});

function withMarks(board: Board, entrants: readonly Entrant[]): Board {
  const marksOf = (entry: string) => entrants.find(({ id, game }) => id === entry && game === board.game)?.marks;
  return { ...board, rows: board.rows.map((row) => ({ ...row, ...marksOf(row.entry) })) } as Board;
}

/** Rides every policy under `paths`, which runs their code, and ranks them. No stored score is read. */
export async function leaderboard(
  paths: readonly string[] = [RESULTS_DIR],
  { onProgress, ...options }: LeaderboardOptions = {},
): Promise<Leaderboard> {
  const { seeds, plugins, ...supervision } = validate(optionsSchema, options);
  const found = await findEntrants(validate(z.array(z.string()), paths, under("paths")), plugins, supervision);
  const entrantsOf = ({ id }: RankedGame): Entrant[] => found.entrants.filter(({ game }) => game === id);
  // With no entry at all, the boards still show the baselines.
  const entered = found.games.filter((game) => entrantsOf(game).some(({ source }) => source));
  const games = entered.length > 0 ? entered : found.games;

  const arenaOf = createArenas(seeds, supervision, onProgress);
  const standings = await Promise.all(games.map((game) => game.ranking.rank(entrantsOf(game), arenaOf(game))));
  const entrants = found.entrants.filter((entrant) => standings.some(({ entered }) => entered.includes(entrant)));
  const boards = standings.flatMap(({ boards }) => boards).map((board) => withMarks(board, entrants));
  // Programs written before the fair rules find the other boards by their places.
  const isFair = (board: Board): boolean => "rules" in board && board.rules === "fair";
  const parts = [boards.filter((board) => !isFair(board)), boards.filter(isFair)];
  return {
    version: 1,
    derny: VERSION,
    boards: parts.flat(),
    acrossSeeds: parts.flatMap((part) => acrossSeeds(entrants, part)),
    entries: entrants.map(entryOf),
    failed: [found, ...standings].flatMap(({ failed }) => failed),
    skipped: [found, ...standings].flatMap(({ skipped }) => skipped),
  };
}
