import { InputError } from "../core/errors.ts";
import { createStream, uniform } from "../core/random.ts";
import { DT, type Rules, type SprintConstants, TICKS_PER_DECISION } from "./constants.ts";
import { obey } from "./control.ts";
import type { FairMind } from "./fair/mind.ts";
import { isForOpenSprint } from "./ids.ts";
import { type Keys, keysOf, type SprintInput } from "./input.ts";
import { drawLegs, withLegs } from "./legs.ts";
import type { SprintModel } from "./model.ts";
import type { SprintObservation } from "./observation.ts";
import { OPEN_WIDTH, observationSpaceOf } from "./observation.ts";
import { moveBoth, placeRider } from "./physics.ts";
import { POLICIES } from "./policies.ts";
import { type Ledger, ledgerOf, type Placing, type Sprinter, ticksIn } from "./rider.ts";
import { driveRival, type RivalMind } from "./rival.ts";
import { type RowPolicy, rowPolicyKeys, rowPolicyOf } from "./row-policy.ts";
import { isSeeded, mindOf } from "./seeded.ts";
import { type RaceOptions, type RaceSetup, setUpRace } from "./setup.ts";
import { Side } from "./side.ts";
import { extendTrail, type Trail } from "./trail.ts";
import { type SprintPolicy, type SprintView, viewOf } from "./view.ts";

/** What a policy must not read. */
export interface Hidden {
  readonly seed: number;
  /** The other rider, W′ and all. */
  readonly rival: Sprinter;
  /** A seeded rival's personality and state; null for a policy. */
  readonly mind: RivalMind | null;
}

/** Draws belong to the place at the start, not to you, so that swapping the riders swaps the race. */
function drawStart(seed: number, jitter: number, { constants }: SprintModel): (Placing & { coin: number })[] {
  const stream = createStream(seed, "start");
  const speed = constants.startSpeed + jitter * uniform(stream, -1.5, 1.5);
  return [0, -constants.followingGap - jitter * uniform(stream, -0.15, 2)].map((position) => ({
    position,
    speed: Math.max(speed + jitter * uniform(stream, -0.25, 0.25), constants.lowestSpeed),
    lane: jitter * uniform(stream, 0, 2),
    coin: stream(),
  }));
}

/** Yours and the rival's. Drawn legs belong to the place at the start too. */
function constantsOfRiders({ riders, seed, start, model: { constants } }: RaceSetup): Readonly<SprintConstants>[] {
  if (!riders) return [constants, constants];
  const legs = riders === "drawn" ? drawLegs(seed) : [riders.you, riders.rival];
  if (riders === "drawn" && start === "follow") legs.reverse();
  return legs.map((own) => withLegs(constants, own));
}

export class Race implements SprintView {
  done = false;
  readonly you: Sprinter;
  readonly coin: number;
  readonly hidden: Hidden;
  readonly rules: Rules;
  #view: SprintView | undefined;
  /** @internal */ readonly yourSide: Side;
  /** @internal */ readonly rivalSide: Side;
  /** @internal */ readonly rivalPolicy: SprintPolicy | null;
  /** @internal Runs in place of `rivalPolicy`. */ readonly rivalRowPolicy: RowPolicy | null;
  /** @internal */ readonly rivalView: SprintView | null;
  /** @internal How late a rider who presses no key follows a wheel. */ readonly reactionTicks: number;
  /** @internal */ readonly rivalReactionTicks: number;
  /** @internal */ readonly lastTick: number;
  /** @internal Seconds asked for and not yet ridden, since the engine takes whole steps. */ owedSeconds = 0;
  /** @internal */ readonly setup: RaceSetup;
  /** @internal The riders' paths so far, which a batch does not keep. */ trail: Trail | null = null;

  /** @internal A `finished` race gives up its riders' memories, so that a batch makes them only once. */
  constructor(setup: RaceSetup, finished?: Race) {
    const { seed, rules, rival, start, jitter, delay, model, rivalDelay = delay, coins } = setup;
    const places = drawStart(seed, jitter, model);
    if (coins) [places[0].coin, places[1].coin] = coins;
    const [yours, theirs] = start === "lead" ? places : places.reverse();
    const [yourConstants, constants] = setup.riderConstants ?? constantsOfRiders(setup);
    const other = placeRider(model, theirs, { constants, strength: setup.legs, memory: finished?.hidden.rival.memory });
    this.setup = setup;
    this.rules = rules;
    this.you = placeRider(model, yours, { constants: yourConstants, memory: finished?.you.memory });
    this.coin = yours.coin;
    this.hidden = { seed, rival: other, mind: isSeeded(rival) ? mindOf(rival, seed, rules) : null };
    this.rivalPolicy = isSeeded(rival) ? null : typeof rival === "string" ? POLICIES[rival] : rival;
    const width = observationSpaceOf(setup).names.length;
    // A policy for any legs can be the rival of one that knows only equal riders.
    const rivalWidth = model.isFair && isForOpenSprint(this.rivalPolicy) ? Math.max(width, OPEN_WIDTH) : width;
    this.yourSide = new Side(this.you, other, yours.coin, ticksIn(delay), width);
    this.rivalSide = new Side(other, this.you, theirs.coin, ticksIn(rivalDelay), rivalWidth);
    this.rivalRowPolicy = this.rivalPolicy && rowPolicyOf(this.rivalPolicy, rivalWidth);
    this.rivalView = this.rivalPolicy && !this.rivalRowPolicy ? viewOf(this.rivalSide) : null;
    this.reactionTicks = ticksIn(model.isFair ? delay : model.constants.reactionSeconds);
    this.rivalReactionTicks = model.isFair ? ticksIn(rivalDelay) : this.reactionTicks;
    this.lastTick = Math.round(model.constants.timeLimit / DT);
  }

  /** This race without `hidden`, and read-only: what boards pass to a policy. */
  get view(): SprintView {
    this.#view ??= viewOf(this.yourSide);
    return this.#view;
  }
  get tick(): number {
    return this.yourSide.tick;
  }
  get time(): number {
    return this.yourSide.time;
  }
  get rival(): Placing {
    return this.yourSide.rival;
  }
  get lastInput(): Keys {
    return this.yourSide.lastInput;
  }
  get observation(): SprintObservation {
    return this.yourSide.observation;
  }
}

export function createRace(options: RaceOptions = {}): Race {
  const race = new Race(setUpRace(options));
  race.trail = [];
  extendTrail(race.trail, race.you, race.hidden.rival);
  return race;
}

/** The fair rules read the keys ten times a second, and ignore whatever is pressed in between. */
const readsKeys = ({ you, tick }: Pick<Side, "you" | "tick">): boolean =>
  !you.model.isFair || tick % TICKS_PER_DECISION === 0;

function pressKeys(side: Side, input: SprintInput): void {
  if (input !== side.lastInput && readsKeys(side)) side.lastInput = keysOf(input);
}

function closeLedger(rider: Sprinter, other: Sprinter, tick: number): void {
  const { distanceLeft, position, model } = rider;
  if (distanceLeft > 0) {
    // Out of time: the rest of the distance counts at the lowest speed.
    rider.ledger = ledgerOf(rider, tick * DT + distanceLeft / model.constants.lowestSpeed, false);
    return;
  }
  const lastPosition = rider.positionAt(tick - 1);
  if (lastPosition > other.positionAt(tick - 1)) rider.metresLed += distanceLeft;
  rider.ledger = ledgerOf(rider, (tick + distanceLeft / (position - lastPosition)) * DT, true);
}

function closeLedgers(race: Race, tick: number): void {
  const { you } = race;
  const { rival } = race.hidden;
  const isTimeUp = tick >= race.lastTick;
  if (you.ledger === null && (you.distanceLeft <= 0 || isTimeUp)) closeLedger(you, rival, tick);
  if (rival.ledger === null && (rival.distanceLeft <= 0 || isTimeUp)) closeLedger(rival, you, tick);
  race.done = you.ledger !== null && rival.ledger !== null;
}

const ticksToNext = (period: number, tick: number): number => period - (tick % period);

/** Lets the rival decide, if it is due to. Gives the ticks to ride before asking again, up to the next tenth at most. */
function askRival(race: Race): number {
  const { you, tick, rivalSide, rivalPolicy, rivalRowPolicy } = race;
  const { rival, mind } = race.hidden;
  if (rivalRowPolicy !== null) {
    pressKeys(rivalSide, rowPolicyKeys(rivalRowPolicy, rivalSide));
    return Math.min(ticksToNext(rivalRowPolicy.ticksPerDecision, tick), ticksToNext(TICKS_PER_DECISION, tick));
  }
  if (rivalPolicy !== null) pressKeys(rivalSide, rivalPolicy(race.rivalView as SprintView));
  else if (mind !== null && !you.model.isFair) driveRival(mind, rival, you, tick);
  else {
    if (mind !== null && readsKeys(rivalSide)) {
      rivalSide.lastInput = (mind as FairMind).decide(rival, you, tick, race.rivalReactionTicks);
    }
    return ticksToNext(TICKS_PER_DECISION, tick);
  }
  return 1;
}

/** Steps of `DT` up to `endTick`, in which nobody decides anything. Both riders' orders come from the same state. */
function rideUntil(race: Race, endTick: number): void {
  const { you, yourSide, rivalSide, reactionTicks, rivalReactionTicks, lastTick } = race;
  const { rival, mind } = race.hidden;
  const yourKeys = yourSide.lastInput;
  // The original rules' seeded rivals press no keys: they give their own orders.
  const rivalKeys = mind === null || you.model.isFair ? rivalSide.lastInput : null;
  let { tick } = yourSide;
  while (tick < endTick && !race.done) {
    obey(you, yourKeys, rival, tick - reactionTicks);
    if (rivalKeys !== null) obey(rival, rivalKeys, you, tick - rivalReactionTicks);
    const youLead = you.position >= rival.position;
    moveBoth(youLead ? you : rival, youLead ? rival : you, ++tick);
    if (you.position >= you.finishLine || rival.position >= you.finishLine || tick >= lastTick)
      closeLedgers(race, tick);
  }
  yourSide.tick = rivalSide.tick = tick;
  if (tick % TICKS_PER_DECISION !== 0) return;
  yourSide.watch();
  rivalSide.watch();
  if (race.trail !== null) extendTrail(race.trail, you, rival);
}

/** Rides `ticks` ticks under your last keys, or to the end of the race. */
export function tickRace(race: Race, ticks = 1): void {
  const endTick = race.tick + ticks;
  while (race.tick < endTick && !race.done) rideUntil(race, Math.min(race.tick + askRival(race), endTick));
}

/** Presses one of `KEYS` now, if the rules read it, and then rides `ticks` ticks, or to the end of the race. */
export function holdKeys(race: Race, keys: Keys, ticks: number): void {
  if (readsKeys(race.yourSide)) race.yourSide.lastInput = keys;
  tickRace(race, ticks);
}

/** Holds `input` for `seconds`. The engine takes whole steps and carries the rest, so frame rates change nothing. */
export function stepRace(race: Race, seconds: number, input: SprintInput): void {
  pressKeys(race.yourSide, input);
  if (seconds === DT) tickRace(race);
  else playFor(race, seconds, input);
}

function playFor(race: Race, seconds: number, input: SprintInput): void {
  if (typeof seconds !== "number" || !(seconds >= 0))
    throw new InputError(`a race steps by a number of seconds, not by "${seconds}"`);
  for (race.owedSeconds += seconds; !race.done && race.owedSeconds >= DT - 1e-9; race.owedSeconds -= DT) {
    pressKeys(race.yourSide, input);
    tickRace(race);
  }
}

export interface RaceSummary {
  /** The rival's time less yours, in seconds. Null while the race is under way. */
  margin: number | null;
  /** A dead heat is not a win. */
  won: boolean;
  you: Ledger;
  rival: Ledger;
}

/** Of a race that is done. */
export const marginOf = ({ you, hidden }: Race): number =>
  (hidden.rival.ledger?.time as number) - (you.ledger?.time as number);

export function summary(race: Race): RaceSummary {
  const margin = race.done ? marginOf(race) : null;
  const [you, rival] = [race.you, race.hidden.rival].map((rider) => rider.ledger ?? ledgerOf(rider, null, false));
  return { margin, won: margin !== null && margin > 0, you, rival };
}

/** Rides what is left of the race, showing the policy only its view. */
export function finishRace(race: Race, policy: SprintPolicy): Race {
  const rowPolicy = rowPolicyOf(policy, race.yourSide.width);
  if (rowPolicy === null) while (!race.done) stepRace(race, DT, policy(race.view));
  else {
    const ticks = rowPolicy.ticksPerDecision;
    while (!race.done) holdKeys(race, rowPolicyKeys(rowPolicy, race.yourSide), ticksToNext(ticks, race.tick));
  }
  return race;
}
