import { DT } from "../../env/sprint/constants.ts";
import type { Keys } from "../../env/sprint/input.ts";
import { type Race, stepRace } from "../../env/sprint/race.ts";
import type { RaceSample, RiderSample } from "../../env/sprint/telemetry.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";

/** All that is drawn of one instant. */
export interface Moment extends RaceSample {
  keys: Keys;
}

/** A rider `share` of the way from one tick to the next. Only the place moves fast enough to need it. */
function between(from: RiderSample, to: RiderSample, share: number): RiderSample {
  const { speed, power, draft, wPrimeLeft } = from;
  const position = from.position + share * (to.position - from.position);
  return { position, lane: from.lane + share * (to.lane - from.lane), speed, power, draft, wPrimeLeft };
}

/** A race and every tick of it so far, so that play and replay are drawn the same way. */
export class Recording {
  readonly race: Race;
  readonly #ticks: Moment[] = [];

  constructor(race: Race) {
    this.race = race;
    this.#keep();
  }

  #keep(): void {
    const { time, you, hidden, lastInput: keys } = this.race;
    this.#ticks.push({ time, keys, you: between(you, you, 0), rival: between(hidden.rival, hidden.rival, 0) });
  }

  /** Takes whole steps until the race is done or its clock has reached `seconds`. */
  rideTo(seconds: number, policy: SprintPolicy): void {
    const { race } = this;
    while (!race.done && race.time < seconds) {
      stepRace(race, DT, policy(race.view));
      this.#keep();
    }
  }

  at(seconds: number): Moment {
    const last = this.#ticks.length - 1;
    if (seconds >= this.race.time) return this.#ticks[last];
    const tick = Math.min(Math.floor(seconds / DT), last - 1);
    const [from, to, share] = [this.#ticks[tick], this.#ticks[tick + 1], seconds / DT - tick];
    return {
      time: seconds,
      keys: to.keys,
      you: between(from.you, to.you, share),
      rival: between(from.rival, to.rival, share),
    };
  }
}
