import { resolve } from "node:path";
import { z } from "zod";
import { under, validate } from "../env/core/validate.ts";
import { BUILT_IN_COURSES } from "../env/course/built-in.ts";
import { loadCourse } from "./files.ts";
import { parseSpec, type ResolvedSpec, trialsOf, withDefaults } from "./spec.ts";

export interface ResolveOptions {
  /** The folder that a spec's relative paths start from. */
  baseDir?: string;
  /** Hears what was repaired in a course file. */
  onWarning?: (warning: string) => void;
}

const courseFileSchema = z.strictObject({ file: z.string(), smooth: z.number().min(0).optional() });

async function embedCourse(course: unknown, { baseDir = ".", onWarning }: ResolveOptions): Promise<unknown> {
  const reference = typeof course === "string" && course !== "generated" ? { file: course } : course;
  if (!(reference instanceof Object && "file" in reference)) return course;
  const { file, smooth } = validate(courseFileSchema, reference, under("environment", "course"));
  const isName = BUILT_IN_COURSES.includes(file) || /^[\w-]+$/.test(file);
  const loaded = await loadCourse(isName ? file : resolve(baseDir, file), { smoothM: smooth });
  for (const warning of loaded.warnings) onWarning?.(`${file}: ${warning}`);
  return loaded.course;
}

/** Replaces references to files, in the field of a spec at `path` or below it, by what the files hold. */
async function embed(path: string, value: unknown, options: ResolveOptions): Promise<unknown> {
  if (path === "environment.course") return embedCourse(value, options);
  if (path !== "environment" || !(value instanceof Object && "course" in value)) return value;
  return { ...value, course: await embedCourse(value.course, options) };
}

/** Checks every trial of a spec before any runs. Resolving a resolved spec changes nothing. */
export async function resolveSpec(document: unknown, options: ResolveOptions = {}): Promise<ResolvedSpec> {
  const written = parseSpec(document);
  const grid: ResolvedSpec["grid"] = {};
  for (const [path, values] of Object.entries(written.grid)) {
    grid[path] = await Promise.all(values.map((value) => embed(path, value, options)));
  }
  const embedded = async (spec: ResolvedSpec): Promise<ResolvedSpec> =>
    parseSpec({ ...spec, grid, environment: await embed("environment", spec.environment, options) });
  let spec = await embedded(written);
  // One agent's or environment's defaults would be unknown keys to another.
  if (!("agent.type" in grid || "environment.id" in grid)) spec = await embedded(withDefaults(spec));
  trialsOf(spec);
  return spec;
}
