/** Races between two riders, on each seed from both starts. Drawn legs go with the start, so they swap too. */
import { InputError } from "../../../../env/core/errors.ts";
import { type SeedRange, seedsIn } from "../../../../env/core/random.ts";
import { type Rules, TICKS_PER_DECISION } from "../../../../env/sprint/constants.ts";
import type { FairMind } from "../../../../env/sprint/fair/mind.ts";
import { finishRace, holdKeys, type Race } from "../../../../env/sprint/race.ts";
import { isSeeded, mindOf, type SeededRival } from "../../../../env/sprint/seeded.ts";
import { STARTS, type Start } from "../../../../env/sprint/setup.ts";
import type { MatchKind, Player } from "../../ranking.ts";
import { JITTER } from "../exploit/responses.ts";
import { asRival, checkRaceRepeats, finiteMargin, readsOthersLegs, withRace } from "../races.ts";
import { coinsOf, riderOf } from "./riding.ts";

/** The first rider's margin on each seed, from each of its starts. */
export type Margins = Record<Start, number[]>;

const seededAs = ({ name, isBaseline }: Player): SeededRival | undefined =>
  isBaseline && isSeeded(name) ? name : undefined;

/** Under the fair rules a seeded rival presses keys, so it can ride in your place too. */
function finishAsSeeded(race: Race, rival: SeededRival): Race {
  const mind = mindOf(rival, race.hidden.seed, "fair") as FairMind;
  while (!race.done) {
    holdKeys(race, mind.decide(race.you, race.hidden.rival, race.tick, race.reactionTicks), TICKS_PER_DECISION);
  }
  return race;
}

export const MEETING: MatchKind<{ rules: Rules; seeds: SeedRange; riders?: "drawn" }, Margins> = {
  name: "meeting",
  run({ rules, seeds, riders }, players) {
    if (!players[0].isBaseline && readsOthersLegs(players[0].policy))
      throw new InputError("it reads the other rider's legs, which no board shows");
    const [rider, opponent] = players.map((player) => riderOf(player, rules));
    const [seeded, rival = asRival(opponent)] = players.map(seededAs);
    const raceOn = (seed: number, start: Start) => ({
      rules,
      riders,
      rival,
      jitter: JITTER,
      seed,
      start,
      coins: coinsOf(seed),
    });
    // Between two entries, the one that ran last would be blamed for the other's fault. Each has met a baseline before.
    if (players[0].isBaseline !== players[1].isBaseline) checkRaceRepeats(rider, raceOn(seeds.first, "lead"));
    const marginOf = (race: Race): number =>
      finiteMargin(seeded ? finishAsSeeded(race, seeded) : finishRace(race, rider.policy));
    const [lead, follow] = STARTS.map((start) =>
      seedsIn(seeds).map((seed) => withRace(rider.name, raceOn(seed, start), marginOf)),
    );
    return { lead, follow };
  },
};
