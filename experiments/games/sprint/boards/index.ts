import { keysOf } from "../../../../env/sprint/input.ts";
import { createRace } from "../../../../env/sprint/race.ts";
import type { SprintPolicy } from "../../../../env/sprint/view.ts";
import { rideContests } from "../../../analysis/leaderboard/fields.ts";
import type { Ranking } from "../../../analysis/leaderboard/ranking.ts";
import { AGAINST_RIVAL, rivalContests, rivalRows } from "./by-rival.ts";
import { EXPLOITING, exploitabilities, respondsTo } from "./responses.ts";
import { MEETING, roundRobin } from "./round-robin.ts";

export const SPRINT_RANKING: Ranking = {
  plays: [AGAINST_RIVAL, MEETING, EXPLOITING],

  async rank(entrants, arena) {
    const responses = entrants.filter(respondsTo);
    const competitors = entrants.filter((entrant) => !responses.includes(entrant));
    const { contests, entered, failed } = await rideContests(
      arena,
      AGAINST_RIVAL,
      competitors,
      rivalContests(arena.seeds),
    );
    const finishers = entered.filter(({ id }) => !failed.some(({ entry }) => entry === id));
    const [exploited, meetings] = await Promise.all([
      exploitabilities(finishers, responses, arena),
      roundRobin(finishers, arena),
    ]);
    const byRival = contests.map(({ contest, field, failed }) => ({
      ...contest,
      rows: rivalRows(field, exploited.byEntry),
      failed,
    }));
    return { boards: [...byRival, meetings], entered, failed, skipped: exploited.skipped };
  },

  tryFirstMove(policy) {
    keysOf((policy as SprintPolicy)(createRace().view));
    return "Sprint-v1";
  },
};
