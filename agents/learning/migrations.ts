/**
 * Brings a learner's state from a 0.1.0 checkpoint up to date, in place. A current state is left alone. The learners
 * call these themselves, since their state may lie inside another agent's, such as a league's.
 */
import type { EnvSlot } from "./player.ts";

/** 0.1.0 also stored each slot's index, as `copy`. */
const slotsFrom = (places: EnvSlot[]): EnvSlot[] => places.map(({ episode, actions }) => ({ episode, actions }));

export function migrateDqn(state: {
  envSlots: EnvSlot[];
  place?: EnvSlot;
  replay: { nextObservations: Float32Array; arrivals?: Float32Array };
}): void {
  if (!state.place || !state.replay.arrivals) return;
  state.envSlots = slotsFrom([state.place]);
  state.replay.nextObservations = state.replay.arrivals;
  delete state.place;
  delete state.replay.arrivals;
}

export function migratePpo(state: { envSlots: EnvSlot[]; places?: EnvSlot[] }): void {
  if (!state.places) return;
  state.envSlots = slotsFrom(state.places);
  delete state.places;
}
