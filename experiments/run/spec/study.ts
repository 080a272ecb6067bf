/** Checks a study's space before its first trial, and gives the spec that it ends with. */

import { InputError, messageOf } from "../../../env/core/errors.ts";
import type { RunRecord } from "../../store/records.ts";
import { type ResolvedSpec, variantOf } from "../../store/spec.ts";
import type { Axis, Settings } from "../../store/study.ts";
import { valueAt } from "../tuning/space.ts";
import { firstSettings, specAt } from "./trials.ts";

/** The file in a study's folder that holds its best settings, as a spec. */
export const BEST_SPEC = "best.json";

/** Run by itself, it gives the study's own last trials. */
export const bestSpecOf = ({ spec, result }: RunRecord): ResolvedSpec => specAt(spec, result.study?.best ?? {});

/** Both ends of a range, and a place between them whose value is unlikely to be whole by chance. */
const PROBED_PLACES = [0, 1, 0.381966];

function faultOf(spec: ResolvedSpec, settings: Settings): string | undefined {
  try {
    specAt(spec, settings);
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return messageOf(error);
    throw error;
  }
}

/** A field that has no default needs no value in the spec if the study searches it. */
export function withRequiredFields(spec: ResolvedSpec): ResolvedSpec {
  for (const [path, value] of Object.entries(firstSettings(spec))) {
    if (faultOf(spec, {}) === `${path} is missing`) return withRequiredFields(variantOf(spec, { [path]: value }));
  }
  return spec;
}

const probesOf = (axis: Axis): unknown[] =>
  Array.isArray(axis) ? axis : PROBED_PLACES.map((place) => valueAt(axis, place));

/** Refuses a space with a value that its field can never take. Two values that clash only fail their own trial. */
export function checkSpace(spec: ResolvedSpec): void {
  if (Object.keys(spec.grid).length > 0) {
    throw new InputError("a study cannot have a grid; move its lists into tune.space, where they are choices");
  }
  const first = firstSettings(spec);
  const axes = Object.entries(spec.tune?.space ?? {});
  for (const [path] of axes) {
    if (/^(name|version|seeds|grid|arms?|plugins|recipes|tune|evaluation)(\.|$)/.test(path)) {
      throw new InputError(`tune.space cannot vary "${path}", which belongs to the whole study`);
    }
    const outer = axes.find(
      ([other], i) => path.startsWith(`${other}.`) && i > axes.findIndex(([own]) => own === path),
    );
    if (outer) throw new InputError(`in tune.space, "${outer[0]}" replaces "${path}"; put it first`);
  }
  for (const [path, axis] of axes) {
    for (const value of probesOf(axis)) {
      const fault = faultOf(spec, { ...first, [path]: value });
      if (!fault || !faultOf(spec, { [path]: value })) continue;
      const advice = fault.includes("whole number") && !Array.isArray(axis) ? '; give its range "integer": true' : "";
      throw new InputError(`in tune.space: ${fault}${advice}`);
    }
  }
}
