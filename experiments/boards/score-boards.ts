/** The boards of a plug-in's game: the mean score of each policy in an environment. */
import type { Env } from "../../env/core/env.ts";
import { InputError } from "../../env/core/errors.ts";
import { mean } from "../../env/core/math.ts";
import { firstSeeds, type SeedRange, seedsIn, TEST_SEEDS } from "../../env/core/random.ts";
import { bootstrapMean, pairedDifference } from "../../env/core/statistics.ts";
import { make } from "../../env/index.ts";
import { type Ride, ranked, rideContests, type Unridden } from "../games/contests.ts";
import { type ActionPolicy, checkEpisodeRepeats, episodeScore } from "../games/episodes.ts";
import type { GameBoard } from "../games/game.ts";
import type { Entrant, MatchKind, Ranking } from "../games/ranking.ts";
import type { ScoreBoard, ScoreRow } from "../store/leaderboard.ts";

type Contest = Unridden<ScoreBoard>;

export const EPISODES: MatchKind<Contest, number[]> = {
  name: "episodes",
  run({ environment: { id, ...options }, seeds }, [{ policy }]) {
    const makeEnv = (): Env => make(id, options);
    checkEpisodeRepeats(makeEnv, policy as ActionPolicy, seeds.first);
    const env = makeEnv();
    return seedsIn(seeds).map((seed) => {
      const score = episodeScore(env, policy as ActionPolicy, seed);
      if (!Number.isFinite(score)) throw new InputError(`its score on seed ${seed} is ${score}`);
      return score;
    });
  },
};

function rowsOf(rides: readonly Ride<number[]>[]): ScoreRow[] {
  return ranked(rides.map((ride) => ({ ...ride, score: mean(ride.result) }))).map(({ result, ...row }, i, all) => ({
    ...row,
    meanScore: bootstrapMean(result),
    overNext: i + 1 < all.length ? pairedDifference(result, all[i + 1].result) : null,
  }));
}

const takesPart = ({ environment }: Entrant, contest: Contest): boolean =>
  environment === undefined || environment === contest.environment.id;

export function scoreRanking(game: string, boards: readonly GameBoard[]): Ranking {
  const contestsOn = (seeds: SeedRange = TEST_SEEDS): Contest[] =>
    boards.map(({ name, environment, episodes = Infinity }) => {
      return { kind: "score", game, id: `${game}: ${name}`, environment, seeds: firstSeeds(seeds, episodes) };
    });
  return {
    boardsFor: (_, seeds) => contestsOn(seeds),
    async rank(entrants, arena) {
      const ridden = await rideContests(arena, EPISODES, entrants, contestsOn(arena.seeds), takesPart);
      const absent = ridden.boardless.filter(({ source }) => source);
      return {
        boards: ridden.contests.map(({ contest, rides, failed }) => ({ ...contest, rows: rowsOf(rides), failed })),
        entered: ridden.entered,
        failed: ridden.failed,
        skipped: absent.map(({ id, environment }) => ({ entry: id, cause: `${environment} has no board` })),
      };
    },
  };
}
