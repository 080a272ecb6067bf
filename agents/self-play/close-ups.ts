import { type CloseUp, selectEntries } from "../../env/core/selection.ts";
import type { Duels } from "./duels.ts";

/** The same games, in which a player sees the close-ups after all its usual observations. */
export function withCloseUps(duels: Duels, closeUps: readonly CloseUp[]): Duels {
  const { names } = duels.observationSpace;
  const { observationSpace, indices } = selectEntries(duels.observationSpace, [...names, ...closeUps]);
  return {
    observationSpace,
    actionSpace: duels.actionSpace,
    secretWidth: duels.secretWidth,
    beatsPerDecision: duels.beatsPerDecision,
    usualBeats: duels.usualBeats,
    start: duels.start.bind(duels),
    step: duels.step.bind(duels),
    reveal: duels.reveal.bind(duels),
    isOver: duels.isOver.bind(duels),
    earned: duels.earned.bind(duels),
    score: duels.score.bind(duels),
    observe(table, seat, out) {
      duels.observe(table, seat, out);
      for (let i = names.length; i < indices.length; i++) out[i] = out[indices[i]];
    },
  };
}
