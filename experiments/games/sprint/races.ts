import type { Policy } from "../../../agents/export/source.ts";
import { InputError, messageOf } from "../../../env/core/errors.ts";
import { mean } from "../../../env/core/math.ts";
import { DT, type Rules } from "../../../env/sprint/constants.ts";
import { rulesOf, SPRINT_IDS } from "../../../env/sprint/ids.ts";
import { actionOf, keysOf } from "../../../env/sprint/input.ts";
import { OBSERVATION_SPACES, OPEN_WIDTH } from "../../../env/sprint/observation.ts";
import { createRace, finishRace, marginOf, type Race, stepRace } from "../../../env/sprint/race.ts";
import { rowPolicyOf, setRowPolicy } from "../../../env/sprint/row-policy.ts";
import type { RaceOptions } from "../../../env/sprint/setup.ts";
import type { SprintPolicy } from "../../../env/sprint/view.ts";
import { checkGame } from "../../host/code.ts";
import { OpponentFailure } from "../../host/failure.ts";
import type { RaceTally } from "../../store/records.ts";
import { firstDifference, LIKELY_CAUSES } from "../repeatable.ts";

export interface NamedPolicy {
  name: string;
  policy: SprintPolicy;
}

/** Refuses a policy that says it is for another game. One for the original rules can ride the fair ones too. */
export function checkRules(name: string, policy: Policy, rules: Rules): void {
  const environment = policy.about?.environment;
  if (rulesOf(environment) !== "fair") checkGame(name, policy, SPRINT_IDS.original);
  else if (rules !== "fair") {
    throw new InputError(`the policy "${name}" is for ${environment}, and rides only the fair rules`);
  }
}

/** Whether it is a network that reads what only a race with `showsLegs` shows. */
export function readsOthersLegs(policy: Policy): boolean {
  const { network } = (policy.parameters ?? {}) as { network?: { observations?: unknown } };
  const shownOnly = OBSERVATION_SPACES.shown.names.slice(OPEN_WIDTH);
  return Array.isArray(network?.observations) && network.observations.some((name) => shownOnly.includes(name));
}

/** A user's policy as the rival, so that its faults are not laid at the other rider's door. */
export function asRival({ name, policy }: NamedPolicy): SprintPolicy {
  const rival: SprintPolicy = (race) => {
    try {
      const input = policy(race);
      return input === race.lastInput ? input : keysOf(input);
    } catch (error) {
      throw new OpponentFailure(`the rival "${name}" failed at ${race.time.toFixed(2)} s: ${messageOf(error)}`);
    }
  };
  const rowPolicy = rowPolicyOf(policy);
  if (rowPolicy) setRowPolicy(rival, rowPolicy);
  return Object.defineProperty(Object.assign(rival, { about: (policy as Policy).about }), "name", { value: name });
}

/** Runs `ride` on a new race. A failure names the policy, the seed and the race time. */
export function withRace<T>(name: string, options: RaceOptions, ride: (race: Race) => T): T {
  const race = createRace(options);
  try {
    return ride(race);
  } catch (error) {
    if (error instanceof OpponentFailure) throw new OpponentFailure(`on seed ${options.seed}, ${error.message}`);
    const when = `on seed ${options.seed} at ${race.time.toFixed(2)} s`;
    throw new InputError(`the policy "${name}" failed ${when}: ${messageOf(error)}`);
  }
}

export function finiteMargin(race: Race): number {
  const margin = marginOf(race);
  if (!Number.isFinite(margin)) throw new InputError(`its margin is ${margin}`);
  return margin;
}

/**
 * Rides the race of `options` twice, and refuses the rider, of the two, whose keys differ first. The keys decide the
 * whole course of a race.
 */
export function checkRaceRepeats({ name, policy }: NamedPolicy, options: RaceOptions & { seed: number }): void {
  const difference = firstDifference(() =>
    withRace(name, options, (race) => {
      const actions: number[] = [];
      while (!race.done) {
        stepRace(race, DT, policy(race.view));
        actions.push(actionOf(race.lastInput), actionOf(race.rivalSide.lastInput));
      }
      return actions;
    }),
  );
  if (!difference) return;
  const { index } = difference;
  const culprit = index % 2 === 0 ? `the policy "${name}"` : `the rival "${(options.rival as SprintPolicy).name}"`;
  const seconds = (Math.floor(index / 2) * DT).toFixed(2);
  throw new InputError(
    `${culprit} rode seed ${options.seed} twice, and pressed other keys at ${seconds} s. ${LIKELY_CAUSES}. ` +
      "Reset any state at tick 0, and take chance from race.coin",
  );
}

export const marginsOf = ({ name, policy }: NamedPolicy, options: RaceOptions, seeds: readonly number[]): number[] =>
  seeds.map((seed) => withRace(name, { ...options, seed }, (race) => finiteMargin(finishRace(race, policy))));

export const tally = (margins: readonly number[]): RaceTally => ({
  races: margins.length,
  wins: margins.filter((margin) => margin > 0).length,
  meanMargin: mean(margins),
});
