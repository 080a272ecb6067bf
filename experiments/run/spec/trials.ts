import { agentOf } from "../../../agents/registry.ts";
import { InputError, readingFrom } from "../../../env/core/errors.ts";
import { definitionOf } from "../../../env/core/registry.ts";
import { under, validate } from "../../../env/core/validate.ts";
import type { CodePaths } from "../../host/code.ts";
import { parseSpec, pointOf, type ResolvedSpec, withoutArm } from "../../store/spec.ts";
import type { Settings, Stage } from "../../store/study.ts";
import { valueAt } from "../tuning/space.ts";
import { rewardOf } from "./rewards.ts";

const MAX_TRIALS = 10_000;
const LONGEST_LABEL = 40;

/** One seed at one point of the grid. It carries all that it needs. */
export interface Trial {
  index: number;
  name: string;
  seed: number;
  variant: Record<string, unknown>;
  spec: ResolvedSpec;
  code: CodePaths;
  /** Its rivals' files run in the sandbox. */
  isSandboxed?: boolean;
  /** Marks a trial of a study's search, which may stop at any of these, and never meets the test seeds. */
  stages?: Stage[];
}

export function environmentWithDefaults({
  environment: { id, ...options },
}: Pick<ResolvedSpec, "environment">): ResolvedSpec["environment"] {
  return { id, ...(validate(definitionOf(id).options, options, under("environment")) as object) };
}

export function agentWithDefaults({ agent: { type, ...settings } }: ResolvedSpec): ResolvedSpec["agent"] {
  return { type, ...(validate(agentOf(type).settings, settings, under("agent")) as object) };
}

/** Checks the environment's options and the agent's settings by their own schemas, and fills in their defaults. */
export function withDefaults(spec: ResolvedSpec): ResolvedSpec {
  if (spec.reward !== undefined) rewardOf(spec.reward);
  const filled = { ...spec, environment: environmentWithDefaults(spec), agent: agentWithDefaults(spec) };
  return spec.scoredOn ? { ...filled, scoredOn: environmentWithDefaults({ environment: spec.scoredOn }) } : filled;
}

export function variantsOf({
  arms,
  grid,
  seeds,
}: Pick<ResolvedSpec, "arms" | "grid" | "seeds">): Record<string, unknown>[] {
  const axes = Object.entries({ ...(arms && { arm: Object.keys(arms) }), ...grid });
  const count = axes.reduce((product, [, values]) => product * values.length, seeds.length);
  if (count > MAX_TRIALS) throw new InputError(`grid and seeds make ${count} trials; the limit is ${MAX_TRIALS}`);
  const whole = Object.keys(grid).find((path) =>
    /^(name|version|seeds|grid|arms?|plugins|recipes|tune)(\.|$)/.test(path),
  );
  if (whole) throw new InputError(`grid cannot vary "${whole}", which belongs to the whole run`);
  return axes.reduce<Record<string, unknown>[]>(
    (variants, [path, values]) => variants.flatMap((variant) => values.map((value) => ({ ...variant, [path]: value }))),
    [{}],
  );
}

export function labelOf(value: unknown): string {
  const named = value as { name?: unknown; type?: unknown } | null;
  const name = named?.name ?? named?.type ?? value;
  return typeof name === "string" ? name : JSON.stringify(name);
}

/** An arm goes by its name, and a list that is too long to read by its place on its axis. */
function axisLabel(path: string, value: unknown, { grid }: ResolvedSpec): string {
  if (path === "arm") return String(value);
  const label = labelOf(value);
  const isLong = value instanceof Object && label.length > LONGEST_LABEL && path in grid;
  return `${path.split(".").at(-1)}=${isLong ? `[${grid[path].indexOf(value)}]` : label}`;
}

/** One point's spec, checked and with its defaults. A study's stored settings are anyone's, so they add no plug-in. */
export const specAt = (spec: ResolvedSpec, variant: Settings): ResolvedSpec =>
  withDefaults(parseSpec({ ...pointOf(spec, variant), plugins: spec.plugins }));

/** The start of each axis of a study. It stands in for the best settings until those are known. */
export const firstSettings = ({ tune }: ResolvedSpec): Settings =>
  Object.fromEntries(Object.entries(tune?.space ?? {}).map(([path, axis]) => [path, valueAt(axis, 0)]));

/**
 * Every trial of a spec, checked. The trials of one point of the grid share their spec. Those of a study train its
 * `best` settings.
 */
export function trialsOf(spec: ResolvedSpec, code: CodePaths, best = firstSettings(spec)): Trial[] {
  const taken = new Set<string>();
  return (spec.tune ? [best] : variantsOf(spec)).flatMap((variant, point) => {
    const check = (): ResolvedSpec => specAt(spec, variant);
    const paths = Object.keys(withoutArm(variant)).map((path) => JSON.stringify(path));
    const places = [
      ...(spec.arms ? [`the arm "${variant.arm}"`] : []),
      ...(paths.length > 0 ? [spec.tune ? "tune.space" : `the grid over ${paths.join(", ")}`] : []),
    ];
    const pointSpec = places.length > 0 ? readingFrom(`in ${places.join(", in ")}`, check) : check();
    const labels = Object.entries(variant).map(([path, value]) => axisLabel(path, value, spec));
    const label = spec.tune ? spec.name : [spec.name, ...labels].join(" ");
    const pointName = taken.has(label) ? `${label} (${point})` : label;
    taken.add(label);
    return spec.seeds.map((seed, i) => ({
      index: point * spec.seeds.length + i,
      name: spec.seeds.length > 1 ? `${pointName} seed=${seed}` : pointName,
      seed,
      variant,
      spec: pointSpec,
      code,
    }));
  });
}
