import { mapShared } from "../../../agents/team.ts";
import { mean, sum } from "../../../env/core/math.ts";
import { seedsIn } from "../../../env/core/random.ts";
import type { Rules } from "../../../env/sprint/constants.ts";
import { drawLineup, type Lineup, raceOptionsOf, type SprintOptions } from "../../../env/sprint/options.ts";
import { SEEDED_RIVALS } from "../../../env/sprint/seeded.ts";
import { STARTS } from "../../../env/sprint/setup.ts";
import type { SprintPolicy } from "../../../env/sprint/view.ts";
import type { Scorer } from "../game.ts";
import { checkedScorer } from "../repeatable.ts";
import { checkRaceRepeats, marginsOf, tally } from "./races.ts";

/** The spec's own lineups, and then, with no weight, those of the seeded rivals and starts that it left out. */
function testedLineups(rules: Rules, { rivals }: SprintOptions): Lineup[] {
  const seeded = STARTS.flatMap((start) => SEEDED_RIVALS[rules].map((rival) => ({ rival, start, legs: 1, weight: 0 })));
  const isSame = (a: Lineup, b: Lineup): boolean => a.rival === b.rival && a.start === b.start && a.legs === b.legs;
  return [...rivals, ...seeded.filter((lineup) => !rivals.some((own) => isSame(own, lineup)))];
}

export function sprintScorer(rules: Rules, options: SprintOptions, name: string): Scorer {
  const margins = (policy: unknown, lineup: Lineup, seeds: number[]): number[] =>
    marginsOf({ name, policy: policy as SprintPolicy }, raceOptionsOf(rules, options, lineup), seeds);
  const scorer: Scorer = {
    async score(policy, seeds, team) {
      const race = (seed: number): number[] => margins(policy, drawLineup(options, seed), [seed]);
      return mean(await mapShared(team, seedsIn(seeds), (some) => some.flatMap(race)));
    },
    async test(policy, seeds, team) {
      const lineups = [];
      for (const lineup of testedLineups(rules, options)) {
        const rival = typeof lineup.rival === "function" ? lineup.rival.name : String(lineup.rival);
        const all = await mapShared(team, seedsIn(seeds), (some) => margins(policy, lineup, some));
        lineups.push({ ...lineup, rival, ...tally(all) });
      }
      const total = sum(lineups.map(({ weight, meanMargin }) => weight * meanMargin));
      return { kind: "sprint", score: total / sum(lineups.map(({ weight }) => weight)), lineups };
    },
  };
  return checkedScorer(scorer, (policy, seed) => {
    const race = { ...raceOptionsOf(rules, options, drawLineup(options, seed)), seed };
    checkRaceRepeats({ name, policy: policy as SprintPolicy }, race);
  });
}
