/** The search over a family of sprint tactics. It runs the very code that it exports. */
import { z } from "zod";
import { InputError } from "../../env/core/errors.ts";
import { under, validate } from "../../env/core/validate.ts";
import { TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import { rulesOf } from "../../env/sprint/ids.ts";
import { actionOf, type SprintInput } from "../../env/sprint/input.ts";
import type { SearchProblem, Task } from "../agent.ts";
import { literal, type PolicyAbout, type PolicySource } from "../export/source.ts";
import { episodeCost } from "../search/families.ts";
import type { ProblemSettings } from "../search/settings.ts";
import { FAIR_TACTICS, OBSERVED, ORIGINAL_TACTICS, type Tactics, type TacticsFamily } from "./tactics-families.ts";

/** Search coordinates from a parameter's lowest value to its highest. */
const SPAN = 4;

export const tacticsFamilyOf = ({ id }: Task["environment"]): TacticsFamily =>
  rulesOf(id) === "fair" ? FAIR_TACTICS : ORIGINAL_TACTICS;

export function tacticsSource(tactics: Tactics, environment: Task["environment"]): PolicySource {
  const { parameters, decide } = tacticsFamilyOf(environment);
  const lines = Object.entries(parameters).map(([name, { meaning }]) => `  ${name}: ${tactics[name]}, // ${meaning}`);
  return `const tactics = {
${lines.join("\n")}
};
${decide}
function policy(race) {
  if (race.tick % ${environment.options.ticksPerDecision ?? TICKS_PER_DECISION} !== 0) return race.lastInput;
  const { ${OBSERVED.join(", ")} } = race.observation;
  return decide(tactics, ${OBSERVED.join(", ")});
}
policy.about = ${literal({ environment: environment.id } satisfies PolicyAbout)};
policy.parameters = { tactics };`;
}

function tacticsOf({ parameters }: TacticsFamily, candidate: ArrayLike<number>): Tactics {
  const tactics: Tactics = {};
  for (const [i, [name, { low, high }]] of Object.entries(parameters).entries()) {
    tactics[name] = Math.round(100 * (low + ((high - low) * candidate[i]) / SPAN)) / 100;
  }
  return tactics;
}

function startOf({ parameters }: TacticsFamily, { startFrom }: Task): number[] {
  const entries = Object.entries(parameters);
  if (startFrom === undefined) return entries.map(() => SPAN / 2);
  const schema = z.object({ tactics: z.record(z.enum(Object.keys(parameters)), z.number()) });
  const { tactics } = validate(schema, startFrom, under("startFrom"));
  return entries.map(([name, { low, high }]) => (SPAN * (tactics[name] - low)) / (high - low));
}

export function tacticsProblem(task: Task<ProblemSettings>): SearchProblem {
  const family = tacticsFamilyOf(task.environment);
  const env = task.makeEnv();
  const places = OBSERVED.map((name) => {
    const index = env.observationSpace.names.indexOf(name);
    if (index < 0) throw new InputError(`the tactics policy needs the observation "${name}"`);
    return `seen[${index}]`;
  });
  const decide: (tactics: Tactics, seen: Float64Array) => SprintInput = new Function(
    `${family.decide}\nreturn (tactics, seen) => decide(tactics, ${places});`,
  )();
  const start = startOf(family, task);
  return {
    start,
    lower: start.map(() => 0),
    upper: start.map(() => SPAN),
    cost: episodeCost(task.makeEnv, task.seed, task.settings.episodes, (candidate) => {
      const tactics = tacticsOf(family, candidate);
      return (seen) => actionOf(decide(tactics, seen));
    }),
    noisy: true,
    metric: "cost",
    defaults: { populationSize: 24, diagonal: false },
    export: (candidate) => tacticsSource(tacticsOf(family, candidate), task.environment),
  };
}
