/** Reads the files behind the boards' entries. Users' code runs only in watched threads. */
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { InputError } from "../../env/core/errors.ts";
import type { Cache } from "../../experiments/analysis/leaderboard/cache.ts";
import type { PolicyFacts } from "../../experiments/analysis/leaderboard/inspect.ts";
import { inspectAll } from "../../experiments/analysis/leaderboard/inspections.ts";
import { distinctNames } from "../../experiments/analysis/leaderboard/names.ts";
import { findSources, type Source } from "../../experiments/analysis/leaderboard/sources.ts";
import type { Entry } from "../../experiments/analysis/leaderboard/types.ts";
import type { Supervision } from "../../experiments/analysis/leaderboard/watchdog.ts";
import { trainedOn } from "../../experiments/games/pacing/boards/contests.ts";
import { readText } from "../../experiments/store/files.ts";
import { digestOf, readRun } from "../../experiments/store/run-folder.ts";
import type { PublishedEntry, PublishedFile } from "../../web/boards/publication.ts";

const ADVICE = "give the paths that the boards were ridden from, in the same order, or ride them again";

/** From the working folder. Outside it only the last `names` names, so that a page tells nothing of the machine. */
export function publicPath(path: string, names = 1): string {
  const inside = relative(".", path);
  const isOutside = inside.split(sep)[0] === ".." || isAbsolute(inside);
  return (isOutside ? resolve(path).split(sep).slice(-names) : inside.split(sep)).join("/") || ".";
}

const slugOf = (title: string): string =>
  title
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join("-")
    .slice(0, 60) ?? "policy";

const comesFrom = ({ origin }: Entry, { pathIndex, file }: Source): boolean =>
  origin?.pathIndex === pathIndex && origin.file === file;

/** The boards need only a run's spec and policies, so other damage costs it only its records. */
function recordsOf({ isRun, path }: Source): Pick<PublishedFile, "run" | "fault"> {
  if (!isRun) return {};
  const dir = dirname(path);
  try {
    const run = readRun(dir);
    return run.manifest.digest === digestOf(dir) ? { run } : { fault: "its files were changed after its run" };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { fault: error.message.replaceAll(dir, basename(dir)) };
  }
}

function published(entry: Entry, source: Source, policies: readonly PolicyFacts[]): PublishedEntry {
  const facts = policies.find(({ policy }) => policy === entry.policy);
  if (!facts) throw new InputError(`${source.label} has no policy "${entry.policy}"; ${ADVICE}`);
  const { environment, about } = facts;
  return { ...entry, about: environment ? { ...about, environment } : undefined, course: trainedOn(facts)?.course };
}

export async function gatherFiles(
  paths: readonly string[],
  entries: readonly Entry[],
  supervision: Supervision,
  cache: Cache,
): Promise<PublishedFile[]> {
  const sources = findSources(paths).sources.filter((source) => entries.some((entry) => comesFrom(entry, source)));
  const lost = entries.find((entry) => entry.origin && !sources.some((source) => comesFrom(entry, source)));
  if (lost) throw new InputError(`the boards' entry "${lost.id}" needs ${lost.origin?.file}; ${ADVICE}`);

  const files = (await inspectAll(sources, supervision, cache)).map((outcome, i) => {
    const source = sources[i];
    if ("cause" in outcome) throw new InputError(`${source.label} is on the boards, but now fails: ${outcome.cause}`);
    const records = recordsOf(source);
    return {
      title: records.run?.spec.name ?? (source.isRun ? basename(dirname(source.path)) : source.file),
      path: publicPath(source.path, source.isRun ? 2 : 1),
      text: readText(source.path),
      entries: entries
        .filter((one) => comesFrom(one, source))
        .map((one) => published(one, source, outcome.value.policies)),
      ...records,
    };
  });
  const titles = distinctNames(files.map(({ title }, i) => ({ name: title, qualifier: sources[i].label })));
  const slugs = distinctNames(files.map(({ title }) => ({ name: slugOf(title.replace(/\.[cm]?[jt]s$/, "")) })));
  return files.map((file, i) => ({ ...file, title: titles[i], slug: slugs[i].replace(" ", "_") }));
}
