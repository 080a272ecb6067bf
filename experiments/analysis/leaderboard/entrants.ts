import { BASELINES } from "../../../agents/baselines.ts";
import type { PolicyFacts } from "./inspect.ts";
import { findSources, type Source } from "./sources.ts";
import type { Absence, Entry, GameName } from "./types.ts";
import { runJobs, type Supervision } from "./watchdog.ts";

const GAMES = new Map<string | undefined, GameName>([
  ["Sprint-v1", "sprint"],
  ["Pacing-v1", "pacing"],
]);

/** An entry, with all that is known of it before it rides. */
export interface Entrant extends PolicyFacts {
  id: string;
  game: GameName;
  source?: Source;
}

/** Each item's name, with its qualifier where names clash, and with a number where those clash too. */
export function distinctNames(items: readonly { name: string; qualifier?: string }[]): string[] {
  const counts = new Map<string, number>();
  for (const { name } of items) counts.set(name, (counts.get(name) ?? 0) + 1);
  const taken = new Set<string>();
  return items.map(({ name, qualifier }) => {
    const stem = qualifier && counts.get(name) !== 1 ? `${name} (${qualifier})` : name;
    let distinct = stem;
    for (let copy = 2; taken.has(distinct); copy++) distinct = `${stem} ${copy}`;
    taken.add(distinct);
    return distinct;
  });
}

const baselinesOf = (game: GameName): Entrant[] =>
  Object.keys(BASELINES[game]).map((policy) => ({ id: policy, game, policy }));

/** The baselines of both games, and then every policy under `paths` that one of the games can take. */
export async function findEntrants(
  paths: readonly string[],
  supervision: Supervision,
): Promise<{ entrants: Entrant[]; failed: Absence[]; skipped: Absence[] }> {
  const { sources, skipped } = findSources(paths);
  const failed: Absence[] = [];
  const inspections = await runJobs(
    "inspect",
    sources.map((source) => ({ source })),
    supervision,
  );
  const found = sources.flatMap((source, i) => {
    const outcome = inspections[i];
    if ("value" in outcome) return outcome.value.map((facts) => ({ ...facts, source }));
    failed.push({ entry: source.label, cause: outcome.cause });
    return [];
  });

  const unplaced = found.filter(({ environment, fault }) => environment === undefined && fault === undefined);
  for (const [i, outcome] of (await runJobs("findEnvironment", unplaced, supervision)).entries()) {
    Object.assign(unplaced[i], "value" in outcome ? { environment: outcome.value } : { fault: outcome.cause });
  }

  // Baselines come first, so that they keep their names.
  const entrants = [...GAMES.values()].flatMap(baselinesOf);
  const ids = distinctNames([
    ...entrants.map(({ id }) => ({ name: id })),
    ...found.map(({ policy, source }) => ({ name: policy, qualifier: source.label })),
  ]).slice(entrants.length);
  for (const [i, facts] of found.entries()) {
    const game = GAMES.get(facts.environment);
    if (facts.fault !== undefined) failed.push({ entry: ids[i], cause: facts.fault });
    else if (game) entrants.push({ ...facts, id: ids[i], game });
    else skipped.push({ entry: ids[i], cause: `${facts.environment} has no board` });
  }
  return { entrants, failed, skipped };
}

export const entryOf = ({ id, game, policy, source, run }: Entrant): Entry => ({
  id,
  game,
  policy,
  origin: source ? { pathIndex: source.pathIndex, file: source.file, run: run ?? null } : null,
});
