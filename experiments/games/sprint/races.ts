import { InputError, messageOf } from "../../../env/core/errors.ts";
import { mean } from "../../../env/core/math.ts";
import { keysOf } from "../../../env/sprint/input.ts";
import { createRace, finishRace, marginOf, type Race, type RaceOptions } from "../../../env/sprint/race.ts";
import type { SprintPolicy } from "../../../env/sprint/view.ts";
import type { RaceTally } from "../../store/records.ts";

export interface Entrant {
  name: string;
  policy: SprintPolicy;
}

class RivalFailure extends InputError {}

/** A user's policy as the rival, so that its faults are not laid at the other rider's door. */
export function asRival({ name, policy }: Entrant): SprintPolicy {
  const rival: SprintPolicy = (race) => {
    try {
      const input = policy(race);
      return input === race.lastInput ? input : keysOf(input);
    } catch (error) {
      throw new RivalFailure(`the rival "${name}" failed at ${race.time.toFixed(2)} s: ${messageOf(error)}`);
    }
  };
  return Object.defineProperty(rival, "name", { value: name });
}

/** Runs `ride` on a new race. A failure names the policy, the seed and the race time. */
export function withRace<T>(name: string, options: RaceOptions, ride: (race: Race) => T): T {
  const race = createRace(options);
  try {
    return ride(race);
  } catch (error) {
    if (error instanceof RivalFailure) throw new RivalFailure(`on seed ${options.seed}, ${error.message}`);
    const when = `on seed ${options.seed} at ${race.time.toFixed(2)} s`;
    throw new InputError(`the policy "${name}" failed ${when}: ${messageOf(error)}`);
  }
}

export const marginsOf = ({ name, policy }: Entrant, options: RaceOptions, seeds: readonly number[]): number[] =>
  seeds.map((seed) => withRace(name, { ...options, seed }, (race) => marginOf(finishRace(race, policy))));

export const tally = (margins: readonly number[]): RaceTally => ({
  races: margins.length,
  wins: margins.filter((margin) => margin > 0).length,
  meanMargin: mean(margins),
});
