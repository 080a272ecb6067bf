import type { Env, ResetArguments, ResetResult, StepResult } from "./env.ts";
import { InputError, messageOf } from "./errors.ts";
import { createStream } from "./random.ts";
import { contains, type Space, sampleSpace, whyOutside } from "./spaces.ts";

interface Subject {
  env: Env;
  maxSteps: number;
}

/** Gives what is wrong and its likely cause, or undefined if the rule holds. */
type Check = (subject: Subject) => string | undefined;

interface Episode {
  results: [ResetResult, ...StepResult[]];
  steps: StepResult[];
}

const SEEDS = [0, 1, 2];

const isOver = (step: StepResult | undefined): boolean => Boolean(step?.terminated || step?.truncated);

/** One episode of random actions, which depend on `actionSeed` alone. */
function play({ env, maxSteps }: Subject, args: ResetArguments | undefined, actionSeed = 0): Episode {
  const stream = createStream(actionSeed, "checker");
  const start = env.reset(args);
  const steps: StepResult[] = [];
  while (steps.length < maxSteps && !isOver(steps.at(-1))) steps.push(env.step(sampleSpace(env.actionSpace, stream)));
  return { results: [start, ...steps], steps };
}

const playSeeds = (subject: Subject): Episode[] => SEEDS.map((seed) => play(subject, { seed }, seed));

function trajectory({ results, steps }: Episode): string {
  return JSON.stringify([
    results.map(({ observation }) => [...observation]),
    steps.map(({ reward, terminated, truncated }) => [reward, terminated, truncated]),
  ]);
}

function isSpace(space: Space | undefined): boolean {
  if (space?.kind === "discrete") return Number.isInteger(space.count) && space.count > 0;
  if (space?.kind !== "box") return false;
  const { names, low, high } = space;
  const sameLengths = [new Set(names).size, low.length, high.length].every((length) => length === names.length);
  return names.length > 0 && sameLengths && low.every((bound, i) => bound <= high[i]);
}

const hasObservationAndInfo = (result: ResetResult | undefined): boolean =>
  result?.observation instanceof Float64Array && typeof result.info === "object" && result.info !== null;

function throws(call: () => unknown): boolean {
  try {
    call();
    return false;
  } catch {
    return true;
  }
}

/** In order: each check may rely on those before it. */
const CHECKS: Record<string, Check> = {
  spaces({ env }) {
    if ((env.actionSpace as { start?: number })?.start)
      return "a discrete space always starts at 0; shift the action in step()";
    if (env.observationSpace?.kind !== "box" || !isSpace(env.observationSpace)) {
      return "observationSpace must be a box with distinct names and low ≤ high for each; build it with box()";
    }
    return isSpace(env.actionSpace) ? undefined : "actionSpace is not a valid space; build it with box() or discrete()";
  },

  "reset-result"({ env }) {
    if (hasObservationAndInfo(env.reset({ seed: 0 }))) return undefined;
    return "reset must return {observation: Float64Array, info: {}}; is it returning a bare observation or a plain array?";
  },

  "step-result"(subject) {
    const isComplete = (step: StepResult): boolean =>
      hasObservationAndInfo(step) && typeof step.terminated === "boolean" && typeof step.truncated === "boolean";
    if (playSeeds(subject).every(({ steps }) => steps.every(isComplete))) return undefined;
    return (
      "step must return {observation: Float64Array, reward, terminated: boolean, truncated: boolean, info: {}}; " +
      "is it returning the old Gym API's `done`?"
    );
  },

  "finite-reward"(subject) {
    const bad = playSeeds(subject)
      .flatMap(({ steps }) => steps)
      .find(({ reward }) => !Number.isFinite(reward));
    return bad && `a reward was ${bad.reward}; look for a division by zero, and give failure a finite penalty`;
  },

  "fresh-observations"(subject) {
    const observations = playSeeds(subject).flatMap(({ results }) => results.map(({ observation }) => observation));
    if (new Set(observations.map(({ buffer }) => buffer)).size === observations.length) return undefined;
    return "two observations share memory, so a stored one changes later; return a copy of the state, such as state.slice()";
  },

  "observations-in-space"(subject) {
    const space = subject.env.observationSpace;
    for (const { results } of playSeeds(subject)) {
      const step = results.findIndex(({ observation }) => !contains(space, observation));
      if (step < 0) continue;
      const fault = whyOutside(space, results[step].observation);
      return `the observation after ${step} steps ${fault}; are the bounds too tight, or the entries out of order?`;
    }
    return undefined;
  },

  "episodes-end"(subject) {
    if (playSeeds(subject).every(({ steps }) => isOver(steps.at(-1)))) return undefined;
    return `an episode was still running after ${subject.maxSteps} steps; wrap it in withTimeLimit, or raise maxSteps`;
  },

  "seed-repeats"(subject) {
    for (const seed of SEEDS) {
      const first = trajectory(play(subject, { seed }));
      play(subject, { seed: seed + 100 }, 1);
      if (trajectory(play(subject, { seed })) === first) continue;
      return (
        `seed ${seed} and the same actions gave two different episodes; look for a global random source, a clock, ` +
        `state that reset leaves behind${seed === 0 ? ", or a test such as `if (seed)` that skips 0" : ""}`
      );
    }
    return undefined;
  },

  "unseeded-reset-continues"(subject) {
    const episodeAfterSeed = (): string => {
      play(subject, { seed: 1 });
      return trajectory(play(subject, undefined));
    };
    const next = episodeAfterSeed();
    if (episodeAfterSeed() !== next) {
      return "reset() without a seed does not follow from the last seed; take episode seeds from createEpisodeSeeder()";
    }
    // An environment with few starts may repeat one by chance, so only a long run of repeats counts.
    const seedsMatter = new Set(SEEDS.map((seed) => trajectory(play(subject, { seed })))).size > 1;
    if (!seedsMatter) return undefined;
    for (let i = 0; i < 30; i++) if (trajectory(play(subject, undefined)) !== next) return undefined;
    return "reset() without a seed gives the same episode every time; is the seed defaulting to a constant?";
  },

  "refuses-bad-actions"({ env }) {
    const space = env.actionSpace;
    const bad = space.kind === "discrete" ? space.count : space.names.map(() => Number.NaN);
    env.reset({ seed: 0 });
    if (throws(() => env.step(bad))) return undefined;
    return `step accepted the action ${bad}, which would hide a learner's fault; call checkAction first`;
  },
};

/** Plays random episodes, and throws an `InputError` that names the first rule broken and its likely cause. */
export function checkEnv(env: Env, { maxSteps = 10_000 }: { maxSteps?: number } = {}): void {
  for (const [rule, check] of Object.entries(CHECKS)) {
    let fault: string | undefined;
    try {
      fault = check({ env, maxSteps });
    } catch (cause) {
      throw new InputError(`check "${rule}" failed: the environment threw on valid input: ${messageOf(cause)}`, {
        cause,
      });
    }
    if (fault) throw new InputError(`check "${rule}" failed: ${fault}`);
  }
}
