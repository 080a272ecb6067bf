/** A duel as the Python package sees it: a batch of two, with a row and a note for each rider. */
import { InputError } from "../../env/core/errors.ts";
import type { Duel, DuelReset, DuelStep } from "../../env/sprint/duel.ts";
import type { BatchResult, ServedBatch } from "./batch.ts";

export function serveDuel(duel: Duel): ServedBatch {
  const riders = duel.possibleAgents;

  function answer(result: DuelReset & Partial<DuelStep>): BatchResult {
    const { observations, rewards, terminations, truncations, infos } = result;
    const rows = riders.flatMap((rider) => [...observations[rider]]);
    const outcomes = [rewards, terminations, truncations].flatMap((values) =>
      riders.map((rider) => Number(values?.[rider] ?? 0)),
    );
    const notes = riders.map((rider, copy) => ({ copy, info: infos[rider] }));
    return { message: { notes }, numbers: Float64Array.of(...rows, ...outcomes) };
  }

  return {
    reset: (args) => answer(duel.reset(args)),
    step(actions) {
      if (actions.length !== riders.length) {
        throw new InputError(`the duel: the actions must be one number for each rider, not ${actions.length} in all`);
      }
      return answer(duel.step({ rider_0: actions[0], rider_1: actions[1] }));
    },
  };
}
