/** Sorts the trials of some runs into groups that differ only by seed, and the groups by environment. */
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../env/core/errors.ts";
import { gameOf } from "../games/index.ts";
import { agentWithDefaults, environmentWithDefaults } from "../run/spec/trials.ts";
import type { MetricsRow, TrialResult } from "../store/records.ts";
import { pointOf, type ResolvedSpec } from "../store/spec.ts";
import type { StoredRun } from "./folders.ts";
import { distinctNames } from "./labels.ts";

export interface Member {
  run: StoredRun;
  trial: TrialResult;
  metrics: MetricsRow[];
}

export interface Group {
  name: string;
  /** That of its point of the grid, without the seeds. */
  spec: ResolvedSpec;
  /** One for each seed. */
  members: Member[];
}

/** Groups whose scores can be ranked against each other. */
export interface Contest {
  environment: string;
  groups: Group[];
}

/** A grid stores its values as they were written. The defaults of a plug-in that is not loaded stay unknown. */
function pointSpec(run: StoredRun, { variant }: TrialResult): ResolvedSpec {
  const spec = { ...pointOf(run.spec, variant), seeds: [] };
  const { scoredOn } = spec;
  const filled = <Part>(fill: (spec: ResolvedSpec) => Part, written: Part): Part => {
    try {
      return fill(spec);
    } catch (error) {
      if (error instanceof InputError) return written;
      throw error;
    }
  };
  return {
    ...spec,
    environment: filled(environmentWithDefaults, spec.environment),
    agent: filled(agentWithDefaults, spec.agent),
    ...(scoredOn && { scoredOn: filled(() => environmentWithDefaults({ environment: scoredOn }), scoredOn) }),
  };
}

function pointsOf(run: StoredRun): Group[] {
  const members = run.result.trials.map((trial): Member => ({ run, trial, metrics: [] }));
  for (const row of run.metrics) members[row.trial]?.metrics.push(row);
  const points = new Map<string, Group>();
  for (const member of members) {
    const name = run.spec.seeds.length > 1 ? member.trial.name.replace(/ seed=\d+$/, "") : member.trial.name;
    const point = points.get(name) ?? { name, spec: pointSpec(run, member.trial), members: [] };
    points.set(name, point);
    point.members.push(member);
  }
  return [...points.values()];
}

/** Runs of one spec with other seeds make one group. A seed that comes twice is the same trial, and counts once. */
function pooled(points: readonly Group[], warn: (warning: string) => void): Group[] {
  const groups: Group[] = [];
  for (const point of points) {
    const same = groups.find(({ name, spec }) => name === point.name && isDeepStrictEqual(spec, point.spec));
    if (!same) {
      groups.push(point);
      continue;
    }
    const added = point.members.filter(({ trial }) => !same.members.some((held) => held.trial.seed === trial.seed));
    if (added.length < point.members.length) {
      warn(`${point.members[0].run.dir} repeats trials of an earlier folder; each counts once`);
    }
    same.members.push(...added);
  }
  return groups;
}

/** The environment of its scores, without the options that only change how an agent acts in it. */
function taskOf({ spec }: Group): ResolvedSpec["environment"] {
  const task = { ...(spec.scoredOn ?? spec.environment) };
  for (const option of gameOf(task.id)?.agentOptions ?? []) delete task[option];
  return task;
}

/** The runs' groups, each with a name of its own, by environment. Both are in the order of their first trials. */
export function contestsOf(runs: readonly StoredRun[], warn: (warning: string) => void): Contest[] {
  const unnamed = pooled(runs.flatMap(pointsOf), warn);
  const names = distinctNames(
    unnamed.map(({ name, spec, members }) => ({ name, settings: spec, origin: members[0].run.dir })),
  );
  const contests: { task: ResolvedSpec["environment"]; groups: Group[] }[] = [];
  for (const group of unnamed.map((each, i) => ({ ...each, name: names[i] }))) {
    const task = taskOf(group);
    const same = contests.find((contest) => isDeepStrictEqual(contest.task, task));
    if (same) same.groups.push(group);
    else contests.push({ task, groups: [group] });
  }
  const environments = distinctNames(
    contests.map(({ task, groups }) => ({ name: task.id, settings: task, origin: `of ${groups[0].name}` })),
  );
  return contests.map(({ groups }, i) => ({ environment: environments[i], groups }));
}
