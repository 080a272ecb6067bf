import { InputError } from "../../../env/core/errors.ts";
import { checkDepth } from "../../../env/core/validate.ts";
import { parseWrittenSpec, variantOf } from "../../store/spec.ts";
import { flatArms } from "./arms.ts";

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
  if (path.startsWith("tune.space.")) {
    const space = { ...spec.tune?.space, [path.slice("tune.space.".length)]: value };
    return parseWrittenSpec({ ...spec, tune: { ...spec.tune, space } });
  }
  // Left among the axes, the field would override its override.
  const without = (axes: object, owner: string): object => {
    const outer = Object.keys(axes).find((axis) => path.startsWith(`${axis}.`));
    if (outer) throw new InputError(`${owner} replaces all of "${outer}", so this would have no effect`);
    return Object.fromEntries(Object.entries(axes).filter(([axis]) => !`${axis}.`.startsWith(`${path}.`)));
  };
  const study = spec.tune && { tune: { ...spec.tune, space: without(spec.tune.space, "the study") } };
  const arms = Object.entries(flatArms(spec.arms) ?? {}).map(([name, arm]) => [
    name,
    without(arm, `the arm "${name}"`),
  ]);
  const left = { grid: without(spec.grid, "the grid"), ...study, ...(spec.arms && { arms: Object.fromEntries(arms) }) };
  return parseWrittenSpec(variantOf({ ...spec, ...left }, { [path]: value }));
}
