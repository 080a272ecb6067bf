/** Finds how a stored network acts by watching it, since its file may come without its data. */

import type { Policy } from "../../../agents/export/source.ts";
import { isForOpenSprint, rulesOf } from "../../../env/sprint/ids.ts";
import { KEYS } from "../../../env/sprint/input.ts";
import { createRace, finishRace } from "../../../env/sprint/race.ts";
import type { SprintPolicy } from "../../../env/sprint/view.ts";

/** The longest that an environment lets a network hold its keys. */
const MOST_TICKS = 240;

export function actingOf(stored: Policy): { options: { ticksPerDecision?: number }; samples: boolean } {
  const policy = stored as SprintPolicy;
  const id = stored.about?.environment;
  const race = createRace({ rules: rulesOf(id), ...(isForOpenSprint(stored) && { riders: {}, showsLegs: true }) });
  const [first, lastInput] = [{ ...race.view }, Object.freeze({ ...KEYS[0] })];
  // Between its decisions, a network hands back its last input.
  const ticks = Array.from({ length: MOST_TICKS }, (_, i) => i + 1);
  const ticksPerDecision = ticks.find((tick) => policy({ ...first, tick, lastInput }) !== lastInput);
  let samples = false;
  finishRace(race, (view) => {
    const input = policy(view);
    samples ||= policy({ ...view, coin: 1 - view.coin }) !== input;
    return input;
  });
  return { options: { ...(ticksPerDecision && { ticksPerDecision }) }, samples };
}
