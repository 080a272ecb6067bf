import { InputError } from "../../env/core/errors.ts";
import { checkDepth } from "../../env/core/validate.ts";
import { variantOf } from "../store/records.ts";
import { parseWrittenSpec } from "./spec.ts";

export type WrittenSpec = ReturnType<typeof parseWrittenSpec>;

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Applies `path=value`. The value is JSON, or else text. */
export function withOverride(spec: WrittenSpec, assignment: string): WrittenSpec {
  const [, path, text] = /^([^=.]+(?:\.[^=.]+)*)=(.*)$/s.exec(assignment) ?? [];
  if (!path) throw new InputError("write it as path=value, such as agent.sigma=0.5");
  const value = parseValue(text);
  checkDepth(value);
  // A key of the grid is itself a dotted path.
  if (path.startsWith("grid.")) {
    return parseWrittenSpec({ ...spec, grid: { ...spec.grid, [path.slice("grid.".length)]: value } });
  }
  const outer = Object.keys(spec.grid).find((axis) => path.startsWith(`${axis}.`));
  if (outer) throw new InputError(`the grid replaces all of "${outer}", so this would have no effect`);
  // Left in the grid, the field would override its override.
  const grid = Object.fromEntries(Object.entries(spec.grid).filter(([axis]) => !`${axis}.`.startsWith(`${path}.`)));
  return parseWrittenSpec(variantOf({ ...spec, grid }, { [path]: value }));
}
