import { DT } from "../../env/sprint/constants.ts";
import type { Keys } from "../../env/sprint/input.ts";
import { type Race, type RaceSummary, stepRace, summary } from "../../env/sprint/race.ts";
import type { RaceSample, RiderSample } from "../../env/sprint/telemetry.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";

/** Which rule has just refused your steering. */
export type Refusal = "holdLine" | "weaving" | "alongside";

/** All that is drawn of one instant. */
export interface Moment extends RaceSample {
  keys: Keys;
  refusal?: Refusal;
}

/** The instant at which the winner crosses the line, or time runs out. */
export interface Finish {
  time: number;
  /** Between the riders at that instant. */
  gapMetres: number;
  result: RaceSummary;
}

/** A refusal may last one tick, so it is shown for long enough to read. */
const REFUSAL_SHOWN_SECONDS = 1;

/** A rider `share` of the way from one tick to the next. Only the place moves fast enough to need it. */
function between(from: RiderSample, to: RiderSample, share: number): RiderSample {
  const { speed, power, draft, wPrimeLeft } = from;
  const position = from.position + share * (to.position - from.position);
  return { position, lane: from.lane + share * (to.lane - from.lane), speed, power, draft, wPrimeLeft };
}

function refusalIn({ you, hidden: { rival }, lastInput }: Race): Refusal {
  const gap = you.position - rival.position;
  if (gap > 0 && you.hasComeDown && lastInput.lane > 0) return "weaving";
  return gap > you.model.contactGap ? "holdLine" : "alongside";
}

/** A race and every tick of it so far, so that play and replay are drawn the same way. */
export class Recording {
  readonly race: Race;
  finish: Finish | undefined;
  readonly #ticks: Moment[] = [];
  #refusal: Refusal | undefined;

  constructor(race: Race) {
    this.race = race;
    this.#keep();
  }

  #keep(): void {
    const { time, tick, you, hidden, lastInput: keys } = this.race;
    if (you.refusedTick === tick) this.#refusal = refusalIn(this.race);
    else if ((tick - you.refusedTick) * DT > REFUSAL_SHOWN_SECONDS) this.#refusal = undefined;
    const rival = between(hidden.rival, hidden.rival, 0);
    this.#ticks.push({ time, keys, refusal: this.#refusal, you: between(you, you, 0), rival });
  }

  /** Takes whole steps until the race has a winner or its clock has reached `seconds`. */
  rideTo(seconds: number, policy: SprintPolicy): void {
    const { race } = this;
    while (!this.finish && race.time < seconds) {
      stepRace(race, DT, policy(race.view));
      this.#keep();
      if (race.you.ledger || race.hidden.rival.ledger) this.#end(policy);
    }
  }

  /** The margin needs the loser's time too, so the loser rides on at once, unseen. */
  #end(policy: SprintPolicy): void {
    const { race } = this;
    const time = Math.min(race.time, race.you.ledger?.time ?? Infinity, race.hidden.rival.ledger?.time ?? Infinity);
    const { you, rival } = this.at(time);
    while (!race.done) stepRace(race, DT, policy(race.view));
    this.finish = { time, gapMetres: Math.abs(you.position - rival.position), result: summary(race) };
  }

  at(seconds: number): Moment {
    const last = this.#ticks.length - 1;
    if (seconds >= this.#ticks[last].time) return this.#ticks[last];
    const tick = Math.min(Math.floor(seconds / DT), last - 1);
    const [from, to, share] = [this.#ticks[tick], this.#ticks[tick + 1], seconds / DT - tick];
    return {
      ...to,
      time: seconds,
      you: between(from.you, to.you, share),
      rival: between(from.rival, to.rival, share),
    };
  }
}
