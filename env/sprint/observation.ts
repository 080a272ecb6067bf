/** The named numbers that a sprint policy or a learner sees. */

import { type Box, box, type Typical } from "../core/spaces.ts";
import type { Rules } from "./constants.ts";

type Range = readonly [low: number, high: number];
const ANY: Range = [-Infinity, Infinity];
const POSITIVE: Range = [0, Infinity];
const SHARE: Range = [0, 1];
const SIGN: Range = [-1, 1];

/** Each entry's bounds, and the centre and spread of its usual values. */
const ENTRIES = {
  speed: [POSITIVE, [13, 3]], // m/s
  wPrime: [SHARE, [0.7, 0.25]], // share left
  gap: [ANY, [0, 1.5]], // m ahead of the other rider
  distanceLeft: [ANY, [200, 100]], // m
  closingSpeed: [ANY, [0, 0.5]], // m/s faster than the other rider
  lane: [POSITIVE, [1, 1.5]], // m up the track
  rivalLane: [POSITIVE, [1, 1.5]],
  across: [ANY, [0, 0.7]], // m above the other rider
  lapPlace: [SHARE, [0.5, 0.3]], // share of the half lap behind: a turn, then a straight
  turn: [SHARE, [0.5, 0.5]], // 0 on a straight, 1 in a turn
  time: [POSITIVE, [20, 20]], // s
} satisfies Record<string, [Range, Typical]>;

const FAIR_ENTRIES = {
  effort: [SIGN, [0, 1]], // the keys held: 1 for gas, −1 for ease
  steer: [SIGN, [0, 1]], // the keys held: 1 for up, −1 for down
  refused: [SHARE, [0, 1]], // 1 if steering was refused in the last tenth of a second
  blocked: [SHARE, [0, 1]], // 1 if against a wheel in the last tenth of a second
  rivalAcceleration: [ANY, [0, 0.7]], // m/s²
  rivalSteer: [ANY, [0, 1.5]], // m/s up the track
} satisfies Record<string, [Range, Typical]>;

/** Where riders differ. The last three are what it would take for your own legs to ride as the other rider is seen to. */
const OPEN_ENTRIES = {
  peakPower: [POSITIVE, [1550, 350]], // W
  fullWPrime: [POSITIVE, [20_000, 5000]], // J
  cp: [POSITIVE, [340, 70]], // W
  mass: [POSITIVE, [83, 11]], // kg
  cda: [POSITIVE, [0.26, 0.025]], // m²
  rivalPower: [POSITIVE, [0.3, 0.3]], // as a share of your peak power
  rivalPeakPower: [POSITIVE, [0.9, 0.25]], // the most of that so far
  rivalWPrime: [
    [-Infinity, 1],
    [0.7, 0.25],
  ], // the share of your W′ that would be left
} satisfies Record<string, [Range, Typical]>;

/** With `showsLegs`: each of the other rider's numbers, over yours. */
const SHOWN_ENTRIES = {
  peakPowerRatio: [POSITIVE, [1, 0.2]],
  wPrimeRatio: [POSITIVE, [1, 0.3]],
  cpRatio: [POSITIVE, [1, 0.15]],
  massRatio: [POSITIVE, [1, 0.2]],
  cdaRatio: [POSITIVE, [1, 0.12]],
} satisfies Record<string, [Range, Typical]>;

export type SprintObservation = Record<keyof typeof ENTRIES, number> &
  Partial<Record<keyof (typeof FAIR_ENTRIES & typeof OPEN_ENTRIES & typeof SHOWN_ENTRIES), number>>;

function spaceOf(entries: Record<string, [Range, Typical]>): Box {
  const pairs = Object.entries(entries);
  return box(
    Object.fromEntries(pairs.map(([name, [range]]) => [name, range])),
    Object.fromEntries(pairs.map(([name, [, typical]]) => [name, typical])),
  );
}

// Whole bikes keep riders further apart, and they pass each other faster.
const ALL_FAIR = { ...ENTRIES, gap: [ANY, [0, 3]], closingSpeed: [ANY, [0, 1]], ...FAIR_ENTRIES } satisfies Record<
  string,
  [Range, Typical]
>;

/** Each begins with the entries of the one before. */
export const OBSERVATION_SPACES = {
  original: spaceOf(ENTRIES),
  fair: spaceOf(ALL_FAIR),
  open: spaceOf({ ...ALL_FAIR, ...OPEN_ENTRIES }),
  shown: spaceOf({ ...ALL_FAIR, ...OPEN_ENTRIES, ...SHOWN_ENTRIES }),
};

export function observationSpaceOf(race: { rules: Rules; riders?: unknown; showsLegs?: boolean }): Box {
  return OBSERVATION_SPACES[race.showsLegs ? "shown" : race.riders ? "open" : race.rules];
}

const ALL_NAMES = OBSERVATION_SPACES.shown.names as readonly (keyof SprintObservation)[];
export const [FAIR_WIDTH, OPEN_WIDTH] = [OBSERVATION_SPACES.fair.names.length, OBSERVATION_SPACES.open.names.length];

/** Names the first `width` entries of a row. Most are spelled out, since policies ask for millions and a loop is slow. */
export function nameObservation(row: Float64Array, width: number): SprintObservation {
  const speed = row[0];
  const wPrime = row[1];
  const gap = row[2];
  const distanceLeft = row[3];
  const closingSpeed = row[4];
  const lane = row[5];
  const rivalLane = row[6];
  const across = row[7];
  const lapPlace = row[8];
  const turn = row[9];
  const time = row[10];
  if (width < FAIR_WIDTH)
    return { speed, wPrime, gap, distanceLeft, closingSpeed, lane, rivalLane, across, lapPlace, turn, time };
  const named: SprintObservation = {
    speed,
    wPrime,
    gap,
    distanceLeft,
    closingSpeed,
    lane,
    rivalLane,
    across,
    lapPlace,
    turn,
    time,
    effort: row[11],
    steer: row[12],
    refused: row[13],
    blocked: row[14],
    rivalAcceleration: row[15],
    rivalSteer: row[16],
  };
  for (let i = FAIR_WIDTH; i < width; i++) named[ALL_NAMES[i]] = row[i];
  return named;
}
