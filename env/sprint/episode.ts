import type { Episode } from "../core/episode.ts";
import type { Rules } from "./constants.ts";
import { KEYS } from "./input.ts";
import { drawLineup, type Lineup, raceOptionsOf, type SprintOptions } from "./options.ts";
import { holdKeys, marginOf, Race, type RaceSetup, setUpRace } from "./race.ts";
import { earnedSoFar } from "./reward.ts";

/** The races of a sprint environment, one after another. */
export class SprintEpisode implements Episode {
  /** Undefined before the first start. */
  race: Race | undefined = undefined;
  reward = 0;
  terminated = false;
  readonly truncated = false;
  #paid = 0;
  readonly #rules: Rules;
  readonly #options: SprintOptions;
  /** Each lineup is checked once. */
  readonly #setups = new Map<Lineup, RaceSetup>();

  constructor(rules: Rules, options: SprintOptions) {
    this.#rules = rules;
    this.#options = options;
  }

  get score(): number {
    return marginOf(this.race as Race);
  }

  start(raceSeed: number, out: Float64Array, at: number): void {
    const lineup = drawLineup(this.#options, raceSeed);
    const setup = this.#setups.get(lineup) ?? setUpRace(raceOptionsOf(this.#rules, this.#options, lineup));
    this.#setups.set(lineup, setup);
    this.race = new Race({ ...setup, seed: raceSeed });
    this.#paid = 0;
    this.race.yourSide.writeObservation(out, at);
  }

  step(action: number, out: Float64Array, at: number): void {
    const race = this.race as Race;
    holdKeys(race, KEYS[action], this.#options.ticksPerDecision);
    const earned = earnedSoFar(race, this.#options);
    this.reward = earned - this.#paid;
    this.#paid = earned;
    this.terminated = race.done;
    race.yourSide.writeObservation(out, at);
  }
}
