import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../../env/core/errors.ts";
import { under, validate } from "../../env/core/validate.ts";
import { BUILT_IN_COURSES } from "../../env/course/built-in.ts";
import { loadCourse, readBytes } from "../store/files.ts";
import { type CodeFile, type CodePaths, codeFileAt, loadPolicy, splitReference } from "./code.ts";
import { loadPlugins } from "./plugins.ts";
import {
  agentWithDefaults,
  codeFileSchema,
  environmentWithDefaults,
  parseSpec,
  parseWrittenSpec,
  type ResolvedSpec,
  trialsOf,
} from "./spec.ts";

export interface ResolveOptions {
  /** The folder that a spec's relative paths start from. */
  baseDir?: string;
  /** Hears what was repaired in a course file. */
  onWarning?: (warning: string) => void;
}

interface Context extends ResolveOptions {
  baseDir: string;
  code: CodePaths;
}

export const courseFileSchema = z.strictObject({ file: z.string(), smooth: z.number().min(0).optional() });

async function embedCourse(course: unknown, { baseDir, onWarning }: Context): Promise<unknown> {
  const reference = typeof course === "string" && course !== "generated" ? { file: course } : course;
  if (!(reference instanceof Object && "file" in reference)) return course;
  const { file, smooth } = validate(courseFileSchema, reference, under("environment", "course"));
  const isName = BUILT_IN_COURSES.includes(file) || /^[\w-]+$/.test(file);
  const loaded = await loadCourse(isName ? file : resolve(baseDir, file), { smoothM: smooth });
  for (const warning of loaded.warnings) onWarning?.(`${file}: ${warning}`);
  return loaded.course;
}

/** Where a run folder keeps its copy of a file. */
export const storedCodePath = (dir: string, { file, sha256 }: CodeFile): string =>
  join(dir, "code", sha256.slice(0, 12), basename(file));

/** Notes where a file is. A resolved spec has only its name and hash: it lies in the run's folder, or beside the spec. */
function findCode(reference: string | CodeFile, { baseDir, code }: Context): CodeFile {
  if (typeof reference === "string") {
    const path = resolve(baseDir, reference);
    const found = codeFileAt(path);
    code[found.sha256] = path;
    return found;
  }
  const { file, sha256 } = reference;
  const places = [code[sha256], resolve(baseDir, basename(file)), resolve(storedCodePath(baseDir, reference))];
  const path = places.find((place) => place && existsSync(place) && codeFileAt(place).sha256 === sha256);
  if (!path) throw new InputError(`${baseDir} has no ${file} with the hash that the spec names, ${sha256}`);
  code[sha256] = path;
  return reference;
}

async function embedRival(rival: unknown, context: Context): Promise<unknown> {
  if (typeof rival === "function") throw new InputError('a spec is data: name a rival as "file.mjs#name"');
  const stored = codeFileSchema.loose().safeParse(rival);
  if (stored.success) return findCode(stored.data, context);
  const reference = typeof rival === "string" ? splitReference(rival) : undefined;
  if (!reference) return rival;
  const file = findCode(reference.path, context);
  return { ...file, policy: (await loadPolicy(context.code[file.sha256], reference.name)).name };
}

async function embedStart(startFrom: unknown, { baseDir }: Context): Promise<unknown> {
  if (typeof startFrom !== "string") return startFrom;
  const reference = splitReference(startFrom);
  if (!reference) throw new InputError(`startFrom must be like "policies.mjs#name", not "${startFrom}"`);
  const { name, policy } = await loadPolicy(resolve(baseDir, reference.path), reference.name);
  if (!policy.parameters) throw new InputError(`startFrom: "${name}" holds no searched or learned parameters`);
  return { name, parameters: policy.parameters };
}

/** The fields that may name a file. A list's members share its path. */
const EMBEDDERS: Record<string, (value: unknown, context: Context) => Promise<unknown>> = {
  "environment.course": embedCourse,
  "environment.rivals.rival": embedRival,
  startFrom: embedStart,
};

/** Replaces references to files, in the field at `path` or below it, by what the files hold or by their hashes. */
async function embed(path: string, value: unknown, context: Context): Promise<unknown> {
  if (Object.hasOwn(EMBEDDERS, path)) return EMBEDDERS[path](value, context);
  const prefix = path && `${path}.`;
  if (!(value instanceof Object && Object.keys(EMBEDDERS).some((field) => field.startsWith(prefix)))) return value;
  if (Array.isArray(value)) return Promise.all(value.map((member) => embed(path, member, context)));
  const fields = Object.entries(value).map(async ([key, field]) => [key, await embed(prefix + key, field, context)]);
  return Object.fromEntries(await Promise.all(fields));
}

function warnOfLocalImport(path: string, { onWarning }: Context): void {
  const [, imported] = /\b(?:from|import)[\s(]*["'](\.\.?\/[^"']*)/.exec(Buffer.from(readBytes(path)).toString()) ?? [];
  if (imported) onWarning?.(`${path} imports ${imported}, which the run does not store; it will not reproduce`);
}

/** Checks every trial of a spec before any runs. Resolving a resolved spec changes nothing. */
export async function resolveSpec(
  document: unknown,
  options: ResolveOptions = {},
): Promise<{ spec: ResolvedSpec; code: CodePaths }> {
  const context: Context = { ...options, baseDir: options.baseDir ?? ".", code: {} };
  const written = parseWrittenSpec(document);
  const plugins = written.plugins.map((plugin) => findCode(plugin, context));
  await loadPlugins(plugins, context.code);
  const grid: ResolvedSpec["grid"] = {};
  for (const [path, values] of Object.entries(written.grid)) {
    grid[path] = await Promise.all(values.map((value) => embed(path.replace(/\.\d+(?=\.|$)/g, ""), value, context)));
  }
  const embedded = async (spec: object): Promise<ResolvedSpec> =>
    parseSpec({ ...((await embed("", spec, context)) as object), grid, plugins });
  let spec = await embedded(written);
  // One agent's or environment's defaults would be unknown keys to another.
  spec = await embedded({
    ...spec,
    ...(!("environment.id" in grid) && { environment: environmentWithDefaults(spec) }),
    ...(!("agent.type" in grid) && { agent: agentWithDefaults(spec) }),
  });
  trialsOf(spec, context.code);
  for (const path of Object.values(context.code)) warnOfLocalImport(path, context);
  return { spec, code: context.code };
}
