import { createStream, integer } from "../../../env/core/random.ts";
import { createRace, DT, KEYS, stepRace, summary } from "../../../env/sprint/index.ts";

export const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

/** Rides a whole race. `watch` gets it after every step. */
export function ride(options, policy, watch = (_race) => {}) {
  const race = createRace(options);
  while (!race.done) {
    stepRace(race, DT, policy(race.view));
    watch(race);
  }
  return { race, ...summary(race) };
}

/** Steps until `isOver`, and fails if the race ends first. */
export function rideUntil(race, policy, isOver) {
  while (!isOver(race)) {
    if (race.done) throw new Error("the race ended first");
    stepRace(race, DT, policy(race.view));
  }
  return race;
}

/** A policy that holds each random key combination for `ticks`. It keeps no state, so it can ride either side. */
export function randomKeys(seed, ticks) {
  const stream = createStream(seed, "keys");
  const keys = seeds(256).map(() => KEYS[integer(stream, KEYS.length)]);
  return ({ tick }) => keys[Math.floor(tick / ticks) % keys.length];
}

export const noKeys = () => ({});
export const gapOf = (race) => race.you.position - race.hidden.rival.position;
export const acrossOf = (race) => race.you.lane - race.hidden.rival.lane;
export const overlaps = (race) => Math.abs(gapOf(race)) < 0.3 - 1e-9 && Math.abs(acrossOf(race)) < 0.5 - 1e-9;

/** Joules put in, less joules accounted for. */
export const imbalance = (ledger) =>
  ledger.work +
  ledger.floorEnergy -
  (ledger.drivetrainEnergy + ledger.dragEnergy + ledger.rollingEnergy) -
  (ledger.potentialEnergy + ledger.kineticEnergy + ledger.blockedEnergy);
