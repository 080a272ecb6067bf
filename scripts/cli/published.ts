import { existsSync } from "node:fs";
import { ownOrPublished, publishedRun, publishedSpec } from "../../experiments/store/published.ts";
import type { Flags } from "./command.ts";

const byNameOrPath =
  (named: (name: string) => string | undefined) =>
  (text: string): string =>
    existsSync(text) ? text : (named(text) ?? ownOrPublished(text));

/** The arguments that only read, and so may mean a published file. A policy's name is looked up as it is loaded. */
const READERS: Record<string, (text: string) => string> = {
  spec: byNameOrPath(publishedSpec),
  dir: byNameOrPath(publishedRun),
  dirs: byNameOrPath(publishedRun),
  paths: byNameOrPath(publishedRun),
  boards: ownOrPublished,
  policy: ownOrPublished,
  rival: ownOrPublished,
  attacker: ownOrPublished,
};

/** The flags, with each published spec, run or policy file replaced by its path on this machine. */
export function withPublishedPaths(flags: Flags): Flags {
  // The boards and the site read results/ when they are given no paths.
  const found = { ...flags, ...((flags.paths as string[])?.length === 0 && { paths: ["results"] }) } as Flags;
  for (const [name, find] of Object.entries(READERS)) {
    const given = found[name];
    if (typeof given === "string") found[name] = find(given);
    else if (Array.isArray(given)) found[name] = given.map((each) => find(String(each)));
  }
  return found;
}
