export { CONSTANTS, DT, type SprintConstants } from "./constants.ts";
export { aeroDrag, draftOn, holdPower, maxPower } from "./formulas.ts";
export { KEYS, type SprintInput } from "./input.ts";
export { POLICIES } from "./policies.ts";
export { createRace, type Race, type RaceOptions, type RaceSummary, stepRace, summary } from "./race.ts";
export type { Ledger } from "./rider.ts";
export { runSolo, type SoloOptions } from "./solo.ts";
export { turnFactor } from "./track.ts";
export type { SprintObservation, SprintPolicy, SprintView } from "./view.ts";
