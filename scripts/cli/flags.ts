import { z } from "zod";
import { InputError } from "../../env/core/errors.ts";
import { validate } from "../../env/core/validate.ts";
import { DEFAULT_SMOOTH_M } from "../../env/course/clean.ts";
import { MAX_SMOOTH_M } from "../../env/course/limits.ts";
import { type LoadedCourse, loadCourse } from "../../experiments/games/pacing/load-course.ts";
import { type Flags, valued } from "./command.ts";

export const textFlag = (flags: Flags, name: string): string | undefined => flags[name] as string | undefined;

export function typedNumber(flags: Flags, name: string): number | undefined {
  const text = textFlag(flags, name);
  if (text === undefined) return undefined;
  if (text.trim() === "" || !Number.isFinite(Number(text))) {
    throw new InputError(`--${name} must be a plain number, such as 72.5 or 20000, not "${text}"`);
  }
  return Number(text);
}

export function numberFlag<Schema extends z.ZodType>(flags: Flags, name: string, schema: Schema): z.output<Schema> {
  return validate(schema, typedNumber(flags, name), () => `--${name}`);
}

export function warn(warning: string): void {
  process.stderr.write(`warning: ${warning}\n`);
}

export const COURSE_ARGUMENT = "A GPX, TCX, FIT, CSV or challenge file, or the name of a built-in course";
export const smoothOption = {
  smooth: valued("Smoothing of elevation, as σ in metres; 0 keeps a file's samples", {
    defaultDescription: `${DEFAULT_SMOOTH_M} for a file`,
  }),
};

export async function courseFrom(source: string, flags: Flags): Promise<LoadedCourse> {
  const smoothM = numberFlag(flags, "smooth", z.number().min(0).max(MAX_SMOOTH_M).optional());
  const loaded = await loadCourse(source, { smoothM });
  for (const warning of loaded.warnings) warn(`${source}: ${warning}`);
  return loaded;
}
