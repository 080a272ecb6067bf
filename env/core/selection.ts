/** Which entries of an observation an agent sees, and on what scale. */
import { z } from "zod";
import { InputError } from "./errors.ts";
import { type Box, typicalOf } from "./spaces.ts";
import { under, unknownName, validate } from "./validate.ts";

/**
 * An entry on a scale of your own. A network clips its inputs a few spreads from the centre, so a small spread shows it
 * on which side of a threshold the entry lies. It would need very large weights to learn so sharp a step.
 */
export const closeUpSchema = z.strictObject({
  name: z.string().describe("The observation"),
  centre: z.number().describe("The value that a network sees as 0"),
  spread: z.number().positive().describe("The change that a network sees as 1"),
});

export type CloseUp = z.output<typeof closeUpSchema>;

/** An entry by its name, or a close-up of one. */
export type Selected = string | CloseUp;

/** The space of only the chosen entries, and the index that each has in `full`. */
export function selectEntries(full: Box, chosen: readonly Selected[]): { observationSpace: Box; indices: number[] } {
  if (chosen.length === 0) throw new InputError(`select at least one observation from ${full.names.join(", ")}`);
  const closeUps = chosen.map((entry, i) =>
    typeof entry === "object" ? validate(closeUpSchema, entry, under("observations", i)) : undefined,
  );
  const indices = chosen.map((entry, position) => {
    const name = typeof entry === "object" ? entry.name : entry;
    if (!full.names.includes(name)) throw unknownName("observation", name, full.names);
    if (!closeUps[position] && chosen.indexOf(name) < position) {
      throw new InputError(`the observation "${name}" is selected twice`);
    }
    return full.names.indexOf(name);
  });
  const pick = <T>(values: ArrayLike<T>): T[] => indices.map((i) => values[i]);
  const typical = pick(typicalOf(full)).map((usual, i) => {
    const closeUp = closeUps[i];
    return closeUp ? ([closeUp.centre, closeUp.spread] as const) : usual;
  });
  const observationSpace: Box = {
    kind: "box",
    names: pick(full.names),
    low: pick(full.low),
    high: pick(full.high),
    ...((full.typical || closeUps.some(Boolean)) && { typical }),
  };
  return { observationSpace, indices };
}
