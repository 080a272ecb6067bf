import { z } from "zod";
import { InputError } from "../../env/core/errors.ts";
import { under, validate } from "../../env/core/validate.ts";
import { TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import { actionOf, type SprintInput } from "../../env/sprint/input.ts";
import type { Task } from "../agent.ts";
import { literal, type PolicyAbout, type PolicySource } from "../export/source.ts";
import { episodeCost } from "../search/episodes.ts";
import type { ProblemSettings, SearchProblem } from "../search/problem.ts";

const PARAMETERS = {
  cruiseKmh: { low: 15, high: 60, meaning: "speed while leading" },
  cruiseLaneM: { low: 0, high: 7, meaning: "lane while leading" },
  diveAtM: { low: 0, high: 300, meaning: "metres to go at which a leader makes for the low lane" },
  jumpAtM: { low: 30, high: 300, meaning: "metres to go at which a leader sprints" },
  attackAtM: { low: 30, high: 300, meaning: "metres to go at which a follower sprints" },
  pullOutGapM: { low: 0.3, high: 2, meaning: "gap at which a sprinting follower leaves the slipstream" },
};
type Tactics = Record<keyof typeof PARAMETERS, number>;
const ENTRIES = Object.entries(PARAMETERS) as [keyof Tactics, (typeof PARAMETERS)[keyof Tactics]][];
/** Search coordinates from a parameter's lowest value to its highest. */
const SPAN = 4;

/** A sensible way to ride, for a league to start from. */
export const FOUNDING_TACTICS: Tactics = {
  cruiseKmh: 40,
  cruiseLaneM: 0,
  diveAtM: 0,
  jumpAtM: 120,
  attackAtM: 130,
  pullOutGapM: 0.5,
};

const OBSERVED = ["speed", "gap", "distanceLeft", "closingSpeed", "lane", "rivalLane"];
const DECIDE = `function decide(tactics, ${OBSERVED.join(", ")}) {
  const kmh = 3.6 * speed;
  const towards = (target) => (Math.abs(target - lane) < 0.08 ? 0 : Math.sign(target - lane));
  const attacking = distanceLeft <= tactics.attackAtM;
  if (gap > 0) {
    // In front. A sprint that began from behind goes on.
    const sprinting = distanceLeft <= tactics.jumpAtM || (attacking && kmh > 55);
    return {
      gas: sprinting || kmh < tactics.cruiseKmh - 1,
      ease: !sprinting && kmh > tactics.cruiseKmh + 1,
      lane: towards(distanceLeft > tactics.diveAtM ? tactics.cruiseLaneM : 0),
    };
  }
  // Behind: sit on the wheel, then sprint in the slipstream, and come round at the last.
  const passing = attacking && -gap < tactics.pullOutGapM + 0.35 * closingSpeed;
  const side = rivalLane > 6.2 ? -0.7 : 0.7;
  return { gas: attacking, ease: false, lane: towards(passing ? rivalLane + side : rivalLane) };
}`;

export function tacticsSource(tactics: Tactics, { options }: Task["environment"]): PolicySource {
  const lines = ENTRIES.map(([name, { meaning }]) => `  ${name}: ${tactics[name]}, // ${meaning}`);
  return `const tactics = {
${lines.join("\n")}
};
${DECIDE}
function policy(race) {
  if (race.tick % ${options.ticksPerDecision ?? TICKS_PER_DECISION} !== 0) return race.lastInput;
  const { ${OBSERVED.join(", ")} } = race.observation;
  return decide(tactics, ${OBSERVED.join(", ")});
}
policy.about = ${literal({ environment: "Sprint-v1" } satisfies PolicyAbout)};
policy.parameters = { tactics };`;
}

function tacticsOf(candidate: ArrayLike<number>): Tactics {
  const tactics = {} as Tactics;
  for (const [i, [name, { low, high }]] of ENTRIES.entries()) {
    tactics[name] = Math.round(100 * (low + ((high - low) * candidate[i]) / SPAN)) / 100;
  }
  return tactics;
}

function startOf({ startFrom }: Task): number[] {
  if (startFrom === undefined) return ENTRIES.map(() => SPAN / 2);
  const schema = z.object({ tactics: z.record(z.enum(ENTRIES.map(([name]) => name)), z.number()) });
  const { tactics } = validate(schema, startFrom, under("startFrom"));
  return ENTRIES.map(([name, { low, high }]) => (SPAN * (tactics[name] - low)) / (high - low));
}

/** Six numbers that a rider could be told. The search runs the very code that it exports. */
export function tacticsProblem(task: Task<ProblemSettings>): SearchProblem {
  const env = task.makeEnv();
  const [speed, gap, distanceLeft, closingSpeed, lane, rivalLane] = OBSERVED.map((name) => {
    const index = env.observationSpace.names.indexOf(name);
    if (index < 0) throw new InputError(`the tactics policy needs Sprint-v1 and its observation "${name}"`);
    return index;
  });
  const decide: (tactics: Tactics, ...observed: number[]) => SprintInput = new Function(`return ${DECIDE}`)();
  return {
    start: startOf(task),
    lower: ENTRIES.map(() => 0),
    upper: ENTRIES.map(() => SPAN),
    cost: episodeCost(env, task.seed, task.settings.episodes, (candidate) => {
      const tactics = tacticsOf(candidate);
      return (seen) =>
        actionOf(
          decide(tactics, seen[speed], seen[gap], seen[distanceLeft], seen[closingSpeed], seen[lane], seen[rivalLane]),
        );
    }),
    noisy: true,
    metric: "cost",
    defaults: { populationSize: 24, diagonal: false },
    export: (candidate) => tacticsSource(tacticsOf(candidate), task.environment),
  };
}
