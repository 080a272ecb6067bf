import { mean } from "../../../../env/core/math.ts";
import { TEST_SEEDS } from "../../../../env/core/random.ts";
import { DT, KMH } from "../../../../env/sprint/constants.ts";
import { POLICIES, SCRIPTS, type ScriptName } from "../../../../env/sprint/policies.ts";
import { createRace, finishRace, marginOf, stepRace, summary } from "../../../../env/sprint/race.ts";
import { drawPersonality, type Personality } from "../../../../env/sprint/rival.ts";
import { type Figure, figure } from "./figure.ts";

const seedsUpTo = (count: number): number[] => Array.from({ length: count }, (_, seed) => seed);
const SEEDS = seedsUpTo(16);
const JUMP_AT_M = 170;
const CLIMBING: ScriptName[] = ["climb-and-dive", "balustrade-dive"];

const marginsOf = (name: ScriptName): number[] =>
  SEEDS.map((seed) => marginOf(finishRace(createRace({ seed }), POLICIES[name])));
const winsOf = (name: ScriptName): number => marginsOf(name).filter((margin) => margin > 0).length;

function leadAndJump(seed: number) {
  const race = createRace({ seed });
  const policy = POLICIES["lead-and-jump"];
  const extraStartM = race.you.position - race.rival.position;
  while (race.you.distanceLeft > JUMP_AT_M) stepRace(race, DT, policy(race.view));
  const savedBefore = summary(race).rival.saved;
  while (race.you.distanceLeft > 0) stepRace(race, DT, policy(race.view));
  const leadM = race.you.position - race.rival.position;
  const { you, rival } = summary(finishRace(race, policy));
  return { you, rival, margin: marginOf(race), leadM, extraStartM, savedBefore };
}

/** How many pairs of a climbing script and a level one have the climber ahead, by mean margin. */
function climbsAhead(): number {
  const meansOf = (names: ScriptName[]): number[] => names.map((name) => mean(marginsOf(name)));
  const level = meansOf(SCRIPTS.original.filter((name) => !CLIMBING.includes(name)));
  return meansOf(CLIMBING).flatMap((climbing) => level.filter((margin) => climbing >= margin)).length;
}

/** The source prints the ledger of one race, whose rival is unknown. These are means over sixteen. */
export function raceFigures(): Figure[] {
  const races = SEEDS.map(leadAndJump);
  type Reading = (race: (typeof races)[number]) => number;
  const average = (read: Reading): number => mean(races.map(read));
  const kj = (read: Reading): number => average(read) / 1000;
  const [you, rival] = (["you", "rival"] as const).map((rider) => ({
    time: average((race) => race[rider].time as number),
    led: average((race) => race[rider].metresLed),
    work: kj((race) => race[rider].work),
    saved: kj((race) => race[rider].saved),
    wPrimeLeft: kj((race) => race[rider].wPrimeLeft),
  }));
  const savedBefore = kj((race) => race.savedBefore);
  const [leadM, extraStartM] = [average((race) => race.leadM), average((race) => race.extraStartM)];
  return [
    figure("Race time: you", "36.611", "s", you.time, 0.3),
    figure("Race time: rival", "36.682", "s", rival.time, 0.3),
    figure("Winning margin", "0.071", "s", rival.time - you.time),
    figure("Lead at the line", "1.2", "m", leadM),
    figure("Work: you", "24.1", "kJ", you.work, 1),
    figure("Work: rival", "21.6", "kJ", rival.work, 1),
    figure("W′ left: you", "8.0", "kJ", you.wPrimeLeft, 0.7),
    figure("W′ left: rival", "8.4", "kJ", rival.wPrimeLeft, 0.7),
    figure("Saved by the wheel: you", "1.7", "kJ", you.saved),
    figure("Saved by the wheel: rival", "3.8", "kJ", rival.saved),
    figure("Metres led: you", "406", "m", you.led),
    figure("Metres led: rival", "94", "m", rival.led),
    figure("Share of the race led", "81", "%", (100 * you.led) / (you.led + rival.led)),
    figure("Rival's mean saving", "3.71", "kJ", rival.saved, 0.4),
    figure("Rival's mean saving before the sprint", "2.79", "kJ", savedBefore, 0.4),
    figure("Rival's mean saving in the sprint", "0.92", "kJ", rival.saved - savedBefore),
    figure("Rival's saving banked after the jump", "0.8", "kJ", rival.saved - savedBefore),
    figure("Extra distance for the second rider", "1.1", "m", extraStartM),
    figure("Wins of 16, leading at 46 km/h", "16", "", winsOf("lead-and-jump"), 4),
    figure("Wins of 16, leading at 58 km/h", "0", "", winsOf("lead-fast"), 0),
    figure("Pairs of scripts with the climber ahead", "0", "", climbsAhead(), 0),
  ];
}

export function rivalFigures(): Figure[] {
  const personalities = seedsUpTo(TEST_SEEDS.count).map((seed) => drawPersonality(seed, "standard"));
  const range = (name: string, low: string, high: string, unit: string, read: (of: Personality) => number) => [
    figure(`${name}: least`, low, unit, Math.min(...personalities.map(read))),
    figure(`${name}: most`, high, unit, Math.max(...personalities.map(read))),
  ];
  return [
    ...range("Rival's jump distance", "72", "114", "m", ({ jumpAtM }) => jumpAtM),
    ...range("Rival's reaction", "0.20", "0.32", "s", ({ reactionSeconds }) => reactionSeconds),
    ...range("Rival's leading speed", "46", "49", "km/h", ({ leadSpeed }) => leadSpeed / KMH),
  ];
}
