import { DT, TICKS_PER_DECISION } from "../../env/sprint/constants.ts";
import type { Keys } from "../../env/sprint/input.ts";
import { type Race, type RaceSummary, stepRace, summary } from "../../env/sprint/race.ts";
import { type RaceSample, type RiderSample, sampleRace } from "../../env/sprint/telemetry.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";

/** Which rule has just refused your steering, or your sprint. */
export type Refusal = "holdLine" | "weaving" | "alongside" | "blocked";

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
  const position = from.position + share * (to.position - from.position);
  return { ...from, position, lane: from.lane + share * (to.lane - from.lane) };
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
  #refusal: { rule: Refusal; tick: number } | undefined;

  constructor(race: Race) {
    this.race = race;
    this.#keep();
  }

  #keep(): void {
    const { tick, you, lastInput: keys } = this.race;
    if (you.refusedTick === tick) this.#refusal = { rule: refusalIn(this.race), tick };
    else if (you.blockedTick === tick && keys.gas && keys.lane === 0) this.#refusal = { rule: "blocked", tick };
    else if (this.#refusal && (tick - this.#refusal.tick) * DT > REFUSAL_SHOWN_SECONDS) this.#refusal = undefined;
    this.#ticks.push({ ...sampleRace(this.race), keys, refusal: this.#refusal?.rule });
  }

  /** The race so far, ten times a second. */
  get samples(): RaceSample[] {
    return this.#ticks.filter((_, tick) => tick % TICKS_PER_DECISION === 0 || tick === this.#ticks.length - 1);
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
